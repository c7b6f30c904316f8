"""The review of a game (感想戦), and the article that is written from it. Only `influence.py` uses a model.

- `hindsight.py` holds a game with every role known, and what each seat could have believed at any point.
  `nights.py` finds the cause of each night's deaths.
- `curve.py`, `turning_points.py`, `lies.py`, `votes.py` and `deductions.py` each find one part of the review.
- `review.py` gathers the parts, and `sections.py` words them for the window and the terminal.
- `article.py` writes the article, with `day_account.py` for what happened and `key_lines.py` for quotations.
"""
