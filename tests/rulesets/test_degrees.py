from fractions import Fraction

import pytest

from models.units import Units
from rulesets import registry
from rulesets.judge import Judge
from rulesets.ledger.explain import shares
from tests.builders import party, verdict
from tests.rulesets.helpers import actions, after, maker, meter, reach, reading, row

gear = maker("degrees")
# Weight factor 35, carry factor 8, exhaustion factor 8.
BRENNA = {"strength": 5, "constitution": 4, "wgt": 8, "fatigue_factor": 6}
RIDER = {"stats": {"degrees": BRENNA}, "rig": [gear(weight="1/2", slots=4)]}


def brenna(options=None, stats=None, **carrier):
    return verdict("degrees", BRENNA | (stats or {}), options, **carrier)


def tired(**stats):
    return brenna(stats=stats)


def mount(wgt=50, stats=None, **carrier):
    return brenna(stats={"strength": 100, "wgt": wgt} | (stats or {}), kind="animal", **carrier)


@pytest.mark.parametrize(
    ("stats", "factors"),
    [((14, 3, 35), [98, 17, 6]), ((5, 3, 10), [35, 9, 6]), ((2, 4, 4), [14, 6, 8]), ((3, 4, 5), [21, 6, 8])],
    ids=["Greater Zhuk", "Lesser Zhuk", "Goblin", "Giant Spider"],
)
def test_published_stat_blocks(stats, factors):
    creature = tired(**dict(zip(("strength", "constitution", "wgt"), stats, strict=True)))
    assert [meter(creature, key).limit for key in ("weight", "slots", "exhaustion")] == factors


def test_published_awgt_and_carry_factors():
    assert [registry.get("degrees").options.awgt(wgt) for wgt in (20, 35, 50, 600)] == [20, 27, 35, 172]
    assert [meter(tired(wgt=wgt), "slots").limit for wgt in (1, 5, 35)] == [4, 6, 17]


def test_every_factor_can_be_overridden():
    odd = tired(weight_factor=50, carry_factor=3, exhaustion_factor=11)
    assert [one.limit for one in odd.meters] == [50, 3, 6, 11]


@pytest.mark.parametrize(("pounds", "degrees"), [("34.9", 0), (35, 1), (69, 1), (70, 2), (104, 2), (245, 7)])
def test_weight_degrees_and_twice_as_many_without_a_rig(pounds, degrees):
    assert brenna(rig=[gear(weight=pounds)]).level == degrees
    assert brenna(stats={"has_rig": False}, rig=[gear(weight=pounds)]).level == 2 * degrees


def test_headroom_counts_what_rounding_hides():
    assert meter(brenna(rig=[gear(weight=34)])).headroom_text(Units()) == "1 lb more costs a degree"
    assert meter(brenna(rig=[gear(weight="34.75")])).headroom.amount == Fraction(1, 4)


@pytest.mark.parametrize(("slots", "level", "legal"), [(15, 0, True), (16, 1, True), (31, 1, True), (32, 1, False)])
def test_slots_cost_one_degree_and_stop_short_of_double(slots, level, legal):
    packed = brenna(rig=[gear(slots="1/2", quantity=slots)])
    assert (packed.level, packed.legal) == (level, legal)


def test_the_largest_item_to_pack_and_to_hold():
    assert [brenna(rig=[gear(slots=slots)]).legal for slots in (7, 8)] == [True, False]
    for has_rig in (True, False):
        held = [brenna(stats={"has_rig": has_rig}, hands=[gear(slots=slots)]).legal for slots in (32, 33)]
        assert held == [True, False]
    assert reading(tired(has_rig=False, wgt=10), "slots") == (0, 4)


def test_held_and_worn_things_take_no_slots_but_a_third_held_one_does():
    dressed = brenna(hands=[gear(slots=3, quantity=3)], worn=[gear("armor_heavy", slots=4), gear("clothing", slots=1)])
    assert (meter(dressed, "slots").value, dressed.legal) == (3, True)


def test_only_the_nearest_rucksack_hides_slots():
    def slots(*contents, outer="rucksack"):
        packed = brenna(worn=[gear(outer, slots=4, contents=list(contents))])
        return meter(packed, "slots").value, packed.legal

    assert slots(gear(slots=4, quantity=9)) == (4, True)
    assert slots(gear("bag", contents=[gear(slots=4)])) == (4, True)
    assert slots(gear(slots=5)) == (9, False)
    assert slots(gear("rucksack", slots=2, contents=[gear(slots=3)])) == (7, False)
    assert slots(gear(slots=2), outer="bag") == (6, True)


