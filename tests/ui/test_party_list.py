"""Dragging one name onto another."""

import pytest
from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QApplication

from tests.builders import item, named, party
from ui.sidebar.party_pane import PooledTotals
from ui.style import theme


@pytest.fixture
def user(open_window):
    return open_window(party({"name": "Ann"}, {"name": "Bob"}, {"name": "Mule", "kind": "animal"}, ruleset="srd5"))


def listed(user):
    return ["  " * row.depth + row.carrier.name for row in user.window.party_list.source.rows]


def test_a_name_dragged_onto_a_mount_rides_it_and_dragged_below_the_list_gets_off(user):
    user.hover(user.lift(user.member("Ann")), mule := user.member("Mule"))
    assert "Ann rides Mule" in user.texts(mule[0])[2]
    user.release(mule)
    assert listed(user) == ["Bob", "Mule", "  Ann"]
    user.drop(user.lift(user.member("Ann")), (mule[0], QPoint(40, mule[0].viewport().height() - 4)))
    assert (listed(user), user.controller.ghost) == (["Ann", "Bob", "Mule"], None)


def test_another_way_can_be_chosen_instead_in_the_same_undo_step(user):
    user.drop(user.lift(user.member("Ann")), user.member("Bob"))
    assert user.controller.party.by_name["Ann"].how == "carried"
    next(one for one in user.window.toast.choices if one.text() == "Instead: Bob drags Ann").click()
    assert (user.controller.party.by_name["Ann"].how, user.controller.stack.count()) == ("dragged", 1)
    user.press("Ctrl+Z")
    assert user.window.toast.choices == []


def test_a_cart_from_the_catalogue_is_hitched_and_a_horse_is_ridden(user):
    pane = user.window.catalogue
    for entry, name in (("Cart", "Mule"), ("Riding horse", "Bob")):
        pane.field.setText(entry)
        user.drop(user.lift(user.row(pane.entries, entry)), user.member(name))
    assert listed(user) == ["Ann", "Mule", "  Cart", "Riding horse", "  Bob"]
    assert user.controller.party.by_name["Cart"].how == "pulled"


def test_a_drop_that_cannot_be_says_why(user):
    user.drop(user.lift(user.member("Ann")), user.member("Bob"))
    before = user.controller.party
    user.drop(user.lift(user.member("Bob")), user.member("Ann"))
    assert (user.notice, user.controller.party) == ("Bob would be carrying itself", before)


def test_an_idol_dropped_on_someone_with_empty_hands_is_held(open_window):
    user = open_window(party({"name": "Ann"}, ruleset="bands"))
    user.drop(user.from_catalogue("Idol"), user.member("Ann"))
    assert named(user.controller.party, "Idol").spot.place == "hands"


def test_a_copied_carrier_is_pasted_as_a_copy(open_window):
    user = open_window(party({"name": "Ann", "rig": [item("Rope")]}))
    user.press("Ctrl+Shift+C", "Ctrl+V")
    assert [[one.name for one in carrier.rig] for carrier in user.controller.party.carriers] == [["Rope"], ["Rope"]]
    other = open_window(party({}))
    other.press("Ctrl+V")
    assert (QApplication.activeModalWidget(), other.controller.stack.count()) == (None, 0)
    QApplication.clipboard().clear()


def test_the_footer_leaves_out_words_before_it_cuts_a_figure(open_window):
    user = open_window(party({"rig": [item(weight="344.95", value=123456)]}, ruleset="srd5"))
    footer = user.window.findChild(PooledTotals)
    footer.resize(theme.small().width("344.95 of 150 lb") + 30, 20)
    assert footer.texts() == ("344.95 of 150 lb", "") and "123,456 gp" in footer.toolTip()


def test_the_windows_shortcuts_win_in_its_fields(user):
    pressed = []
    user.window.commands["stats"].triggered.connect(lambda: pressed.append(True))
    user.window.catalogue.field.setFocus()
    user.press("Ctrl+E")
    assert pressed
