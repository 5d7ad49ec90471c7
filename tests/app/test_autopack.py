import random
import subprocess
import sys
from fractions import Fraction
from pathlib import Path

import pytest

from app import autopack
from app.storage import party_file
from models.errors import Refused
from models.units import KILOGRAM, Units
from rulesets import registry
from rulesets.judge import Judge
from tests.app.autopack_parties import ROCK, fifth, stash, strong
from tests.benchmarks.autopack import at_a_hoard, by_value_per_weight, lopsided
from tests.builders import RULESETS, anonymous, census, item, named, party


def haul(start, level=0):
    # However busy the machine, the clock is not to end the search.
    return autopack.haul(start, start.by_name["Vault"].id, level, watch=autopack.Watch(600))


def told(plan):
    return [(plan.what(move), plan.where(move.target)) for move in plan.moves]


def in_the_way(plan):
    return [obstacle.text(Units()) for obstacle in plan.obstacles]


@pytest.mark.parametrize(
    "gear",
    [
        {"rig": [{**ROCK, "pinned": True}]},
        {"hands": [ROCK]},
        {"worn": [item("Mail", "armor_heavy", weight=20)]},
        {"dragged": [item("Sled", "litter", contents=[ROCK])]},
        {"worn": [item("Belt", "holder", contents=[ROCK])]},
        {"worn": [item("Pack", "backpack", pinned=True, contents=[ROCK])]},
        {"hands": [item("Chest", "chest", shared_with="B", contents=[ROCK])]},
        {"rig": [item("Chest", "chest", weight=20), item("Arrow", quantity=0)]},
    ],
)
def test_what_may_not_move_stays(gear):
    start = fifth(strong(10, **gear), strong(100), stash())
    plan = autopack.balance(start)
    assert plan.party == start
    assert plan.met and plan.optimal and not plan.moves


def test_a_person_would_move_one_whole_stack_into_the_pack():
    gear = [item("Nail", weight=1), item("Pin", weight=2), item("Torch", weight=1, quantity=7)]
    worn = [item("Belt", "holder"), item("Case", "backpack", pinned=True), item("Pack", "backpack")]
    assert told(autopack.balance(fifth(strong(7, rig=gear), strong(50, worn=worn)))) == [("Torch ×7", "B › Pack")]


def test_one_carrier_repacks_only_their_own_gear():
    rucksack = item("Sack", "rucksack", rules={"degrees": {"slots": 2}})
    gear = {"rig": [item("Pole", quantity=4, rules={"degrees": {"slots": 2}})], "stats": {"degrees": {"wgt": 6}}}
    start = party({"worn": [rucksack], **gear}, gear)
    plan = autopack.balance(start, start.carriers[0].id)
    assert told(plan) == [("Pole ×4", "A › Sack")]
    assert plan.party.carriers[1] is start.carriers[1]


def test_haul_beats_the_best_per_pound_and_leaves_containers():
    loot = [
        item("Gem", weight=6, value=66),
        item("Chest", "chest", value=5, contents=[item("Cup", weight=5, value=50, quantity=2)]),
    ]
    plan = haul(fifth(strong(10), stash(*loot, item("Rubble", weight=3))))
    assert told(plan) == [("Cup ×2", "A › Carried")]
    assert plan.headline(Units()) == "Takes 100 gp of 171 gp, in 1 move"
    assert [one.name for one in plan.left] == ["Gem", "Chest", "Rubble"]
    assert plan.quality(Units()).startswith("Optimal")


def test_open_and_closed_thresholds_are_exact():
    thirds = stash(item("Bead", weight="1/3", value=1, quantity=100, rules={"degrees": {"slots": 0}}))
    assert haul(fifth(strong(7), thirds)).value == 21
    assert haul(party({"stats": {"degrees": {"strength": 1}}}, thirds)).value == 20


def test_lighten_drops_the_least_value():
    start = fifth(strong(10, rig=[item("Idol", weight=8, value=90), item("Iron", weight=1, value=2, quantity=5)]))
    plan = autopack.lighten(start, start.carriers[0].id)
    assert [one.title for one in plan.party.carriers[0].dropped] == ["Iron ×3"]
    assert (plan.value, plan.met, plan.optimal) == (6, True, True)


def test_it_says_what_is_in_the_way_and_packs_the_rest_well():
    mail = item("Mail", "armor_heavy", weight=28)
    start = fifth(strong(10, worn=[mail, item("Sword")]), strong(5, rig=[item("Pot", weight=6)]), strong(6), stash())
    plan = haul(start)
    assert in_the_way(plan) == [
        "A: Sword is not made to be worn, and auto-pack may not move it",
        "A: 18 lb too much, from what may not be moved: Mail (worn)",
    ]
    assert [verdict.level for verdict in Judge(plan.party).all()] == [3, 0, 0, 0]


def test_what_is_too_much_is_true_of_the_plan_shown():
    plan = haul(
        fifth(strong(10, rig=[item("Brick", weight=1, quantity=38)]), strong(10), stash(item(weight=9, value=1)))
    )
    assert in_the_way(plan) == [f"A: {Judge(plan.party).all()[0].meters[0].value - 10} lb too much"]


def test_loot_is_not_heaped_on_someone_who_is_past_the_last_threshold():
    plan = haul(fifth(strong(10, hands=[ROCK]), strong(10), stash(item("Cup", weight=4, value=1, quantity=50))))
    assert told(plan) == [("Cup ×2 of 50", "B › Carried")]


