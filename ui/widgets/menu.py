"""A menu that has the keyboard to itself while it is open."""

from PySide6.QtCore import QEvent, QObject
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QMenu


class Menu(QMenu):
    def showEvent(self, event: QShowEvent) -> None:
        # Not before, since each entry that is added is an event too.
        self.installEventFilter(self)
        super().showEvent(event)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        # Qt would offer each letter to the window's shortcuts first, and D for Dark would duplicate a stack.
        if event.type() == QEvent.Type.ShortcutOverride:
            event.accept()
            return True
        return False
