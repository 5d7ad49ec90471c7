"""What the system asks of the program, and what macOS's own menu bar would make of ours."""

import subprocess
import sys

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QAction

from app.storage import party_file
from models.party import Party

START = """
import sys
if sys.platform == "linux":
    from ui.shell.preloading import preload
    preload()
from PySide6.QtCore import QThread, QTimer
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication
from ui.shell import launch
from ui.shell.window import Window

def double_click(path):
    QApplication.sendEvent(QApplication.instance(), QFileOpenEvent(path))
    QApplication.processEvents()
    print([one.controller.party.name for one in Window.opened])

def use():
    window = Window.opened[0]
    try:
        exec(sys.argv[1])
    finally:
        for one in list(Window.opened):
            one.controller.mark_saved()
            one.close()

launch.settle_memory = lambda: QTimer.singleShot(0, use)
sys.exit(launch.launch(None))
"""


@pytest.fixture
def launched():
    """Starts the real program, does `steps` in it and quits. Gives the exit status and the lines printed."""

    def run(steps):
        done = subprocess.run([sys.executable, "-c", START, steps], capture_output=True, text=True, timeout=60)
        return done.returncode, done.stdout.splitlines()

    return run


def test_quitting_after_a_copy_is_no_crash(launched):
    steps = "window.commands['copy_text'].trigger(); print('Brenna' in QApplication.clipboard().text())"
    assert launched(steps) == (0, ["True"])


def test_what_waits_for_the_first_picture_follows_it_and_changes_no_pixel(launched):
    steps = """
from PySide6.QtWidgets import QDialogButtonBox
first = window.toolbar.grab().toImage()
QTest.qWait(400)
menus = [title.menu().actions() for title in window.menuBar().actions()]
box = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
print(all(menus), window.commands["redo"].isEnabled(), window.commands["split"].isEnabled(), QThread.isMainThread())
print(window.windowIcon().isNull(), box.buttons()[0].icon().isNull(), window.toolbar.grab().toImage() == first)
"""
    assert launched(steps) == (0, ["True False False True", "False True True"])


def test_a_party_that_the_system_names_opens_once_and_displaces_no_work(launched, tmp_path):
    ash, elm = (tmp_path / f"{name}.haversack" for name in ("Ash", "Elm"))
    for path in (ash, elm):
        party_file.save(Party(name=path.stem, ruleset="degrees"), path)
    steps = f"""
double_click({str(ash)!r})
window.controller.apply("Name", window.controller.party.evolve(name="Unsaved"))
double_click({str(ash)!r})
double_click({str(elm)!r})
"""
    assert launched(steps) == (0, ["['Ash']", "['Unsaved']", "['Unsaved', 'Elm']"])


def test_no_menu_item_holds_a_key_that_is_typed_or_belongs_to_one_pane(player):
    """A native menu fires its items' keys wherever the focus is."""
    commands = player.window.commands
    for command in filter(None, (one for menu in commands.menus.values() for one in menu)):
        action = commands[command.key]
        for key in (keys[0] for keys in action.shortcuts()):
            assert not command.scope
            assert (
                key.keyboardModifiers() & Qt.KeyboardModifier.ControlModifier
                or Qt.Key.Key_F1 <= key.key() <= Qt.Key.Key_F12
            )
        assert action.menuRole() != QAction.MenuRole.TextHeuristicRole
    assert "Del" in commands["remove_carrier"].text()
