"""What differs between two parties, by id. `diff` finds it, `Diff.changes` tells it, and `patch` does it again."""

from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import compress
from operator import is_not, itemgetter
from typing import Any, Literal, NamedTuple

from models.carrier import PLACES, Carrier, Located, Spot
from models.frozen import Frozen
from models.item import NATURE, Item
from models.party import Party

_CARRIER_FIELDS = tuple(name for name in Carrier.FIELDS if name not in PLACES)
_ROW_FIELDS = tuple(name for name in Item.FIELDS if name != "contents")
# The rest say how many there are and where, which the other kinds of change tell.
ALTERABLE = (*NATURE, "owner", "personal", "pinned")
_row_values = itemgetter(*_ROW_FIELDS)


@cache
def _alterable(names: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(name for name in ALTERABLE if name in names)


class Change(NamedTuple):
    """`handed` units went to another carrier; `moved` ones stayed with theirs. Contents get changes of their own."""

    kind: Literal["gained", "lost", "handed", "moved", "altered"]
    units: int
    # The row that they were in, and the one that they are in now.
    before: Located | None
    after: Located | None
    # What was altered.
    fields: tuple[str, ...] = ()

    @property
    def rows(self) -> list[Located]:
        return [row for row in (self.before, self.after) if row]

    @property
    def item(self) -> Item:
        found = self.after or self.before
        assert found is not None
        return found.item


@dataclass(frozen=True)
class Diff:
    # The party's own fields that differ, with their new values.
    fields: dict[str, Any]
    # The ids of all carriers, if the list differs.
    order: tuple[str, ...] | None
    # Each carrier and each row that differs, before and after. None where there is no such thing.
    carriers: dict[str, tuple[Carrier | None, Carrier | None]]
    rows: dict[str, tuple[Located | None, Located | None]]

    @property
    def joined(self) -> list[Carrier]:
        return [new for old, new in self.carriers.values() if new and not old]

    @property
    def left(self) -> list[Carrier]:
        return [old for old, new in self.carriers.values() if old and not new]

    @cached_property
    def altered_carriers(self) -> dict[str, tuple[str, ...]]:
        """Which of their fields differ, gear aside."""
        pairs = ((old, new) for old, new in self.carriers.values() if old and new)
        return {new.id: names for old, new in pairs if (names := _differing(old, new, _CARRIER_FIELDS))}

    @cached_property
    def rewritten(self) -> dict[str, tuple[str, ...]]:
        """Of each row that stayed, the fields that are no longer the very same object, contents aside."""
        pairs = ((key, old.item, new.item) for key, (old, new) in self.rows.items() if old and new)
        return {
            key: tuple(compress(_ROW_FIELDS, map(is_not, _row_values(old.__dict__), _row_values(new.__dict__))))
            for key, old, new in pairs
            if old is not new
        }

    @cached_property
    def changes(self) -> list[Change]:
        """Units that leave one row and turn up in a like one were neither lost nor gained."""
        found: list[Change] = []
        short, extra = list[_Units](), list[_Units]()
        for key, (old, new) in self.rows.items():
            had, has = old.item.quantity if old else 0, new.item.quantity if new else 0
            kept = min(had, has)
            if old and new:
                if (kept or had == has) and (old.spot != new.spot or old.item.hand != new.item.hand):
                    found += _travel(kept, old, new)
                suspects = _alterable(self.rewritten.get(key, ()))
                if suspects and (names := _differing(old.item, new.item, suspects)):
                    found.append(Change("altered", kept, old, new, names))
            if old and (had > kept or not new):
                short.append(_Units(old, had - kept, (new or old).item))
            if new and (has > kept or not old):
                extra.append(_Units(new, has - kept, new.item))
        empty = {id(one) for one in (*short, *extra) if not one.count}
        nearness: tuple[Callable[[Spot], Hashable], ...] = (lambda spot: spot, lambda spot: spot.carrier, lambda _: 0)
        for near in nearness if short and extra else ():
            found += _pair(short, extra, near)
        found += [Change("lost", one.count, one.row, None) for one in short if one.count or id(one) in empty]
        return found + [Change("gained", one.count, None, one.row) for one in extra if one.count or id(one) in empty]


class _Units:
    """Some that left a row, or came to one, and are not yet accounted for."""

    def __init__(self, row: Located, count: int, now: Item) -> None:
        self.row, self.count, self._now = row, count, now

    @cached_property
    def natures(self) -> set[str]:
        """What they are: as their row was, or as it has since become. A container is only ever itself."""
        return {repr([getattr(item, key) for key in NATURE]) for item in (self.row.item, self._now) if item.stacks}


def _pair(short: list[_Units], extra: list[_Units], near: Callable[[Spot], Hashable]) -> Iterator[Change]:
    waiting: dict[Hashable, deque[_Units]] = defaultdict(deque)
    for source in short:
        for nature in source.natures if source.count else ():
            waiting[nature, near(source.row.spot)].append(source)
    for target in extra:
        for nature in target.natures:
            sources = waiting[nature, near(target.row.spot)]
            while target.count and sources:
                if units := min(target.count, sources[0].count):
                    yield from _travel(units, sources[0].row, target.row)
                    if names := _differing(sources[0].row.item, target.row.item, ALTERABLE):
                        yield Change("altered", units, sources[0].row, target.row, names)
                target.count -= units
                sources[0].count -= units
                if not sources[0].count:
                    sources.popleft()


def _travel(units: int, old: Located, new: Located) -> list[Change]:
    if old.spot.carrier != new.spot.carrier:
        return [Change("handed", units, old, new)]
    # What stays in its bag has not moved, wherever the bag went.
    stayed = old.spot.container == new.spot.container and (old.spot.container or old.spot == new.spot)
    return [] if stayed and old.item.hand == new.item.hand else [Change("moved", units, old, new)]


def _differing(old: Frozen, new: Frozen, names: Iterable[str]) -> tuple[str, ...]:
    was, now = old.__dict__, new.__dict__
    return tuple([name for name in names if was[name] is not now[name] and was[name] != now[name]])


def diff(before: Party, after: Party) -> Diff:
    """It looks only into the carriers that are not the very same object."""
    was, now = before.by_id, after.by_id
    carriers = {key: (was.get(key), now.get(key)) for key in was | now if was.get(key) is not now.get(key)}
    old_rows: dict[str, Located] = {}
    new_rows: dict[str, Located] = {}
    for old, new in carriers.values():
        if not (old and new) or any(old.at(place) is not new.at(place) for place in PLACES):
            old_rows |= old.index if old else {}
            new_rows |= new.index if new else {}
    rows: dict[str, tuple[Located | None, Located | None]] = {}
    for key, row in new_rows.items():
        earlier = old_rows.get(key)
        if earlier is None or earlier.item is not row.item or earlier.spot != row.spot:
            rows[key] = earlier, row
    rows |= {key: (row, None) for key, row in old_rows.items() if key not in new_rows}
    own = _differing(before, after, (name for name in Party.FIELDS if name != "carriers"))
    order = None if list(was) == list(now) else tuple(now)
    return Diff({name: getattr(after, name) for name in own}, order, carriers, rows)


def patch(party: Party, change: Diff) -> Party:
    """The party with the fields and the lists of rows that differ taken from the diff, and all else its own."""
    rows = {key: found.item for carrier in party.carriers for key, found in carrier.index.items()}

    def row(key: str) -> Item:
        old, new = change.rows.get(key, (None, None))
        if new is None:
            return rows[key]
        base, names = (rows[key], _differing(old.item, new.item, _ROW_FIELDS)) if old else (new.item, ())
        return base.having(contents=listed(new.item.contents), **{name: getattr(new.item, name) for name in names})

    def listed(items: tuple[Item, ...]) -> tuple[Item, ...]:
        return tuple(row(item.id) for item in items)

    def carrier(key: str) -> Carrier:
        new = change.carriers.get(key, (None, None))[1]
        if new is None:
            return party.by_id[key]
        own = {name: getattr(new, name) for name in change.altered_carriers.get(key, ())}
        return party.by_id.get(key, new).having(**own, **{str(place): listed(new.at(place)) for place in PLACES})

    order = party.by_id if change.order is None else change.order
    return party.evolve(carriers=tuple(map(carrier, order)), **change.fields)
