"""What the system asks of the program as a whole."""

from pathlib import Path

from PySide6.QtCore import QEvent, QTimer
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication


class Application(QApplication):
    def __init__(self) -> None:
        super().__init__(["haversack", "-style", "Fusion"])
        self.setApplicationName("Haversack")
        self.setDesktopFileName("haversack")
        if self.platformName() == "offscreen":
            # That clipboard outlives Python, and then crashes as it frees what Python copied.
            self.aboutToQuit.connect(self.clipboard().clear)

    def event(self, event: QEvent) -> bool:
        # macOS names a double-clicked file in this way, and not as an argument.
        if isinstance(event, QFileOpenEvent) and event.file():
            path = Path(event.file())
            QTimer.singleShot(0, self, lambda: _open(path))
            return True
        return super().event(event)


def _open(path: Path) -> None:
    """Shows the window that has the party, or else opens it where no work or question is in the way."""
    from ui.shell.window import Window

    for window in Window.opened:
        if window.document.origin and window.document.origin.path.resolve() == path.resolve():
            window.raise_()
            window.activateWindow()
            return
    for window in Window.opened[-1:]:
        busy = window.controller.unsaved or QApplication.activeModalWidget()
        (window.open_another() if busy else window.files).open(path)
