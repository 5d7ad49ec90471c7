"""A party's gear, taken apart for a run of many small edits. Each costs no more than the rows that it touches."""

from collections.abc import Iterable

from models.carrier import PLACES, Located, Spot
from models.edits import moves
from models.errors import Refused
from models.item import DEEPEST, Hand, Item, flatten
from models.party import Party

# A container's id, or the top of a place.
_Parent = str | Spot


class Rows:
    """A bag that it gives has contents if and only if there are any, but only `take` brings them up to date."""

    def __init__(self, party: Party) -> None:
        self._party = party
        self._items: dict[str, Item] = {}
        self._parents: dict[str, _Parent] = {}
        # Ids in order, by what they are in and by name.
        self._lists: dict[_Parent, dict[str, None]] = {}
        self._named: dict[str, dict[str, None]] = {}
        for carrier in party.carriers:
            for place in PLACES:
                self._add(carrier.at(place), Spot(carrier.id, place))

    def party(self) -> Party:
        """It shares whatever was left alone."""
        carriers = (
            one.having(**{str(place): self._at(Spot(one.id, place)) for place in PLACES})
            for one in self._party.carriers
        )
        return self._party.with_carriers(*carriers)

    def find(self, key: str, carrier: str | None = None) -> Located | None:
        if key not in self._items:
            return None
        inside, parent = list[Item](), self._parents[key]
        while isinstance(parent, str):
            inside.insert(0, self._items[parent])
            parent = self._parents[parent]
        spot = parent._replace(container=inside[-1].id) if inside else parent
        return Located(self._items[key], spot, tuple(inside)) if carrier in (None, spot.carrier) else None

    def named(self, name: str, carrier: str | None = None) -> list[Located]:
        return [row for key in self._named.get(name, ()) if (row := self.find(key, carrier))]

    def path(self, spot: Spot) -> tuple[Item, ...]:
        bag = self.find(spot.container or "")
        return (*bag.inside, bag.item) if bag else ()

    def inside(self, key: str) -> list[str]:
        return list(self._lists.get(key, ()))

    def coins_in(self, key: str) -> list[str]:
        return [one.id for one in flatten(self._at(key)) if one.category == "coin"]

    def replace(self, item: Item) -> None:
        if (old := self._items[item.id].name) != item.name:
            del self._named[old][item.id]
            self._named.setdefault(item.name, {})[item.id] = None
        self._items[item.id] = item

    def take(self, key: str, count: int | None = None) -> Item:
        """The row, or at most so many of its units."""
        item, parent = self._whole(key), self._parents[key]
        if count is not None and count < item.quantity:
            self.replace(item.evolve(quantity=item.quantity - count))
            return moves.piece(self._party, item, count)
        self._remove(key)
        if isinstance(parent, str) and not self._lists[parent]:
            self._items[parent] = self._whole(parent)
        return item

    def put(self, items: list[Item], spot: Spot, hand: Hand | None = None) -> None:
        """As `moves.put` does, which is shown only the stacks that they could join."""
        parent, depth = spot.container or spot, len(self.path(spot))
        if any(depth + item.depth > DEEPEST for item in items):
            raise Refused(f"Containers may go {DEEPEST} deep, and no deeper")
        values = {(item.name, item.value) for item in items if item.stacks}
        keys = (key for name in {name for name, _ in values} for key in self._named.get(name, ()))
        here = (self._items[key] for key in keys if self._parents[key] == parent)
        alike = (one for one in here if (one.name, one.value) in values)
        top = Spot(spot.carrier, "rig") if depth else spot
        few = self._party.by_id[spot.carrier].evolve(**{str(top.place): tuple(alike)})
        for item in moves.put(self._party.evolve(carriers=(few,)), items, top, hand=hand).carriers[0].at(top.place):
            if item.id in self._items:
                self.replace(item)
            else:
                self._add([item], parent)
        if isinstance(parent, str) and not self._items[parent].contents:
            self._items[parent] = self._whole(parent)

    def _add(self, items: Iterable[Item], parent: _Parent) -> None:
        for item in items:
            self._items[item.id], self._parents[item.id] = item, parent
            self._lists.setdefault(parent, {})[item.id] = None
            self._named.setdefault(item.name, {})[item.id] = None
            self._add(item.contents, item.id)

    def _remove(self, key: str) -> None:
        for inner in self.inside(key):
            self._remove(inner)
        del self._lists[self._parents.pop(key)][key], self._named[self._items.pop(key).name][key]

    def _at(self, parent: _Parent) -> tuple[Item, ...]:
        return tuple(map(self._whole, self._lists.get(parent, ())))

    def _whole(self, key: str) -> Item:
        return self._items[key].having(contents=self._at(key))
