"""A campaign with secrets, random evenings in it, and merging its copies as a GM would."""

from collections import Counter
from contextlib import suppress

from app.copies import words
from app.copies.handing_out import take_back
from app.copies.merging import merge
from app.session.bookkeeping import commit
from app.storage import party_file
from app.trade import purse
from models.carrier import Spot
from models.edits import loadouts, moves, roster, uses
from models.edits.drop_pack import drop_packs
from models.errors import Refused
from models.item import Item
from models.money import FANTASY
from rulesets import registry
from tests.app.test_money import coins
from tests.builders import item, named, party


def campaign():
    ring = item("Ring", secret={"name": "SECRET ring", "value": 777, "notes": "SECRET curse"}, gm_notes="SECRET")
    pack = item("Pack", "backpack", contents=[item("Arrow", quantity=20), item("Torch", quantity=9), ring])
    return party(
        {"name": "Jen", "gm_notes": "SECRET", "rig": [pack, item("Sword"), *coins(gp=300, sp=4)]},
        {
            "name": "Pip",
            "rig": [item("Sack", "bag"), item("Wand", uses={"most": 9}), item("Arrow", quantity=30), *coins(pp=30)],
        },
        {"name": "Mule", "kind": "animal", "rig": [item("Potion", quantity=3, secret={"name": "SECRET poison"})]},
        {"name": "SECRET spy", "hidden": True, "group": "SECRET band", "on": "Mule", "rig": [item("SECRET map")]},
    )


def reopened(whole):
    return party_file.loads(party_file.dumps(whole))


def merged(whole, copy, theirs=()):
    result = merge(whole, take_back(whole, reopened(copy)), theirs)
    return reopened(commit(whole, result.party, "Merge")[0]), result.conflicts


def listed(whole, copy, theirs=()):
    back = take_back(whole, copy)
    return list(words.changes(back, whole, merge(whole, back, theirs), registry.units(whole)))


def count(whole):
    units = Counter(cash=sum(one.cash for one in whole.carriers))
    for row in (row for one in whole.carriers for row in one.index.values() if row.item.category != "coin"):
        units[row.item.name] += row.item.quantity
    return units


def spend(name, units):
    return lambda whole: moves.adjust_quantity(whole, [named(whole, name).item.id], -units)


def an_edit(rng, whole):
    seen = [one for one in whole.carriers if not one.hidden]
    rows = [row.item for one in seen for row in one.index.values()]
    row, taker = rng.choice(rows or [Item(name="Nothing")]), rng.choice(seen)
    bags = [one.spot._replace(container=one.item.id) for one in taker.index.values() if one.item.is_container]
    spot = rng.choice([Spot(taker.id, "rig"), *bags])
    match rng.randrange(14):
        case 0:
            return moves.put(whole, [Item(name=rng.choice(["Arrow", "Rope", "Box"]), quantity=2)], spot)
        case 1:
            return moves.adjust_quantity(whole, [row.id], rng.choice([-2, -1, 3]))
        case 2:
            return purse.pay(whole, purse.Means(taker.id), FANTASY.read(f"{rng.randrange(90)} sp"))
        case 3:
            return moves.split(whole, row.id, 1)
        case 4 if rng.random() < 0.3:
            return moves.remove(whole, [row.id])
        case 5:
            return moves.replace(whole, row.evolve(owner=rng.choice([taker.id, "", None]), notes=rng.choice("ab")))
        case 6:
            return uses.adjust(whole, [row.id], -1)
        case 7:
            return rng.choice([whole.with_carriers(drop_packs(taker)), loadouts.save(whole, rng.choice("XY"))])
        case 8:
            return roster.rename(roster.mount(whole, taker.id, rng.choice(seen).id), taker.id, rng.choice("CDE"))
        case 9 if rng.random() < 0.3:
            return roster.remove(whole, taker.id) if len(seen) > 2 else roster.duplicate(whole, taker.id)
        case 10:
            return moves.move(whole, [row.id], Spot(taker.id, "hands"), count=1, hand="left")
    return moves.move(whole, [row.id], spot, count=rng.choice([None, 1, 2]))


def evening(rng, whole):
    for _ in range(rng.randrange(1, 6)):
        with suppress(Refused):
            whole = commit(whole, an_edit(rng, whole), "Edit")[0]
    return whole
