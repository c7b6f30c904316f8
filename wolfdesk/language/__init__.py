"""Japanese and English: events and statements into words, and speech into statements.

The text is in `assets/phrases/`, loaded by `phrases.py`. `narration.py` renders events, `phrasebook.py` and
`badges.py` statements, `deductions.py` reasoning, and `notices.py` notes. `reader/` gets statements from free
speech, and `protocol.py` writes and parses them as AIWolf Protocol text.
"""
