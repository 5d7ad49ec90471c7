"""Uses on the row, the days of supplies by the meters, and the next day."""

from fractions import Fraction

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from app.journey.supplies import needs_of
from app.library.catalogue import Catalogue
from models.party import Party
from rulesets import registry
from rulesets.judge import Judge
from tests.builders import census, item, named, party
from ui.board import details

SKIN = item("Waterskin", weight=5, provides={"water": 1}, uses={"left": 4, "most": 4, "weight": 1})


def rations(count):
    return item("Rations", "food", weight=2, quantity=count, provides={"food": 1})


def skin_of(user):
    skin = named(user.controller.party, "Waterskin").item
    return skin.uses.left, skin.weight


def supplies_of(user):
    user.window.load.supplies.refresh()
    return user.texts(user.window.load.supplies)[1:]


def test_uses_go_down_and_up_by_the_keys_and_change_the_weight(open_window):
    user = open_window(party({"rig": [SKIN]}))
    user.click(user.item("Waterskin"))
    user.press("U", "U", "U")
    assert skin_of(user) == (1, 2)
    user.press("Shift+U")
    assert skin_of(user) == (2, 3)
    user.press("U", "U", "U")
    assert (skin_of(user), user.notice) == ((0, 1), "It has no uses left")


def test_uses_go_down_and_up_by_the_mouse_and_a_double_click_is_two(open_window):
    user = open_window(party({"rig": [SKIN]}))
    card, point = user.item("Waterskin")
    box = card.stepper_at(point).rect
    minus, plus = ((card, QPoint(x, point.y())) for x in (box.left() + 6, box.right() - 6))
    user.click(minus)
    QTest.mouseDClick(card.viewport(), Qt.MouseButton.LeftButton, pos=minus[1])
    assert skin_of(user) == (2, 3)
    user.click(plus)
    assert skin_of(user) == (3, 4)


def test_only_one_of_a_stack_is_used(open_window):
    user = open_window(party({"rig": [SKIN | {"quantity": 3}]}))
    user.click(user.item("Waterskin"))
    user.press("U")
    assert [(one.quantity, one.uses.left) for one in user.controller.carrier.rig] == [(1, 3), (2, 4)]


@pytest.mark.parametrize(("typed", "expected"), [(1, (1, 2)), (Fraction(1, 2), (0.5, 1.5)), (None, (4, 5))])
def test_uses_typed_in_the_details_change_the_weight(typed, expected):
    before = party({"rig": [SKIN | {"weight": 4, "uses": {"left": 3, "most": 4, "weight": 1}}]})
    skin = named(details.edit(named(before, "Waterskin").item, before, "uses.left", typed), "Waterskin").item
    assert (skin.uses.left, skin.weight) == expected


def test_refilling_is_offered_only_to_those_with_a_vessel_to_fill(open_window):
    user = open_window(party({"rig": [SKIN]}, {}))
    assert "Refill water" not in user.entries("everyone")
    user.click(user.item("Waterskin"))
    user.press("U")
    assert "Refill water" in user.entries("upkeep")
    user.click(user.member("B"))
    assert "Refill water" not in user.entries("upkeep")
    user.choose("everyone", "Refill water")
    assert skin_of(user) == (4, 5)


def test_a_crowd_refills_from_an_entry_that_shows_no_outcome(open_window):
    low = {"rig": [SKIN | {"weight": 4, "uses": {"left": 3, "most": 4, "weight": 1}}]}
    user = open_window(party(*(low | {"name": f"Porter {at}"} for at in range(100))))
    assert user.entries("everyone")["Refill water"].text().strip() == "Refill water"
    user.choose("everyone", "Refill water")
    assert {one.rig[0].uses.left for one in user.window.controller.party.carriers} == {4}


