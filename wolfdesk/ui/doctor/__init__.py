"""The self-test in the window, and the checks of the window itself."""
