import pytest
from PySide6.QtWidgets import QApplication

from app.session.document import new_party
from tests.builders import census


@pytest.fixture
def user(open_window):
    user = open_window(new_party("srd5"))
    user.press("Ctrl+K")
    user.field = user.window.page.quick_add
    return user


def test_undo_after_enter_takes_the_things_back(user):
    user.type("48 rations\n")
    assert census(user.controller.party) == {"Rations": 48}
    user.press("Ctrl+Z")
    assert (census(user.controller.party), user.field.text()) == ({}, "")
    user.press("Ctrl+Shift+Z")
    assert census(user.controller.party) == {"Rations": 48}


def test_tab_and_the_arrows_complete_a_name(user):
    user.type("7 tor")
    assert (user.field.text(), user.field.completions[0]) == ("7 tor", "7 Torch")
    user.type("\t\n2 lant")
    user.press("Down", "Down")
    chosen = user.field.completions[1]
    assert user.field.text() == chosen
    user.type("\n")
    assert census(user.controller.party) == {"Torch": 7, chosen.removeprefix("2 "): 2}


def test_it_says_where_things_would_go(user):
    user.type("backpack\n3 torches")
    assert user.field.outlook == "Torch ×3 → Backpack: +3 lb, still Unencumbered"


def test_an_unknown_name_is_said_before_and_after(user):
    user.type("zither")
    assert "“Zither” is not in the catalogue" in user.field.outlook
    user.type("\n")
    assert "without a weight: Zither" in user.notice


def test_a_refusal_keeps_what_was_typed(user):
    user.type("-37 gp\n")
    assert (user.notice, user.field.text()) == ("Adventurer has no Gold coin", "-37 gp")


def test_a_weight_of_0_settles_an_unknown_item(user):
    user.type("zither\n")
    user.press("Esc", "F2")
    user.type("\t\t0\n")
    assert not user.controller.carrier.rig[0].unread


def test_a_quantity_takes_a_sum_in_place_and_when_asked_for(user):
    user.type("150 gp\n")
    user.press("Esc", "F2")
    user.type("\t150-37\n")
    user.press("S")
    assert QApplication.focusWidget().accessibleName() == "How many, of 113?"
    user.type("500\n")
    user.press("Ctrl+A")
    user.type("20-7\n")
    assert [item.quantity for item in user.controller.carrier.rig] == [100, 13]


def test_each_part_of_a_line_has_its_own_sign(user):
    user.type("10 torches\n-2 torches, 1 dagger\n3 potions of healing, +150 gp 20 sp, -2 torches\n")
    expected = {"Torch": 6, "Dagger": 1, "Potion of healing": 3, "Gold coin": 150, "Silver coin": 20}
    assert census(user.controller.party) == expected
    user.type("2 daggers, 40 gp, rope\n")
    assert "“+40 gp” if that is money" in user.notice
    assert census(user.controller.party) == expected


def test_the_windows_shortcuts_work_from_the_line(user):
    triggered = []
    user.window.commands["stats"].triggered.connect(lambda: triggered.append(True))
    user.press("Ctrl+E")
    assert triggered


@pytest.fixture
def full_handed(open_window):
    user = open_window(new_party("bands"))
    user.press("Ctrl+K")
    user.field = user.window.page.quick_add
    user.type("longsword\nshield\n")
    return user


def test_the_next_line_is_typed_over_a_refused_one(full_handed):
    full_handed.type("idol\n")
    assert (full_handed.window.toast.refusal, full_handed.field.completions) == (True, [])
    full_handed.press("End", "Ctrl+K")
    full_handed.type("500 gp")
    assert not full_handed.notice
    full_handed.type("\n")
    assert census(full_handed.controller.party) == {"Longsword": 1, "Shield": 1, "Gold coin": 500}


def test_what_has_no_place_can_go_on_the_ground(full_handed):
    full_handed.type("idol\n")
    full_handed.window.toast.choices[0].click()
    assert (full_handed.holds("Ground"), full_handed.field.text()) == (["Idol"], "")


def test_no_weight_is_asked_for_in_a_game_without_it(full_handed):
    full_handed.type("zorblat")
    assert full_handed.field.outlook.startswith("Zorblat (size estimated) → Carried")
    full_handed.type("\n")
    assert "weight" not in full_handed.notice


def test_the_last_coins_leave_no_row(user):
    user.type("5 gp\n-5 gp\n")
    assert not user.controller.carrier.index


def test_what_was_left_unsent_does_not_follow_into_another_party(user):
    user.type("3 torches")
    user.controller.reset(new_party("bulk"))
    assert user.field.text() == ""


@pytest.mark.parametrize(
    ("line", "name", "category", "value"),
    [
        ("statue, 4 slots", "Statue", "treasure", 0),
        ("statue, 30 lb", "Statue", "treasure", 0),
        ("statue (marble)", "Statue (marble)", "treasure", 0),
        ("ring, 500 gp", "Ring", "jewellery", 500),
        ("plate, 1 lb", "Plate", "gear", 0),
        ("statue", "Bronze statue", "treasure", 1200),
        ("bronze statue, 4 slots", "Bronze statue", "treasure", 1200),
        ("rope, 2 slots", "Hempen rope", "gear", 1),
    ],
)
def test_a_thing_that_is_described_is_ones_own(user, line, name, category, value):
    user.controller.switch_ruleset("slots")
    user.type(line)
    assert "estimated" not in user.field.outlook
    user.type("\n")
    [(item, _, _)] = user.controller.carrier.index.values()
    assert (item.name, item.category, item.value) == (name, category, value)
