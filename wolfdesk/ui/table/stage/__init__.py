"""The stage: portraits, the speech bubble and the sky."""
