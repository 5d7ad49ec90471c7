"""Saving, the prompts around it, recovery, and surviving errors."""

import subprocess
import sys

import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication

from app.session.document import new_party
from app.storage import party_file
from app.storage.preferences import Preferences
from tests.builders import census, party
from ui.shell import launch
from ui.shell.window import Window


@pytest.fixture
def path(tmp_path):
    party_file.save(new_party("degrees"), path := tmp_path / "mine.haversack")
    return path


@pytest.fixture
def user(player, path):
    player.window.files.open(path)
    player.drop(player.from_catalogue("Torch"), player.foot("Rig"))
    return player


def test_edit_undo_save_and_reopen_give_the_same_party(user, path):
    user.drop(user.from_catalogue("Dagger"), user.foot("Left hand"))
    assert user.window.windowTitle() == "• mine – Haversack"
    user.press("Ctrl+Z", "Ctrl+S")
    assert party_file.load(path) == user.controller.party
    assert (user.window.windowTitle(), Preferences.load()[0].recent) == ("mine – Haversack", [str(path)])
    assert census(party_file.load(path.with_suffix(".haversack.bak"))) == {}


def test_saving_takes_what_is_still_being_typed(user, path):
    user.double_click(user.item("Torch"))
    user.type("Brand")
    user.press("Ctrl+S")
    assert census(party_file.load(path)) == {"Brand": 1}


@pytest.mark.parametrize(
    ("answer", "closed", "saved"), [(None, False, {}), ("Discard", True, {}), ("Save", True, {"Torch": 1})]
)
def test_closing_asks_before_losing_changes(user, path, prompts, answer, closed, saved):
    prompts.answers.append(answer)
    assert (user.window.close(), census(party_file.load(path))) == (closed, saved)


def test_a_failed_save_says_so_and_stays_unsaved(user, tmp_path, prompts):
    prompts.answers.append(tmp_path / "no such folder" / "x.haversack")
    user.press("Ctrl+Shift+S")
    assert ("was not saved" in prompts.seen[-1], user.controller.unsaved) == (True, True)


def test_a_file_changed_on_disk_is_not_overwritten_unasked(user, path, prompts):
    party_file.save(new_party("bulk"), path)
    user.press("Ctrl+S")
    assert ("changed on disk" in prompts.seen[0], party_file.load(path).ruleset) == (True, "bulk")
    prompts.answers.append("Overwrite")
    user.press("Ctrl+S")
    assert party_file.load(path) == user.controller.party


def test_a_damaged_file_is_reported_and_never_becomes_the_target_of_save(open_window, path, prompts, qtbot):
    path.write_text("{")
    launch.open_window(path)
    qtbot.waitUntil(lambda: bool(prompts.seen))
    assert ("line 1" in prompts.seen[0], Window.opened[-1].document.origin) == (True, None)


CRASH = """
import os, sys
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication
from ui.shell import launch
from ui.shell.window import Window
application = QApplication([])
launch.open_window(None)
controller = Window.opened[0].controller
controller.apply("Name", controller.party.evolve(name="An evening's work"))
copies = lambda: list((launch.files.data_folder() / "recovery").glob("*.haversack"))
timer = QTimer(interval=50, timeout=lambda: copies() and os._exit(9))
timer.start()
application.exec()
"""


def test_after_a_crash_the_next_start_offers_the_work(open_window, prompts, home):
    assert subprocess.run([sys.executable, "-c", CRASH], timeout=60).returncode == 9
    user = open_window(new_party("degrees"))
    user.window.files.offer_recovery()
    assert user.controller.party.name == ""
    prompts.answers.append("Recover")
    user.window.files.offer_recovery()
    assert (user.controller.party.name, user.controller.unsaved) == ("An evening's work", True)
    assert len(list((home / "recovery").glob("*.haversack"))) == 1


def test_a_living_window_s_copy_is_not_offered_and_goes_when_it_saves(user, open_window, prompts, home, path, qtbot):
    qtbot.waitUntil(lambda: any((home / "recovery").glob("*.haversack")))
    assert census(party_file.load(path)) == {}
    open_window(new_party("age")).window.files.offer_recovery()
    user.window.files.save()
    assert (prompts.seen, list((home / "recovery").iterdir())) == ([], [])


def test_an_unexpected_error_is_logged_and_shown_and_the_work_survives(user, prompts, home):
    launch._survive(KeyError, KeyError("oops"), None)
    user.settle()
    assert "KeyError: 'oops'" in prompts.seen[0]
    assert "oops" in (home / "errors.log").read_text()
    assert party_file.load(next((home / "recovery").glob("*.haversack"))) == user.controller.party


def test_units_theme_and_layout_are_remembered(user):
    user.window.commands["metric"].trigger()
    user.window.commands["dark"].trigger()
    assert user.meter("Weight").startswith("Weight: 0.454 of 15.88 kg")
    user.window._splitters["across"].setSizes([400, 500, 380])
    user.press("Ctrl+S")
    sizes = user.window._splitters["across"].sizes()
    user.window.close()
    again = Window(new_party("degrees"), Preferences.load()[0])
    again.resize(1280, 720)
    again.show()
    assert (again.controller.metric, again.preferences.theme) == (True, "dark")
    assert again._splitters["across"].sizes() == sizes


def test_a_party_file_dropped_on_a_card_is_opened(player, path):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(path)])
    card, point = player.foot("Rig")
    drag = (Qt.DropAction.CopyAction, data, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier)
    QApplication.sendEvent(card.viewport(), QDragEnterEvent(point, *drag))
    QApplication.sendEvent(card.viewport(), QDropEvent(QPointF(point), *drag))
    player.settle()
    assert player.window.document.origin.path == path


@pytest.mark.parametrize(("people", "name"), [(["Tam"], "Tam"), (["Tam", "Ida"], "Untitled")])
def test_a_nameless_party_of_one_is_first_saved_under_its_characters_name(open_window, monkeypatch, people, name):
    user, offered = open_window(party(*({"name": one} for one in people), name="")), []
    monkeypatch.setattr("ui.widgets.choosing.to_save", lambda _, title, name, formats: offered.append(name))
    user.window.files.save()
    assert offered == [name]
