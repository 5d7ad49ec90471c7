"""Plans that a table would accept: whose gear it is, where it fits, and how little is disturbed."""

from fractions import Fraction

import pytest

from app import autopack
from app.autopack import Wishes
from models.carrier import Spot
from models.edits import moves
from models.item import PARTY, total_weight
from models.ownership import is_personal
from models.units import Units
from rulesets import registry
from rulesets.judge import Judge
from tests.app.autopack_parties import ROCK, fifth, stash, strong
from tests.app.test_autopack import haul, in_the_way, told
from tests.benchmarks.autopack import at_a_hoard, lopsided, splits
from tests.builders import RULESETS, census, item, named, party, salt_road

SWORD = item("Sword", "weapon_1h", weight=12, value=15)
ALL_GEAR = Wishes(all_gear=True)


def test_the_pot_goes_on_the_mule_and_not_the_spellbook():
    gear = [item("Spellbook", "book", weight=3), item("Pot", weight=10), item("Bedroll", weight=23)]
    start = party({"worn": [item("Pack", "backpack", contents=gear)]}, {"kind": "animal"})
    [move] = autopack.balance(start).moves
    assert move.item.name != "Spellbook"


@pytest.mark.parametrize("ruleset", registry.ids())
def test_a_haul_leaves_everyone_what_they_fight_and_heal_with(ruleset):
    start = salt_road().evolve(ruleset=ruleset)
    plan = haul(start, 1)
    own = [move for move in plan.moves if is_personal(start, start.locate(move.item.id))]
    assert plan.value and plan.gap <= 0.005 and splits(plan) <= 5
    assert all(move.target.carrier == move.source.carrier for move in own)


def test_personal_gear_is_offered_where_nothing_else_would_do():
    start = fifth(strong(10, rig=[SWORD]), strong(99))
    plan = autopack.lighten(start, start.carriers[0].id)
    assert (plan.moves, plan.met, plan.all_gear) == ((), False, "meets")
    assert autopack.lighten(start, start.carriers[0].id, wishes=ALL_GEAR).met
    assert autopack.balance(start).all_gear == "helps"
    hopeless = fifth(strong(10, rig=[SWORD], hands=[ROCK]))
    assert autopack.lighten(hopeless, hopeless.carriers[0].id).all_gear is None


def test_personal_gear_is_buried_for_a_level_but_not_for_loot():
    def carrier(slots):
        blade = item("Blade", "weapon_1h", rules={"degrees": {"slots": slots}})
        sack = item("Sack", "rucksack", rules={"degrees": {"slots": 2}})
        return {
            "hands": [item(), item()],
            "worn": [sack],
            "rig": [blade],
            "stats": {"degrees": {"carry_factor": 4 + 2 * (slots < 2)}},
        }

    assert told(autopack.balance(party(carrier(2)))) == [("Blade", "A › Sack")]
    start = party(carrier(1), stash(item("Harp", value=9, rules={"degrees": {"slots": 3}})))
    assert not haul(start).moves
    assert autopack.haul(start, start.carriers[1].id, wishes=ALL_GEAR).value == 9


def test_loot_is_the_party_s_and_what_was_given_goes_to_its_owner():
    loot = stash({**SWORD, "weight": 1}, item("Coin", "coin", value=1, quantity=9, owner="B"))
    plan = haul(fifth(strong(50), strong("1/2"), loot))
    assert told(plan) == [("Sword", "A › Carried"), ("Coin ×9", "B › Carried")]
    assert [named(plan.party, name).item.owner for name in ("Sword", "Coin")] == [PARTY, None]


def test_lent_gear_stays_its_owner_s_and_joins_its_stack_again():
    start = fifth(strong(10, rig=[item("Torch", weight=1, quantity=12)]), strong(2, kind="animal"))
    lent, owner = autopack.balance(start).party, start.carriers[0].id
    [away] = lent.carriers[1].rig
    assert away.owner == owner
    assert [one.title for one in moves.move(lent, [away.id], Spot(owner, "rig")).carriers[0].rig] == ["Torch ×12"]


def test_a_hoard_fills_the_magic_bag_to_its_capacity_and_then_the_cart():
    bag = item("Bag", "bag", weight=15, capacity={"weight": 500}, rules={"srd5": {"weightless": True}})
    mule, cart = strong(100, kind="animal"), strong(1000, kind="vehicle", weight=100, on="B", how="pulled")
    plan = haul(fifth(strong(20, worn=[bag]), mule, cart, stash(item("Bar", weight=20, value=9, quantity=49))))
    # The mule pulls five times its capacity, of which the cart is 100 lb.
    assert [total_weight(one.rig) for one in plan.party.carriers[:3]] == [0, 0, 400]
    assert total_weight(named(plan.party, "Bag").item.contents) == 500 and not plan.notes()


