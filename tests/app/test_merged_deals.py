"""Shops on both sides of a merge: nobody pays for what they do not get."""

import os
from collections import Counter
from contextlib import suppress
from fractions import Fraction
from random import Random

import pytest

from app.copies import words
from app.copies.handing_out import hand_out, take_back
from app.copies.merging import merge
from app.session.bookkeeping import commit
from app.trade import purse
from models import journal
from models.carrier import Spot
from models.edits import moves, roster, uses
from models.errors import Refused
from models.journal import cash_flow
from tests.app.merges import count, listed, merged
from tests.app.shopping import (
    PEOPLE,
    hand,
    means,
    played,
    rename,
    richer,
    rows,
    secrets,
    settled,
    town,
    trade,
    use,
)


def repay(was):
    was = purse.receive(was, was.carriers[0].id, 5)
    return purse.settle_all(was, [was.carriers[0].id])


@pytest.mark.parametrize(
    ("gp", "ours", "theirs", "if_ours", "if_theirs"),
    [
        (100, [trade("Bram", Pot=1)], [trade("Ada", Pot=1)], {"Bram": -2}, {"Ada": -2}),
        (2, [trade("Ada", Pot=1)], [trade("Ada", Pot=1)], {"Ada": -2}, {"Ada": -2}),
        (100, [trade("Bram", Pot=1)], [trade("Ada", Pot=1, Cloak=1)], {"Ada": -12, "Bram": -2}, {"Ada": -14}),
        (100, [trade("Bram", Pot=1)], [trade("Ada", Pot=1, Sword=-1)], {"Ada": 5, "Bram": -2}, {"Ada": 3}),
        (
            100,
            [trade("Bram", Rope=1), trade("Cole", Rope=2)],
            [trade("Ada", Rope=5)],
            {"Ada": -2, "Bram": -1, "Cole": -2},
            {"Ada": -5},
        ),
        (1, [trade("Bram", Pot=1)], [trade("Ada", Pot=1)], {"Bram": -2}, {"Ada": -2}),
        (1, [trade("Bram", Pot=1)], [trade("Ada", Pot=1), repay], {"Ada": 5, "Bram": -2}, {"Ada": 3}),
        (1, [trade("Bram", Pot=1)], [trade("Ada", Pot=1, fund=True)], {"Bram": -2}, {"Ada": -1, "Fund": -1}),
        (9, [trade("Bram", Pot=1)], [trade("Ada", Pot=1, payers=PEOPLE[::2])], {"Bram": -2}, {"Ada": -1, "Cole": -1}),
        (9, [trade("Bram", Pot=1)], [trade("Ada", Pot=1), hand("Ada", "Pot", "Cole")], {"Bram": -2}, {"Ada": -2}),
        (9, [trade("Bram", Pot=1), use("Bram", "Pot")], [trade("Ada", Pot=1)], {"Bram": -2}, {"Ada": -2}),
        (9, [trade("Bram", Rope=5)], [trade("Ada", Rope=1), rename("Ada", "Rope", "Lasso")],
         {"Bram": -5}, {"Ada": -1, "Bram": -4}),
        (9, [hand("Ada", "Sword", "Bram")], [trade("Ada", Sword=-1)], {}, {"Ada": 5}),
        (9, [trade("Ada", Sword=-1)], [hand("Ada", "Sword", "Bram")], {"Ada": 5}, {}),
        (9, [trade("Ada", Sword=-1)], [trade("Ada", Sword=-1)], {"Ada": 5}, {"Ada": 5}),
        (9, [trade("Ada", Sword=-1, at="Fair")], [trade("Ada", Sword=-1, at="Fair")], {"Ada": 5}, {"Ada": 5}),
        (9, [hand("Ada", "Gem", "Bram", 3)], [trade("Ada", Sack=-1)], {"Ada": 6}, {"Ada": 21}),
    ],
)  # fmt: skip
def test_only_the_deal_that_stands_is_paid_for(gp, ours, theirs, if_ours, if_theirs):
    start = town(gp)
    whole, copy = played(start, ours, theirs)
    for wins, expected in ((False, if_ours), (True, if_theirs)):
        after, conflicts, _ = settled(whole, copy, lambda _, wins=wins: wins)
        assert (richer(start, after), len(conflicts)) == (expected, 1)
        assert not any(one.debts and one.cash for one in after.carriers)
        assert merged(after, copy) == (after, [])


