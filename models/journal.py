"""What the party gained, spent, used up and handed over. It names carriers and things as the players knew them."""

from collections.abc import Callable, Container, Iterable, Iterator, Mapping
from itertools import chain
from typing import Annotated, Any, Literal, NamedTuple

from pydantic import Field, GetCoreSchemaHandler, GetPydanticSchema
from pydantic_core import core_schema

from models.frozen import Frozen, Text
from models.ids import Id, new_id
from models.item import Item
from models.numbers import Amount, Exact, tidy, total
from models.trade import Shop

MOST_ENTRIES = 200_000
_RECENT = 256

# Stands for the cheapest things of an entry that has too many to list.
OTHERS = "Other things"
# Stands for all that a carrier had when it joined or left.
GEAR = "Gear"
_HEADINGS = {"gained": "Found", "lost": "Given up", "consumed": "Used", "used": "Used", "allotted": "Shared out"}
_TIME = core_schema.custom_error_schema(
    core_schema.str_schema(pattern=r"^(\d{4}-\d\d-\d\d( \d\d:\d\d(:\d\d)?)?)?$"),
    "time",
    custom_error_message="should be a date such as 2026-03-14, or a time such as 2026-03-14 18:30",
)

Kind = Literal["gained", "lost", "consumed", "handed", "allotted", "used", "refilled", "owed", "cleared"]
Flow = Literal["", "in", "out", "neither"]


class Event(NamedTuple):
    """`allotted` things changed owner. `used` and `refilled` count uses. Debts are `owed` and `cleared`."""

    kind: Kind
    units: Amount
    # Empty for cash, which is told by its value and not coin by coin.
    thing: Text
    # Of all the units.
    value: Amount
    source: Text = ""
    target: Text = ""
    # The id of the row.
    item: Text = ""
    # Whether it came into the party or left it, as things then stood: of handed cash, a leaver's, and a captured cargo.
    flow: Flow = ""
    # Of cash: the purses that it left and joined, if not those of `source` and `target`. Empty for nobody's.
    owners: tuple[Text, Text] | None = None

    @property
    def purses(self) -> tuple[str, str]:
        return self.owners or (self.source, self.target)

    @property
    def names(self) -> tuple[str, ...]:
        return self.source, self.target, *(self.owners or ())

    @property
    def is_cash(self) -> bool:
        return not self.thing

    @property
    def moves_cash(self) -> bool:
        return self.is_cash and self.kind in ("gained", "lost", "handed", "allotted")


class Entry(Frozen):
    id: Id = Field(default_factory=new_id)
    # Local time. The seconds are not shown, and keep a merged journal in order.
    at: Annotated[str, GetPydanticSchema(lambda *_: _TIME)] = ""
    kind: Literal["edit", "session", "note", "total"] = "edit"
    title: Text = ""
    events: tuple[Event, ...] = ()
    # The rates of a deal, which give what each thing in it fetched.
    terms: Shop | None = None
    # The carriers in it that were hidden at the time.
    unseen: tuple[Text, ...] = ()
    # For the GM alone.
    private: bool = False

    @property
    def minute(self) -> str:
        return self.at[:16]

    @property
    def is_bookkeeping(self) -> bool:
        """Whether it shows that the party keeps accounts, and does not only plan its gear."""
        return self.kind in ("session", "note") or any(event.is_cash for event in self.events)

    @property
    def is_split(self) -> bool:
        """Whether it gave things to more than one owner."""
        return len({event.target for event in self.events if event.kind == "allotted"}) > 1

    @property
    def heading(self) -> str:
        """A title that might give a secret away is dropped, and then a word for the events stands in."""
        if self.title or not self.events:
            return self.title
        # Things came from nowhere, and gear changed hands to make room for them.
        if {event.kind for event in self.events} == {"gained", "handed"}:
            return "Haul"
        words = {_HEADINGS.get(event.kind, "Dealings") for event in self.events}
        return words.pop() if len(words) == 1 else "Dealings"

    def stored(self) -> dict[str, Any]:
        """As it is saved: few events have a flow, or owners."""
        rows = [event if event.owners else event[:-1] if event.flow else event[:-2] for event in self.events]
        events = {"events": rows} if rows else {}
        return {"id": self.id, **self.given(), **events}

    @property
    def names(self) -> set[str]:
        return {name for event in self.events for name in event.names if name}


class Journal:
    """Entries, oldest first. A new one copies only the latest few, so each undo step shares the rest."""

    def __init__(self, entries: Iterable[Entry] = (), recent: tuple[Entry, ...] = ()) -> None:
        self._older, self._recent = tuple(entries), recent

    def plus(self, *entries: Entry) -> "Journal":
        recent = (*self._recent, *entries)
        return Journal(self._older, recent) if len(recent) < _RECENT else Journal(self._older + recent)

    def since(self, earlier: "Journal") -> list[Entry]:
        """The entries that it lacks, or has in another form."""
        shared = self._older is earlier._older
        known = set(map(id, earlier._recent if shared else earlier))
        return [entry for entry in (self._recent if shared else self) if id(entry) not in known]

    def mapped(self, change: Callable[[Entry], Entry | None]) -> "Journal":
        changed = Journal(new for entry in self if (new := change(entry)))
        return self if changed == self else changed

    def __iter__(self) -> Iterator[Entry]:
        return chain(self._older, self._recent)

    def __len__(self) -> int:
        return len(self._older) + len(self._recent)

    def __getitem__(self, at: int) -> Entry:
        at = range(len(self))[at]
        return self._older[at] if at < len(self._older) else self._recent[at - len(self._older)]

    def __eq__(self, other: object) -> bool:
        return self is other or (isinstance(other, Journal) and len(self) == len(other) and list(self) == list(other))

    def __hash__(self) -> int:
        return len(self)

    def __repr__(self) -> str:
        return f"Journal({list(self)!r})"

    @classmethod
    def __get_pydantic_core_schema__(cls, _: Any, handler: GetCoreSchemaHandler) -> core_schema.CoreSchema:
        entries = core_schema.list_schema(handler.generate_schema(Entry), max_length=MOST_ENTRIES)
        return core_schema.no_info_after_validator_function(cls, entries)


