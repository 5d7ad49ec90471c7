"""Keeps a window's shortcuts working while one of its text fields has the focus."""

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QApplication, QWidget

# With Ctrl, a field on Linux would take these for itself, as Emacs does.
_COMMAND_KEYS = (Qt.Key.Key_D, Qt.Key.Key_E, Qt.Key.Key_K, Qt.Key.Key_U)
_FIELDS = ("QLineEdit", "QAbstractSpinBox", "QComboBox", "QPlainTextEdit", "QTextEdit")


class FieldKeys(QObject):
    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        application = QApplication.instance()
        assert isinstance(application, QApplication)
        application.focusChanged.connect(self._follow)

    def _follow(self, _: QWidget | None, field: QWidget | None) -> None:
        if field and any(map(field.inherits, _FIELDS)) and field.window() is self.parent():
            field.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        return (
            isinstance(event, QKeyEvent)
            and event.type() == QEvent.Type.ShortcutOverride
            and event.key() in _COMMAND_KEYS
            and bool(event.modifiers() & Qt.KeyboardModifier.ControlModifier)
        )