def test_a_share_of_the_spent_ammunition_is_recovered(open_window):
    user = open_window(party({"rig": [item("Arrow", "ammunition", quantity=20)]}))
    assert "Recover ammunition" not in user.entries("upkeep")
    user.click(user.item("Arrow"))
    user.press(*"-----")
    shares = user.entries("upkeep")["Recover ammunition"].menu()
    shares.aboutToShow.emit()
    assert shares.actions()[0].text() == "Half\t2 of 5 found"
    shares.actions()[0].trigger()
    assert census(user.controller.party)["Arrow"] == 17
    assert "Recover ammunition" not in user.entries("everyone")


def test_a_party_without_supplies_sees_nothing_of_journeys(open_window):
    user = open_window(party({"rig": [item("Rope")]}))
    buttons = user.window.toolbar.buttons
    assert not any(one.isVisible() for one in (user.window.load.supplies, buttons["Journey"], buttons["next_day"]))
    assert "Next day" not in user.entries("everyone")


def test_the_wizard_with_no_food_is_marked_and_the_figures_follow_an_edit(open_window, qtbot):
    user = open_window(party({"name": "Wizard", "rig": [SKIN]}, {"rig": [rations(7)]}))
    shown = user.window.load.supplies
    assert supplies_of(user) == ["Wizard: food none, water 1 day", "Party: food 3 days, water less than a day"]
    assert shown.source.rows[1].look.figures[0] == ("none", "danger")
    user.click(user.member("B"))
    user.click(user.item("Rations"))
    user.press("+")
    qtbot.waitUntil(lambda: user.texts(shown)[2].startswith("Party: food 4 days"))
    user.click(user.row(shown, "Party"))
    assert user.window.page_name == "Journey"


def test_the_next_day_is_previewed_names_who_goes_short_and_is_one_step(open_window):
    hardship = {"hardship": {"starvation": 1}}
    user = open_window(party({"rig": [rations(1), SKIN]}, {"name": "Pip", "rig": [SKIN]}, setting=hardship))
    before, told = user.controller.party, "Short of food: Pip. Pip: starvation 0 → 1."
    assert user.entries("everyone")["Next day"].text() == f"Next day\t{told}"
    user.press("F6")
    assert user.notice == f"A day passes. {told}"
    assert "Rations" not in census(user.controller.party)
    assert len(user.controller.party.journal) == len(before.journal) + 1
    user.press("Ctrl+Z")
    assert user.controller.party is before


def test_a_group_has_its_own_day_and_leaves_the_partys_road_alone(open_window):
    bandit = {"name": "Bandit", "group": "Gang", "rig": [rations(3)]}
    user = open_window(party({"rig": [rations(5)]}, bandit, journey=[{"days": 4}]))
    user.click(user.member("Bandit"))
    user.press("F6")
    after = user.controller.party
    assert ([one.rig[0].quantity for one in after.carriers], after.journey[0].days) == ([5, 2], 4)


def test_an_animal_of_the_catalogue_needs_the_same_under_every_ruleset():
    water = {}
    for animal in (one.carrier for one in Catalogue().entries if one.carrier and one.carrier.kind == "animal"):
        judges = (Judge(Party(ruleset=key, carriers=(animal,))) for key in registry.ids())
        (water[animal.name],) = {needs_of(judge, animal)["water"] for judge in judges}
    assert water["Mastiff"] < water["Mule"] < water["Riding horse"] < water["Elephant"]


def test_the_last_light_set_down_reads_as_none(open_window):
    torch = item("Torch", "light", provides={"light": 1})
    assert "light none" in supplies_of(open_window(party({"dropped": [torch]})))[0]
    assert "light" not in supplies_of(open_window(party({"rig": [rations(2)]})))[0]


@pytest.mark.parametrize(("most", "mark"), [(1, "2/3 left"), (4, "2/3 of 4")])
def test_a_part_of_a_use_is_not_written_with_two_strokes(open_window, most, mark):
    user = open_window(party({"rig": [item("Oil", uses={"left": "2/3", "most": most})]}))
    view, point = user.item("Oil")
    assert view.row_at(view.indexAt(point)).look.number.strip() == mark
