from tests.ui.table.conftest import open_desk  # noqa: F401 - a fixture
