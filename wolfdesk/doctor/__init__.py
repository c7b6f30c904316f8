"""The self-test: what this machine has, and whether Wolfdesk works on it."""
