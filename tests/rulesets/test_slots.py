from fractions import Fraction

import pytest

from models.units import Units
from tests.builders import item, verdict
from tests.rulesets.helpers import maker, meter, reach, reading, remarks

gear = maker("slots")


def walker(slots=0, options=None, stats=None, **carrier):
    rig = [gear(slots=slots), *carrier.pop("rig", [])]
    return verdict("slots", {"size": "medium"} | (stats or {}), options, rig=rig, **carrier)


def room(**carrier):
    """The most slots that are legal."""
    return max(slots for slots in range(60) if walker(slots, **carrier).legal)


def test_base_by_size():
    sizes = ("tiny", "small", "medium", "large", "huge")
    assert [meter(walker(stats={"size": size})).limit for size in sizes] == [10, 16, 20, 30, 40]
    assert meter(walker(stats={"size": "huge", "base": 55})).limit == 55


def test_states_and_their_effects_with_only_the_worst_movement():
    assert [walker(slots).level for slots in (20, "20.25", 23, 24, 26, 27, 99)] == [0, 1, 1, 2, 2, 3, 3]
    assert walker(21).effects() == ["Movement −10 ft", "−1 on Stamina saves"]
    assert walker(27).effects() == [
        "Movement −20 ft",
        "−1 on Stamina saves",
        "Disadvantage on Reflex saves",
        "Disadvantage on combat actions",
        "Cannot Exert",
    ]


def test_thresholds_scale_with_base_unless_the_option_says_not():
    def levels(options):
        return [walker(slots, options, {"size": "huge"}).level for slots in (40, 43, 44, 46, 47, 52, 53)]

    assert levels({}) == [0, 1, 1, 1, 2, 2, 3]
    assert levels({"fixed_bands": True}) == [0, 1, 2, 2, 3, 3, 3]
    assert walker(options={"fixed_bands": True}).house_values == ["Thresholds do not scale"]


@pytest.mark.parametrize(
    ("packcraft", "levels"), [(1, [1, 2, 3, 3]), (2, [0, 2, 3, 3]), (3, [0, 0, 3, 3]), (4, [0, 0, 0, 3])]
)
def test_packcraft_ignores_states(packcraft, levels):
    assert [walker(slots, stats={"packcraft": packcraft}).level for slots in (23, 26, 50, 51)] == levels


def test_an_ignored_state_keeps_its_name_and_loses_its_effects():
    trained = walker(22, stats={"packcraft": 2})
    assert (trained.label, trained.house_values) == ("Burdened (ignored)", ["Packcraft level that ignores a state"])
    assert walker(24, stats={"packcraft": 2}).effects() == ["Movement −20 ft", "Disadvantage on Reflex saves"]
    assert meter(trained).headroom.amount == 1


def test_mastery_never_ends_before_overloaded_begins():
    mite = walker(3, {"fixed_bands": True}, {"base": 2, "packcraft": 4})
    assert (mite.level, meter(mite).headroom.amount) == (0, 5)


def test_everything_counts_and_is_rounded_up_once():
    printed = [gear(category) for category in ("helmet", "armor_light", "armor_heavy")]
    armed = walker(worn=printed, hands=[gear("weapon_2h")], rig=[gear("shield"), gear("weapon_1h")])
    assert (reading(armed), armed.estimated) == ((1 + 2 + 4 + 2 + 1 + 1, 20), False)
    odds = walker(rig=[gear(slots="1/2"), gear(slots="1/4"), gear("coin", quantity=6)])
    assert (meter(odds).value, meter(odds).pool.value) == (2, Fraction(21, 20))


def test_room():
    def wearing(category, **values):
        return [gear(category, slots=0, **values)]

    assert (room(), room(stats={"packcraft": 3})) == (20, 23)
    assert [room(worn=wearing(kind)) for kind in ("backpack", "pouch", "bandolier", "holder")] == [24, 21, 21, 20]
    assert room(worn=wearing("backpack", room=6)) == 26
    assert room(worn=wearing("backpack", contents=wearing("backpack")), dropped=wearing("backpack")) == 24
    assert (room(worn=wearing("saddlebags")), room(kind="animal", worn=wearing("saddlebags"))) == (20, 26)
    assert remarks(walker(worn=[gear("saddlebags", "Bags")]), "Bags") == ["room for a mount only"]
    assert walker(21, worn=wearing("backpack")).level == 1


