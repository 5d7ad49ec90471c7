"""The journal as it is read: filtered, by session, and in words."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from app.trade.journal_index import JournalIndex, fold_once
from models.journal import GEAR, Entry, Event, cash_flow, summed
from models.money import Money
from models.numbers import Exact, show, tidy
from models.party import Party
from models.units import counted

_THE_PARTY = "the party"


class Filter(NamedTuple):
    # A carrier's name.
    person: str = ""
    # Part of a thing's name, of a title or of a note.
    words: str = ""
    cash_only: bool = False
    # One row's id and name. A stack changes ids as it splits, so the name counts too.
    item: tuple[str, str] | None = None

    def events(self, entry: Entry) -> tuple[Event, ...] | None:
        """Those to be shown; None if the entry is not."""
        if not any(self):
            return entry.events
        words = fold_once(self.words)
        titled = not words or words in fold_once(entry.title)
        if not entry.events:
            return () if entry.kind == "session" or (words and titled) else None
        found = (
            event
            for event in entry.events
            if (not self.person or self.person in event.names)
            and (event.is_cash or not self.cash_only)
            and (self.item is None or event.item == self.item[0] or event.thing == self.item[1])
            and (titled or words in fold_once(event.thing))
        )
        return tuple(found) or None


def _whose(event: Event) -> str:
    """For coins that are not their bearer's own."""
    if not event.owners:
        return ""
    if event.kind == "allotted":
        return f" from {event.owners[0]}" * (event.owners[0] != event.source)
    payer, payee = (name or _THE_PARTY for name in event.owners)
    if event.kind == "handed" and payer == payee:
        return f" of {payer}'s"
    return f" of {payer}'s" * (event.owners[0] != event.source) + f" for {payee}" * (event.owners[1] != event.target)


def sentence(event: Event, money: Money) -> str:
    count = "" if event.units == 1 else f" ×{show(event.units)}"
    what = money.text(event.value) + _whose(event) if event.is_cash else event.thing + count
    is_all = event.thing == GEAR and not event.item
    match event.kind:
        case "gained" if is_all:
            return f"{event.target} came with {counted(event.units, 'thing')}"
        case "lost" if is_all:
            return f"{event.source} left with {counted(event.units, 'thing')}"
        case "lost" if event.flow == "out":
            return f"{event.source} left with {what}"
        case "consumed":
            return f"{event.source} used {what}"
        case "gained":
            return f"{event.target} {'received' if event.is_cash else 'gained'} {what}"
        case "lost":
            return f"{event.source} {'spent' if event.is_cash else 'parted with'} {what}"
        case "handed":
            return f"{event.source} → {event.target}: {what}"
        case "allotted":
            return f"{event.target or _THE_PARTY.capitalize()} now owns {what}"
        case "used":
            return f"{event.source} spent {counted(event.units, 'use')} of {event.thing}"
        case "owed":
            return f"{event.source} owes {event.target or 'someone'} {what}"
        case "cleared":
            return f"{event.source} no longer owes {event.target or 'someone'} {what}"
        case "refilled":
            return f"{event.target} regained {counted(event.units, 'use')} of {event.thing}"


class Share(NamedTuple):
    """All that a split gave one owner, in coins and things."""

    name: str
    value: Exact

    def text(self, money: Money) -> str:
        return f"{self.name or _THE_PARTY.capitalize()} got {money.text(self.value)} in all"


def shares_in(entry: Entry, shown: Iterable[Event]) -> list[Share]:
    """Only those of which every part is among the events that are `shown`."""
    if entry.kind != "edit" or not entry.is_split:
        return []
    values, unseen = dict[str, Exact](), Counter(entry.events) - Counter(shown)
    for event in entry.events:
        if event.kind == "allotted":
            values[event.target] = tidy(values.get(event.target, 0) + event.value)
    partial = {event.target for event in unseen if event.kind == "allotted"}
    return [Share(name, value) for name, value in sorted(values.items()) if name not in partial]


def lines(entries: Iterable[Entry], money: Money, wanted: Filter | None = None) -> Iterator[str]:
    for entry in entries:
        if (events := wanted.events(entry) if wanted else entry.events) is not None:
            title = f"== {entry.title} ==" if entry.kind == "session" else entry.heading
            yield f"{entry.minute}  {title}".strip() or "·"
            yield from (f"  {share.text(money)}" for share in shares_in(entry, events))
            yield from (f"  {sentence(event, money)}" for event in events)


def sessions(party: Party) -> list[list[Entry]]:
    """Each begins with its mark, but for the first, which may have none."""
    found: list[list[Entry]] = []
    for entry in party.journal:
        if entry.kind == "session" or not found:
            found.append([])
        found[-1].append(entry)
    return found


def cash_by_purpose(entries: Iterable[Entry]) -> list[tuple[Event, str]]:
    """Summed over the entries of each title, which follows in brackets."""
    by_purpose: dict[str, list[Event]] = {}
    for entry in entries:
        by_purpose.setdefault(entry.title, []).extend(event for event in entry.events if event.is_cash)
    return [(event, purpose and f" ({purpose})") for purpose, cash in by_purpose.items() for event in summed(cash)]


def summary(party: Party, entries: list[Entry], money: Money) -> str:
    """For pasting into the table's chat: the cash by what it was for, each thing summed, and the notes."""
    events = summed(event for entry in entries for event in entry.events)
    received, spent = cash_flow(events, JournalIndex().of(party.journal).our_names(party), as_party=True)
    title = entries[0].title if entries and entries[0].kind == "session" else "Journal"
    notes = [entry.title for entry in entries if entry.kind == "note"]
    told = [f"- {sentence(event, money)}{purpose}" for event, purpose in cash_by_purpose(entries)]
    told += [f"- {sentence(event, money)}" for event in events if not event.is_cash]
    told += [f"- {share.text(money)} ({one.heading})" for one in entries for share in shares_in(one, one.events)]
    return "\n".join([title, f"Received {money.text(received)}, spent {money.text(spent)}.", *told, *notes])