@pytest.mark.parametrize(
    ("hands", "values", "pounds", "legal"),
    [
        (0, {}, 30, True),
        (1, {}, 60, True),
        (2, {}, 60, False),
        (2, {"tied": True}, 30, True),
        (0, {"drag_percent": 10}, 12, True),
    ],
)
def test_dragging(hands, values, pounds, legal):
    chest = gear("chest", "Chest", weight=20, slots=30, contents=[gear(weight=100, slots=9)], **values)
    hauler = brenna(hands=[gear(quantity=hands)], dragged=[chest])
    assert (meter(hauler).value, meter(hauler, "slots").value, hauler.legal) == (pounds, 0, legal)
    assert sum(shares(meter(hauler)).values()) == pounds
    assert any("SPD cut to 25%" in effect for effect in hauler.effects())


def test_an_animal_drags_tied():
    assert meter(mount(dragged=[gear(weight=100)])).value == 25


def test_riders_saddles_and_howdahs():
    # Each rider is 8 × 25 + 1/2 lb, and 8 + 4 slots.
    assert [reading(mount(riders=[RIDER] * 2), key)[0] for key in ("weight", "slots")] == [401, 24]
    assert meter(mount(worn=[gear("saddle")], riders=[RIDER] * 2), "slots").value == 9 + 12
    assert meter(mount(stats={"automount": True}, riders=[RIDER]), "slots").value == 9
    howdah = mount(470, worn=[gear("howdah")], riders=[RIDER] * 2)
    assert (meter(howdah, "slots").value, howdah.legal) == (18, True)
    assert not mount(469, worn=[gear("howdah")]).legal


def test_a_body_is_a_house_value_and_a_cart_has_none():
    assert mount(riders=[RIDER]).house_values == ["Body weight per WGT", "Body slots per AWGT"]
    light = mount(options={"body_pounds_per_wgt": 20, "body_slots_per_awgt": "1/2"}, riders=[RIDER])
    assert [one.value for one in light.meters[:2]] == [160, 8]
    towing = mount(riders=[{"kind": "vehicle", "rig": [gear(weight=70)]}])
    assert (meter(towing).value, towing.house_values) == (70, [])


def test_a_vehicle_has_only_a_maximum_weight():
    carts = [brenna(stats={"max_weight": 90}, kind="vehicle", rig=[gear(weight=lb, slots=99)]) for lb in (90, 91)]
    assert [(cart.level, cart.legal, len(cart.meters)) for cart in carts] == [(0, True, 1), (0, False, 1)]


def test_new_howdahs_and_resized_rucksacks_follow_the_rules():
    beast = mount(600, worn=[gear("howdah", "Howdah"), gear("rucksack", "Sack", slots=4, weight=4) | {"value": 4}])
    howdah = beast.ruleset.tailor(row(beast, "Howdah").item, None, beast.carrier)
    assert (howdah.weight, howdah.value) == (172, Fraction(172, 3))
    sack = row(beast, "Sack").item
    bigger = beast.ruleset.tailor(sack.evolve(rules={"degrees": {"slots": 6}}), sack, beast.carrier)
    assert (bigger.weight, bigger.value) == (6, 6)


def test_fatigue_for_organics_and_others():
    amounts = (5, 6, 17, 18, 24, 30, 60)
    assert [tired(fatigue=amount).level for amount in amounts] == [0, 1, 2, 3, 4, 5, 10]
    assert [tired(fatigue=amount, organic=False, exhaustion=99).level for amount in amounts] == [0, 0, 0, 1, 3, 5, 5]
    gentle = [brenna({"gentle_non_organics": True}, {"fatigue": amount, "organic": False}) for amount in amounts]
    assert [one.level for one in gentle] == [0, 0, 0, 1, 2, 3, 3]
    assert gentle[-1].house_values == ["Non-organics take 1, 2, 3 degrees"]


def test_degrees_add_up_and_each_has_its_own_effects():
    assert brenna(stats={"fatigue": 6, "exhaustion": 8}, rig=[gear(weight=5, slots=1, quantity=8)]).level == 4
    firsts = [tired(fatigue=6 * degrees).effects()[:1] for degrees in range(7)]
    assert firsts[:5] == [[], ["Rushing costs 50% more fatigue"], ["SPD −25% of base"], ["SPD −50%"], ["SPD −75%"]]
    assert firsts[5] == firsts[6] == ["Knocked down and immobile"]


