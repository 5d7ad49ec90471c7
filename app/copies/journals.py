"""The GM's journal and a player's as one, which tells only of what stands after the merge."""

import heapq
from collections import defaultdict
from collections.abc import Container, Iterable
from math import ceil
from typing import NamedTuple

from app.copies.deals import Deal, Purse, deal_of, is_goods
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


# So many units of each of these are to be undone.
Undoing = list[tuple[Leg, Exact]]


class Journals:
    """Both sides' entries since the copy was handed out, under the GM's names for the carriers."""

    def __init__(self, party: Party, back: Return) -> None:
        self._party, self._base = party, back.base
        self._shared = {entry.id for entry in back.copy.journal}
        own = [entry for entry in party.journal if entry.id not in self._shared and entry.kind == "edit"]
        self._new = list(_renamed(Journal(back.entries), back.copy, party))
        self._entries = {entry.id: entry for entry in (*own, *self._new)}
        self.ours, self.theirs = _legs(own), _legs(self._new)
        self._whole: dict[str, Deal] = {}
        # What is left of each entry that has lost something.
        self._left: dict[str, Deal] = {}
        self._notes: list[Entry] = []

    def _deal(self, key: str) -> Deal:
        if key not in self._whole:
            self._whole[key] = deal_of(self._entries[key], self._party, self._base)
        return self._left.get(key, self._whole[key])

    def left(self, leg: Leg) -> Event:
        return self._left[leg.entry].events.get(leg.at, leg.event) if leg.entry in self._left else leg.event

    def is_priced(self, path: Iterable[Leg]) -> bool:
        return any(leg.entry and leg.at in self._deal(leg.entry).prices for leg in path)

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
        for leg, units in (pair for pair in undoing if pair[0].entry and pair[1]):
            deals[leg.entry] = (deals.get(leg.entry) or self._deal(leg.entry)).without(leg.at, units, self._party)
        return deals

    def undo(self, undoing: Undoing) -> None:
        self._left |= self._without(undoing)

    def take_back(self, gift: Leg, amount: Exact) -> None:
        deal, event = self._deal(gift.entry), self.left(gift)
        left = event._replace(value=tidy(event.value - amount))
        self._left[gift.entry] = deal._replace(events=deal.events | {gift.at: left})

    def refunds(self, undoing: Undoing) -> tuple[tuple[str, Exact], ...]:
        """What each would then be better off by, in coins and debts together."""
        sums: dict[str, Exact] = defaultdict(int)
        for key, after in self._without(undoing).items():
            for sign, deal in ((1, self._deal(key)), (-1, after)):
                for (bearer, purse), amount in deal.paid.items():
                    sums[purse or bearer] += sign * amount
                for (debtor, _), amount in deal.owed.items():
                    sums[debtor] += sign * amount
        return tuple((name, tidy(amount)) for name, amount in sums.items() if amount)

    def undone(self) -> tuple[dict[Purse, Exact], dict[tuple[str, str], Exact]]:
        """What is no longer paid, and no longer owed."""
        paid, owed = defaultdict[Purse, Exact](int), defaultdict[tuple[str, str], Exact](int)
        for key, left in self._left.items():
            for sign, deal in ((1, self._whole[key]), (-1, left)):
                for sums, amounts in ((paid, deal.paid), (owed, deal.owed)):
                    for names, amount in amounts.items():
                        sums[names] += sign * amount
        return paid, owed

    def disallot(self, thing: str, *, is_ours: bool) -> None:
        legs = (leg for leg in (self.ours if is_ours else self.theirs) if leg.event.kind == "allotted")
        self.undo([(leg, self.left(leg).units) for leg in legs if leg.event.thing == thing])

    def note(self, title: str, *events: Event) -> None:
        at, hidden = self._new[-1].at if self._new else now(), {one.name for one in self._party.carriers if one.hidden}
        entry = Entry(at=at, kind="edit" if events else "note", title=title, events=events)
        self._notes.append(entry.having(unseen=tuple(sorted(hidden & entry.names))))

    def joined(self, after: Party) -> Journal:
        """In order of time. Whatever the player's clock says, their entries follow those that their copy had."""
        entries = list(self._party.journal)
        if not self._new and not self._left:
            return self._party.journal
        start = max((at + 1 for at, entry in enumerate(entries) if entry.id in self._shared), default=0)

        def standing(entry: Entry) -> Entry | None:
            if entry.id not in self._left:
                return entry
            return entry.having(events=events) if (events := tuple(self._left[entry.id].standing())) else None

        later = heapq.merge(entries[start:], [*self._new, *self._notes], key=lambda entry: entry.at)
        return _renamed(Journal([*entries[:start], *later]).mapped(standing), self._party, after)


def _legs(entries: list[Entry]) -> list[Leg]:
    return [Leg(entry.id, at, event) for entry in entries for at, event in enumerate(entry.events)]


def _renamed(entries: Journal, old: Party, new: Party) -> Journal:
    for one in old.carriers:
        if one.id in new.by_id and one.name not in new.by_name:
            entries = journal.renamed(entries, one.name, new.by_id[one.id].name)
    return entries
