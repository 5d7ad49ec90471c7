from fractions import Fraction

import pytest

from models.errors import BadInput
from models.units import Units
from rulesets.bulk_stunts import stunts
from rulesets.ledger.explain import explain
from tests.builders import verdict
from tests.rulesets.helpers import actions, after, maker, meter, reading, remarks, row

gear = maker("bulk")
HALF = Fraction(1, 2)
# Load 7. The other stats all differ, so that a stunt that reads the wrong one shows.
HANS = {"might": 1, "endurance": 2, "strength": 4, "size": 3, "athletics": 5, "fight": 6}
HANS |= {"armor": 7, "health": 8, "willpower": 9, "haul": 10}


def hans(*active, stats=None, **carrier):
    return verdict("bulk", HANS | {"stunts": dict.fromkeys(active, 1)} | (stats or {}), **carrier)


def person(might, size=0, **carrier):
    return {"stats": {"bulk": {"might": might, "size": size}}, **carrier}


def load(bulk):
    return [gear(bulk=bulk)]


# The carrier's stunt, what the carrier has, and its Bulk, Load and level.
ON_CARRIERS = {
    "lighten_load": ({"rig": load(70)}, (70, 7, 0)),
    "enduring_stamina": ({"rig": load(22)}, (22, 7, 2)),
    "battle_stamina": ({"rig": load(22)}, (22, 7, 1)),
    "hauling_litter": ({"dragged": [gear("litter", bulk=1, contents=load(10))]}, (6, 7, 0)),
    "proper_carrying_technique": ({"rig": load(14)}, (7, 7, 0)),
    "rescuers_lift": ({"riders": [person(4)]}, (7, 7, 0)),
    "burden": ({"rig": load(4)}, (8, 7, 1)),
    "heavy_armor_expert": ({"worn": [gear("armor_heavy"), gear("armor_medium")]}, (5, 7, 0)),
    "low_center_of_gravity": ({"worn": [gear(f"armor_{kind}") for kind in ("light", "medium", "heavy")]}, (6, 7, 0)),
    "armor_stamina": ({"worn": [gear("armor_light")]}, (1, 14, 0)),
    "stamina": ({}, (0, 9, 0)),
    "tighten_straps": ({}, (0, 8, 0)),
    "carrying_capacity": ({}, (0, 8, 0)),
    "athletic_frame": ({}, (0, 12, 0)),
    "fighting_endurance": ({}, (0, 13, 0)),
    "healthy_power": ({}, (0, 15, 0)),
    "large_stature": ({}, (0, 10, 0)),
    "strong_back": ({}, (0, 11, 0)),
    "willful_strength": ({}, (0, 16, 0)),
    "featherweight": ({}, (0, 21, 0)),
    "unencumber": ({}, (0, 14, 0)),
}
ARMS = [gear("weapon_2h"), gear("weapon_1h", bulk="1/2")]
# The item's stunt, its category and contents, and the Bulk and Load of its wearer. The item itself is Bulk 2.
ON_ITEMS = {
    "awkward_size": ("clothing", [], (4, 7)),
    "bulky": ("clothing", [], (3, 7)),
    "light_shield": ("shield", [], (1 + HALF, 7)),
    "lighter_materials": ("armor_medium", [], (1 + HALF, 7)),
    "load_distributing_design": ("armor_heavy", [], (1, 7)),
    "light_iron": ("armor_heavy", [], (0, 7)),
    "heavy_horseshoes": ("harness", [], (2, 17)),
    "strong_pockets": ("armor_light", load(3), (4, 7)),
    "bulk_reducing_bag": ("bag", load(3), (4, 7)),
    "bulk_reducing_pack": ("backpack", load(3), (3 + HALF, 7)),
    "climbing_pack": ("backpack", load(3), (3, 7)),
    "featherlight_quiver": ("holder", [gear("weapon_2h", tags=["bow"])], (3, 7)),
    "master_scabbard": ("holder", [gear("weapon_1h", tags=["blade"])], (2, 7)),
    "double_wrap_belt": ("holder", ARMS, (3 + HALF, 7)),
    "load_bearing_hanger": ("holder", ARMS, (4, 7)),
    "load_bearing_baldric": ("holder", ARMS, (3 + HALF, 7)),
}


@pytest.mark.parametrize("stunt", ON_CARRIERS)
def test_a_carriers_stunt(stunt):
    carrier, expected = ON_CARRIERS[stunt]
    on, off = hans(stunt, **carrier), hans(stats={"stunts": {stunt: 0}}, **carrier)
    assert (*reading(on), on.level) == expected != (*reading(off), off.level)


