"""Compiles the guard's patterns while a model reads its first prompt, so that no speech waits for them."""

import threading
from functools import cache

from wolfdesk.game.roles import Rules
from wolfdesk.game.view import Language
from wolfdesk.language.phrases import phrases
from wolfdesk.language.reader.lexicon import lexicon
from wolfdesk.players.guard.patterns import pattern


@cache
def warm_up(language: Language, rules: Rules) -> threading.Thread:
    """Starts the thread. A pattern that is needed before the thread reaches it is compiled on the spot."""

    def compile_all() -> None:
        lexicon(language, rules)
        for table, keys in phrases(language, "guard").items():
            for key in keys if isinstance(keys, dict) and table != "words" else ():
                if key != "any_role":
                    pattern(language, table, key)

    thread = threading.Thread(target=compile_all, name="patterns", daemon=True)
    thread.start()
    return thread
