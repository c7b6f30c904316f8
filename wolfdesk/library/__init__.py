"""The SQLite store, and each file format in and out."""
