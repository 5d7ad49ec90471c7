"""Plans for small random parties against the best of every layout there is, judged by the ordinary ledger."""

import random
from collections import Counter
from fractions import Fraction
from itertools import combinations_with_replacement, product
from math import comb
from typing import NamedTuple

import pytest

from app import autopack
from app.autopack.search import Budget
from app.storage import party_file
from models.carrier import PLACES, Spot
from models.categories import PACKS, WEAPONS
from models.edits import moves
from rulesets.judge import Judge
from rulesets.ledger.facts import Where
from tests.builders import RULESETS, item, party, rules_of
from tests.rulesets.odd_parties import some_facts

SEEDS, FEWER_SEEDS = range(10), range(4)
LEEWAY = Fraction(1, 200)
PERSONAL = ("weapon_1h", "weapon_2h", "coin")
MOST_LAYOUTS = 200
# These rulesets have figures chosen for them below. Any other has its figures drawn from what it declares.
HOUSE_RULES = {
    "degrees": [{"saddle_percent": 50}, {"pounds_per_strength": "13/2"}, {"body_pounds_per_wgt": 2}],
    "bulk": [{"size_multiplier": "2/3"}, {"person": 0}],
    "slots": [{"fixed_bands": True}, {"rider_share": "1/3"}],
    "age": [{"most_extra": 1, "container_bonus": 1}, {"rider_items": 1, "container_bonus": 0}],
    "bands": [{"count_worn": False}, {"coins_per_slot": 2}, {"thresholds": ["1/3", "2/3", 1]}],
    "srd5": [{"variant": True}, {"variant": True, "body_weight": 5}],
}


def some_stats(rng):
    pick = rng.choice
    stunts = pick([{}, {}, {"proper_carrying_technique": 1}, {"enduring_stamina": 1}, {"rescuers_lift": 1}])
    return {
        "degrees": {
            "strength": pick([1, 2, 3]),
            "wgt": 1,
            "carry_factor": pick([2, 3, 5]),
            "max_weight": pick([5, 12]),
            "has_rig": rng.random() < 0.85,
            "fatigue": pick([0, 0, 0, 0, 7]),
        },
        "bulk": {"load": pick([1, 2, "5/2", 4]), "might": 0, "stunts": stunts},
        "slots": {"base": pick([2, 3, 4, 7]), "packcraft": pick([0, 1, 2, 4])},
        "age": {"capacity": pick([0, 1, 2, 3])},
        "bands": {"capacity": pick([2, 3, 5, 8])},
        "srd5": {"capacity": pick([7, 12, 21])},
    }


def some_gear(rng, name, **keys):
    pick = rng.choice
    rules = {
        "degrees": {"slots": pick([0, "1/2", 1, 2, 3])},
        "bulk": {"bulk": pick(["1/3", 1, "3/2", 2]), "stunts": pick([{}, {}, {}, {"carrying_capacity": 1}])},
        "slots": {"slots": pick(["1/4", "1/2", 1, 2])},
        "age": pick([{"items": 1}, {"items": 2}, {"stack": "torch", "lot": 2}, {"stack": "own", "lot": 3}]),
        "bands": {"slots": pick([0, 1, 1, 2, 3])},
    }
    category = pick(["gear", "gear", "weapon_1h", "weapon_2h", "coin", "food"])
    if category == "coin":
        del rules["bands"]
    figures = {
        "quantity": pick([1, 1, 2, 3]),
        "weight": pick([1, "7/3", "3.5", 7, 9]),
        "value": pick([0, 1, "2.5", 4, 9, 1000]),
        "owner": pick([None, None, None, None, "", "A"]),
        "personal": pick([None, None, None, True, False]),
        "tags": pick([[], [], ["blade"]]),
    }
    return item(name, category, **{**figures, "rules": rules, **keys})


def some_container(rng, name, contents):
    category = rng.choice(["backpack", "rucksack", "pouch", "bandolier", "holder", "holder", "bag"])
    stunts = {"double_wrap_belt": rng.choice([1, 2])} if category == "holder" else {"bulk_reducing_pack": 1}
    rules = {
        "degrees": {"slots": rng.choice([1, 2])},
        "bulk": {"bulk": 0, "stunts": stunts},
        "slots": {"slots": 0, "room": rng.choice([1, 2])},
        "age": {"weightless": rng.choice([0, 1])},
        "bands": {"slots": 0},
        "srd5": {"weightless": rng.random() < 0.25, **rng.choice([{}, {"holds": 8}])},
    }
    capacity = rng.choice([None, None, {"weight": 8}, {"units": 2}, {"weight": 10, "only": ["blade", "coin"]}])
    pinned = rng.random() < 0.1
    return item(name, category, weight=1, rules=rules, contents=contents, pinned=pinned, capacity=capacity)


