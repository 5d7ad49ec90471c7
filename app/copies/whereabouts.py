"""Where the GM now has the units that a player was handed as one row."""

from collections import Counter
from functools import cached_property

from app.copies.deals import is_goods
from app.copies.journals import Journals, Leg, Undoing
from app.copies.rows import Rows
from models.carrier import Located
from models.edits.secrets import lookalikes
from models.item import Item
from models.journal import Event
from models.numbers import times
from models.party import Party


def is_marked(item: Item, known: Item) -> bool:
    """Whether it has a secret, or has been identified since it was handed out among these."""
    return bool(item.secret) or (item.name != known.name and item.id != known.id)


class Whereabouts:
    def __init__(self, party: Party, base: Party, journals: Journals) -> None:
        self._party, self._base, self._journals, self._rows = party, base, journals, Rows(party)
        self._lookalikes = {one.id: rows for rows in lookalikes(party) for one in rows}
        # How many have been taken back, by their bearer's id and the name that the player has for them.
        self._reclaimed = Counter[tuple[str, str]]()

    def stack(self, key: str) -> list[str]:
        """The GM's rows that the player has as this one, the plainest first: a secret is the last to go."""
        rows = self._lookalikes.get(key, ())
        return [one.id for one in rows if one.id == key or not self._base.find(one.id)] or [key]

    def sources(self, row: Located) -> list[Item]:
        """On its bearer: itself, and if that is now too few, its like that it may have split into or joined."""
        carrier, item = self._party.by_id.get(row.spot.carrier), row.item
        if carrier is None:
            return []
        found = {key: carrier.index[key].item for key in self.stack(item.id) if item.id in carrier.index}
        if sum(one.quantity for one in found.values()) >= max(1, item.quantity):
            return list(found.values())

        def may_stand_in(other: Item) -> bool:
            is_like = other.name == item.name and item.quantity > 1 and other.value == item.value
            return other.id not in found and (self._has_grown(other, carrier.id) or is_like)

        def rank(one: Located) -> tuple[bool, ...]:
            is_old = not self._has_grown(one.item, carrier.id)
            return is_old, one.item.uses != item.uses, one.spot != row.spot, is_marked(one.item, item)

        alike = sorted((one for one in self._kin(item, carrier.id) if may_stand_in(one.item)), key=rank)
        return [*found.values(), *(one.item for one in alike)]

    def plain(self, row: Located) -> int | None:
        """How many of its units go before any with a secret. None if there is no such."""
        rows, units = list[Item](), row.item.quantity
        for one in self.sources(row):
            rows += [one] * (units > 0)
            units -= one.quantity
        plain = [one.quantity for one in rows if not is_marked(one, row.item)]
        return None if len(plain) == len(rows) else sum(plain)

    def _has_grown(self, item: Item, carrier: str) -> bool:
        was = self._base.by_id[carrier].index.get(item.id) if carrier in self._base.by_id else None
        return was is None or item.quantity > was.item.quantity

    @cached_property
    def _unexplained(self) -> Counter[str]:
        """By name, how many more the GM has than the journal accounts for. Renaming is in no journal."""
        units, names = Counter[str](), {one.name for one in self._party.carriers if one.id in self._base.by_id}
        for sign, side in ((1, self._party), (-1, self._base)):
            for row in (row for one in side.carriers if one.id in self._base.by_id for row in one.index.values()):
                units[row.item.name] += sign * row.item.quantity
        # A total may reach back to before the copy was handed out.
        legs = (leg for leg in self._journals.ours if not self._journals.is_folded(leg))
        for event in (leg.event for leg in legs if is_goods(leg.event)):
            units[event.thing] += int(event.units) * ((event.source in names) - (event.target in names))
        return Counter({name: count for name, count in units.items() if count})

    def _names(self, item: Item) -> list[str]:
        """What the GM may now call some of it."""
        own, extra = self._rows.find(item.id), self._unexplained
        rows = (row.item for name in +extra for row in self._rows.named(name)) if extra[item.name] < 0 else ()
        alike = (one for one in rows if (one.category, one.weight) == (item.category, item.weight))
        renamed = (
            one.name for one in alike if item.quantity > 1 and item.category != "coin" and not self._base.find(one.id)
        )
        return list(dict.fromkeys((item.name, (own.item if own else item).name, *renamed)))

    def _kin(self, item: Item, carrier: str | None = None) -> list[Located]:
        return [row for name in self._names(item) for row in self._rows.named(name, carrier)]

    def elsewhere(self, row: Located, source: str, units: int) -> tuple[list[tuple[str, list[str], int]], Undoing]:
        """Who has how many of these, in which rows; and the GM's moves that took them there, or out of the party."""
        item, names, undoing = row.item, self._names(row.item), Undoing()
        grown = [one for one in self._kin(item) if one.item.quantity and self._has_grown(one.item, one.spot.carrier)]
        # The very row first, and then what the GM's journal has by its id.
        moved = {leg.event.item for leg in self._journals.ours if leg.event.source == source}
        grown.sort(key=lambda one: (one.item.id != item.id, one.item.id not in moved, is_marked(one.item, item)))
        holders = {one.spot.carrier: self._surplus(item, one.spot.carrier) for one in grown}
        holders.pop(row.spot.carrier, None)
        found = Counter[str]()
        for key, surplus in holders.items():
            end = self._party.by_id[key].name
            found[key] = self._journals.follow(names, source, end, min(surplus, units - found.total()), undoing)
        units -= self._journals.follow(names, source, "", units - found.total(), undoing)

        def untold(count: int, end: str) -> None:
            if count:
                event = Event("handed" if end else "lost", count, item.name, times(item.value, count), source, end)
                undoing.append((Leg.untold(event), count))

        # What goes on outside the party is in no journal.
        for key, surplus in holders.items():
            has_it = item.id in self._party.by_id[key].index
            is_unseen = not self._party.is_ours(self._party.by_id[key])
            if has_it or (key in self._base.by_id and (is_unseen or not self._journals.ours)):
                found[key] += (count := min(surplus - found[key], units - found.total()))
                untold(count, self._party.by_id[key].name)
        untold(units - found.total(), "")
        rows = ((key, [one.item.id for one in grown if one.spot.carrier == key], found[key]) for key in holders)
        return [one for one in rows if one[2]], undoing

    def _surplus(self, item: Item, key: str) -> int:
        was, names = self._base.by_id.get(key), self._names(item)
        had = sum(row.item.quantity for row in was.index.values() if row.item.name in names) if was else 0
        has = sum(row.item.quantity for row in self._kin(item, key))
        own = self._party.by_id[key].index.get(item.id)
        return max(
            0, max(has - had, min(own.item.quantity, item.quantity) if own else 0) - self._reclaimed[key, item.name]
        )

    def reclaim(self, item: Item, key: str, units: int) -> None:
        self._reclaimed[key, item.name] += units
