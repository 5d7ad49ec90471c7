from contextlib import suppress
from random import Random

import pytest

from app import autopack
from app.journey.days import Trip, next_day
from app.session.bookkeeping import commit, noted
from app.session.controller import Controller
from app.storage import party_file
from app.trade import purse, reading, shares
from app.trade.journal_index import JournalIndex
from app.trade.together import Backing, Ware, check_out
from models import journal
from models.carrier import Spot
from models.edits import groups, moves, roster, uses
from models.edits.loot import defeat
from models.edits.secrets import for_players
from models.errors import BadInput, Refused
from models.item import Item
from models.money import FANTASY
from models.trade import Shop
from models.traits import Secret, Uses
from rulesets.judge import Judge
from tests.app.test_money import coins
from tests.builders import item, named, party


def start():
    bag = item("Sack", "bag", contents=[item("Torch", quantity=5, value="0.01")])
    lair = {"name": "Lair", "kind": "stash", "hidden": True, "rig": [item("Crown", value=500), item("Egg")]}
    return party({"name": "Jen", "rig": [bag, *coins(gp=200), item("Wand", uses={"most": 7})]}, {"name": "Pip"}, lair)


def done(whole, edit, title="Edit"):
    return commit(whole, edit(whole), title)[0]


def told(whole):
    return [reading.sentence(event, FANTASY) for entry in whole.journal for event in entry.events]


def give(name, to, count=None):
    return lambda whole: moves.move(whole, [named(whole, name).item.id], Spot(whole.by_name[to].id, "rig"), count=count)


def test_it_tells_what_came_and_went_but_no_shuffle():
    whole = done(start(), give("Torch", "Jen", 2))
    assert not whole.journal
    whole = done(whole, give("Sack", "Pip"))
    whole = done(whole, lambda was: purse.pay(was, purse.Means(was.carriers[0].id), FANTASY.read("3 sp")))
    whole = done(whole, lambda was: moves.replace(was, named(was, "Wand").item.evolve(uses=Uses(left=5, most=7))))
    whole = done(whole, lambda was: roster.rename(was, was.carriers[0].id, "Jenny"))
    whole = done(whole, lambda was: roster.remove(was, was.carriers[0].id))
    assert told(party_file.loads(party_file.dumps(whole))) == [
        "Jenny → Pip: Sack",
        "Jenny → Pip: Torch ×3",
        "Jenny spent 3 sp",
        "Jenny spent 2 uses of Wand",
        "Jenny left with 3 things",
        "Jenny left with 199 gp 7 sp",
    ]


def test_undo_takes_the_entry_back(qtbot):
    controller = Controller(start())
    controller.attempt("Give", give("Torch", "Pip"))
    assert [entry.title for entry in controller.party.journal] == ["Give"]
    controller.stack.undo()
    assert not controller.party.journal


def test_the_players_read_no_secret_even_in_older_entries():
    whole = done(start(), give("Crown", "Pip"), "Loot the Lair")
    whole = done(whole, lambda was: moves.remove(was, [named(was, "Egg").item.id]))
    truth = Secret(name="Crown", value=500)
    whole = done(
        whole, lambda was: moves.replace(was, named(was, "Crown").item.evolve(name="Hat", value=1, secret=truth))
    )
    whole = done(whole, lambda was: moves.remove(was, [named(was, "Hat").item.id]))
    whole = done(whole, lambda was: noted(roster.remove(was, was.carriers[2].id), "Pip is a Lair spy", private=True))
    text = party_file.dumps(for_players(whole))
    assert told(for_players(whole)) == ["Pip gained Hat", "Pip parted with Hat"]
    assert not any(word in text for word in ("Lair", "Crown", "Egg", "500"))


def test_sessions_are_summed_filtered_and_folded():
    whole = done(start(), lambda was: noted(was, "Night one", "session"))
    for amount in (150, 50):
        whole = done(whole, lambda was, due=amount: purse.pay(was, purse.Means(was.carriers[0].id), due), "Bribe")
    whole = done(done(whole, give("Torch", "Pip")), lambda was: noted(was, "The guard talks"))
    assert reading.summary(whole, reading.sessions(whole)[-1], FANTASY).splitlines() == [
        "Night one",
        "Received 0 gp, spent 200 gp.",
        "- Jen spent 200 gp (Bribe)",
        "- Jen → Pip: Torch ×5",
        "The guard talks",
    ]
    assert sum("Jen" in line for line in reading.lines(whole.journal, FANTASY, reading.Filter(words="bribe"))) == 2
    short = done(whole, lambda was: was.evolve(journal=journal.folded(was.journal, 5)))
    assert (len(short.journal), told(short)) == (2, ["Jen spent 200 gp", "Jen → Pip: Torch ×5"])


