"""Where a thing belongs on a carrier: for quick add, a drop on a name, a starting kit and an NPC's gear alike."""

from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from models.carrier import AT_HAND, Carrier, Place, Spot
from models.categories import BODY_ARMOR, PACKS, TACK, WEAPONS, WEARABLE
from models.edits import moves
from models.item import Hand, Item
from models.numbers import Exact
from models.party import Party
from rulesets.judge import Judge
from rulesets.ledger.facts import Where
from rulesets.ledger.ledger import Verdict
from rulesets.ledger.pools import Charge, Objection, Pool

Wish = Literal[Place, "pack", "pouch"]

_HELD = WEAPONS | {"shield"}
# Wanted in a fight, so not packed where the rules make that slower.
_URGENT = frozenset({"ammunition", "potion"})
_NEVER_WORN = frozenset({"chest", "litter"})
# Of each of these, one is worn at a time.
_ONE_WORN = (BODY_ARMOR, {"helmet"}, {"backpack", "rucksack"}, {"saddle", "howdah"})


class Piece(NamedTuple):
    """An item, and where it is wanted if that is not left to its kind."""

    item: Item
    place: Wish | None = None
    # The name of a container.
    into: str = ""
    hand: Hand | None = None
    # The very spot, for as much as it has room for.
    at: Spot | None = None


def place(party: Party, carrier_id: str, pieces: Iterable[Piece]) -> Party:
    """Gives the carrier things that are not in the party, each in the first of its usual places that has room.

    What the rules allow nowhere goes in the rig, where the verdict says why not.
    """
    stowage, loose, unsettled = _Stowage(party, carrier_id), [], []
    for piece in pieces:
        wish = piece.place or ("hands" if piece.hand else None)
        if wish is None or wish == "pack" or wish == "pouch" or piece.into:
            unsettled.append(piece)
        else:
            stowage.put(piece.item, Spot(carrier_id, wish), piece.hand)
    for piece in unsettled:
        if piece.place or piece.into or not stowage.put_on(piece.item):
            loose.append(piece)
    if loose and any(item.is_container for items in stowage.arriving.values() for item in items):
        # Only a new ledger knows the bags that have just been put on.
        stowage = _Stowage(stowage.dressed(), carrier_id)
    for piece in loose:
        stowage.stow(piece)
    return stowage.result()


def would_wear(item: Item, carrier: Carrier, worn: Iterable[Item]) -> bool:
    rivals = next((group for group in _ONE_WORN if item.category in group), ())
    if any(one.category in rivals or (one.name == item.name and not item.is_container) for one in worn):
        return False
    for_animals = item.category in TACK or "barding" in item.name.casefold()
    wearable = item.category in WEARABLE and item.category not in _NEVER_WORN and item.quantity == 1
    return wearable and carrier.has_body and for_animals == (carrier.kind == "animal")


def _own_ledger(party: Party, carrier: Carrier) -> Verdict:
    """One that nothing else reads, since quoting may add pools to it. A carrier that bears for no other keeps it."""
    judge = Judge(party, fresh=True)
    if carrier.id in party.riders or carrier.id in party.shares:
        return judge[carrier.id]
    known: Verdict | None = carrier.memo.get("stowage")
    if known is None or known.ruleset is not judge.ruleset:
        known = carrier.memo["stowage"] = judge[carrier.id]
    return known