def small_party(rng, ruleset):
    names = (f"Thing {number}" for number in range(99))

    def gear(most, **keys):
        return [some_gear(rng, next(names), **keys) for _ in range(rng.randint(0, most))]

    carriers = []
    for kind in ("character", rng.choice(["character", "animal", "vehicle"])):
        carrier = {"kind": kind, "stats": some_stats(rng), "rig": gear(2), "worn": []}
        if rng.random() < 0.7:
            stowed = [some_container(rng, next(names), gear(1))] if rng.random() < 0.3 else []
            carrier["worn"].append(some_container(rng, next(names), gear(1) + stowed))
        if kind == "animal" and rng.random() < 0.5:
            carrier["worn"].append(item(next(names), "saddle", rules={"degrees": {"slots": 0}}))
        for place in ("hands", "dragged", "dropped"):
            if rng.random() < 0.2 and (kind == "character" or place != "hands"):
                carrier[place] = gear(1, quantity=1)
        carrier["rig"] += gear(1, pinned=True, quantity=1) if rng.random() < 0.2 else []
        carriers.append(carrier)
    if rng.random() < 0.35:
        team = {"on": "B", "with": rng.choice([[], ["A"]]), "how": rng.choice(["pulled", "pulled", "dragged"])}
        carriers.append({"kind": "vehicle", "weight": 2, "stats": some_stats(rng), "rig": gear(1), **team})
    elif rng.random() < 0.4:
        carriers[0] |= {"on": "B", "how": rng.choice(["carried", "carried", "dragged"])}
    loot = [some_gear(rng, next(names)), some_container(rng, next(names), gear(1)), *gear(1)]
    stash = {"kind": "stash", "rig": loot, "on": "B" if rng.random() < 0.1 else None}
    if ruleset not in HOUSE_RULES:
        return drawn(rng, ruleset, *carriers, stash)
    options = {ruleset: rng.choice([{}, *HOUSE_RULES[ruleset]])}
    return party(*carriers, stash, ruleset=ruleset, options=options)


def drawn(rng, ruleset, *carriers):
    """With stats and sizes from what the ruleset declares, and a pinned weight that puts each near a threshold."""
    rules = rules_of(ruleset)

    def size(items):
        for one in items:
            one["rules"] = some_facts(rng, rules, "rules", (0, "1/2", 1, 1, 2, 3), 0.6)
            size(one.get("contents", ()))

    for carrier in carriers:
        carrier["stats"] = some_facts(rng, rules, "stats", (1, 2, 3, 4, 7), 0.7)
        size(one for place in PLACES for one in carrier.get(place, ()))
    for carrier, verdict in zip(carriers, Judge(party(*carriers, ruleset=ruleset)).all()[:-1], strict=False):
        meter = verdict.meters[-1]
        edge = rng.choice([*(edge for edge, _ in meter.ticks()), meter.ceiling or meter.limit])
        amount = max(0, int(edge - meter.value * rng.choice([Fraction(1, 2), 1, 2])))
        key = next(column.size for column in rules.columns if column.key == meter.key)
        figure = {"weight": amount} if key == "weight" else {"rules": {ruleset: {key: amount}}}
        carrier["rig"].append(item("Ballast", pinned=True, **figure))
    return party(*carriers, ruleset=ruleset)


def whose(start, row):
    """The id of the character whose it is, or "" for the party."""
    holder = start.by_id[row.spot.carrier]
    return (holder.id if holder.kind == "character" else "") if row.item.owner is None else row.item.owner


def keeper(start, row):
    personal = row.item.category in PERSONAL if row.item.personal is None else row.item.personal
    return whose(start, row) if personal else ""


def choices(start, question, all_gear):
    """Each row that may move, with everywhere that it may be. Written from the manual, not from the code."""
    first, *_, stash = start.carriers
    takers = [first] if question == "lighten" else list(start.carriers[:-1])
    givers = takers + [stash] * (question == "haul" or (question == "balance" and stash.on is not None))
    spots = [Spot(first.id, "dropped")] if question == "lighten" else []
    for carrier in takers:
        spots += [Spot(carrier.id, "rig")] + [Spot(carrier.id, "hands")] * (carrier.kind == "character")
        worn = [bag for bag in carrier.worn if bag.is_container and not bag.pinned]
        hung = [bag for belt in worn if belt.category == "holder" for bag in belt.contents if bag.is_container]
        spots += [Spot(carrier.id, "worn", bag.id) for bag in worn + hung if not bag.pinned]
    parked = {one.id for one in takers if one.kind == "vehicle" and not one.on}

    def open_to(row):
        going = [one for one in spots if one.carrier not in parked or one.carrier == row.spot.carrier]
        if all_gear or not keeper(start, row):
            return going
        return [
            one for one in going if one.carrier in (keeper(start, row), row.spot.carrier) and one.place != "dropped"
        ]

    return [
        (row, list(dict.fromkeys([row.spot, *open_to(row)])))
        for carrier in givers
        for row in carrier.index.values()
        for loot in [question == "haul" and carrier is stash]
        if not (row.item.pinned or (row.item.contents if loot else row.item.is_container))
        and (row.spot.place == "rig" or (row.inside and row.spot.place == "worn"))
        and not any(bag.pinned for bag in row.inside)
        and (loot or not (row.inside and row.inside[-1].category == "holder"))
    ]


