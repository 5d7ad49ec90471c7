"""Shops on both sides of a merge: nobody pays for what they do not get, and each secret goes with its unit."""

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
from app.trade.together import Backing, Ware, check_out
from models.carrier import Spot
from models.edits import moves, roster, uses
from models.edits.secrets import identify
from models.errors import Refused
from models.item import Item
from models.journal import cash_flow
from rulesets.judge import Judge
from tests.app.test_copies import count, listed, merged
from tests.app.test_journal import done, told
from tests.app.test_money import coins
from tests.builders import item, party

PEOPLE = "Ada", "Bram", "Cole"
POISON = {"name": "Poison"}


def town(gp=100, **terms):
    stock = [
        item("Pot", value=2, weight=10),
        item("Rope", quantity=5, value=1, weight=5),
        item("Cloak", "clothing", value=6, weight=4),
        item("Cloak", "clothing", value=6, weight=4, secret={"name": "Elven cloak"}),
        item("Skin", quantity=2, value=4, uses={"most": 4}),
    ]
    potions = [item("Potion", "potion", value=50, **more) for more in ({"quantity": 2}, {"secret": POISON})]
    bag = item("Sack", "bag", value=2, contents=[item("Gem", quantity=4, value=10, weight=1)])
    shop = {"categories": {"clothing": {"markup": 2}}, **terms}
    return party(
        {"name": "Ada", "rig": [item("Sword", "weapon_2h", value=10, weight=3), *potions, bag, *coins(gp=gp)]},
        {"name": "Bram", "rig": [item("Rope", quantity=2, value=1, weight=5), *coins(gp=gp)]},
        {"name": "Cole", "rig": coins(gp=gp)},
        {"name": "Fund", "kind": "stash", "rig": coins(gp=20)},
        {"name": "Store", "kind": "stash", "shop": shop, "rig": stock},
        {"name": "Fair", "kind": "stash", "shop": {"endless": True}, "rig": [potions[0].copy()]},
    )


def rows(whole, who, name):
    found = (row.item for row in whole.by_name[who].index.values() if row.item.name == name and row.item.quantity)
    return sorted(found, key=lambda one: bool(one.secret))


def trade(who, *, at="Store", payers=(), fund=False, **things):
    """Fewer than none are sold."""

    def edit(whole):
        shop, ids = whole.by_name[at], {one.name: one.id for one in whole.carriers}
        lines = [
            (Ware(tuple(one.id for one in rows(whole, at if units > 0 else who, name)), sold=units < 0), abs(units))
            for name, units in things.items()
        ]
        if not all(ware.rows for ware, _ in lines):
            raise Refused("There is none")
        backing = Backing(ids["Fund"] if fund else None, on_credit=True)
        return check_out(whole, shop.id, shop.shop, {ids[who]: lines}, [ids[one] for one in payers], backing).party

    return edit


def hand(who, name, to, units=None, at=0):
    return lambda was: moves.move(was, [rows(was, who, name)[at].id], Spot(was.by_name[to].id, "rig"), count=units)


def use(who, name, units=1):
    return lambda was: moves.adjust_quantity(was, [rows(was, who, name)[0].id], -units)


def split(who, name):
    return lambda was: moves.split(was, rows(was, who, name)[0].id, 1)


def rename(who, name, new):
    return lambda was: moves.replace(was, rows(was, who, name)[-1].evolve(name=new))


def reveal(who):
    return lambda was: identify(was, was.by_name[who].index)


def played(whole, ours, theirs):
    copy = hand_out(whole)
    for edit in theirs:
        copy = done(copy, edit)
    for edit in ours:
        whole = done(whole, edit)
    return whole, copy


def settled(whole, copy, wins):
    """`wins` says of each conflict, in turn, whether the player's side stands."""
    answers = {}
    while True:
        theirs = {key for key in answers if answers[key]}
        after, conflicts = merged(whole, copy, theirs)
        if not (asked := [one for one in conflicts if one.key not in answers]):
            return after, conflicts, theirs
        answers[asked[0].key] = wins(asked[0])


def means(whole):
    return {one.name: one.cash - sum(debt.amount for debt in one.debts) for one in whole.carriers}


def richer(start, after):
    """It also holds the journal to the purses and the debts."""
    events = [event for entry in after.journal for event in entry.events]
    for one in (one for one in after.carriers if after.is_ours(one)):
        received, spent = cash_flow(events, {one.name})
        assert received - spent == purse.worth(purse.purse(after, one.id)) - start.by_id[one.id].cash
        owed = sum(e.value * {"owed": 1, "cleared": -1}.get(e.kind, 0) for e in events if e.source == one.name)
        assert owed == sum(debt.amount for debt in one.debts)
    return {name: gain for name, has in means(after).items() if (gain := has - means(start)[name])}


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


def test_a_conflict_says_what_becomes_of_the_money_and_the_journal_keeps_one_purchase():
    after, [conflict] = merged(*played(town(), [trade("Bram", Pot=1)], [trade("Ada", Pot=1)]))
    sides = "Bram has it; Ada is refunded 2 gp", "given to Ada; Bram is refunded 2 gp"
    assert (words.sides(conflict, after), told(after)) == (("Pot", *sides), ["Store → Bram: Pot", "Bram spent 2 gp"])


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


