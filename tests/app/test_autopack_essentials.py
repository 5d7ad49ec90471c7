"""Lighten spares the last supplies, and a balance says when only lightening would help."""

import pytest

from app import autopack
from app.autopack import Wishes
from models.units import Units
from tests.builders import item, party

WATER = item("Waterskin", weight=5, value="1/5", provides={"water": 1})
RATIONS = item("Rations", weight=2, value="1/2", quantity=3, provides={"food": 1})
LAMP = item("Lamp", "light", weight=4, value="1/2", tags=["lamp"])
OIL = item("Oil", "light", weight=1, value=1, quantity=2, tags=["fuel"], provides={"light": 6})
BOW = item("Bow", "weapon_2h", weight=4, value=1, tags=["bow"])
ARROWS = item("Arrow", "ammunition", weight="1/10", value=1, quantity=10)


def bearer(capacity, **gear):
    return party({"stats": {"srd5": {"capacity": capacity}}, **gear}, ruleset="srd5")


@pytest.mark.parametrize("trinkets", [0, 70])
@pytest.mark.parametrize(
    ("capacity", "gear", "left"),
    [
        (12, [WATER, RATIONS, item("Rope", weight=9, value=10)], ["Rope"]),
        (12, [WATER, RATIONS, item("Rock", weight=9)], ["Rock"]),
        (14, [WATER, RATIONS, item("Idol", weight=9, value=500)], ["Rations", "Waterskin"]),
        (19, [RATIONS | {"quantity": 8}, item("Rope", weight=9, value=10)], ["Rations"]),
        (6, [RATIONS, item("Pegs", weight=2, value="1/2", quantity=3)], ["Pegs"]),
        (6, [LAMP, OIL, item("Rope", weight=4, value=10)], ["Rope"]),
        (6, [LAMP, OIL, item("Idol", weight=4, value=500)], ["Lamp", "Oil"]),
        (8, [LAMP | {"quantity": 2}, OIL], ["Lamp"]),
        (2, [OIL, item("Rope", weight=2, value=10)], ["Oil"]),
        (5, [BOW, ARROWS, item("Rope", weight=4, value=10)], ["Rope"]),
        (5, [BOW, ARROWS, item("Idol", weight=4, value=500)], ["Arrow", "Bow"]),
    ],
)
def test_the_last_supplies_go_only_for_something_far_dearer(capacity, gear, left, trinkets):
    start = bearer(capacity, rig=gear + [item(f"Bead {at}", value=at + 1) for at in range(trinkets)])
    plan = autopack.lighten(start, start.carriers[0].id, wishes=Wishes(all_gear=True))
    assert plan.met and sorted(one.name for one in plan.left) == left


def test_even_the_last_supplies_go_if_nothing_else_will_do():
    start = bearer(1, rig=[WATER, RATIONS, LAMP, OIL])
    assert autopack.lighten(start, start.carriers[0].id).met


def test_a_penalty_that_lightening_cannot_lift_is_not_sent_there():
    for gear in ({"worn": [item("Mail", "armor_heavy", weight=40)]}, {"stats": {"degrees": {"fatigue": 6}}}):
        plan = autopack.balance(party({"rig": [item(weight=1)], **gear}))
        assert (plan.headline(Units()), plan.burdened) == ("No move would help", None)
        assert "penalties that remain" in plan.notes()[-1]


@pytest.mark.parametrize(("price", "hint"), [(2, "spares"), (500, None)])
def test_it_says_when_personal_gear_could_go_in_their_place(price, hint):
    start = bearer(5, rig=[WATER, item("Crowbar", "tool", weight=5, value=price)])
    plan = autopack.lighten(start, start.carriers[0].id)
    assert ([one.name for one in plan.left], plan.all_gear) == (["Waterskin"], hint)


@pytest.mark.parametrize(
    ("keys", "left"), [({}, ["Crate"]), ({"pinned": True}, ["Rations"]), ({"value": 900}, ["Rations"])]
)
def test_an_empty_crate_is_left_before_the_last_food(keys, left):
    whole = bearer(6, rig=[RATIONS, item("Crate", "chest", weight=6, value="1/2") | keys])
    assert [one.name for one in autopack.lighten(whole, whole.carriers[0].id).left] == left