@pytest.mark.parametrize(
    ("container", "content", "legal"),
    [
        ("backpack", gear(slots=12), True),
        ("pouch", gear("coin", quantity=20), True),
        ("pouch", gear("coin", quantity=21), False),
        ("bandolier", gear(slots="1/2", quantity=2), True),
        ("bandolier", gear(slots="1/2", quantity=3), False),
        ("bandolier", gear(slots=1), False),
        ("holder", gear("weapon_2h"), True),
        ("holder", gear("weapon_1h", quantity=2), False),
    ],
)
def test_what_containers_take(container, content, legal):
    assert walker(worn=[gear(container, contents=[content])]).legal == legal


def test_a_hand_for_each_slot_begun():
    assert walker(hands=[gear(slots=2)]).legal
    assert not walker(hands=[gear(slots="3/2"), gear(slots=0)]).legal
    assert not walker(hands=[gear(slots=3)]).legal


@pytest.mark.parametrize(
    ("carrier", "slots", "option", "changed", "title"),
    [
        ({"rig": [gear()]}, 1, "ordinary_item", 2, "Slots of an ordinary item"),
        ({"worn": [gear("armor_medium")]}, 3, "medium_armor", 2, "Slots of medium armor"),
        ({"riders": [{"rig": [gear(slots=1)]}]}, 11, "rider_share", 41, "A rider's body, as a share of their Base"),
    ],
)
def test_house_sizes(carrier, slots, option, changed, title):
    assert (meter(walker(**carrier)).value, walker(**carrier).house_values) == (slots, [title])
    assert meter(walker(options={option: 2}, **carrier)).value == changed


def test_a_bags_room_is_a_house_value():
    bag = [gear("bag", slots=0)]
    assert (room(worn=bag), room(worn=bag, options={"bag_room": 1})) == (24, 21)
    assert walker(worn=bag).house_values == ["Room from a bag or rucksack"]


def test_ready_slots_fill_from_the_top_by_whole_items():
    rig = [gear(name="Bow", slots=2), gear(name="Javelin", slots=2, quantity=2), gear(name="Flint", slots="1/4")]
    worn = [gear("pouch", contents=[gear("coin", "Coin")]), gear("backpack", contents=[gear(name="Rope")])]
    costs = [reach(walker(rig=rig, worn=worn), name) for name in ("Bow", "Javelin", "Flint", "Coin", "Rope")]
    assert costs == ["ready", "1 ready, then 3 actions", "3 actions", "free to draw", "5 actions"]
    assert reach(walker(stats={"packcraft": 1}, rig=rig), "Flint") == "ready"


def test_camps():
    camps = [walker(999, stats={"secure": secure}, kind="stash") for secure in (True, False)]
    assert [(camp.level, camp.legal, camp.effects()[0].split(":")[0]) for camp in camps] == [
        (0, True, "Secure"),
        (0, True, "Unsecured"),
    ]


def test_ready_slots_are_counted_and_the_room_is_the_meters_ceiling():
    one = walker(rig=[gear(slots=2), gear(slots=1, quantity=5)], worn=[gear("backpack", slots=0)])
    assert ([tally[1:3] for tally in one.tallies()], meter(one).ceiling) == ([(5, 5)], 24)


def test_a_container_takes_no_ready_slot():
    assert walker(3, rig=[gear("holder", slots=1)]).tallies()[0].value == 3


@pytest.mark.parametrize(
    ("filled", "words"), [(24, "Room for 1 slot more before the hard limit"), (25, "No room for any more"), (26, "")]
)
def test_no_room_is_promised_past_the_hard_limit(filled, words):
    bag = item("Bag", "backpack", rules={"slots": {"slots": 0, "room": 5}})
    one = verdict("slots", worn=[bag], rig=[item(quantity=filled, rules={"slots": {"slots": 1}})])
    assert one.meters[0].headroom_text(Units()) == words


def test_ticks_stand_where_the_rounded_load_changes_the_level():
    assert [edge for edge, _ in verdict("slots", {"size": "small"}).meters[0].ticks()] == [16, 18, 20]
