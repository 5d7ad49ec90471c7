"""Which units went where. The diff says where they began and ended, and the player's journal by what way."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass, field, replace

from app.copies.deals import is_goods
from app.copies.handing_out import Return
from app.copies.journals import Leg
from models.carrier import Located
from models.changes import Change
from models.item import Item
from models.journal import Event, Kind
from models.numbers import times


@dataclass(eq=False)
class Lot:
    """Units that shared one fate. With no `before` they are new, and with no `after` they are gone."""

    item: Item
    units: int
    before: Located | None
    after: Located | None
    # As far as the journal has been followed: their bearer's name, their row's id, and whether the copy still has that.
    bearer: str = ""
    row: str = ""
    stays: bool = False
    # Whether the plain ones of their stack had run out, and whether it has any that are not plain.
    is_last: bool = False
    is_mixed: bool = False
    path: tuple[Leg, ...] = ()
    # The GM's rows that they turned out to be.
    truth: list[Item] = field(default_factory=list)

    @property
    def is_one_row(self) -> bool:
        return bool(self.before and self.after and self.before.item.id == self.after.item.id)

    @property
    def is_still(self) -> bool:
        old, new = self.before, self.after
        return bool(old and new and self.is_one_row and (old.spot, old.item.hand) == (new.spot, new.item.hand))

    @property
    def is_loose(self) -> bool:
        """Whether its like could take its place."""
        rows = (row.item for row in (self.before, self.after) if row)
        return bool(self.units) and all(one.stacks and one.category != "coin" for one in rows)

    def split(self, units: int, among: list["Lot"]) -> None:
        """It keeps so many at most, and the rest come next."""
        if units < self.units:
            among.insert(among.index(self) + 1, replace(self, units=self.units - units, truth=[]))
            self.units = units


class Tracer:
    def __init__(self, back: Return, names: dict[str, str], plain: Callable[[Located], int | None]) -> None:
        """`names` are the carriers'. `plain` counts those units of a row that have no secret, if any have one."""
        self._back, self._names, self._plain = back, names, plain
        # By their bearer's name and their own.
        self._held: dict[tuple[str, str], list[Lot]] = defaultdict(list)
        # The places in the copy that nothing has been found for.
        self._vacant: list[Lot] = []

    def run(self, changes: Sequence[Change], legs: Sequence[Leg]) -> list[Lot]:
        """In the order in which they set out."""
        legs = [leg for leg in legs if is_goods(leg.event)]
        self._begin(changes, {leg.event.thing for leg in legs})
        for leg in legs:
            self._follow(leg)
        lots, rank = self._end(), {leg: at for at, leg in enumerate(legs)}
        lots.sort(key=lambda lot: rank[lot.path[0]] if lot.path else len(legs) + bool(lot.after) + lot.stays)
        return [self._told(lot) for lot in lots]

    def _bearer(self, row: Located | None) -> str:
        return self._names[row.spot.carrier] if row else ""

    def _begin(self, changes: Sequence[Change], things: set[str]) -> None:
        rows = (row for one in self._back.base.carriers for row in one.index.values()) if things else ()
        by_row = {row.item.id: (row, list[Lot]()) for row in rows if row.item.name in things}
        steps = {(one.before and one.before.item.id, one.after and one.after.item.id): one for one in changes[::-1]}
        for change in reversed(steps.values()):
            lot = Lot((change.before or change).item, change.units, change.before, change.after)
            if not lot.before:
                self._vacant.append(lot)
            elif not (change.kind == "altered" and lot.is_one_row):
                by_row.setdefault(lot.item.id, (lot.before, []))[1].append(lot)
        for row, lots in by_row.values():
            name, plain = self._bearer(row), self._plain(row)
            if (kept := row.item.quantity - sum(lot.units for lot in lots)) > 0:
                now = (self._back.copy.find(row.item.id) or row).item
                lots.append(Lot(row.item, kept, row, row._replace(item=now.having(hand=row.item.hand))))
            lots.sort(key=lambda lot: (self._bearer(lot.after) == name, lot.is_one_row))
            for lot in lots:
                lot.bearer, lot.row, lot.stays = name, row.item.id, self._bearer(lot.after) == name
                if plain is not None:
                    lot.is_mixed, lot.is_last = True, plain <= 0
                    lot.split(plain if plain > 0 else lot.units, lots)
                    plain -= lot.units
            self._held[name, row.item.name] += lots

    def _follow(self, leg: Leg) -> None:
        event, due = leg.event, int(leg.event.units)
        here, there = self._held[event.source, event.thing], self._held[event.target, event.thing]
        if not event.source:
            here = [Lot(Item(name=event.thing), due, None, None)]
        while due and (lot := self._choose(event, here)):
            lot.split(due, here)
            here.remove(lot)
            now = self._back.copy.find(event.item)
            lot.bearer, lot.row, lot.stays = event.target, event.item, self._bearer(now) == event.target
            lot.path, due = (*lot.path, leg), due - lot.units
            there.append(lot)

    def _choose(self, event: Event, here: list[Lot]) -> Lot | None:
        """From the row that it names, or else from one that lost some; and there the plain ones first."""
        if not any(lot.units for lot in here):
            # They were renamed on the way.
            for lots in (lots for (name, _), lots in self._held.items() if name == event.source):
                renamed = [lot for lot in lots if not lot.stays and lot.item.value * event.units == event.value]
                lots[:] = (lot for lot in lots if lot not in renamed[:1])
                here += renamed[:1]
                if renamed:
                    break
        short = {lot.row for lot in here if not lot.stays}
        return min(
            (lot for lot in here if lot.units),
            key=lambda lot: (lot.row != event.item, lot.row not in short, lot.is_last, lot.stays),
            default=None,
        )

    def _end(self) -> list[Lot]:
        settled, astray = list[Lot](), list[Lot]()
        for lot in (lot for lots in self._held.values() for lot in lots):
            if (lot.before and not lot.is_loose) or lot.bearer == self._bearer(lot.after):
                settled.append(lot)
                continue
            self._vacant += [Lot(lot.after.item, lot.units, None, lot.after)] if lot.after else []
            if lot.bearer:
                astray.append(lot)
            else:
                settled.append(replace(lot, after=None))
        astray.sort(key=lambda lot: bool(lot.before))
        # Where the journal left them, or the diff has them; or as their like, if they were split off and changed.
        for keys in (
            lambda lot: lot.path and lot.row,
            lambda lot: lot.path and (lot.bearer, lot.path[-1].event.thing),
            lambda lot: lot.after and lot.after.item.id,
            lambda lot: (lot.bearer, lot.item.name),
            lambda lot: lot.item.name,
            lambda lot: (lot.bearer, lot.item.category, lot.item.weight),
            lambda lot: (lot.item.category, lot.item.weight),
        ):
            settled += self._fill(astray, keys)
        return [*settled, *(replace(lot, after=None) for lot in astray), *self._vacant]

    def _fill(self, astray: list[Lot], key_of: Callable[[Lot], Hashable]) -> Iterator[Lot]:
        """Takes out of `astray` whatever finds a vacant place."""
        places: dict[Hashable, list[Lot]] = defaultdict(list)
        for place in self._vacant if astray else ():
            item, name = place.item, self._bearer(place.after)
            kind = item.category, item.weight
            for key in (item.id, item.name, (name, item.name), kind, (name, *kind)) if item.category != "coin" else ():
                places[key].append(place)
        filled = set[Lot]()
        for lot in astray:
            for place in places[key_of(lot)]:
                if (units := min(lot.units, place.units)) and (place.is_loose or not lot.before):
                    yield replace(lot, units=units, after=place.after, truth=[])
                    lot.units, place.units = lot.units - units, place.units - units
                    filled.add(place)
        astray[:] = (lot for lot in astray if lot.units)
        self._vacant = [place for place in self._vacant if place.units or place not in filled]

    def _told(self, lot: Lot) -> Lot:
        """With a last leg for whatever the journal does not tell."""
        item, start, end = lot.item, lot.bearer, self._bearer(lot.after)
        if start != end and lot.units and item.category != "coin":
            is_used = item.provides or item.category in ("ammunition", "potion")
            kind: Kind = "handed" if start and end else "gained" if end else "consumed" if is_used else "lost"
            event = Event(kind, lot.units, item.name, times(item.value, lot.units), start, end, item.id)
            lot.path = (*lot.path, Leg.untold(event))
        return lot
