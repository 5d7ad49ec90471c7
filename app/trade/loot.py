"""What counts as loot, to be sold or split: the party's things, less the gear that it travels with."""

from collections.abc import Iterable
from typing import NamedTuple

from models.carrier import Carrier, Located
from models.edits import moves
from models.item import Item
from models.journal import OTHERS
from models.numbers import Exact
from models.party import Party

_TREASURE = ("treasure", "jewellery")


def _is_in_service(party: Party, carrier: Carrier, row: Located) -> bool:
    """Such as a mule's saddle, and the water on its back. Loot that a character has put on is still loot."""
    worn = row.spot.place == "worn" and not row.inside
    if worn and carrier.kind == "character":
        worn = row.item.category not in _TREASURE and row.item.name not in _taken(party)[0]
    return carrier.kind != "stash" and (worn or row.item.provides is not None)


def on(party: Party, carriers: Iterable[Carrier]) -> list[Located]:
    """Each row stands for itself, without its contents."""
    rows = ((one, row) for one in carriers for row in one.index.values() if row.item.quantity)
    return [row for one, row in rows if _is_common(party, row) and not _is_in_service(party, one, row)]


def is_funds(party: Party, item: Item) -> bool:
    """Whether it is a fund's share of an earlier split."""
    return bool(item.owner and party.by_id[item.owner].kind == "stash")


def _is_common(party: Party, row: Located) -> bool:
    return party.owner_of(row) is None or is_funds(party, row.item)


def is_unmet(carrier: Carrier) -> bool:
    """Of a hidden encounter. A hidden hoard is another matter: to split it is to find it."""
    return carrier.hidden and (bool(carrier.group) or carrier.kind != "stash")


def hauled_from(party: Party) -> set[str]:
    """The ids of the stashes that were last taken from, so long as the party still carries loot."""
    carriers = bearers(party)
    if not spoils(party, on(party, carriers)).ids:
        return set()
    ours, taken = {one.name for one in carriers}, dict[str, bool]()
    for event in (event for entry in party.journal for event in entry.events if event.kind == "handed"):
        taken[event.source], taken[event.target] = event.target in ours, False
    return {one.id for one in party.carriers if one.kind == "stash" and not one.shop and taken.get(one.name)}


def bearers(party: Party) -> list[Carrier]:
    """Everyone over whom a haul may have been spread."""
    return [one for one in party.carriers if one.kind != "stash" and party.is_ours(one)]


class Spoils(NamedTuple):
    # Where a stack of coins is partly a fund, it has become two rows.
    party: Party
    ids: set[str]


def spoils(party: Party, rows: Iterable[Located]) -> Spoils:
    """Of these rows, all that lies in a stash; and on the road, treasure and what the journal shows was taken.

    The rest is a fund, or gear that the party has in common.
    """
    names, taken = _taken(party)
    cash = dict(taken)
    ids, divided = set[str](), dict[str, tuple[Item, ...]]()
    for item, spot, _ in sorted(rows, key=lambda row: -float(row.item.value)):
        kind = party.by_id[spot.carrier].kind
        if is_funds(party, item) and item.owner != spot.carrier:
            continue
        if kind == "stash" or item.category in _TREASURE:
            ids.add(item.id)
        elif item.category != "coin":
            ids |= {item.id} if item.name in names or OTHERS in names else set()
        elif item.value and (count := min(item.quantity, int(cash[kind == "character"] // item.value))):
            cash[kind == "character"] -= count * item.value
            ids.add(item.id)
            if count < item.quantity:
                divided[item.id] = item.having(quantity=count), moves.piece(party, item, item.quantity - count)
    return Spoils(moves.substitute(party, divided) if divided else party, ids)


def pocketed(party: Party) -> list[Located]:
    """Loot that was handed to a character since the last split, and so became their own."""
    ids = set[str]()
    sides = {one.name for one in (*bearers(party), *(one for one in party.carriers if one.shop))}
    for entry in party.journal:
        if entry.is_split:
            ids.clear()
        ids |= {one.item for one in entry.events if one.kind == "handed" and one.source not in sides}
    rows = (row for one in bearers(party) for key, row in one.index.items() if key in ids)
    return [row for row in rows if row.item.owner is None and party.owner_of(row) and not row.item.provides]


def _taken(party: Party) -> tuple[set[str], dict[bool, Exact]]:
    """The things that came from hoards and foes, and the cash that came from them or their sale since the last split.

    The cash is by whether a character got it, since what they were given for their own purse must not count elsewhere.
    """
    if known := party.memo.get("taken"):
        return known[0], known[1]
    ours = {one.name: one.kind == "character" for one in bearers(party)}
    shops = {one.name for one in party.carriers if one.shop}
    names, cash = set[str](), dict[bool, Exact]({True: 0, False: 0})
    for entry in party.journal:
        if entry.is_split:
            cash = {True: 0, False: 0}
        moved = [event for event in entry.events if event.kind in ("gained", "lost", "handed")]
        paid = {event.target for event in moved if event.is_cash}
        is_sale = any(event.source in ours and event.target not in ours and event.thing for event in moved)
        for event in (event for event in moved if event.target in ours and event.source not in ours):
            is_taken = event.kind == "handed" and event.source not in shops and event.source not in paid
            is_taken |= event.kind == "gained" and event.flow == "in"
            if event.is_cash and (is_taken or is_sale):
                cash[ours[event.target]] += event.value
            elif is_taken:
                names.add(event.thing)
    party.memo["taken"] = names, cash
    return names, cash