def summed(events: Iterable[Event], thing: str = "") -> tuple[Event, ...]:
    """One event for each thing that went the same way. With `thing`, they are all taken for that."""
    groups: dict[tuple[object, ...], list[Event]] = {}
    for event in events:
        kind, _, own, _, source, target, _, flow, owners = event
        groups.setdefault((kind, thing or own, source, target, flow, owners), []).append(event)

    def together(group: list[Event]) -> Event:
        first = group[0]._replace(thing=thing, item="") if thing else group[0]
        return first._replace(
            units=total((one.units, 1) for one in group), value=total((one.value, 1) for one in group)
        )

    return tuple([together(group) if thing or len(group) > 1 else group[0] for group in groups.values()])


def renamed(journal: Journal, old: str, new: str) -> Journal:
    def name(given: str) -> str:
        return new if given == old else given

    def rename_in(event: Event) -> Event:
        owners = event.owners and (name(event.owners[0]), name(event.owners[1]))
        return event._replace(source=name(event.source), target=name(event.target), owners=owners)

    def rename(entry: Entry) -> Entry:
        if old not in entry.names:
            return entry
        return entry.evolve(events=tuple(map(rename_in, entry.events)), unseen=tuple(map(name, entry.unseen)))

    return journal.mapped(rename)


def unseen(journal: Journal, names: set[str]) -> Journal:
    """Marks the entries about carriers that have since been hidden."""
    return journal.mapped(lambda entry: entry.having(unseen=tuple(sorted(entry.names & names | set(entry.unseen)))))


def disguised(journal: Journal, items: Mapping[str, Item]) -> Journal:
    """Things that have since been given a secret, by their ids, stand under their new name and value."""

    def disguise(event: Event) -> Event:
        item = items.get(event.item)
        if item is None:
            return event
        return event._replace(thing=item.name, value=tidy(item.value * event.units) if event.value else 0)

    def change(entry: Entry) -> Entry:
        events = tuple(map(disguise, entry.events))
        return entry if events == entry.events else entry.evolve(events=events, title="")

    return journal.mapped(change) if items else journal


def without_uses(journal: Journal, ids: Container[str]) -> Journal:
    """With no word that these rows have charges."""

    def change(entry: Entry) -> Entry | None:
        events = tuple(one for one in entry.events if one.kind not in ("used", "refilled") or one.item not in ids)
        return entry if events == entry.events else entry.evolve(events=events, title="") if events else None

    return journal.mapped(change) if ids else journal


def _as_seen(event: Event, hidden: Container[str]) -> Event | None:
    source, target, *owners = ("" if name in hidden else name for name in event.names)
    if owners:
        event = event._replace(owners=None if owners == [source, target] else (owners[0], owners[1]))
    if (source, target) == (event.source, event.target):
        return event
    if event.kind != "handed" or not (source or target):
        return None
    return event._replace(kind="lost" if source else "gained", source=source, target=target, flow="")


def as_seen(journal: Journal, hidden: set[str], *, only: Container[str] | None = None) -> Journal:
    """Without the GM's notes, or a word of anyone hidden. With `only`, what concerns none of them goes too."""

    def veil(entry: Entry) -> Entry | None:
        if entry.private or (only is not None and entry.events and not any(name in only for name in entry.names)):
            return None
        if not entry.unseen and hidden.isdisjoint(entry.names):
            return entry
        veiled = hidden.union(entry.unseen)
        events = summed(seen for event in entry.events if (seen := _as_seen(event, veiled)))
        return entry.evolve(title="", events=events, terms=None, unseen=()) if events else None

    return journal.mapped(veil)


def folded(journal: Journal, count: int) -> Journal:
    """The first `count` entries' events as one total. Notes stay."""
    entries = list(journal)
    old = [entry for entry in entries[:count] if entry.events and not entry.private]
    if len(old) < 2:
        return journal
    whole = Entry(kind="total", at=old[-1].at, title="Earlier entries").evolve(
        events=summed(event for entry in old for event in entry.events),
        unseen=tuple(sorted({name for entry in old for name in entry.unseen})),
    )
    kept = (entry for entry in entries[:count] if entry.kind == "note" or entry.private)
    return Journal([*kept, whole, *entries[count:]])


def direction(event: Event, names: Container[str], *, as_party: bool = False) -> int:
    """1 for cash that came to these purses from outside them, -1 for cash that left them, and otherwise 0.

    Who is of the party changes, so `as_party` goes by the names only where the event itself does not say.
    """
    if not event.moves_cash:
        return 0
    if not as_party:
        return (event.purses[1] in names) - (event.purses[0] in names)
    if event.kind == "allotted":
        return 0
    if event.flow:
        return (event.flow == "in") - (event.flow == "out")
    if not (event.source and event.target):
        return 1 if event.target else -1
    return (event.target in names) - (event.source in names)


def cash_flow(events: Iterable[Event], names: Container[str], *, as_party: bool = False) -> tuple[Exact, Exact]:
    """What was received, and what was spent."""
    moved = [(event.value, direction(event, names, as_party=as_party)) for event in events]
    return total((value, 1) for value, way in moved if way > 0), total((value, 1) for value, way in moved if way < 0)