class _Stowage:
    """What is on its way to one carrier, and the room that is left, by the ledger's own quotes."""

    def __init__(self, party: Party, carrier_id: str) -> None:
        self._party, self._carrier = party, party.by_id[carrier_id]
        self._ledger = _own_ledger(party, self._carrier)
        self._hands, self._worn, self._rig = (Spot(carrier_id, place) for place in AT_HAND)
        self._bags = {bag.id: bag for bag in self._carrier.in_use()}
        self._quotes: dict[tuple[str, Spot], list[object]] = {}
        self._promised: dict[Pool, Exact] = {}
        self.arriving: dict[tuple[Spot, Hand | None], list[Item]] = {}

    def result(self) -> Party:
        party = self._party
        for (spot, hand), items in self.arriving.items():
            party = moves.put(party, items, spot, hand=hand)
        return party

    def dressed(self) -> Party:
        """The result, and the very same carrier as last time if it can be: an NPC is laid out again for every extra."""
        known = self._carrier.memo.get("dressed")
        if known is None or known[0] != self.arriving:
            known = self._carrier.memo["dressed"] = self.arriving, self.result().by_id[self._carrier.id]
        return self._party.with_carriers(known[1])

    def put(self, item: Item, spot: Spot, hand: Hand | None = None) -> None:
        self.arriving.setdefault((spot, hand), []).append(item)
        if spot == self._hands or spot.container:
            for entry in self._quote(item, spot):
                if isinstance(entry, Charge):
                    self._promised[entry.pool] = self._promised.get(entry.pool, 0) + entry.amount * item.quantity

    def put_on(self, item: Item) -> bool:
        """Holds or wears it, if it is that kind of thing and the hands or the back are free."""
        if item.category in _HELD and self._carrier.hand_count:
            return self._take_whole(item, self._hands, self._hand_for(item))
        worn = (*self._carrier.worn, *self.arriving.get((self._worn, None), ()))
        return would_wear(item, self._carrier, worn) and self._take_whole(item, self._worn)

    def stow(self, piece: Piece) -> None:
        """A stack fills one container and goes on to the next."""
        item = piece.item
        for spot in dict.fromkeys(self._spots(piece)):
            if (room := self._room(item, spot)) >= max(1, item.quantity):
                self.put(item, spot)
                return
            if room:
                self.put(moves.piece(self._party, item, room), spot)
                item = item.evolve(quantity=item.quantity - room)
        if not self._take_whole(item, self._rig) and not self._take_whole(item, self._hands):
            self.put(item, self._rig)

    def _spots(self, piece: Piece) -> Iterator[Spot]:
        item, carrier, bags = piece.item, self._carrier, self._bags.values()
        yield from filter(None, [piece.at])
        wanted = [bag for bag in bags if piece.into and bag.name.casefold() == piece.into.casefold()]
        if item.category == "ammunition":
            wanted += [bag for bag in bags if bag.capacity and item.category in bag.capacity.only]
        yield from map(self._inside, wanted)
        if item.stacks and not piece.place:
            for other, spot, _ in carrier.index.values():
                if other.name == item.name and spot.place in AT_HAND and spot not in (self._hands, self._worn):
                    yield from (spot,) if other.is_like(item) else ()
        bulky = item.category in _HELD or item.is_container
        if piece.place or piece.into or (carrier.has_body and not bulky):
            if piece.place == "pouch" or (item.category == "coin" and not piece.place):
                pouches = (bag for bag in bags if bag.category == "pouch")
                yield from (self._inside(bag) for bag in pouches if not (bag.capacity and bag.capacity.only))
            packs = [self._inside(bag) for bag in bags if bag.category in PACKS]
            if item.category in _URGENT and not (piece.place or piece.into):
                packs = [spot for spot in packs if self._effort(item, spot) <= self._effort(item, self._rig)]
            yield from packs

    def _effort(self, item: Item, spot: Spot) -> int:
        reach = self._ledger.reach(item, Where(spot.place, self._carrier.path(spot)))
        return reach.effort if reach else 0

    def _inside(self, bag: Item) -> Spot:
        return self._carrier.index[bag.id].spot._replace(container=bag.id)

    def _hand_for(self, item: Item) -> Hand | None:
        """The right for a first weapon. Whatever names no hand is shown in the left, if that is free."""
        coming = [hand for (spot, hand), items in self.arriving.items() if spot == self._hands for _ in items]
        taken = [*(one.hand for one in self._carrier.hands), *coming]
        is_free = len(taken) < 2 and "right" not in taken
        return "right" if is_free and item.category in WEAPONS and item.quantity == 1 else None

    def _take_whole(self, item: Item, spot: Spot, hand: Hand | None = None) -> bool:
        if fits := self._room(item, spot) >= max(1, item.quantity):
            self.put(item, spot, hand)
        return fits

    def _quote(self, item: Item, spot: Spot) -> list[object]:
        if (item.id, spot) not in self._quotes:
            where = Where(spot.place, self._carrier.path(spot))
            self._quotes[item.id, spot] = list(self._ledger.quote(item, where))
        return self._quotes[item.id, spot]

    def _room(self, item: Item, spot: Spot) -> int:
        """How many units the hands or the containers there will take. The carrier's whole load may go over."""
        room, ledger = max(1, item.quantity), self._ledger
        for entry in self._quote(item, spot):
            if isinstance(entry, Objection):
                return 0
            if isinstance(entry, Charge) and entry.amount > 0:
                for cap in (*ledger.caps, *ledger.advisories):
                    if cap.pool is entry.pool and (cap.item or cap.pool is ledger.hands):
                        # Some printed packs start over a limit that is only advice, and still take more of the same.
                        if (
                            cap.broken
                            and cap in ledger.advisories
                            and any(map(item.is_like, self._carrier.items_at(spot)))
                        ):
                            continue
                        room = min(room, (-cap.excess - self._promised.get(cap.pool, 0)) // entry.amount)
        return max(0, room)