def test_a_pack_is_not_filled_past_its_printed_limit_and_a_pouch_on_a_belt_is_used():
    pack = item("Pack", "backpack", rules={"srd5": {"holds": 30}}, contents=[{**ROCK, "quantity": 2}])
    assert told(haul(fifth(strong(99, worn=[pack]), stash(item("Cup", weight=1, value=5))))) == [("Cup", "A › Carried")]
    belt = item("Belt", "holder", contents=[item("Pouch", "pouch", rules={"srd5": {"weightless": True, "holds": 20}})])
    assert told(autopack.balance(fifth(strong(5, worn=[belt], rig=[ROCK])))) == [("Rock", "A › Belt › Pouch")]


@pytest.mark.parametrize("rows", [4, 90])
def test_loot_goes_in_the_cart_rather_than_costing_the_mule_a_level(rows):
    mule = {"kind": "animal", "stats": {"degrees": {"strength": 4}}, "worn": [item("Bags", "saddlebags")]}
    cart = {"kind": "vehicle", "stats": {"degrees": {"max_weight": 20}}, "on": "A", "how": "pulled"}
    loot = [item(f"Cup {n}", weight=f"40/{rows}", value=5, rules={"degrees": {"slots": 0}}) for n in range(rows)]
    plan = haul(party(mule, cart, stash(*loot)), 1)
    assert not plan.left and total_weight(plan.party.carriers[1].rig) >= 20
    assert not any(verdict.level for verdict in Judge(plan.party).all())


def test_a_vehicle_that_nobody_pulls_is_given_nothing_unless_it_moves_by_itself():
    start = fifth(strong(1, rig=[ROCK]), strong(99, kind="vehicle", name="Cart"), stash({**ROCK, "value": 1}))
    for plan in (haul(start), autopack.balance(start)):
        assert not plan.moves and plan.notes()[0].startswith("Nobody pulls Cart")
    plan = autopack.haul(start, start.carriers[-1].id, wishes=Wishes(self_propelled=True))
    assert (plan.met, plan.value, plan.notes()) == (True, 1, [])


def test_a_bedroll_is_taken_in_hand_for_a_level_but_not_for_loot():
    def carrier(category, slots):
        rig = [item("Bedroll", category, rules={"degrees": {"slots": slots}})]
        return {"rig": rig, "stats": {"degrees": {"carry_factor": 4}}}

    harp = stash(item("Harp", value=9, weight=1, rules={"degrees": {"slots": 3}}))
    assert told(autopack.balance(party(carrier("gear", 4)))) == [("Bedroll", "A › Hands")]
    assert not haul(party(carrier("gear", 2), harp)).moves
    assert haul(party(carrier("light", 2), harp)).value == 9


def test_gear_is_not_heaped_on_someone_past_the_last_threshold_to_relieve_another():
    plan = haul(fifth(strong(10, hands=[ROCK]), strong(10, rig=[ROCK]), stash()))
    assert not plan.moves and len(plan.obstacles) == 2 and plan.all_gear is None


def test_someone_already_over_is_given_nothing():
    ann = {"stats": {"degrees": {"strength": 6}}, "worn": [item("Armor", "armor_light", weight=43)]}
    friend = {"stats": {"degrees": {"strength": 2}}, "rig": [item("Rope", weight=10)]}
    plan = haul(party(ann, friend, stash(item("Copper", "coin", quantity=10_000, weight="0.02", value="0.01"))))
    assert plan.value == Fraction(199, 100) and plan.party.carriers[0] is plan.before.carriers[0]
    assert in_the_way(plan) == ["A: 2 lb too much, from what may not be moved: Armor (worn)"]


def test_a_stack_is_kept_whole_for_half_a_percent_and_no_more():
    def plan(crown):
        loot = stash(item("Crown", weight=1, value=crown), item("Bar", weight=1, value=1, quantity=10))
        return haul(fifth(strong(11 - 4), strong(3), loot))

    assert told(plan(10_000)) == [("Crown", "A › Carried")]
    assert plan(10_000).quality(Units()) == "Within 0.09% of the best: whole stacks and few moves cost 9 gp."
    assert plan(100).optimal and plan(100).value == 109