@pytest.mark.parametrize("stunt", ON_ITEMS)
def test_an_items_stunt(stunt):
    category, contents, expected = ON_ITEMS[stunt]
    place = "rig" if category == "shield" else "worn"
    wearer = hans(**{place: [gear(category, "Thing", bulk=2, stunts={stunt: 1}, contents=contents)]})
    assert reading(wearer) == expected
    plain = row(wearer, "Thing").item.evolve(rules={})
    assert stunt in [choice.key for choice in wearer.ruleset.choices(plain)]


def test_double_saddle_halves_the_second_rider_only():
    riders = [person(1), person(2, rig=load(2)), person(3)]
    horse = hans(kind="animal", worn=[gear("saddle", bulk=0, stunts={"double_saddle": 1})], riders=riders)
    assert meter(horse).value == 5 + 4 + 7


def test_those_are_all_38_stunts():
    tested = {*ON_CARRIERS, *ON_ITEMS, "double_saddle"}
    assert len(tested) == 38
    assert tested == {key for key, stunt in stunts().items() if stunt.effect != "none"}


def test_an_undefined_stunt_is_named_and_an_unknown_one_refused():
    archer = hans(worn=[gear("holder", "Quiver", bulk=1, stunts={"quick_quiver": 2})])
    assert (reading(archer), remarks(archer, "Quiver")) == ((1, 7), ["Quick Quiver ×2"])
    with pytest.raises(BadInput, match="did you mean “strong_back”"):
        hans("strong_bak")


def test_the_texts_example():
    with_jen, with_barbarian = (hans(rig=load(7), riders=[friend]) for friend in (person(2, -1), person(4)))
    assert (reading(with_jen), with_jen.effects()) == ((12, 7), ["−1 Stealth skills"])
    assert reading(with_barbarian) == (15, 7)
    assert with_barbarian.effects()[:2] == ["−1 Stealth skills", "−1 Athletics skills"]


def test_printed_bulk_starts_at_the_low_end():
    printed = {"potion": Fraction(1, 4), "weapon_1h": 1, "armor_light": 1, "instrument": 1, "shield": 1}
    for category, bulk in (printed | {"weapon_2h": 2, "armor_medium": 2, "armor_heavy": 4}).items():
        bearer = hans(rig=[gear(category, weight=30)])
        assert (meter(bearer).value, bearer.estimated) == (bulk, False)


@pytest.mark.parametrize(("bulk", "level", "left"), [(21, 2, 2), (28, 3, 2), ("28.25", 4, 1), (36, 5, 0), (99, 14, 0)])
def test_movement_falls_with_the_move_skill_and_then_with_each_multiple(bulk, level, left):
    laden = hans(stats={"movement": 3, "size_multiplier": 1}, rig=load(bulk))
    assert laden.level == level
    assert f"Movement, leaving {left}" in laden.effects()[-1]
    assert laden.house_values == ["Movement lost with the Move skill"]


def test_the_move_skill_can_be_ruled_to_cost_nothing_but_the_stance_still_does():
    assert not any("Movement" in line for line in hans(options={"move_skill_movement": 0}, rig=load(28)).effects())
    assert hans("proper_carrying_technique").effects()[0] == "−1 Movement"


def test_the_size_multiplier_is_a_house_value_until_given():
    assert hans().house_values == ["Size Multiplier"]
    assert meter(hans(options={"size_multiplier": 3})).limit == 21
    giant = hans("carrying_capacity", stats={"size_multiplier": 2})
    assert (meter(giant).limit, giant.house_values) == (15, [])


@pytest.mark.parametrize("might", [-6, -9])
def test_no_load(might):
    empty, laden = hans(stats={"might": might}), hans(stats={"might": might}, rig=load("1/4"))
    assert [(one.level, one.legal) for one in (empty, laden)] == [(0, True), (4, False)]


def test_stunts_together():
    assert meter(hans("tighten_straps", "strong_back")).limit == 8 + 5
    assert meter(hans("featherweight", "unencumber", "carrying_capacity")).limit == 48
    assert hans("enduring_stamina", "battle_stamina", rig=load(29)).level == 1
    assert meter(hans("rescuers_lift", "proper_carrying_technique", riders=[person(5)])).value == 4


def test_stunts_that_need_their_occasion():
    assert reading(hans("rescuers_lift", "armor_stamina", "heavy_armor_expert", rig=[gear("armor_heavy")])) == (4, 7)
    frame = gear("harness", bulk=0, stunts={"carrying_capacity": 2})
    places = [{"worn": [frame]}, {"rig": [frame]}, {"hands": [frame]}, {"rig": [gear("bag", contents=[frame])]}]
    assert [meter(hans(**place)).limit for place in places] == [9, 9, 7, 7]


