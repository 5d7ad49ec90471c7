"""A town with shops, edits to play in it on either side of a merge, and who is the richer for them."""

from app.copies.handing_out import hand_out
from app.trade import purse
from app.trade.together import Backing, Ware, check_out
from models.carrier import Spot
from models.edits import moves
from models.edits.secrets import identify
from models.errors import Refused
from models.journal import cash_flow
from tests.app.merges import merged
from tests.app.test_journal import done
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


def secrets(whole, *names):
    found = ((one.name, row.item) for one in whole.carriers for row in one.index.values() if row.item.quantity)
    return [(who, one.name) for who, one in found if one.name in names or (one.secret and one.secret.name in names)]
