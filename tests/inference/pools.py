"""Makes a model pool cheap to close."""

import gc
from contextlib import contextmanager


@contextmanager
def closing_quickly(pool):
    """Unloading a model collects garbage, so objects older than the pool are kept out of that scan."""
    gc.freeze()
    try:
        yield pool
    finally:
        pool.close()
        gc.unfreeze()
