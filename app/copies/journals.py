"""The GM's journal and a player's as one, which tells only of what stands after the merge."""

import heapq
from collections import Counter
from collections.abc import Container, Iterator

from app.copies.conflicts import Conflict
from app.copies.handing_out import Return
from app.trade import purse
from models import journal
from models.journal import Entry, Event, Journal
from models.numbers import divide, tidy
from models.party import Party


def joined(party: Party, after: Party, back: Return, conflicts: list[Conflict], theirs: Container[str]) -> Journal:
    """In order of time. Whatever the player's clock says, their entries follow those that their copy had."""
    shared, entries = {entry.id for entry in back.copy.journal}, list(party.journal)
    start = max((at + 1 for at, entry in enumerate(entries) if entry.id in shared), default=0)
    own = [entry for entry in entries if entry.id not in shared and entry.kind == "edit"]
    new = list(_renamed(Journal(back.entries), back.copy, party))
    # What is left of each entry's events, by its id.
    left = {entry.id: list(entry.events) for entry in (*own, *new)}
    notes = []
    for conflict in conflicts:
        is_theirs = conflict.key in theirs
        _strike([left[entry.id] for entry in (own if is_theirs else new)], conflict, is_theirs=is_theirs)
        if not is_theirs and conflict.kind in ("lost", "handed", "overspent"):
            notes.append(Entry(at=new[-1].at, kind="note", title=_overruling(conflict, party)))

    def standing(entry: Entry) -> Entry | None:
        events = tuple(left.get(entry.id, entry.events))
        return entry.having(events=events) if events or not entry.events else None

    later = heapq.merge(entries[start:], [*new, *notes], key=lambda entry: entry.at)
    return _renamed(Journal([*entries[:start], *later]).mapped(standing), party, after)


def _renamed(entries: Journal, old: Party, new: Party) -> Journal:
    for one in old.carriers:
        if one.id in new.by_id and one.name not in new.by_name:
            entries = journal.renamed(entries, one.name, new.by_id[one.id].name)
    return entries


def _strike(entries: list[list[Event]], conflict: Conflict, *, is_theirs: bool) -> None:
    """Takes the losing move out of the loser's events."""
    if conflict.kind in ("lost", "handed"):
        _strike_units(entries, conflict, conflict.ours if is_theirs else conflict.theirs)
    for events in entries:
        if conflict.field == "owner":
            events[:] = (one for one in events if (one.kind, one.thing) != ("allotted", conflict.subject))
        elif conflict.kind == "absent" and not is_theirs:
            events[:] = (one for one in events if one.target != conflict.subject)


def _strike_units(entries: list[list[Event]], conflict: Conflict, end: str) -> None:
    """The latest moves that took them straight to their `end`, and then those that passed them from hand to hand."""

    def moves(order: int) -> Iterator[tuple[list[Event], Event]]:
        found = ((events, one) for events in entries[::order] for one in tuple(events) if one.thing == conflict.subject)
        return ((events, one) for events, one in found if one.kind in ("handed", "lost", "consumed"))

    due = Counter({conflict.source: conflict.units})
    straight = [pair for pair in moves(-1) if (pair[1].source, pair[1].target) == (conflict.source, end)]
    for found in (straight, moves(1)):
        for events, event in found:
            if units := min(due[event.source], int(event.units)):
                due[event.source] -= units
                due[event.target] += units * (event.target != end)
                rest, at = event.units - units, events.index(event)
                worth = tidy(divide(event.value * rest, event.units))
                events[at : at + 1] = [event._replace(units=rest, value=worth)] if rest else []


def _overruling(conflict: Conflict, party: Party) -> str:
    if conflict.kind == "overspent":
        return f"{conflict.subject} overspent by {purse.money_of(party).text(conflict.theirs)}, which was let go."
    fate = f"go to {conflict.theirs}" if conflict.theirs else "be used or sold"
    return f"{conflict.subject} ×{conflict.units:,} was no longer there to {fate}."
