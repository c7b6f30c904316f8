"""The model catalogue, and downloading, converting and removing models."""