def test_ranks_count_unless_unique_and_reductions_stop_at_nothing():
    assert meter(hans(stats={"stunts": {"strong_back": 3, "carrying_capacity": 3}})).limit == 14
    pack = gear("backpack", bulk=1, stunts={"bulk_reducing_pack": 4}, contents=load(5))
    belt = gear("holder", bulk=0, stunts={"double_wrap_belt": 2}, contents=[gear(bulk=2, quantity=3)])
    assert [meter(hans(worn=[one])).value for one in (pack, belt)] == [1, 4]


def test_the_explanation_names_spells_and_stances():
    texts = [line.text for line in explain(meter(hans("burden", "unencumber", rig=load(1))), Units())]
    assert {"With Burden", "With Unencumber"} <= set(texts)


def test_headroom_looks_past_penalties_that_are_relieved():
    assert meter(hans(rig=load(7))).headroom_text(Units()) == "Any more means a penalty"
    assert meter(hans(rig=load(14))).headroom_text(Units()) == "Any more means another penalty"
    assert meter(hans("battle_stamina", rig=load(8))).headroom.amount == 13
    assert meter(hans("lighten_load")).headroom is None


ENCOUNTER = {"lighten_load", "tighten_straps", "armor_stamina", "battle_stamina", "burden", "unencumber"}


@pytest.mark.parametrize(
    ("action", "ended"),
    [
        ("roll", {"lighten_load"}),
        ("encounter", ENCOUNTER),
        ("rest", ENCOUNTER | {"stamina", "enduring_stamina"}),
        ("day", ENCOUNTER | {"featherweight"}),
    ],
)
def test_timed_stunts_end_on_time(action, ended):
    assert {key for key, rank in after(hans(*ON_CARRIERS), action).stats.stunts.items() if not rank} == ended


def test_light_iron_lasts_until_a_long_rest():
    knight = hans(worn=[gear("armor_heavy", "Plate", stunts={"light_iron": 1, "bulky": 1})])
    assert [meter(after(knight, action)).value for action in ("encounter", "rest")] == [0, 5]
    assert actions(knight)["rest"].outcome == "ends Light Iron on Plate"


def test_a_timed_stunt_switches_off_and_on():
    stopped = after(hans("stamina"), "stamina:False")
    assert (meter(stopped).limit, meter(after(stopped, "stamina:True")).limit) == (7, 9)


def test_tighten_straps_stays_with_the_item():
    pack = gear("backpack", stunts={"tighten_straps": 1})
    tightened = after(hans(worn=[pack]), "tighten_straps:True")
    assert (meter(hans(worn=[pack])).limit, meter(tightened).limit) == (7, 8)
    assert after(tightened, "encounter").stats.stunts == {}
    assert "tighten_straps:True" not in actions(hans(dropped=[pack]))


def test_a_quiver_eases_one_bow_and_never_below_nothing():
    quiver, bow = gear("holder", bulk=1, stunts={"featherlight_quiver": 1}), gear("weapon_2h", bulk=1, tags=["bow"])
    pack = gear("backpack", bulk=0, stunts={"climbing_pack": 1}, contents=[bow])
    baldric = gear("holder", bulk=0, stunts={"load_bearing_baldric": 1}, contents=[bow])
    loads = [{"rig": [bow, bow]}, {"rig": [pack]}, {"rig": [pack, bow]}, {"rig": [baldric]}, {"dragged": [bow]}]
    assert [meter(hans(worn=[quiver], **load)).value for load in loads] == [2, 1, 1, 1, 1]
    assert meter(hans(rig=[bow, gear("bag", bulk=0, contents=[quiver])])).value == 2


def test_a_mount_bears_what_a_talent_spares_its_rider_and_what_a_spell_adds():
    def borne(*stunts):
        gear_of = {"worn": [gear("armor_heavy", bulk=4)], "dragged": [gear("litter", bulk=0, contents=[gear(bulk=6)])]}
        rider = {"stats": {"bulk": {"might": 0, "stunts": dict.fromkeys(stunts, 1)}}, **gear_of}
        return meter(hans(kind="animal", riders=[rider])).value

    assert [borne(), borne("heavy_armor_expert", "hauling_litter", "proper_carrying_technique"), borne("burden")] == [
        14,
        14,
        24,
    ]


def test_the_movement_lost_with_the_move_skill_is_told_apart():
    assert hans(rig=load(15)).effects()[-1].endswith("(from the lower Move skill)")
    assert hans(rig=load(29)).effects()[-1].endswith("(1 of it from the lower Move skill)")
