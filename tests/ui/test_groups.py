"""Groups in the party list, and what is done to several carriers at once."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QDialog

from app.copies.handing_out import hand_out
from app.imports import landing
from app.storage import party_file
from models.carrier import Carrier
from models.edits import roster
from tests.builders import census, item, named, party
from ui.board import details
from ui.widgets.carrier_menus import MOST_ENTRIES

CTRL, SHIFT = Qt.KeyboardModifier.ControlModifier, Qt.KeyboardModifier.ShiftModifier


def camp():
    bandit = {"group": "Bandits", "hidden": True}
    return party(
        {"name": "Ann", "rig": [item("Rope")]},
        {"name": "Rook", **bandit, "rig": [item("Dagger"), item("Ring", secret={"name": "Ring of wishes"})]},
        {"name": "Wolf", "kind": "animal", "group": "Pack"},
        {"name": "Bob"},
        {"name": "Crow", **bandit, "rig": [item("Club")]},
        {"name": "Jay", **bandit, "on": "Bay", "rig": [item("Bow")]},
        {"name": "Bay", "kind": "animal", **bandit},
        {"name": "Grey", "kind": "animal", **bandit},
        {"name": "Camp", "kind": "stash", **bandit, "rig": [item("Tent")]},
        ruleset="srd5",
    )


def campaign():
    npcs = ({"name": f"NPC {at}", "group": f"Band {at % 40}", "rig": [item(f"Token{at}x")]} for at in range(298))
    return party({"name": "Ann", "hands": [item("Chest", weight=90)]}, {"name": "Bob"}, *npcs, ruleset="bands")


@pytest.fixture
def user(open_window):
    user = open_window(camp())
    user.window.party_list.source.folded.clear()
    user.window.party_list.refresh()
    yield user
    QApplication.clipboard().clear()


def listed(user):
    return [row.carrier.name if row.carrier else f"[{row.group}]" for row in user.window.party_list.source.rows]


def groups_of(party):
    return {one.name: one.group for one in party.carriers}


def select(user, *names):
    for at, name in enumerate(names):
        user.click(user.member(name), CTRL) if at else user.click(user.member(name))


def test_a_group_has_one_heading_however_its_members_are_ordered(user):
    assert listed(user) == ["Ann", "Bob", "[Bandits]", "Rook", "Crow", "Bay", "Jay", "Grey", "Camp", "[Pack]", "Wolf"]
    texts = user.texts(user.window.party_list)
    assert (texts[2], texts[3].endswith("hidden"), "hidden" in texts[0]) == ("Bandits, group of 6, hidden", True, False)


def test_a_later_carrier_moved_into_an_earlier_group_by_its_details_stands_with_it():
    before = party({"group": "One"}, {"group": "Two"}, {})
    after = details.edit(before.by_name["C"], before, "group", " One ")
    assert [(one.name, one.group) for one in after.carriers] == [("A", "One"), ("C", "One"), ("B", "Two")]


def test_a_click_or_the_arrow_keys_fold_a_group_and_it_stays_folded_through_edits(user):
    user.click(user.member("Bandits"))
    assert listed(user) == ["Ann", "Bob", "[Bandits]", "[Pack]", "Wolf"]
    user.press("Right", "Down")
    assert (user.controller.carrier.name, len(listed(user))) == ("Rook", 11)
    user.press("Left", "F2")
    user.type("Red Ford\n")
    assert listed(user) == ["Ann", "Bob", "[Red Ford]", "[Pack]", "Wolf"]
    user.press("Alt+Down")
    assert listed(user) == ["Ann", "Bob", "[Pack]", "Wolf", "[Red Ford]"]
    user.press("F2")
    user.type("Pack\n")
    assert user.notice == "There is already a group named Pack"


def test_a_member_moves_past_its_own_group_wherever_that_is_in_the_file(user):
    select(user, "Crow")
    user.press("Alt+Up", "Alt+Up")
    assert (listed(user)[2:5], user.controller.stack.count()) == (["[Bandits]", "Crow", "Rook"], 1)


def test_a_group_is_duplicated_revealed_and_removed_whole(user):
    user.from_menu(user.member("Bandits"), "Duplicate")
    after = user.controller.party
    assert after.by_id[after.by_name["Jay 2"].on].group == "Bandits 2"
    user.from_menu(user.member("Bandits 2"), "Hidden from the Players")
    assert {one.group for one in user.controller.party.carriers if one.hidden} == {"Bandits"}
    user.from_menu(user.member("Bandits 2"), "Remove")
    assert groups_of(user.controller.party) == groups_of(camp())


def test_several_are_hidden_gathered_and_removed_at_once(user):
    select(user, "Ann", "Wolf")
    assert user.controller.carrier.name == "Ann"
    user.press("H")
    assert [user.controller.party.by_name[name].hidden for name in ("Ann", "Bob", "Wolf")] == [True, False, True]
    user.from_menu(user.member("Wolf"), "Move into Group", "New Group")
    user.type("Scouts\n")
    assert listed(user)[-3:] == ["[Scouts]", "Ann", "Wolf"]
    select(user, "Rook")
    user.click(user.member("Bay"), SHIFT)
    user.press("Del")
    assert set(user.controller.party.by_name) == {"Ann", "Bob", "Wolf", "Jay", "Grey", "Camp"}


def test_going_back_to_the_board_lets_go_of_a_group(user):
    user.click(user.member("Bandits"))
    user.click(user.item("Rope"))
    assert [one.name for one in user.window.party_list.chosen()] == ["Ann"]


def test_a_name_dropped_on_a_heading_joins_the_group(user):
    user.drop(user.lift(user.member("Bob")), user.member("Pack"))
    assert listed(user)[-3:] == ["[Pack]", "Wolf", "Bob"]


def test_a_pasted_group_gets_a_free_name_and_keeps_its_secrets_off_the_plain_text(user, open_window):
    user.click(user.member("Bandits"))
    user.press("Ctrl+C")
    assert QApplication.clipboard().text() == ""
    other = open_window(camp())
    other.press("Ctrl+V")
    assert other.controller.party.groups == ["Bandits", "Pack", "Bandits 2"]
    assert other.controller.party.by_name["Rook 2"].rig[1].secret.name == "Ring of wishes"
    other.from_menu(other.member("Bandits 2"), "The Whole Group Is Defeated")
    assert "Rook" in other.controller.party.by_name


def test_a_group_is_copied_to_a_window_or_a_file_and_a_players_copy_gets_no_secrets(
    user, open_window, prompts, tmp_path, monkeypatch
):
    other = open_window(hand_out(party({}, name="Theirs")))
    user.click(user.member("Bandits"))
    user.choose("copy_to", "Theirs")
    assert named(other.controller.party, "Ring").item.secret is None
    prompts.answers = [path := tmp_path / "camp.haversack"]
    user.choose("copy_to", "A New File…")
    monkeypatch.setattr("ui.widgets.choosing.to_open", lambda *_: path)
    user.choose("copy_to", "Another Party's File…")
    assert party_file.load(path).groups == ["Bandits", "Bandits 2"]
    path.write_text("{")
    user.choose("copy_to", "Another Party's File…")
    assert (path.read_text(), "Nothing was copied" in prompts.seen[-1]) == ("{", True)


def test_another_files_group_of_the_same_name_stays_a_group_of_its_own():
    assert landing.join(camp(), camp()).groups == ["Bandits", "Pack", "Bandits 2", "Pack 2"]


def test_a_group_prints_as_cards(user, monkeypatch):
    shown = []
    monkeypatch.setattr(QDialog, "exec", lambda one: shown.append((one.layouts["cards"].isChecked(), one._chosen())))
    user.from_menu(user.member("Bandits"), "Print…")
    assert shown == [(True, {one.id for one in user.controller.party.carriers if one.group == "Bandits"})]


def test_some_fall_the_rest_flee_and_the_mounts_and_the_camp_are_taken(user):
    select(user, "Rook", "Crow")
    user.from_menu(user.member("Crow"), "The Selected Are Defeated")
    assert sorted(one.name for one in user.controller.carrier.rig) == ["Club", "Dagger", "Ring"]
    user.from_menu(user.member("Bandits"), "The Rest Flee")
    user.from_menu(user.member("Bandits"), "Take for the Party")
    ours = {one.name for one in user.controller.party.carriers if not one.group and not one.hidden}
    assert ours == {"Ann", "Bob", "Loot", "Grey", "Camp"}
    assert set(census(camp()) - census(user.controller.party)) == {"Bow"}


def test_when_all_are_defeated_their_mounts_are_no_note_but_there_to_take(user):
    user.from_menu(user.member("Rook"), "The Whole Group Is Defeated")
    left = {one.name: one.hidden for one in user.controller.party.carriers if one.group == "Bandits"}
    assert (left, census(user.controller.party)) == ({"Bay": True, "Grey": True, "Camp": True}, census(camp()))


def test_a_horse_that_is_taken_leaves_its_rider_behind(user):
    user.from_menu(user.member("Bay"), "Take for the Party")
    assert (user.controller.party.by_name["Bay"].group, user.controller.party.by_name["Jay"].on) == ("", None)


def test_a_campaign_opens_folded_and_find_leads_to_gear_and_to_names(open_window):
    user = open_window(campaign())
    assert len(listed(user)) == 42
    user.press("Ctrl+F")
    user.type("token207x")
    assert listed(user) == ["Ann", "Bob", "[Band 7]", "NPC 207"]
    user.press("Ctrl+A")
    user.type("npc 123\n")
    user.press("Esc")
    assert (user.controller.carrier.name, len(listed(user))) == ("NPC 123", 50)
    user.window.document.start(campaign())
    assert len(listed(user)) == 42


@pytest.mark.parametrize("key", ["mount", "move_menu", "give", "together", "beside", "join"])
def test_no_menu_of_a_campaign_is_long_and_everyone_is_in_it(open_window, key):
    user, titles = open_window(campaign()), set()
    user.click(user.item("Chest"))

    def visit(menu):
        menu.aboutToShow.emit()
        assert len(menu.actions()) <= MOST_ENTRIES + 10
        for action in menu.actions():
            titles.add(title := action.text().split("\t")[0])
            if action.menu() and title.startswith("Band"):
                visit(action.menu())

    visit(user.window.commands[key].menu())
    party = user.controller.party
    assert titles >= (set(party.groups) if key == "join" else party.by_name.keys() - {"Ann"})


def test_a_share_goes_to_nobody_hidden_and_a_campaign_offers_only_companions(open_window):
    npcs = [{"name": f"NPC {at}", "group": "Crowd"} for at in range(30)]
    user = open_window(party({"rig": [item("Gem", quantity=6)]}, {}, {"hidden": True}, *npcs))
    user.click(user.item("Gem"))
    user.press("E")
    dialog = user.window.findChild(QDialog)
    assert (dialog.members.count(), dialog.outcome.text()[:6]) == (3, "3 each")


def test_a_party_without_groups_is_offered_no_fight(player):
    assert not any(player.window.commands[key].isVisible() for key in ("defeat", "flee", "take", "fold", "identify"))


def test_an_encounter_arrives_folded_and_opens_for_whoever_is_chosen(user):
    before = listed(user)
    band = [Carrier(name=name, group="Orcs", hidden=True) for name in ("Grum", "Snaga")]
    user.controller.attempt("Add Orcs", lambda was: roster.add(was, band))
    assert (listed(user), user.controller.carrier.name) == ([*before, "[Orcs]"], "Grum")
    user.controller.select(band[1].id)
    assert listed(user)[-3:] == ["[Orcs]", "Grum", "Snaga"]
