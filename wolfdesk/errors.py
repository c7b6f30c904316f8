"""The one kind of error that a front shows without a traceback."""


class WolfdeskError(Exception):
    """Something that the user can mend. The message names the cause and the fix."""
