"""Handing out a players' copy at the window, editing it in another, and merging it."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QProgressDialog

from app.copies.handing_out import hand_out, take_back
from app.session.bookkeeping import commit
from app.storage import party_file
from app.trade import purse
from models.edits import moves
from tests.app.test_money import coins
from tests.builders import census, item, named, party
from ui.board.details import details
from ui.copies.hand_out import HandOutDialog
from ui.copies.merge import MergeDialog
from ui.widgets import waiting


@pytest.fixture
def gm(open_window):
    sword = item("Sword", secret={"name": "Doom"})
    yield open_window(
        party(
            {"name": "Ann", "rig": [sword, item("Lamp"), item("Torch", quantity=10)]},
            {"name": "Bob"},
            {"name": "Cat"},
            {"name": "Spy", "hidden": True},
            name="Heroes",
            ruleset="srd5",
        )
    )
    QApplication.clipboard().clear()


@pytest.fixture
def path(gm, prompts, tmp_path):
    """Of a copy that has just been handed out."""
    prompts.answers = [path := tmp_path / "copy.haversack"]
    gm.window.commands["hand_out"].trigger()
    gm.window.findChild(HandOutDialog).accept()
    return path


@pytest.fixture
def player(open_window, path):
    player = open_window(party({}))
    player.window.take(path)
    player.settle()
    return player


def give(user, thing, name):
    user.drop(user.pick_up(thing), user.member(name))


def use_torches(user, count):
    user.click(user.item("Torch"))
    for _ in range(count):
        user.window.items.adjust(-1)


def holder(user, name):
    return user.controller.party.by_id[named(user.controller.party, name).spot.carrier].name


def test_a_window_on_a_copy_says_so(gm, player):
    assert (gm.window.banner.isVisible(), player.window.banner.isVisible()) == (False, True)
    assert list(player.controller.party.by_name) == ["Ann", "Bob", "Cat"]


def test_a_dropped_copy_shows_its_changes_and_merges_once_in_one_step(gm, player, path):
    use_torches(player, 3)
    player.window.files.save()
    use_torches(gm, 2)
    before = gm.controller.party
    gm.window.take(path)
    dialog = gm.window.findChild(MergeDialog)
    assert ("Torch ×3" in dialog.changes.item(0).text(), dialog.question.isVisible()) == (True, False)
    dialog.onward.click()
    assert (census(gm.controller.party)["Torch"], named(gm.controller.party, "Sword").item.secret.name) == (5, "Doom")
    gm.window.take(path)
    assert gm.notice.startswith("Nothing in copy.haversack has changed")
    gm.controller.stack.undo()
    assert gm.controller.party is before


def test_conflicts_are_put_to_the_gm_one_by_one(gm, player, path, prompts):
    for thing in ("Sword", "Lamp"):
        give(player, thing, "Bob")
        give(gm, thing, "Cat")
    player.window.files.save()
    prompts.answers = ["Merge Their Changes…"]
    gm.window.files.open(path)
    dialog = gm.window.findChild(MergeDialog)

    def asked():
        return dialog.question.title(), dialog.subject.text(), *(one.text() for one in dialog.sides)

    assert asked() == ("Conflict 1 of 2", "Sword", "Cat has it", "given to Bob")
    dialog.theirs.click()
    lines = [dialog.changes.item(at).text() for at in range(dialog.changes.count())]
    assert "Ann → Bob: Sword (has a secret)" in lines
    dialog.onward.click()
    dialog.earlier.click()
    assert (asked()[1], dialog.theirs.isChecked()) == ("Sword", True)
    dialog.onward.click()
    assert (asked()[:2], dialog.onward.text()) == (("Conflict 2 of 2", "Lamp"), "&Merge")
    dialog.onward.click()
    assert (holder(gm, "Sword"), holder(gm, "Lamp"), gm.controller.ghost) == ("Bob", "Cat", None)


def test_a_payment_is_listed_with_its_purpose_and_an_overspend_asks_about_a_debt(open_window):
    whole = party({"name": "Ann", "rig": coins(gp=10)})
    means = purse.Means(whole.carriers[0].id)
    copy, gm = hand_out(whole), open_window(whole)
    copy = commit(copy, purse.pay(copy, means, 7), "Pay 7 gp: bribe")[0]
    gm.controller.apply("Pay", purse.pay(gm.controller.party, means, 7))
    dialog = MergeDialog(gm.controller, gm.window, take_back(gm.controller.party, copy), "copy")
    dialog.open()
    assert dialog.changes.item(0).text() == "Ann spent 7 gp (Pay 7 gp: bribe)"
    assert (dialog.yours.text(), dialog.theirs.text()) == ("N&o debt:", "&Debt:")
    dialog.theirs.click()
    dialog.onward.click()
    assert [debt.amount for debt in gm.controller.party.carriers[0].debts] == [4]


def test_the_gm_may_open_a_copy_instead_and_other_files_are_not_merged(gm, path, prompts, monkeypatch, tmp_path):
    party_file.save(party({}), other := tmp_path / "other.haversack")
    monkeypatch.setattr("ui.widgets.choosing.to_open", lambda *_: other)
    gm.window.commands["merge"].trigger()
    assert "is not a players' copy" in prompts.seen[-1]
    prompts.answers = ["Open It"]
    gm.window.files.open(path)
    assert gm.controller.party.handed_out


def test_chosen_carriers_are_handed_out_but_never_over_the_gms_own_file(gm, prompts, tmp_path):
    gm.window.document.save(own := tmp_path / "own.haversack")
    gm.from_menu(gm.member("Bob"), "Hand Out a Copy…")
    dialog = gm.window.findChild(HandOutDialog)
    dialog.ticks[gm.controller.party.by_name["Cat"].id].setCheckState(0, Qt.CheckState.Checked)
    prompts.answers = [own, None, path := tmp_path / "two.haversack"]
    dialog.accept()
    assert "Spy" in party_file.load(own).by_name
    dialog.accept()
    assert list(party_file.load(path).by_name) == ["Bob", "Cat"]


def test_what_the_gm_pastes_into_a_copy_loses_its_secret(gm, player):
    gm.click(gm.item("Sword"))
    gm.window.items.copy()
    player.window.items.paste()
    assert (census(player.controller.party)["Sword"], "Doom" in party_file.dumps(player.controller.party)) == (2, False)


def test_cancelling_a_long_merge_leaves_the_party_and_opens_nothing(open_window, monkeypatch):
    gm = open_window(party({"rig": [item("Sword")]}))
    before = gm.controller.party
    copy = hand_out(before, list(before.by_id))
    back = take_back(before, moves.remove(copy, copy.carriers[0].index))
    monkeypatch.setattr(waiting, "PATIENCE", 0)
    monkeypatch.setattr(QProgressDialog, "wasCanceled", lambda _: True)
    (dialog := MergeDialog(gm.controller, gm.window, back, "copy")).open()
    assert not dialog.isVisible() and gm.controller.party is before


def test_a_copy_of_what_grew_from_the_untouched_sample_is_just_opened(gm, path, open_window):
    newcomer = open_window(gm.controller.party)
    newcomer.window.take(path)
    assert newcomer.controller.party.handed_out


def test_a_player_is_offered_no_field_that_the_merge_would_drop(gm, player):
    def keys(user):
        party = user.controller.party
        subjects = party.carriers[0], named(party, "Torch").item
        return {field.key for one in subjects for field in details(party, one, more=True).fields}

    assert keys(gm) - keys(player) >= {"gm_notes", "secret.name", "secret.notes", "secret.value"}
    assert "notes" in keys(player)


def test_a_player_cannot_mark_a_note_as_the_gm_s(gm, player):
    for user in (gm, player):
        user.window.show_page("Journal")
        user.settle()
    assert [user.window.pages["Journal"].private.isVisible() for user in (gm, player)] == [True, False]
