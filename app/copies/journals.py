"""The GM's journal and a player's as one, which tells only of what stands after the merge."""

import heapq
from collections import defaultdict
from collections.abc import Container, Iterable
from math import ceil
from typing import NamedTuple

from app.copies.conflicts import Refund
from app.copies.deals import Deal, Purse, deal_of, estimate, is_goods
from app.copies.handing_out import Return
from app.session.bookkeeping import now
from models import journal
from models.journal import Entry, Event, Journal
from models.numbers import Exact, tidy
from models.party import Party


class Leg(NamedTuple):
    """An event, with its entry's id and its place there. A move that no journal tells of has no entry."""

    entry: str
    at: int
    event: Event

    @classmethod
    def untold(cls, event: Event) -> "Leg":
        return cls("", id(event), event)

    @property
    def deal(self) -> str:
        """What is in no entry is a deal of its own."""
        return self.entry or f"untold {self.at}"


# So many units of each of these are to be undone.
Undoing = list[tuple[Leg, Exact]]
# What is no longer paid, by purse; and no longer owed, by debtor and creditor.
_Saved = tuple[dict[Purse, Exact], dict[tuple[str, str], Exact]]


class Journals:
    """Both sides' entries since the copy was handed out, under the GM's names for the carriers."""

    def __init__(self, party: Party, back: Return) -> None:
        self._party, self._base, self._copy = party, back.base, back.copy
        self._shared = {entry.id for entry in back.copy.journal}
        own = [entry for entry in party.journal if entry.id not in self._shared]
        self._new = list(_renamed(Journal(back.entries), back.copy, party))
        self._entries = {entry.id: entry for entry in (*own, *self._new)}
        self.ours, self.theirs = _legs(own), _legs(self._new)
        self._whole: dict[str, Deal] = {}
        # What is left of each entry that has lost something.
        self._left: dict[str, Deal] = {}
        self._notes: list[Entry] = []

    def is_folded(self, leg: Leg) -> bool:
        return bool(leg.entry) and self._entries[leg.entry].kind == "total"

    def _deal(self, leg: Leg) -> Deal:
        if (key := leg.deal) not in self._whole:
            if leg.entry and not self.is_folded(leg):
                self._whole[key] = deal_of(self._entries[key], self._party, self._base)
            else:
                events = dict(enumerate(self._entries[key].events)) if leg.entry else {leg.at: leg.event}
                self._whole[key] = estimate(events, self._base, self._party, self._copy)
        return self._left.get(key, self._whole[key])

    def left(self, leg: Leg) -> Event:
        return self._left[leg.deal].events.get(leg.at, leg.event) if leg.deal in self._left else leg.event

    def price(self, leg: Leg) -> Exact:
        """Of one unit. Less than nothing for a sale."""
        return self._deal(leg).prices.get(leg.at, 0)

    def follow(self, things: Container[str], source: str, end: str, units: int, undoing: Undoing) -> int:
        """Adds the GM's moves by which up to so many got to `end`, the straightest and latest first. Gives how many."""
        spare = {leg: self.left(leg).units for leg in self.ours if leg.event.thing in things and is_goods(leg.event)}
        for leg, count in undoing:
            spare[leg] -= count
        paths, reached = {source: list[Leg]()}, [source]
        for name in filter(None, reached):
            for leg in reversed(spare):
                if spare[leg] and leg.event.source == name and leg.event.target not in paths:
                    paths[leg.event.target] = [*paths[name], leg]
                    reached.append(leg.event.target)
        if not (units and paths.get(end)):
            return 0
        found = min(units, *(ceil(spare[leg]) for leg in paths[end]))
        undoing += [(leg, min(found, spare[leg])) for leg in paths[end]]
        return found + self.follow(things, source, end, units - found, undoing)

    def _without(self, undoing: Undoing) -> dict[str, Deal]:
        deals: dict[str, Deal] = {}
        for leg, units in (pair for pair in undoing if pair[1]):
            deals[leg.deal] = (deals.get(leg.deal) or self._deal(leg)).without(leg.at, units, self._party)
        return deals

    def undo(self, undoing: Undoing) -> None:
        self._left |= self._without(undoing)

    def take_back(self, gift: Leg, amount: Exact) -> None:
        deal, event = self._deal(gift), self.left(gift)
        left = event._replace(value=tidy(event.value - amount))
        self._left[gift.entry] = deal._replace(events=deal.events | {gift.at: left})

    def refund(self, undoing: Undoing) -> Refund:
        paid, owed = _saved((self._left.get(key, self._whole[key]), one) for key, one in self._without(undoing).items())
        sums: dict[str, Exact] = defaultdict(int)
        for (bearer, purse), amount in paid.items():
            sums[purse or bearer] += amount
        for (debtor, _), amount in owed.items():
            sums[debtor] += amount
        refund = Refund(tuple((name, tidy(amount)) for name, amount in sums.items() if amount))
        unsure = [leg for leg, _ in undoing if self._deal(leg).is_estimate and leg.event.value]
        if any(map(self.price, unsure)):
            return refund._replace(basis="terms")
        shops = {one.name for one in self._party.carriers if one.shop}
        may_be_deal = any(leg.event.kind == "lost" or not shops.isdisjoint(leg.event.names) for leg in unsure)
        return refund._replace(basis="unknown") if may_be_deal else refund

    def undone(self) -> _Saved:
        return _saved((self._whole[key], left) for key, left in self._left.items())

    def disallot(self, thing: str, *, is_ours: bool) -> None:
        legs = (leg for leg in (self.ours if is_ours else self.theirs) if leg.event.kind == "allotted")
        self.undo([(leg, self.left(leg).units) for leg in legs if leg.event.thing == thing and not self.is_folded(leg)])

    def note(self, title: str, *events: Event) -> None:
        hidden = {one.name for one in self._party.carriers if one.hidden}
        entry = Entry(at=now(), kind="edit" if events else "note", title=title, events=events)
        self._notes.append(entry.having(unseen=tuple(sorted(hidden & entry.names))))

    def joined(self, after: Party) -> Journal:
        """In order of time. Whatever the player's clock says, their entries follow those that their copy had."""
        entries = list(self._party.journal)
        if not self._new and self._entries.keys().isdisjoint(self._left):
            return self._party.journal
        start = max((at + 1 for at, entry in enumerate(entries) if entry.id in self._shared), default=0)

        def standing(entry: Entry) -> Entry | None:
            if entry.id not in self._left:
                return entry
            return entry.having(events=events) if (events := tuple(self._left[entry.id].standing())) else None

        later = heapq.merge(entries[start:], self._new, key=lambda entry: entry.at)
        return _renamed(Journal([*entries[:start], *later, *self._notes]).mapped(standing), self._party, after)


def _saved(deals: Iterable[tuple[Deal, Deal]]) -> _Saved:
    """Each deal is given as it was, and as it is left."""
    saved: _Saved = defaultdict(int), defaultdict(int)
    for pair in deals:
        for sign, deal in zip((1, -1), pair, strict=True):
            for sums, amounts in zip(saved, (deal.paid, deal.owed), strict=True):
                for names, amount in amounts.items():
                    sums[names] += sign * amount
    return saved


def _legs(entries: list[Entry]) -> list[Leg]:
    return [Leg(entry.id, at, event) for entry in entries for at, event in enumerate(entry.events)]


def _renamed(entries: Journal, old: Party, new: Party) -> Journal:
    for one in old.carriers:
        if one.id in new.by_id and one.name not in new.by_name:
            entries = journal.renamed(entries, one.name, new.by_id[one.id].name)
    return entries