def test_a_split_that_makes_change_records_each_share_of_the_cash():
    hoard = {"name": "Hoard", "kind": "stash", "rig": coins(gp=1, sp=90, cp=1000)}
    whole = party({"name": "Jen"}, {"name": "Pip"}, hoard)
    split = shares.split(whole, whole.by_name["Hoard"].index, shares.usual_sharers(whole), make_change=True)
    assert sorted(told(done(whole, lambda _: split.party))) == [
        "Jen now owns 10 gp from Hoard",
        "Pip now owns 10 gp from Hoard",
    ]


def test_coins_taken_from_the_defeated_count_as_received():
    whole = party({"name": "Jen"}, {"name": "Thug", "group": "Thugs", "rig": coins(gp=9)})
    whole = done(whole, lambda now: defeat(now, "Thugs"))
    assert "Received 9 gp, spent 0 gp." in reading.summary(whole, list(whole.journal), FANTASY)


def test_a_hoard_enters_the_books_when_it_is_split_and_a_second_split_leaves_the_shares():
    whole = party(
        {"name": "Jen"}, {"name": "Pip"}, {"name": "Hoard", "kind": "stash", "hidden": True, "rig": coins(gp=90)}
    )
    jen, pip, hoard = whole.by_id

    def split(was):
        return shares.split(was, was.by_id[hoard].index, {jen: 1, pip: 1, "": 1}).party

    whole = done(done(whole, split), lambda was: purse.pay(was, purse.Means(jen, on_credit=True, creditor="Inn"), 40))
    seen = told(for_players(whole))
    assert (seen[0], seen[-2:]) == ("Hoard received 90 gp", ["Hoard spent 30 gp of Jen's", "Jen owes Inn 10 gp"])
    whole = done(done(whole, lambda was: moves.put(was, FANTASY.base.item.times(30), Spot(hoard, "rig"))), split)
    assert [purse.worth(purse.purse(whole, key)) for key in whole.by_id] == [10, 40, 0, 40]


def test_supplies_that_go_for_nothing_are_used_up():
    before = party({"name": "Pip", "rig": [item("Rations", quantity=3, provides={"food": 1}), item("Hat")]})
    after = moves.adjust_quantity(before, before.carriers[0].index, -1)
    assert told(commit(before, after, "Supper")[0]) == ["Pip used Rations", "Pip parted with Hat"]


def test_what_an_entry_counted_for_does_not_change_later():
    def sums(whole):
        whole = party_file.loads(party_file.dumps(whole))
        return reading.summary(whole, list(whole.journal), FANTASY).splitlines()[1]

    lair = {"name": "Lair", "kind": "stash", "hidden": True, "rig": coins(gp=100)}
    whole = party(lair, {"name": "Jen"}, {"name": "Box", "kind": "stash"})
    lair, jen, box = whole.by_id
    whole = done(whole, give("Gold coin", "Jen", 90))
    whole = done(whole, lambda was: groups.set_hidden(was, [lair], False))
    assert sums(whole) == "Received 100 gp, spent 0 gp."
    whole = done(whole, lambda was: purse.pay(was, purse.Means(lair), 10, jen))
    whole = done(whole, lambda was: purse.pay(was, purse.Means(jen), 30, box))
    whole = done(whole, lambda was: was.with_carriers(was.by_id[box].evolve(shop=Shop())))
    assert (
        sums(whole) == sums(whole.evolve(journal=journal.folded(whole.journal, 9))) == "Received 100 gp, spent 30 gp."
    )


def test_the_defeat_of_hidden_foes_has_a_heading_for_the_players():
    whole = party({"name": "Jen"}, {"name": "Spy", "group": "Ring", "hidden": True, "rig": coins(gp=9)})
    [entry] = for_players(done(whole, lambda now: defeat(now, "Ring"), "Defeat Ring")).journal
    assert entry.heading == "Found"


