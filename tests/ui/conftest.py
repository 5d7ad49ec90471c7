import pytest
from PySide6.QtCore import QEvent, QTimer
from PySide6.QtWidgets import QApplication, QPushButton

from app.storage.preferences import Preferences
from tests.builders import salt_road
from tests.ui.user import User
from ui.shell.window import Window
from ui.style import theme
from ui.widgets import waiting


@pytest.fixture
def open_window(qtbot):
    """Opens the main window on a party, and gives its user."""

    def open_on(party):
        theme.install_style()
        theme.apply("light")
        window = Window(party, Preferences())
        window.resize(1280, 720)
        with qtbot.waitActive(window):
            window.show()
            window.activateWindow()
        return User(window)

    yield open_on
    for window in list(Window.opened):
        window.controller.mark_saved()
        window.close()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


@pytest.fixture
def player(open_window):
    """A user at the Salt Road party."""
    return open_window(salt_road())


@pytest.fixture
def prompts(monkeypatch):
    """Stands in for the user at message boxes: `answers` are given in turn, and `seen` is what was asked."""

    class Prompts:
        def __init__(self):
            self.answers, self.seen = [], []

        def __call__(self, parent, text, *rest, detail=""):
            self.seen.append(" ".join([text, *rest, detail]))
            return self.answers.pop(0) if self.answers else None

    stand_in = Prompts()
    for name in ("plain.ask", "plain.warn", "plain.ask_text", "choosing.to_save"):
        monkeypatch.setattr(
            f"ui.widgets.{name}",
            lambda parent, text, *rest, detail="": stand_in(parent, text, *map(str, rest), detail=detail),
        )
    return stand_in


@pytest.fixture
def cancel_soon(monkeypatch):
    """Makes any work count as long, and gives what presses Cancel once it shows."""
    monkeypatch.setattr(waiting, "PATIENCE", 0)
    monkeypatch.setattr(waiting, "PAUSE", 0)
    return lambda: QTimer.singleShot(0, lambda: QApplication.activeModalWidget().findChild(QPushButton).click())
