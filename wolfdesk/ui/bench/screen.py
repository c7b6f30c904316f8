"""The Benchmark screen."""

from wolfdesk.ui.hall import Screen


class BenchScreen(Screen):
    pass
