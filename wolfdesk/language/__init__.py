"""Japanese and English: events and statements into words, and speech into statements."""