def test_weights_typed_in_kilograms_are_solved_to_the_end():
    loot = [item(f"Urn {n}", weight=str(Units(KILOGRAM).read(str(n), "lb")), value=n * n) for n in (2, 3, 4, 5)]
    plan = haul(fifth(strong(18, rig=[item(weight="0.1")]), stash(*loot)))
    assert plan.value == 9 + 25 and plan.optimal


def test_questions_that_make_no_sense_are_refused():
    start = fifth(strong(10), stash())
    with pytest.raises(Refused, match="A is not a stash"):
        autopack.haul(start, start.carriers[0].id)
    with pytest.raises(Refused, match="Vault is a stash"):
        autopack.lighten(start, start.carriers[1].id)
    with pytest.raises(Refused, match="nobody to carry"):
        haul(fifth(stash()))


def test_a_cancelled_search_gives_no_plan():
    watch = autopack.Watch()
    watch.cancel()
    with pytest.raises(autopack.Cancelled):
        autopack.balance(fifth(strong(10, rig=[ROCK])), watch=watch)


def test_the_solver_is_not_loaded_where_nothing_could_improve():
    script = """
import sys
from app.autopack import balance
from tests.builders import item, party
mail = item("Mail", "armor_heavy", weight=90)
plan = balance(party({"worn": [mail], "rig": [item(weight=1)], "stats": {"degrees": {"strength": 6}}}, {}))
sys.exit(not plan.optimal or "highspy" in sys.modules)
"""
    root = Path(__file__).parents[2]
    assert subprocess.run([sys.executable, "-c", script], cwd=root, check=False).returncode == 0


def test_a_hoard_of_a_trillion_coins():
    coins = item("Coin", "coin", owner="", quantity=10**12, value="0.01")
    assert haul(fifth(strong(150), strong("100/3"), stash(coins))).value == Fraction(7500 + 1666, 100)
    start = fifth(strong(150, rig=[coins]))
    assert named(autopack.lighten(start, start.carriers[0].id).party, "Coin").item.quantity == 7500


def test_a_hair_too_heavy_is_too_heavy():
    hair = Fraction(1, 10**11)
    loot = [item(f"Bar {n}", weight=str(5 + hair * n), value=10 + n) for n in (1, 2)] + [item(weight=4, value=1)]
    plan = haul(fifth(strong(10), stash(*loot)))
    assert plan.met and plan.value == 13


ODD = ["1/3", "0.001", "1/999983", "7/1000003", "1e-30", 10**12, "123456789.123456789", 0, 1, 5, "22/7"]


def odd_party(rng, ruleset):
    def gear(count):
        sizes = {"degrees": "slots", "bulk": "bulk", "slots": "slots", "age": "items", "bands": "slots"}
        return [
            item(
                f"Thing {rng.random()}",
                quantity=rng.choice([1, 1, 3, 10**6, 10**12]),
                weight=rng.choice(ODD),
                value=rng.choice(ODD),
                rules={one: {key: rng.choice(ODD)} for one, key in sizes.items()},
            )
            for _ in range(count)
        ]

    pack = item("Pack", "rucksack", contents=gear(1))
    return party({"rig": gear(2), "worn": [pack]}, {"kind": "animal"}, stash(*gear(3)), ruleset=ruleset)


def check_odd(ruleset, seed):
    start = odd_party(random.Random(seed), ruleset)
    for plan, judged, level in (
        (autopack.balance(start), 2, 10**30),
        (haul(start, 1), 2, 1),
        (autopack.lighten(start, start.carriers[0].id), 1, 0),
    ):
        before, after = Judge(start).all()[:judged], Judge(plan.party).all()[:judged]
        assert census(plan.party) == census(start)
        assert plan.met == all(verdict.legal and verdict.level <= level for verdict in after)
        assert sum(verdict.legal for verdict in after) >= sum(verdict.legal for verdict in before)
        assert plan.headline(Units()) and plan.quality(Units()) and all(in_the_way(plan))
    # Dropping everything would do, so some plan must.
    assert plan.met


@pytest.mark.parametrize("ruleset", RULESETS)
def test_odd_numbers_never_give_a_wrong_plan(ruleset):
    for seed in (1, 2):
        check_odd(ruleset, seed)


@pytest.mark.parametrize(("ruleset", "seed"), [("age", 11), ("bands", 37)])
def test_programs_that_the_solver_cannot_presolve(ruleset, seed):
    check_odd(ruleset, seed)


@pytest.mark.parametrize("ruleset", registry.ids())
def test_a_larger_haul_is_near_its_bound_and_repeatable(ruleset):
    start, hoard = at_a_hoard(7, 3, 90, ruleset)
    plan = autopack.haul(start, hoard, 1)
    assert plan.met and plan.proven and plan.gap <= 0.01
    assert plan.value == start.by_id[hoard].value - plan.party.by_id[hoard].value
    assert plan.value > by_value_per_weight(start, hoard)
    assert census(plan.party) == census(start)
    again = party_file.loads(party_file.dumps(start))
    assert anonymous(autopack.haul(again, again.carriers[-1].id, 1).party) == anonymous(plan.party)


@pytest.mark.parametrize("ruleset", registry.ids())
def test_a_balanced_party_is_left_as_it_is(ruleset):
    start = lopsided(3, 4, 90, ruleset)
    plan = autopack.balance(start)
    # Only a party that no plan makes legal may be left unproven.
    assert (plan.proven or not plan.met) and census(plan.party) == census(start)
    assert not autopack.balance(plan.party).moves
