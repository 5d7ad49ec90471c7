"""What the GM is told of a returned copy: its changes, their secrets and prices, and each conflict."""

import pytest

from app.copies import words
from app.copies.handing_out import hand_out, take_back
from app.copies.merging import merge
from app.trade import purse, shops
from models.carrier import Spot
from models.edits import moves
from models.item import Item
from models.trade import Shop
from rulesets import editing
from rulesets.judge import Judge
from tests.app.merges import campaign, listed, merged, spend
from tests.app.shopping import (
    hand,
    played,
    rename,
    reveal,
    rows,
    secrets,
    settled,
    split,
    town,
    trade,
    use,
)
from tests.app.test_journal import done, give, told
from tests.app.test_money import coins
from tests.builders import item, named, party


def test_the_list_marks_secrets_and_names_stats():
    whole = campaign()
    whole = editing.set_stats(whole, whole.carriers[0].id, {"strength": 5})
    copy = done(done(hand_out(whole), spend("Potion", 1)), give("Sword", "Pip"))
    copy = editing.set_stats(done(copy, give("Ring", "Jen")), whole.carriers[0].id, {"strength": 7, "fatigue": 2})
    assert sorted(listed(whole, copy)) == [
        "Jen → Pip: Sword",
        "Jen: Fatigue set to 2",
        "Jen: Strength 5 → 7",
        "Mule parted with Potion (has a secret)",
        "Ring (has a secret) was repacked",
    ]


def test_the_list_has_the_price_of_each_deal():
    ring = item("Ring", value=10, secret={"value": 900})
    whole = party({"name": "Jen", "rig": [ring, item("Ring", value=10), *coins(gp=20)]})
    jen = whole.carriers[0].id

    def add(name, price):
        return lambda was: purse.pay(
            moves.put(was, [Item(name=name, value=2)], Spot(jen, "rig")), purse.Means(jen), price
        )

    copy = done(hand_out(whole), lambda was: shops.sell(was, Shop(), {named(was, "Ring").item.id: 2}).party)
    assert listed(whole, copy) == [sale := "Jen sold Ring ×2 (1 with a secret) for 10 gp"]
    assert listed(whole, done(done(copy, add("Rope", 3)), add("Lamp", 0))) == [
        sale,
        "Jen bought Rope for 3 gp",
        "Jen gained Lamp, worth 2 gp",
        "In all, Jen received 7 gp",
    ]


def test_a_conflict_says_what_becomes_of_the_money_and_the_journal_keeps_one_purchase():
    after, [conflict] = merged(*played(town(), [trade("Bram", Pot=1)], [trade("Ada", Pot=1)]))
    sides = "Bram has it; Ada is refunded 2 gp", "bought by Ada; Bram is refunded 2 gp"
    assert (words.sides(conflict, after), told(after)) == (("Pot", *sides), ["Store → Bram: Pot", "Bram spent 2 gp"])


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


@pytest.mark.parametrize(
    ("theirs", "fate"),
    [
        ([trade("Ada", Pot=1), hand("Ada", "Pot", "Cole")], "bought by Ada and given to Cole"),
        ([hand("Store", "Pot", "Cole")], "given to Cole"),
        ([trade("Ada", Sword=-1)], "sold to Store"),
        ([trade("Ada", Sword=-1, at="Fair")], "sold"),
    ],
)
def test_a_conflict_tells_a_deal_from_a_gift(theirs, fate):
    after, [conflict] = merged(*played(town(), [trade("Bram", Pot=1), hand("Ada", "Sword", "Bram")], theirs))
    assert words.sides(conflict, after)[2].split(";")[0] == fate


@pytest.mark.parametrize(
    ("basket", "wins", "lines"),
    [
        ({"Cloak": 1}, False, ["Pot: Ada is refunded 2 gp", "In all, Ada spent 12 gp"]),
        ({}, False, ["Pot: Ada is refunded 2 gp", "In all, Ada has as much as before"]),
        ({"Cloak": 1}, True, ["Pot: Bram is refunded 2 gp", "In all, Bram received 2 gp"]),
    ],
)
def test_the_totals_count_the_refund_of_the_side_that_loses(basket, wins, lines):
    whole, copy = played(town(), [trade("Bram", Pot=1)], [trade("Ada", Pot=1, **basket)])
    assert listed(whole, copy, settled(whole, copy, lambda _: wins)[2])[1:] == lines


def test_one_who_buys_and_another_who_sells_have_not_paid_each_other():
    whole, copy = played(
        town(), [], [trade("Bram", Pot=1), trade("Ada", Sword=-1), hand("Cole", "Gold coin", "Ada", 3)]
    )
    assert listed(whole, copy)[2:] == ["Cole → Ada: 3 gp (Edit)", "In all, Ada received 8 gp"]


@pytest.mark.parametrize(
    ("keys", "mark"),
    [
        ({"secret": {"name": "Doom", "value": 480}}, "(now known as Doom, worth 480 gp)"),
        ({"secret": {"value": 480}, "gm_notes": "The duke's"}, "(now worth 480 gp, with your note)"),
    ],
)
def test_a_thing_that_is_sold_after_it_was_identified_is_told_as_what_it_is(keys, mark):
    start = town()
    start = moves.put(start, [Item(name="Ring", value=10, **keys)], Spot(start.by_name["Cole"].id, "rig"))
    whole, copy = played(start, [reveal("Cole")], [trade("Cole", Ring=-1, at="Fair")])
    assert listed(whole, copy) == [f"Cole sold Ring {mark} for 5 gp"]


def test_each_who_paid_for_one_basket_has_a_total():
    whole, copy = played(town(), [], [trade("Ada", Pot=1, payers=["Ada", "Bram"])])
    assert listed(whole, copy) == ["Ada bought Pot for 2 gp", "In all, Ada spent 1 gp", "In all, Bram spent 1 gp"]
