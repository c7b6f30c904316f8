"""The bundle's entry point."""

import multiprocessing

# First, or each child process that a library starts would open another window.
multiprocessing.freeze_support()

from wolfdesk.cli.main import main  # noqa: E402

main()
