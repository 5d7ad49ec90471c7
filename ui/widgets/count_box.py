"""A field for a whole number that also takes a sum, such as 150-37, and the question "How many?"."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent, QValidator
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QSpinBox, QVBoxLayout, QWidget

from models.errors import BadInput
from models.units import Units
from ui.style import theme
from ui.widgets import plain

_LARGEST = 2**31 - 1


class CountBox(QSpinBox):
    # Whether what now stands in it is a number in range.
    typed = Signal(bool)

    def __init__(self, **properties: Any) -> None:
        super().__init__(**properties)
        self.lineEdit().textChanged.connect(lambda text: self.typed.emit(self._read(text) is not None))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Enter would put the last good number back, and pass that on to the dialog."""
        if event.key() not in (Qt.Key.Key_Return, Qt.Key.Key_Enter) or self._read(self.text()) is not None:
            super().keyPressEvent(event)

    def _read(self, text: str) -> int | None:
        if text and text == self.specialValueText():
            return self.minimum()
        try:
            number = Units().read(text.removeprefix(self.prefix()).removesuffix(self.suffix()).replace(",", ""), "")
        except BadInput:
            return None
        return int(number) if number.denominator == 1 and self.minimum() <= number <= self.maximum() else None

    def validate(self, text: str, position: int) -> tuple[QValidator.State, str, int]:
        state = QValidator.State.Intermediate if self._read(text) is None else QValidator.State.Acceptable
        return state, text, position

    def valueFromText(self, text: str) -> int:
        number = self._read(text)
        return self.value() if number is None else number


def ask_count(
    parent: QWidget, title: str, of: int | None, start: int, then: Callable[[int], object], *, leaving: int = 0
) -> None:
    """Asks for a number from 1 up to `of` less `leaving`."""
    dialog = QDialog(parent)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setWindowTitle(title)
    question = plain.label("How many?" if of is None else f"How many, of {of:,}?")
    box = CountBox(minimum=1, maximum=min(of - leaving if of else _LARGEST, _LARGEST), value=min(start, _LARGEST))
    box.setAccessibleName(question.text())
    buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Ok | QDialogButtonBox.StandardButton.Cancel)
    buttons.accepted.connect(dialog.accept)
    buttons.rejected.connect(dialog.reject)
    # What is not a number in range must not be taken for the last one that was.
    ok = buttons.button(QDialogButtonBox.StandardButton.Ok)
    box.typed.connect(ok.setEnabled)
    dialog.accepted.connect(lambda: then(box.value()))
    column = QVBoxLayout(dialog)
    for widget in (question, box, buttons):
        column.addWidget(widget)
    box.selectAll()
    dialog.setMinimumWidth(theme.body().width(title) + theme.px(130))
    dialog.open()
