"""A field for a number, which also takes full-width digits."""

import re

from PySide6.QtWidgets import QLineEdit

from wolfdesk.errors import WolfdeskError
from wolfdesk.files import fold


class NumberField(QLineEdit):
    def __init__(self, name: str, hint: str = "") -> None:
        super().__init__(maxLength=40, placeholderText=hint)
        self.setAccessibleName(name)

    def number(self) -> float | None:
        """The typed number. None if the field is empty. Invalid text gives NaN, which is in no range."""
        # With a Japanese input method, the full stop key types "。".
        typed = fold(self.text()).replace("。", ".")
        if not typed:
            return None
        if typed.isdecimal():
            return int(typed)
        return float(typed) if re.fullmatch(r"\d+\.\d*|\.\d+", typed) else float("nan")

    def read(self, low: float, high: float, *, whole: bool = False) -> float | None:
        """The number, or None if the field is empty. Raises if it is not from `low` to `high`."""
        number = self.number()
        if number is not None and not (low <= number <= high and (isinstance(number, int) or not whole)):
            key = "window.bad_whole_number" if whole else "window.bad_number"
            raise WolfdeskError(key, name=self.accessibleName(), low=low, high=high)
        return number

    def take(self, number: object) -> None:
        if isinstance(number, float):
            number = f"{number:.10f}".rstrip("0").removesuffix(".")
        self.setText("" if number is None else str(number))