def test_an_npc_is_refunded_too():
    start = town()
    start = start.with_carriers(start.by_name["Cole"].evolve(group="Watch"))
    after = settled(*played(start, [trade("Cole", Pot=1)], [trade("Ada", Pot=1)]), lambda _: True)[0]
    assert richer(start, after) == {"Ada": -2}


def test_a_sale_to_a_shop_that_is_gone_fetches_nothing():
    start = town()
    gone = lambda was: roster.remove(was, was.by_name["Store"].id)  # noqa: E731
    after = merged(*played(start, [gone], [trade("Ada", Sword=-1)]))[0]
    assert (richer(start, after), count(after)["Sword"]) == ({}, 1)


def test_coins_that_both_gave_away_are_not_doubled():
    start = town(9)
    whole, copy = played(start, [hand("Ada", "Gold coin", "Bram")], [hand("Ada", "Gold coin", "Cole")])
    after, [conflict] = merged(whole, copy)
    assert richer(start, after) == {"Ada": -9, "Bram": 9}
    assert words.sides(conflict, after)[1] == "it was not there to give; Cole gives back 9 gp"


def test_coins_that_both_sides_gave_away_are_not_doubled_though_no_journal_tells_of_it():
    def given(whole, taker):
        return moves.move(whole, [whole.by_name["Cole"].rig[0].id], Spot(whole.by_name[taker].id, "rig"))

    start = town()
    ours = given(start, "Ada")
    after = merge(ours, take_back(ours, given(hand_out(start), "Bram"))).party
    assert [after.by_name[name].cash for name in PEOPLE] == [200, 100, 0]


def fold(whole):
    return whole.evolve(journal=journal.folded(whole.journal, len(whole.journal)))


def forget(whole):
    """As with a text editor: the window deletes no entry that has events."""
    return whole.evolve(journal=journal.Journal(list(whole.journal)[1:]))


@pytest.mark.parametrize("lose", [fold, forget])
@pytest.mark.parametrize(
    ("ours", "theirs", "gains", "line"),
    [
        (trade("Bram", Pot=1), trade("Ada", Pot=1), {"Ada": -2}, "Pot: Bram is refunded 2 gp"),
        (trade("Ada", Sword=-1), hand("Ada", "Sword", "Cole"), {}, "Sword: Ada gives back 5 gp"),
    ],
)
def test_a_deal_that_has_no_entry_of_its_own_is_undone_by_the_shops_terms(lose, ours, theirs, gains, line):
    start = town()
    whole, copy = played(start, [ours, use("Bram", "Rope"), lose], [theirs])
    after, _, answers = settled(whole, copy, lambda _: True)
    assert richer(start, after) == gains
    assert f"{line} by the shop's terms, since no journal entry has the price" in listed(whole, copy, answers)


def test_a_players_purchase_that_has_no_entry_is_refunded_but_not_what_was_never_paid_for():
    start = town()
    for theirs in (trade("Ada", Pot=1), hand("Store", "Pot", "Ada")):
        after = merged(*played(start, [trade("Bram", Pot=1)], [theirs, use("Bram", "Rope"), forget]))[0]
        assert richer(start, after) == {"Bram": -2}


@pytest.mark.parametrize("lose", [fold, forget])
def test_the_list_says_so_where_a_price_cannot_be_known(lose):
    ours = [trade("Ada", Sword=-1, at="Fair"), use("Bram", "Rope"), lose]
    whole, copy = played(town(), ours, [hand("Ada", "Sword", "Cole")])
    after, _, answers = settled(whole, copy, lambda _: True)
    assert means(after) == means(whole)
    assert listed(whole, copy, answers)[-1].startswith("Sword: no journal entry has a price for it")


