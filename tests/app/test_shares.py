"""Splitting loot."""

from fractions import Fraction
from itertools import product
from random import Random

import pytest

from app.storage import gate, party_file
from app.trade import purse, shares
from app.trade.dividing import Lot, divide_lots
from models.edits import moves
from models.item import PARTY
from models.money import FANTASY
from tests.app.test_money import coins
from tests.builders import item, named, party


def least_gap(values, weights, claimed):
    gaps = []
    for takers in product(range(len(weights)), repeat=len(values)):
        sums = list(claimed)
        for value, taker in zip(values, takers, strict=True):
            sums[taker] += value
        gaps.append(gap_of(sums, weights))
    return min(gaps)


def gap_of(sums, weights):
    heights = [total * 6 // weight for total, weight in zip(sums, weights, strict=True)]
    return max(heights) - min(heights)


@pytest.mark.parametrize("seed", range(150))
def test_shares_equal_exhaustive_search(seed):
    rng = Random(seed)
    count = rng.randint(2, 4)
    weights = [rng.choice((1, 2, 3)) if seed % 2 else 1 for _ in range(count)]
    claimed = [rng.choice((0, 0, rng.randrange(60))) for _ in weights]
    pool = [1, 10, 100, *(rng.randrange(1, 90) for _ in range(4))]
    values = [rng.choice(pool) for _ in range(rng.randint(1, 10 - count))]
    lots = [Lot(value, values.count(value)) for value in sorted(set(values), reverse=True)]
    division = divide_lots(lots, weights, claimed)
    assert [sum(row) for row in division.counts] == [lot.units for lot in lots]
    sums = [sum(lot.value * row[at] for lot, row in zip(lots, division.counts, strict=True)) for at in range(count)]
    assert division.proven
    assert gap_of(map(sum, zip(sums, claimed, strict=True)), weights) == least_gap(values, weights, claimed)


def owned(whole):
    sums = {}
    for row in whole.by_name["Hoard"].index.values():
        owner = whole.owner_of(row)
        sums[owner and owner.name] = sums.get(owner and owner.name, 0) + row.item.value * row.item.quantity
    return sums


def test_a_split_marks_owners_with_claims_weights_and_a_fund():
    chest = item("Chest", "chest", value=5, contents=[*coins(gp=94), item("Ruby", value=50), item("Map")])
    whole = party({}, {}, {"name": "Hoard", "kind": "stash", "rig": [chest, item("Harp", value=30)]})
    a, b, hoard = whole.carriers
    weights, claims = {a.id: 2, b.id: 1, PARTY: 1}, {named(whole, "Harp").item.id: b.id}
    result = shares.split(whole, hoard.index, weights, claims, make_change=True)
    gate.check(whole, result.party)
    assert owned(result.party) == {"A": Fraction("89.5"), "B": Fraction("44.75"), "Party fund": Fraction("44.75")}
    assert (named(result.party, "Harp").item.owner, result.gap) == (b.id, 0)


def test_a_stacks_odd_unit_goes_to_whoever_has_fewest():
    whole = party({"rig": [item("Ration", quantity=2)]}, {}, {"kind": "stash", "rig": [item("Ration", quantity=3)]})
    a, b, stash = whole.carriers
    after = moves.share_evenly(whole, stash.rig[0].id, [a.id, b.id])
    assert [one.rig[0].quantity for one in after.carriers[:2]] == [3, 2]


@pytest.mark.parametrize("seed", range(40))
def test_making_change_levels_the_shares_and_moves_no_money(seed):
    rng = Random(seed)

    def pile():
        return coins(**{key: rng.choice((1, 3, 124, 2289)) for key in rng.sample(["pp", "gp", "ep", "sp", "cp"], 3)})

    whole = party({}, {}, {}, {"kind": "animal", "rig": pile()}, {"kind": "stash", "rig": pile()})
    weights = {one.id: rng.choice((1, 2)) for one in whole.carriers[:3]}
    result = shares.split(whole, [key for one in whole.carriers for key in one.index], weights, make_change=True)
    gate.check(whole, after := result.party)
    assert {key: purse.worth(purse.purse(after, key)) for key in weights} == result.values
    assert result.gap <= FANTASY.least
    for old, new in zip(whole.carriers, after.carriers, strict=True):
        counts = [sum(one.quantity for one in carrier.rig) for carrier in (old, new)]
        assert (new.cash, 0 <= counts[1] - counts[0] < 200) == (old.cash, True)


def test_a_split_cuts_few_piles():
    beasts = [{"kind": "animal", "rig": coins(gp=100, sp=5 * (not at))} for at in range(5)]
    whole = party(*[{}] * 5, *beasts)
    ids = [key for one in whole.carriers for key in one.index]
    result = shares.split(whole, ids, shares.usual_sharers(whole), make_change=True)
    names = [item.name for things in result.things.values() for item in things]
    assert (result.gap, names.count("Gold coin")) == (0, 5)


def test_in_a_split_everyone_first_keeps_the_coins_and_gems_that_they_carry():
    def hauled(gold):
        gems = item("Gem", value=10, quantity=2)
        return {"rig": [one | {"owner": PARTY} for one in (*coins(gp=gold), gems)]}

    whole = party(hauled(100), hauled(300), hauled(200))
    ids = [key for one in whole.carriers for key in one.index]
    after = shares.split(whole, ids, shares.usual_sharers(whole), make_change=True).party
    others = [(one.name, row.title) for one in after.carriers for row in one.rig if row.owner != one.id]
    assert others == [("B", "Gold coin ×100")]


def test_the_command_line_pays_splits_and_tells(haversack, tmp_path):
    whole = party({"rig": coins(gp=50)}, {}, {}, {"name": "Hoard", "kind": "stash", "rig": coins(gp=1)})
    party_file.save(whole, path := tmp_path / "p.haversack")
    assert haversack("pay", path, "51", "-o", tmp_path / "no.haversack", "--from", "a")[0] == 1
    assert not (tmp_path / "no.haversack").exists()
    assert haversack("pay", path, "3 gp 5 sp", "-o", path, "--from", "A", "--to", "B", "--for", "ale")[0] == 0
    assert haversack("pay", path, "37", "-o", path, "--from", "A")[0] == 0
    text = haversack("log", path)[1]
    assert "for ale\n  A → B: 3 gp 5 sp" in text and "A spent 37 gp" in text
    lucky = set()
    for _ in range(3):
        assert haversack("split", path, "-o", path, "--from", "Hoard")[0] == 0
        after = party_file.load(path)
        lucky |= owned(after).keys()
        hoard = after.by_name["Hoard"]
        party_file.save(moves.replace(after, hoard.rig[0].evolve(owner=None)), path)
    assert lucky == {"A", "B", "C"}
