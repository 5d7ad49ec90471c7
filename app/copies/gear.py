"""What a player did to their gear, done again to the GM's own rows, so that secrets stay with their things."""

from collections.abc import Sequence
from typing import Literal

from app.copies.conflicts import Conflict, Referee
from app.copies.handing_out import Return
from app.copies.rows import Rows
from app.trade import purse
from models import progress
from models.carrier import Located, Spot
from models.categories import MAY_HOLD
from models.changes import ALTERABLE, Change
from models.edits import uses
from models.edits.secrets import lookalikes, with_truth_of
from models.errors import Refused
from models.ids import new_id
from models.item import PARTY, Item
from models.numbers import LARGEST, tidy
from models.party import Party
from models.trade import Debt
from models.traits import Uses


class GearMerger:
    def __init__(self, party: Party, back: Return, referee: Referee) -> None:
        self._rows, self._referee = Rows(party), referee
        self._start, self._base, self._copy = party, back.base, back.copy
        # The GM's id for each of the copy's rows that has been brought in or moved.
        self._ids: dict[str, str] = {}
        # What has been lost with a secret or a note on it, by name.
        self._gone: dict[str, list[Item]] = {}
        # The rows that have been put where the player has them.
        self._placed: set[str] = set()
        self._lookalikes = {one.id: rows for rows in lookalikes(party) for one in rows}
        # The GM's rows as the merge began.
        self._before = Rows(party)

    def run(self, changes: Sequence[Change]) -> Party:
        for change in progress.each(changes, "Merging what was altered"):
            if change.kind == "altered" and change.before and change.after and _is_one_row(change):
                self._alter(change.before, change.after.item)
            elif change.kind == "lost" and change.before and change.item.stacks:
                self._lose(change, change.before)
        # In the order of the copy, so that a bag is there before what goes into it, and a row before what joins it.
        order = {key: at for at, key in enumerate(key for one in self._copy.carriers for key in one.index)}
        steps = {(one.before and one.before.item.id, one.item.id): one for one in reversed(changes) if one.after}
        ordered = sorted(steps.values(), key=lambda one: (order[one.item.id], not _is_one_row(one)))
        for change in progress.each(ordered, "Merging what moved"):
            assert change.after
            if change.before is None:
                self._gain(change.units, change.after)
            elif change.kind != "altered" or not _is_one_row(change):
                self._carry(change, change.before, change.after)
        for change in reversed(changes):
            if change.kind == "lost" and change.before and not change.item.stacks:
                self._lose(change, change.before)
        for change in changes:
            if change.before and change.units:
                self._clear_away(change.before)
        return self._rows.party()

    # Finding things.

    def _stack(self, key: str) -> list[str]:
        """The GM's rows that the player has as this one, the plainest first: a secret is the last to go."""
        rows = self._lookalikes.get(key, ())
        return [one.id for one in rows if one.id == key or not self._base.find(one.id)] or [key]

    def _sources(self, row: Located, units: int = 1) -> list[str]:
        """The GM's rows for one that was handed out: itself, and its like that it may have split into or joined."""
        carrier, item = self._start.by_id.get(row.spot.carrier), row.item
        if carrier is None:
            return []
        stack = [key for key in self._stack(item.id) if key not in self._placed] if item.id in carrier.index else []
        if sum(now.item.quantity for now in map(self._rows.find, stack) if now) >= units > 0:
            return stack
        own, was = carrier.index.get(item.id), self._base.by_id[row.spot.carrier].index
        names = dict.fromkeys((item.name, own.item.name if own else item.name))

        def may_stand_in(other: Item) -> bool:
            has_grown = other.id not in was or other.quantity > was[other.id].item.quantity
            return has_grown or (item.quantity > 1 and other.value == item.value)

        alike = (one for name in names for one in self._before.named(name, carrier.id) if one.item.id != item.id)
        ranked = sorted(
            alike, key=lambda one: (one.item.uses != item.uses, one.spot != row.spot, bool(one.item.secret))
        )
        return list(
            dict.fromkeys(
                (*stack, *(one.item.id for one in ranked if one.item.id not in self._placed and may_stand_in(one.item)))
            )
        )

    def _elsewhere(self, item: Item) -> list[str]:
        """Where the GM may have put it."""
        grown = (row.item.id for row in self._rows.named(item.name) if self._has_grown(row.item))
        return [key for key in dict.fromkeys((item.id, *grown)) if self._rows.find(key)]

    def _has_grown(self, item: Item) -> bool:
        was = self._base.find(item.id)
        return was is None or item.quantity > was.item.quantity

    def _take(self, ids: list[str], units: int, *, keep_row: bool = False) -> list[Item]:
        taken: list[Item] = []
        for key in ids:
            due = units - sum(item.quantity for item in taken)
            if (row := self._rows.find(key)) and ((due and row.item.quantity) or (not units and not row.item.quantity)):
                if keep_row and due >= row.item.quantity:
                    self._rows.replace(row.item.evolve(quantity=0))
                    taken.append(row.item)
                else:
                    taken.append(self._rows.take(key, due))
            if not due:
                break
        return taken

    def _spot(self, row: Located) -> Spot:
        """The same bag if that carrier still has it; else the rig."""
        carrier = row.spot.carrier
        if not row.inside:
            return row.spot
        bag = row.inside[-1]
        there = self._rows.find(self._ids.get(bag.id, bag.id), carrier) or next(
            (one for one in self._rows.named(bag.name, carrier) if not self._base.find(one.item.id)), None
        )
        if there is None or there.item.category not in MAY_HOLD or there.item.quantity != 1:
            return Spot(carrier, "rig")
        return there.spot._replace(container=there.item.id)

    def _put(self, items: list[Item], row: Located, spot: Spot | None = None) -> None:
        self._rows.put(items, spot or self._spot(row), row.item.hand)
        self._placed.update(item.id for item in items)
        if items and (now := self._rows.find(items[-1].id)):
            self._ids[row.item.id] = now.item.id
            if not now.inside and now.spot.place == row.spot.place:
                partner = row.item.shared_with if row.item.shared_with in self._start.by_id else None
                self._rows.replace(now.item.having(home=row.item.home, shared_with=partner))

    # Units.

    def _gain(self, units: int, row: Located) -> None:
        if row.spot.carrier not in self._start.by_id:
            return
        item, was = (
            row.item.evolve(quantity=units, contents=(), owner=self._owner(row.item)),
            self._base.find(row.item.id),
        )
        own = self._rows.find(self._stack(item.id)[0], row.spot.carrier) if was else None
        # Units that were split off or put with others, and then changed, look like a loss and a gain.
        gone, parts = self._gone.get((was.item if was else item).name, []), list[Item]()
        while gone and units:
            lost = gone.pop()
            if lost.quantity > units:
                gone.append(lost.evolve(quantity=lost.quantity - units))
            parts.append(with_truth_of(item, lost).evolve(quantity=min(units, lost.quantity)))
            units -= parts[-1].quantity
        # A ring that is bought does not take on the secret of the one that it lies with.
        if own and own.item.stacks and not own.item.secret and own.item.quantity + units <= LARGEST:
            self._rows.replace(own.item.evolve(quantity=own.item.quantity + units))
        elif units or not parts:
            parts.insert(0, item.evolve(quantity=units))
        for part in parts:
            self._put([part.evolve(id=new_id()) if self._rows.find(item.id) else part], row)

    def _owner(self, item: Item) -> str | None:
        return item.owner if item.owner == PARTY or item.owner in self._start.by_id else None

    def _lose(self, change: Change, row: Located) -> None:
        item, sources = row.item, self._sources(row, change.units)
        if not item.stacks:
            for key in sources[:1]:
                self._tip_out(key)
        # A row of supplies stays at 0, to be restocked. Coins that are all spent leave none.
        keep_row = bool(self._copy.find(item.id)) and item.stacks and item.category != "coin"
        taken = self._take(sources, change.units, keep_row=keep_row)
        for one in (one for one in taken if one.secret or one.gm_notes):
            self._gone.setdefault(one.name, []).append(one)
        due = change.units - sum(one.quantity for one in taken)
        if not due or self._paid(row, due):
            return
        if item.category == "coin" and item.value and (payer := self._start.by_id.get(row.spot.carrier)):
            lacking = Conflict("overspent", f"overspent {item.id}", payer.name, theirs=tidy(item.value * due))
            if self._referee.prefers_theirs(lacking):
                self._rows = Rows(purse.owe(self._rows.party(), payer.id, Debt(amount=lacking.theirs)))
        elif self._referee.prefers_theirs(self._lacking("lost", row, due, "")):
            for key in self._elsewhere(item)[: int(not item.stacks)]:
                self._tip_out(key)
            self._take(self._elsewhere(item), due)

    def _clear_away(self, row: Located) -> None:
        """A stack that has gone from its place leaves no lookalike there that had run out."""
        now, stack = self._copy.find(row.item.id), self._stack(row.item.id)
        if len(stack) > 1 and not (now and now.spot == row.spot):
            for left in map(self._rows.find, stack):
                if left and not left.item.quantity and left.spot == row.spot:
                    self._rows.take(left.item.id)

    def _tip_out(self, key: str) -> None:
        """What the GM has put into a bag does not go with it."""
        if (bag := self._rows.find(key)) and bag.item.contents:
            self._rows.put([self._rows.take(inner) for inner in self._rows.inside(key)], bag.spot)

    def _paid(self, row: Located, units: int, to: str | None = None) -> bool:
        """Any coins will do for those that the GM has spent or changed meanwhile."""
        if row.item.category != "coin" or row.spot.carrier not in self._start.by_id:
            return False
        try:
            self._rows = Rows(purse.pay(self._rows.party(), purse.Means(row.spot.carrier), row.item.value * units, to))
        except Refused:
            return False
        return True

    def _lacking(self, kind: Literal["lost", "handed"], row: Located, units: int, to: str) -> Conflict:
        found = (one.spot.carrier for one in filter(None, map(self._rows.find, self._elsewhere(row.item))))
        has = next((self._start.by_id[key].name for key in found if key != row.spot.carrier), "")
        source = (self._start.by_id.get(row.spot.carrier) or self._base.by_id[row.spot.carrier]).name
        return Conflict(kind, f"{kind} {row.item.id} {to}", row.item.name, has, to, units, source=source)

    def _carry(self, change: Change, old: Located, new: Located) -> None:
        taker, is_handed = self._start.by_id.get(new.spot.carrier), old.spot.carrier != new.spot.carrier
        with_its_bag = _is_one_row(change) and old.inside and old.spot.container == new.spot.container
        if taker is None or (with_its_bag and self._sources(old)):
            return
        sources, spot = self._sources(old, change.units), self._spot(new)
        around = {one.id for one in self._rows.path(spot)}
        spot = spot if around.isdisjoint(sources) else Spot(taker.id, "rig")
        was_there = self._rows.find(old.item.id, taker.id)
        taken = self._take(sources, change.units)
        due = change.units - sum(one.quantity for one in taken)
        # Where both did the same, or the player only tidied what the GM has taken, there is nothing to settle.
        is_done = old.item.quantity == 1 and was_there
        is_disputed = due and is_handed and not is_done and not self._paid(old, due, taker.id)
        if is_disputed and self._referee.prefers_theirs(self._lacking("handed", old, due, taker.name)):
            taken += self._take([key for key in self._elsewhere(old.item) if key not in around], due)
            if due := change.units - sum(one.quantity for one in taken):
                taken.append(old.item.evolve(id=new_id(), quantity=due, contents=(), owner=self._owner(old.item)))
        if not _is_one_row(change):
            taken = [self._altered(item, old.item, new.item) for item in taken]
        there = self._rows.find(spot.container or "", taker.id)
        self._put(taken, new, spot._replace(place=there.spot.place) if there else spot._replace(container=None))

    # Fields.

    def _alter(self, old: Located, new: Item) -> None:
        row = self._rows.find(old.item.id) or next(filter(None, map(self._rows.find, self._sources(old))), None)
        for one in filter(None, map(self._rows.find, self._stack(row.item.id) if row else ())):
            item = self._altered(one.item, old.item, new)
            if (item.category in MAY_HOLD or not item.contents) and (item.stacks or item.quantity == 1):
                self._rows.replace(item)

    def _altered(self, ours: Item, base: Item, theirs: Item) -> Item:
        """Uses add as differences, and take the weight along."""
        if ours.uses and base.uses and theirs.uses and ours.uses != base.uses != theirs.uses:
            spent = theirs.uses.left - base.uses.left
            ours, left = uses.with_left(ours, ours.uses.left + spent), base.uses.left
            theirs = theirs.evolve(
                weight=base.weight, uses=Uses(left=left, most=base.uses.most, weight=base.uses.weight)
            )
        return ours.having(**self._referee.fields(ours, base, theirs.having(owner=self._owner(theirs)), ALTERABLE))


def _is_one_row(change: Change) -> bool:
    return change.before is not None and change.before.item.id == change.item.id
