"""Who claimed what, which claims clash, and which deals are still possible."""