def an_edit(rng, whole, *, is_gm):
    who, other = rng.sample(PEOPLE, 2)
    own = [row.item for row in whole.by_name[who].index.values() if row.item.quantity and row.item.category != "coin"]
    thing = rng.choice(own) if own else None
    loose = [one.name for one in own if not one.contents and not whole.locate(one.id).inside]
    match rng.randrange(10) if thing else 0:
        case 0 | 1 | 2:
            basket = {name: rng.randint(1, 2) for name in rng.sample(["Pot", "Rope", "Cloak", "Skin", "Gem"], 2)}
            basket = {name: 1 if name == "Pot" else n for name, n in basket.items() if rows(whole, "Store", name)}
            basket |= dict.fromkeys(rng.sample(loose, min(len(loose), rng.randrange(2))), -1)
            return trade(who, payers=rng.choice([(), (), (who, other)]), fund=rng.random() < 0.5, **basket)(whole)
        case 3 | 4:
            return trade(who, at=rng.choice(["Store", "Fair"]), **{thing.name: -rng.randint(1, thing.quantity)})(whole)
        case 5:
            return moves.adjust_quantity(whole, [thing.id], -1)
        case 6:
            return rng.choice([trade(who, at="Fair", Potion=1), lambda was: uses.adjust(was, [thing.id], -1)])(whole)
        case 7 if is_gm:
            return purse.settle_all(whole, [whole.by_name[who].id])
        case 7:
            return purse.pay(whole, purse.Means(whole.by_name[who].id), Fraction(15, 2), whole.by_name[other].id)
    return moves.move(whole, [thing.id], Spot(whole.by_name[other].id, "rig"), count=rng.choice([None, 1, 2]))


def holdings(whole):
    units = Counter()
    for one in whole.carriers:
        for row in (row for row in one.index.values() if row.item.category != "coin"):
            units[one.name, row.item.name] += row.item.quantity
    return units


@pytest.mark.parametrize("seed", range(int(os.environ.get("HAVERSACK_EVENINGS", 60))))
def test_after_any_evening_of_shopping_the_books_balance(seed):
    rng = Random(seed)
    start = town(rng.choice([3, 20, 300]))
    sides = [start, hand_out(start)]
    for at in rng.choices([0, 1], k=rng.randrange(2, 16)):
        with suppress(Refused):
            sides[at] = commit(sides[at], an_edit(rng, sides[at], is_gm=not at), "Edit")[0]
    whole, copy = sides
    after, _, theirs = settled(whole, copy, lambda _: rng.random() < 0.5)
    richer(start, after)
    # Every unit is where the journal says, and every deal in it is paid at its price.
    expected, values = (
        holdings(start),
        {row.item.name: row.item for one in start.carriers for row in one.index.values()},
    )
    for entry in after.journal:
        bill = 0
        for event in (one for one in entry.events if one.thing and one.kind != "used"):
            expected[event.source, event.thing] -= event.units
            expected[event.target, event.thing] += event.units
            if event.source in ("Store", ""):
                bill += event.value * start.by_name["Store"].shop.rate(values[event.thing], buying=False)
            elif event.target == "Store" or (event.kind == "lost" and any(one.is_cash for one in entry.events)):
                bill -= Fraction(event.value, 2)
        received, spent = cash_flow(entry.events, {*PEOPLE, "Fund"}, as_party=True)
        owed = sum(one.value * {"owed": 1, "cleared": -1}.get(one.kind, 0) for one in entry.events)
        assert bill == spent - received + owed or entry.title.endswith("let go.")
    expected.subtract(holdings(after))
    # A bag that is given goes as the GM has it by now, and the journal does not follow what is in it.
    is_given = any(one.thing == "Sack" and one.target in PEOPLE for entry in copy.journal for one in entry.events)
    assert not any(units for (who, _), units in expected.items() if who and not (is_given and who in PEOPLE))
    assert not any(sum(expected[who, name] for who in PEOPLE) for name in values)
    assert merged(after, copy) == (after, [])
    # A secret is gone only if a line says that it was used or sold.
    back = take_back(whole, copy)
    lots = merge(whole, back, theirs).lots
    for name, thing in (("Poison", "Potion"), ("Elven cloak", "Cloak")):
        gone = [one for lot in lots if not lot.after for one in lot.truth if one.secret and one.secret.name == name]
        assert len(secrets(after, name)) + len(gone) == len(secrets(whole, name))
        marked = f"{thing} (has a secret)", "(1 with a secret)"
        assert not gone or any(mark in line for line in listed(whole, copy, theirs) for mark in marked)