def layouts(rows):
    count = 1
    for row, spots in rows:
        count *= comb(row.item.quantity + len(spots) - 1, row.item.quantity)
    return count


class Score(NamedTuple):
    illegal: int
    # In a haul, the units handed to those who were past their last threshold and stay above the level.
    heaped: int
    # The worst level too many, and their sum.
    worst: int
    levels: int
    # The units taken in hand that nobody would carry so.
    clumsy: int
    # In a haul, the units handed to those above the level. In lightening, those with no price that are dropped.
    first: int
    # In a haul, the units of personal gear that become slower to get at.
    buried: int
    loss: Fraction
    # Loot with no price, as a loss.
    unpriced: int
    intrusive: int
    moves: int
    # In lightening, what it costs beyond its price to drop the last weapon.
    missed: int


def is_intrusive(start, row, spot):
    def slowness(at):
        inside = start.by_id[at.carrier].path(at)
        reach = Judge(start)[at.carrier].reach(row.item, Where(at.place, inside))
        return reach.effort if reach else 0, any(bag.category in PACKS for bag in inside)

    owner = keeper(start, row)
    if not owner or spot.place == "dropped":
        return bool(owner)
    if spot.carrier != owner:
        return spot.carrier != row.spot.carrier
    return row.spot.carrier == owner and slowness(spot) > slowness(row.spot)


def score(start, layout, question, level, all_gear, moved):
    verdicts = Judge(layout).all()[: 1 if question == "lighten" else -1]
    over = [max(0, verdict.level - level) for verdict in verdicts]
    above = {verdict.carrier.id for verdict in verdicts if verdict.level > level}
    stash = start.carriers[-1].id if question == "haul" else None
    dropped = [(row.item, units) for row, units, spot in moved if spot.place == "dropped"]
    taken = [(row.item, units) for row, units, _ in moved if row.spot.carrier == stash]
    handed = [(row, units, spot) for row, units, spot in moved if spot.carrier in above - {row.spot.carrier}]
    past = {one.carrier.id for one in Judge(start).all() for meter in one.meters if meter.passed and not meter.headroom}
    intrusive = sum(units for row, units, spot in moved if is_intrusive(start, row, spot))
    borne = [row.item for row in layout.carriers[0].index.values() if row.spot.place != "dropped"]
    disarmed = any(one.category in WEAPONS for one, _ in dropped) and all(one.category not in WEAPONS for one in borne)
    return Score(
        sum(not verdict.legal for verdict in verdicts),
        sum(units for _, units, spot in handed if stash and spot.carrier in past),
        max(over),
        sum(over),
        sum(units for row, units, spot in moved if spot[1:] == ("hands", None) and row.item.category not in WEAPONS),
        sum(units for _, units, _ in handed) if stash else sum(units for one, units in dropped if not one.value),
        intrusive if stash and not all_gear else 0,
        sum(one.value * units for one, units in dropped) - sum(one.value * units for one, units in taken),
        -sum(units for one, units in taken if not one.value),
        intrusive,
        len(moved) - len({one.id for one, _ in taken}),
        50 * disarmed,
    )


def is_barred(start, layout, question, level, moved):
    """Loot on someone above the level, or a container filled past its printed limit by the plan."""
    judge, stash = Judge(layout), start.carriers[-1].id
    if question == "haul" and any(judge[to.carrier].level > level for row, _, to in moved if row.spot.carrier == stash):
        return True
    was = {cap.item: cap.pool.value for verdict in Judge(start).all() for cap in verdict.advisories}
    overfull = (cap for one in judge.all() for cap in one.advisories if cap.broken and cap.pool.value > was[cap.item])
    # Under Degrees a third thing in the arms is legal, but no plan puts one there.
    arms = {to.carrier for _, _, to in moved if to[1:] == ("hands", None)}
    armful = any(sum(one.quantity for one in layout.by_id[key].hands) > 2 for key in arms)
    return armful or any(overfull) or bool(newly_misplaced(layout, moved))


def newly_misplaced(layout, moved):
    """No plan puts a thing where it may not be, even on someone who is illegal anyway."""
    wrong = [layout.locate(one.item) for verdict in Judge(layout).all() for one in verdict.problems if one.misplaced]
    return {(row.item.name, row.spot) for row in wrong} & {(row.item.name, spot) for row, _, spot in moved}