def secrets(whole, *names):
    found = ((one.name, row.item) for one in whole.carriers for row in one.index.values() if row.item.quantity)
    return [(who, one.name) for who, one in found if one.name in names or (one.secret and one.secret.name in names)]


@pytest.mark.parametrize(
    ("ours", "theirs", "lines", "poison"),
    [
        ([hand("Ada", "Potion", "Bram")], [use("Ada", "Potion")], ["Ada used Potion (has a secret)"], []),
        ([], [use("Ada", "Potion")], ["Ada used Potion (no secret)"], [("Ada", "Potion")]),
        (
            [],
            [hand("Ada", "Potion", "Bram", 1), use("Ada", "Potion", 2)],
            ["Ada → Bram: Potion (no secret)", "Ada used Potion ×2 (1 with a secret)"],
            [],
        ),
        (
            [],
            [hand("Ada", "Potion", "Cole", 2), hand("Ada", "Potion", "Bram")],
            ["Ada → Cole: Potion ×2 (no secret)", "Ada → Bram: Potion (has a secret)"],
            [("Bram", "Potion")],
        ),
        (
            [],
            [use("Ada", "Potion", 3), trade("Ada", Potion=1, at="Fair")],
            ["Ada used Potion ×3 (1 with a secret)", "Ada bought Potion for 50 gp"],
            [],
        ),
        (
            [reveal("Ada")],
            [hand("Ada", "Potion", "Bram")],
            ["Ada → Bram: Potion ×3 (1 now known as Poison)"],
            [("Bram", "Poison")],
        ),
        (
            [hand("Ada", "Potion", "Cole", at=1)],
            [hand("Ada", "Potion", "Bram")],
            ["Ada → Bram: Potion ×3 (1 with a secret)"],
            [("Bram", "Potion")],
        ),
        (
            [hand("Ada", "Potion", "Cole", at=1), reveal("Cole")],
            [hand("Ada", "Potion", "Bram")],
            ["Ada → Bram: Potion ×3 (1 now known as Poison)"],
            [("Bram", "Poison")],
        ),
        (
            [hand("Ada", "Potion", "Bram")],
            [split("Ada", "Potion"), rename("Ada", "Potion", "Tonic")],
            ["Tonic (has a secret): name changed"],
            [("Ada", "Tonic")],
        ),
        (
            [],
            [split("Ada", "Potion"), rename("Ada", "Potion", "Tonic"), use("Ada", "Potion", 2)],
            ["Ada used Potion ×2 (no secret)", "Tonic (has a secret): name changed"],
            [("Ada", "Tonic")],
        ),
    ],
)
def test_each_line_says_whether_it_took_the_secret(ours, theirs, lines, poison):
    whole, copy = played(town(), ours, theirs)
    after, _, answers = settled(whole, copy, lambda _: True)
    assert (listed(whole, copy, answers), secrets(after, "Poison")) == (lines, poison)


def test_the_second_to_buy_from_a_mixed_stack_gets_the_secret():
    whole, copy = played(town(), [], [trade("Bram", Cloak=1), trade("Ada", Cloak=1)])
    assert listed(whole, copy) == [
        "Bram bought Cloak (no secret) for 12 gp",
        "Ada bought Cloak (has a secret) for 12 gp",
    ]
    assert secrets(merged(whole, copy)[0], "Elven cloak") == [("Ada", "Cloak")]


def test_burnt_torches_are_used_whatever_else_was_sold():
    start = town()
    start = moves.put(start, [Item(name="Torch", quantity=5, provides={"light": 1})], Spot(start.carriers[0].id, "rig"))
    whole, copy = played(start, [], [use("Ada", "Torch"), trade("Ada", Sword=-1), use("Ada", "Torch", 2)])
    assert listed(whole, copy) == ["Ada used Torch ×3", "Ada sold Sword for 5 gp"]


def test_hands_that_both_filled_are_told_of():
    def wield(name, units):
        return lambda was: moves.move(
            was, [rows(was, "Ada", name)[0].id], Spot(was.carriers[2].id, "hands"), count=units
        )

    whole, copy = played(town().evolve(ruleset="srd5"), [wield("Sword", 1)], [wield("Gem", 1), wield("Potion", 1)])
    [line] = words.illegal(Judge(whole), Judge(merge(whole, take_back(whole, copy)).party))
    assert line.startswith("Cole would be illegal: ")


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


def test_coins_that_both_sides_gave_away_are_not_doubled_though_no_journal_tells_of_it():
    def given(whole, taker):
        return moves.move(whole, [whole.by_name["Cole"].rig[0].id], Spot(whole.by_name[taker].id, "rig"))

    start = town()
    ours = given(start, "Ada")
    after = merge(ours, take_back(ours, given(hand_out(start), "Bram"))).party
    assert [after.by_name[name].cash for name in PEOPLE] == [200, 100, 0]
