"""What a drop does, however it was asked for: by drag, menu, key or paste."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from app.placing import Piece, place
from app.trade import purse, shops
from app.trade.purse import Means
from models.carrier import Carrier, Spot
from models.changes import Diff
from models.edits import moves, roster
from models.edits.secrets import wholly_known
from models.errors import Refused
from models.item import Hand, Item
from models.party import Party
from models.trade import Shop
from rulesets import editing, registry
from rulesets.judge import Judge

MOST_CONTAINERS_AT_ONCE = 100
_FINERY = ("clothing", "jewellery")


class Cargo(NamedTuple):
    """What is being moved. With `ids` it is in this party; without, it comes from outside and is copied."""

    items: tuple[Item, ...]
    ids: tuple[str, ...] = ()

    @classmethod
    def of(cls, party: Party, ids: Iterable[str]) -> "Cargo":
        items = tuple(found.item for found in moves.outermost(party, ids))
        return cls(items, tuple(item.id for item in items))

    @property
    def title(self) -> str:
        return self.items[0].name if len(self.items) == 1 else f"{len(self.items)} items"

    @property
    def summary(self) -> str:
        """The title, with the quantity of a single stack."""
        return self.items[0].title if len(self.items) == 1 else self.title


class Target(NamedTuple):
    spot: Spot
    # The row to go ahead of.
    before: str | None = None
    hand: Hand | None = None
    # Each thing goes where it belongs on that carrier, whatever place `spot` names.
    usual: bool = False
    # For a purchase. With None, the carrier that gets the things pays from its own purse.
    means: Means | None = None


def by_hand(carrier: Carrier) -> dict[Hand, list[Item]]:
    """What each hand shows. Items that name no hand fill the free ones, and any more go to the right."""
    held: dict[Hand, list[Item]] = {"left": [], "right": []}
    for item in sorted(carrier.hands, key=lambda item: item.hand is None):
        wanted: list[Hand] = [item.hand] if item.hand else []
        held[next((hand for hand in (*wanted, *held) if not held[hand]), "right")].append(item)
    return held


def usual_target(carrier: Carrier) -> Target:
    """For things that are given to a carrier as a whole, whatever they are."""
    return Target(Spot(carrier.id, "rig"), usual=True)


def transfer(judge: Judge, cargo: Cargo, target: Target, *, copy: bool = False, count: int | None = None) -> Judge:
    """The party after the drop, judged. Raises Refused if a rule forbids the place; a total may go over."""
    party, spot = judge.party, target.spot
    carrier = party.by_id[spot.carrier]
    moving = bool(cargo.ids) and not copy
    if spot.place == "hands" and spot.container is None:
        count = count or 1
        for item in by_hand(carrier)[target.hand] if target.hand else ():
            if item.quantity and not (moving and item.id in cargo.ids):
                raise Refused(f"The {target.hand} hand already holds {item.name}")
    deal = deal_of(party, cargo, target)
    if deal and copy:
        if not deal.selling:
            raise Refused(f"{cargo.title} has to be bought, not copied")
        deal = None
    if deal and deal.selling:
        after = shops.sell(party, deal.terms, _units(cargo, count), spot).party
    elif deal:
        rest, items = shops.take_stock(party, deal.shop, _units(cargo, count, deal.terms))
        rest = purse.pay(rest, target.means or Means(carrier.id), shops.bill(party, deal.terms, items), deal.shop.id)
        after = _put(rest, items, target, handed=True)
    elif not moving:
        if party.handed_out and not cargo.ids:
            # From the GM's window into a players' copy.
            cargo = cargo._replace(items=tuple(map(wholly_known, cargo.items)))
        after = _put(party, _copies(party, cargo, carrier, count), target, handed=False)
    elif target.usual:
        after = _put(*moves.take(party, cargo.ids, count), target, handed=True)
    else:
        after = moves.move(party, cargo.ids, spot, target.before, count, target.hand)
    return check(judge, after, [spot.carrier, *(party.locate(item).spot.carrier for item in cargo.ids if moving)])


class Deal(NamedTuple):
    shop: Carrier
    terms: Shop
    # Whether it is the customer who sells.
    selling: bool


def deal_of(party: Party, cargo: Cargo, target: Target) -> Deal | None:
    """A move out of a shop is a purchase, and one into it a sale. Between shops it is only restocking."""
    taker = party.by_id[target.spot.carrier]
    givers = {found.spot.carrier for key in cargo.ids if (found := party.find(key))}
    sellers = [one for key in givers if (one := party.by_id[key]).shop]
    if not givers or (len(sellers) == len(givers) if taker.shop else not sellers):
        return None
    if sellers and len(givers) > 1:
        raise Refused("Trade with one shop at a time")
    shop = sellers[0] if sellers else taker
    return Deal(shop, shop.shop, not sellers) if shop.shop else None


def _units(cargo: Cargo, count: int | None, terms: Shop | None = None) -> dict[str, int]:
    """Nobody who picks up a shop's 40 pitons means to buy them all, so a purchase is of one unless it says more."""
    if terms is None:
        return {item.id: min(count or item.quantity, item.quantity) for item in cargo.items}
    _check_count(cargo, count)
    return {item.id: count or 1 for item in cargo.items}


def _put(party: Party, items: list[Item], target: Target, *, handed: bool) -> Party:
    if not target.usual:
        return moves.put(party, items, target.spot, target.before, target.hand)
    # Nobody puts on a ring or a robe just for being handed it.
    pieces = (Piece(item, "pack" if handed and item.category in _FINERY else None) for item in items)
    return place(party, target.spot.carrier, pieces)


def _check_count(cargo: Cargo, count: int | None) -> None:
    if count and count > MOST_CONTAINERS_AT_ONCE and not all(item.stacks for item in cargo.items):
        raise Refused(f"Containers are added {MOST_CONTAINERS_AT_ONCE} at a time at most")


def _copies(party: Party, cargo: Cargo, carrier: Carrier, count: int | None) -> list[Item]:
    _check_count(cargo, count)
    copies = [new for item in cargo.items for new in item.times(item.quantity if count is None else count)]
    if cargo.ids:
        return copies
    # What comes from another party may name an owner there.
    known = roster.relinked(Carrier(name=carrier.name).evolve(rig=tuple(copies)), {key: key for key in party.by_id}).rig
    return [registry.of(party).tailor(item, None, carrier) for item in known]


def check(judge: Judge, party: Party, carrier_ids: Sequence[str]) -> Judge:
    """Judges `party`, refusing it if these carriers have something newly misplaced.

    What was misplaced already may still be rearranged, or nobody could mend an illegal layout.
    """
    after = Judge(editing.followed(judge.party, party))
    # By name and not by id, since a stack may split or merge on its way.
    worse: Counter[tuple[str, str]] = Counter()
    now = [problem for carrier_id in dict.fromkeys(carrier_ids) for problem in after[carrier_id].problems]
    for sign, problems in ((1, now), (-1, [one for key in dict.fromkeys(carrier_ids) for one in judge[key].problems])):
        for problem in problems:
            worse[problem.code, problem.subject] += sign * problem.misplaced
    for problem in now:
        if worse[problem.code, problem.subject] > 0:
            raise Refused(problem.text)
    return after


def arrivals(change: Diff, target: Target) -> list[str]:
    """The rows at `target` that units came to: where a drop ended up, after splitting and merging."""
    rows, spot = (one.after for one in change.changes if one.after), target.spot
    there = (row for row in rows if (row.spot.carrier == spot.carrier if target.usual else row.spot == spot))
    return list(dict.fromkeys(row.item.id for row in there))