@pytest.mark.parametrize("seed", range(12))
def test_what_anyone_received_less_what_they_spent_is_what_their_purse_gained(seed):
    rng = Random(seed)
    hoard = {"name": "Hoard", "kind": "stash", "rig": coins(gp=900, sp=77, cp=3)}
    mule, fund = {"name": "Mule", "kind": "animal"}, {"name": "Party fund", "kind": "stash"}
    whole = first = party({"name": "Jen", "rig": coins(gp=20)}, {"name": "Pip"}, mule, fund, hoard)
    ids = list(whole.by_id)

    def rows():
        return [row.item.id for one in whole.carriers for row in one.index.values()]

    edits = [
        lambda was: autopack.haul(was, ids[-1], 1).party,
        lambda was: shares.split(was, rows(), {ids[0]: 1, ids[1]: 2, "": 1}, make_change=True).party,
        lambda was: purse.receive(was, rng.choice(ids), 31, rng.choice([None, "", *ids[:2]])),
        lambda was: purse.pay(was, purse.Means(*rng.sample(ids, 2)), FANTASY.read("73 sp"), rng.choice([None, *ids])),
        lambda was: moves.move(was, [rng.choice(rows())], Spot(rng.choice(ids), "rig")),
        lambda was: moves.replace(was, was.locate(rng.choice(rows())).item.evolve(owner=rng.choice(ids[:2]))),
    ]
    for edit in [*edits[:2], *rng.choices(edits[1:], k=25)]:
        with suppress(Refused):
            whole = done(whole, edit)
    whole = done(whole, lambda was: roster.rename(was, ids[1], "Pippa"))
    whole = party_file.loads(party_file.dumps(whole))
    for kept in (whole.journal, journal.folded(whole.journal, 20)):
        for one in whole.carriers:
            shown = [event for entry in kept for event in reading.Filter(one.name).events(entry) or ()]
            gain = purse.worth(purse.purse(whole, one.id)) - purse.worth(purse.purse(first, one.id))
            for events in (shown, JournalIndex().of(kept).cash("")):
                received, spent = journal.cash_flow(events, {one.name})
                assert received - spent == gain


def test_coins_that_are_only_carried_say_whose_they_are():
    whole = party({"name": "Jen"}, {"name": "Pip"})
    jen, pip = whole.by_id
    whole = done(whole, lambda was: purse.receive(was, jen, 9, pip))
    whole = done(whole, lambda was: purse.pay(was, purse.Means(pip), 2))
    assert told(whole) == ["Jen received 9 gp for Pip", "Jen spent 2 gp of Pip's"]
    assert journal.cash_flow(JournalIndex().of(whole.journal).cash(""), {"Jen"}) == (0, 0)
    assert not any("Pip" in entry.names for entry in journal.as_seen(whole.journal, {"Pip"}))


def test_half_a_ration_is_told_as_half_a_ration():
    food = item("Rations", "food", weight=2, quantity=2, provides={"food": 1})
    whole = party({"name": "Pip", "needs": {"food": "1/2"}, "rig": [food]})
    for _ in range(4):
        whole = done(whole, lambda was: next_day(Judge(was), Trip()).judge.party)
    assert told(party_file.loads(party_file.dumps(whole))) == ["Pip used Rations ×0.5"] * 4


def test_a_haul_from_a_hidden_hoard_is_a_haul_to_the_players():
    whole = done(start(), lambda was: give("Crown", "Jen")(give("Sack", "Pip")(was)), "Loot the Lair")
    assert [entry.heading for entry in for_players(whole).journal] == ["Haul"]


def test_one_basket_does_not_make_a_buyer_pay_a_friend_who_sold():
    axe, bow = item("Axe", value=10), Item(name="Bow", value=25)
    whole = party({"name": "Orla", "rig": [axe]}, {"name": "Bram", "rig": coins(gp=30)})
    orla, bram = whole.by_id
    wanted = {orla: [(Ware((whole.carriers[0].rig[0].id,), sold=True), 1)], bram: [(Ware(items=(bow,)), 1)]}
    whole = done(whole, lambda was: check_out(was, None, Shop(), wanted, [], Backing()).party)
    cash = [
        (one.kind, one.value, one.source or one.target)
        for entry in whole.journal
        for one in entry.events
        if one.is_cash
    ]
    assert sorted(cash) == [("gained", 5, "Orla"), ("lost", 25, "Bram")]


@pytest.mark.parametrize("secret_first", [True, False])
def test_the_players_do_not_read_of_a_disguised_things_charges(secret_first):
    def disguise(was):
        return moves.replace(was, named(was, "Ring").item.evolve(secret=Secret(name="Ring of wishes")))

    def use(was):
        return uses.adjust(was, [named(was, "Ring").item.id], -1)

    whole = party({"rig": [item("Ring", uses={"most": 3})]})
    for edit in (disguise, use) if secret_first else (use, disguise):
        whole = done(whole, edit)
    assert not for_players(whole).journal
    assert bool(whole.journal) != secret_first


@pytest.mark.parametrize("at", ["14/03/2026", "yesterday", 20260314])
def test_a_bad_date_is_refused_with_an_example(at):
    with pytest.raises(BadInput, match="journal › entry 1 › at: should be a date such as 2026-03-14"):
        party({}, journal=[{"at": at, "kind": "note", "title": "Rain"}])