def all_scores(start, rows, question, level, all_gear):
    bare = moves.remove(start, [row.item.id for row, _ in rows])
    scores = []
    for picks in product(*(combinations_with_replacement(spots, row.item.quantity) for row, spots in rows)):
        layout, moved = bare, []
        for (row, _), pick in zip(rows, picks, strict=True):
            for spot in dict.fromkeys(pick):
                layout = moves.put(layout, row.item.times(pick.count(spot)), spot)
                moved += [(row, pick.count(spot), spot)] * (spot != row.spot)
        if not is_barred(start, layout, question, level, moved):
            scores.append(score(start, layout, question, level, all_gear, moved))
    return scores


def unmoved(layout, names):
    return [
        (row.item.name, row.item.quantity, row.spot)
        for carrier in layout.carriers
        for row in carrier.index.values()
        if row.item.name not in names
    ]


def owners(layout):
    counts = Counter()
    for row in (row for carrier in layout.carriers for row in carrier.index.values()):
        counts[row.item.name, whose(layout, row)] += row.item.quantity
    return counts


def check(ruleset, question, seed, monkeypatch):
    rng = random.Random(f"{ruleset} {question} {seed}")
    while True:
        start, all_gear = small_party(rng, ruleset), rng.random() < 0.3
        level = 0 if question == "balance" else rng.choice([0, 0, 1])
        rows = choices(start, question, all_gear)
        easy = question != "haul" and not any(score(start, start, question, level, all_gear, []))
        # There a bag adds to its bearer's capacity, which a haul does not count on.
        helpful = ruleset == "age" and any(row.item.is_container for row, _ in rows)
        if not easy and not helpful and 8 <= layouts(rows) <= MOST_LAYOUTS:
            break

    def ask():
        wishes = autopack.Wishes(all_gear)
        if question == "balance":
            return autopack.balance(start, wishes=wishes)
        subject = start.carriers[-1 if question == "haul" else 0].id
        return getattr(autopack, question)(start, subject, level, wishes=wishes)

    scores, exact = all_scores(start, rows, question, level, all_gear), ask()
    spared = min(scores, key=lambda one: (one[:5], one.loss + one.first + one.missed)).missed
    scores = [one for one in scores if one.missed <= spared]
    best = min(scores)
    kept = sum(row.item.value * row.item.quantity for row, _ in rows) - best.loss
    enough = best.loss + LEEWAY * (min(best.loss, kept) if question == "lighten" else -best.loss)
    tidiest = min(one[8:11] for one in scores if one[:7] == best[:7] and one.loss <= enough)
    with monkeypatch.context() as patch:
        # The way that large parties are solved, which counts moves only roughly.
        patch.setattr("app.autopack.solving.budget_for", lambda *_: Budget(False, LEEWAY, 500))
        pooled = ask()
    allowed = {row.item.name: spots for row, spots in rows}
    for plan in (exact, pooled):
        moved = [(start.locate(one.item.id), one.units, one.target) for one in plan.moves]
        reached = score(start, plan.party, question, level, all_gear, moved)
        assert not is_barred(start, plan.party, question, level, moved)
        assert owners(plan.party) == owners(start)
        assert party_file.loads(party_file.dumps(plan.party)) == plan.party
        # These layouts move no bag, so a plan that does has to beat them all.
        if question == "lighten" and any(one.item.is_container for one in plan.moves):
            ours, theirs = ((*one[:4], one.loss + one.first + one.missed) for one in (reached, best))
            assert ours < theirs or best.illegal
            continue
        # Where someone must stay illegal, being less so comes before levels.
        assert reached[: 1 if best.illegal else 5] == best[: 1 if best.illegal else 5]
        # Loot is also kept off whoever weighs on someone above the level.
        if not best.illegal and not (question == "haul" and best.worst and start.riders):
            assert reached[:7] == best[:7] and reached.loss <= (
                enough if plan is exact else best.loss + LEEWAY * abs(best.loss)
            )
            assert plan.proven and plan.gap <= LEEWAY
            assert plan is pooled or (reached[8:11], plan.bound) == (tidiest, abs(best.loss))
        assert plan.met == (not best.illegal and (question == "balance" or not best.worst))
        assert unmoved(plan.party, allowed) == unmoved(start, allowed)
        for carrier in plan.party.carriers:
            assert all(row.spot in allowed.get(row.item.name, [row.spot]) for row in carrier.index.values())


@pytest.mark.parametrize("question", ["balance", "haul", "lighten"])
@pytest.mark.parametrize("ruleset", RULESETS)
def test_plans_equal_the_best_of_all_layouts(ruleset, question, monkeypatch):
    for seed in SEEDS if ruleset in HOUSE_RULES else FEWER_SEEDS:
        check(ruleset, question, seed, monkeypatch)