def test_exhaustion_kills_at_six_factors_even_when_the_factor_falls():
    assert [tired(exhaustion=amount).legal for amount in (47, 48)] == [True, False]
    assert not tired(exhaustion=36, constitution=3).legal


def test_minimums_add_up_and_leave_their_exhaustion_behind():
    starving = tired(starvation=5, disease=4)
    assert reading(starving, "exhaustion") == (9, 8)
    assert meter(after(starving, "rest_8"), "exhaustion").value == 9
    assert starving.ruleset.settle(starving.carrier).stats["degrees"]["exhaustion"] == 9


@pytest.mark.parametrize(
    ("rest", "fatigue", "exhaustion"),
    [("quick_rest", 3, 10), ("quick_rest", 7, 11), ("quick_rest", 8, 12), ("rest_4", 8, 10), ("rest_8", 8, 7)],
)
def test_rests(rest, fatigue, exhaustion):
    weary = tired(constitution=5, fatigue=fatigue, exhaustion=10)
    assert [one.value for one in after(weary, rest).meters[2:]] == [0, exhaustion]
    assert actions(weary)[rest].outcome == f"fatigue {fatigue} → 0, exhaustion 10 → {exhaustion}"


@pytest.mark.parametrize("rest", ["quick_rest", "rest_4", "rest_8"])
def test_a_rest_that_kills_says_so_first(rest):
    spent = tired(fatigue=8, exhaustion=46)
    assert "death" in actions(spent)[rest].outcome
    assert not after(spent, rest).legal
    assert "death" not in actions(tired(fatigue=7, exhaustion=46))[rest].outcome


def test_a_non_organic_rests_for_free():
    rested = after(tired(organic=False, fatigue=20), "quick_rest")
    assert (rested.stats.fatigue, rested.stats.exhaustion) == (0, 0)


@pytest.mark.parametrize(("fatigue", "left", "injury"), [(30, 30, 0), (35, 30, 0), (36, 30, 1), (43, 30, 2)])
def test_overflow_at_the_start_of_a_turn(fatigue, left, injury):
    started = after(tired(fatigue=fatigue), "start_turn")
    assert (started.stats.fatigue, started.stats.core_injury, started.label) == (left, injury, "5 degrees")
    assert ("Core Injury" in actions(tired(fatigue=fatigue))["start_turn"].outcome) == bool(injury)


def test_a_new_degree_is_pending_until_the_turn_ends():
    started = after(tired(fatigue=6), "start_turn")
    sprinted = brenna(stats=started.carrier.stats["degrees"] | {"fatigue": 12})
    assert sprinted.label == "2 degrees (1 pending)"
    assert sprinted.effects() == ["Rushing costs 50% more fatigue", "1 more degree when this turn ends"]
    assert after(sprinted, "end_turn").effects() == ["SPD −25% of base", "Cannot rush"]


def test_only_bareback_riding_exhausts():
    def ride(stats=None, **horse):
        rider = {"on": "A", "stats": {"degrees": BRENNA | (stats or {})}}
        _, rider = Judge(party({"kind": "animal", **horse}, rider)).all()
        return actions(rider).get("bareback")

    assert ride().carrier.stats["degrees"]["exhaustion"] == 1
    assert "death" in ride({"exhaustion": 47}).outcome
    assert ride({"organic": False}) is ride(worn=[gear("saddle")]) is None
    assert ride(stats=None, kind="vehicle") is None


def test_what_it_takes_to_get_into_a_pack():
    def pack(category, name):
        return [gear(category, contents=[gear(name=name)])]

    walker = brenna(worn=pack("backpack", "Rope"), rig=pack("pouch", "Flint"), dropped=pack("rucksack", "Tent"))
    costs = [reach(walker, name) for name in ("Rope", "Flint", "Tent")]
    assert costs == ["pack off, major action", "", "major action"]
    assert reach(mount(worn=pack("saddlebags", "Oats")), "Oats") == "major action"


def test_the_ban_on_rushing_is_listed_until_all_effort_is_banned():
    assert [tired(fatigue=6 * degrees).effects().count("Cannot rush") for degrees in range(6)] == [0, 0, 1, 1, 1, 0]


def test_past_the_last_threshold_the_hard_limit_is_told():
    one = brenna(stats={"carry_factor": 8}, rig=[gear(slots=1, quantity=12)])
    assert one.meters[1].headroom_text(Units()) == "4 slots more is too much to carry"