def test_what_has_no_price_is_not_taken_for_worthless():
    idol, iron = item("Idol", weight=8), item("Iron", weight=4, value=2)
    start = fifth(strong(10, rig=[idol, iron]))
    assert [one.name for one in autopack.lighten(start, start.carriers[0].id).left] == ["Iron"]
    assert [move.item.name for move in haul(fifth(strong(12), stash(idol, iron))).moves] == ["Idol", "Iron"]
    [note] = haul(fifth(strong(10), stash(idol, iron))).notes()
    assert "no price" in note and "Idol" in note


def test_the_rest_is_planned_around_what_is_declined_or_pinned():
    start = fifth(strong(25, rig=[ROCK, item("Log", weight=21)]), strong(20, kind="animal"), strong(20))
    rock = named(start, "Rock").item.id
    assert told(autopack.balance(start)) == [("Rock", "B › Carried")]
    declined = Wishes(declined=frozenset({(rock, start.carriers[1].id)}))
    assert told(autopack.balance(start, wishes=declined)) == [("Rock", "C › Carried")]
    plan = autopack.balance(start, wishes=Wishes(pinned=frozenset({rock})))
    assert not plan.moves and named(plan.party, "Rock").item.pinned


def test_a_search_whose_time_is_up_still_gives_a_sound_plan(monkeypatch):
    start, hoard = at_a_hoard(2, 4, 120, "degrees")
    values, cut_short = set(), []
    for ticks in (1, 300, 400, 440, 480, 520, 10**6):
        clock = iter(range(10**9))
        monkeypatch.setattr("app.autopack.watch.monotonic", lambda clock=clock: next(clock))
        plan = autopack.haul(start, hoard, 1, watch=autopack.Watch(ticks))
        assert census(plan.party) == census(start) and plan.headline(Units())
        assert not plan.proven or plan.value <= plan.bound
        cut_short.append(plan.out_of_time)
        values.add(plan.value)
    assert min(values) == 0 < max(values) and cut_short[0] and not cut_short[-1]


def test_a_crowd_is_planned_in_squads():
    crowd = [strong(10, rig=[item("Rock", weight=6, quantity=2)] * (number < 20)) for number in range(40)]
    start = fifth(*crowd, stash(item("Cup", weight=4, value=1, quantity=100)))
    plan = autopack.balance(start)
    assert plan.optimal and not any(verdict.level for verdict in Judge(plan.party).all())
    plan = haul(start)
    assert (plan.met, plan.value, plan.proven) == (True, 40, False) and census(plan.party) == census(start)


def test_a_crowd_shares_its_one_elephant():
    plan = autopack.balance(fifth(*[strong(10, rig=[ROCK])] * 40, strong(900, kind="animal")))
    assert plan.optimal and len(plan.moves) == 40


@pytest.mark.parametrize("ruleset", registry.ids())
def test_a_larger_balance_leaves_personal_gear_with_its_owner(ruleset):
    start = lopsided(5, 4, 120, ruleset)
    own = [move for move in autopack.balance(start).moves if is_personal(start, start.locate(move.item.id))]
    assert all(move.target.carrier == move.source.carrier for move in own)


def test_where_the_worse_meter_gives_the_level_a_haul_fills_both():
    ingots = item("Ingot", "treasure", quantity=30, value=10, rules={"wwn": {"encumbrance": 1}})
    start = party(
        {"stats": {"wwn": {"strength": 10}}, "worn": [item("Pack", "backpack")]}, stash(ingots), ruleset="wwn"
    )
    verdict = Judge(haul(start, 1).party).all()[0]
    assert (verdict.level, [meter.value for meter in verdict.meters]) == (1, [14, 7])


@pytest.mark.parametrize("ruleset", RULESETS)
def test_an_empty_bag_is_loot_and_what_may_not_move_is_named(ruleset):
    chest = item("Case", "bag", weight=1, value=5, contents=[item("Ruby", "treasure", value=50)])
    hoard = [item("Sack", "bag", weight=1, value=2), chest, item("Idol", value=9, pinned=True)]
    whole = party({}, {"kind": "stash", "rig": hoard}, ruleset=ruleset)
    plan = autopack.haul(whole, whole.carriers[1].id)
    assert (plan.value, plan.party.carriers[0].worn) == (52, ())
    assert plan.notes() == ["This haul may not move Idol (pinned), Case (emptied: haul again to take it)."]
    assert autopack.haul(plan.party, whole.carriers[1].id).value == 5
