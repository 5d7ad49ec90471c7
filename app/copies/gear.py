"""What a player did to their gear, done again to the GM's own rows, so that secrets stay with their things."""

from collections.abc import Container, Sequence
from typing import Literal

from app.copies.conflicts import Conflict, Referee
from app.copies.deals import Purse
from app.copies.handing_out import Return
from app.copies.journals import Journals, Undoing
from app.copies.lots import Lot, Tracer
from app.copies.purses import Purses
from app.copies.rows import Rows
from app.copies.whereabouts import Whereabouts, is_marked
from app.trade import purse
from models import progress
from models.carrier import Located, Spot
from models.categories import MAY_HOLD
from models.changes import ALTERABLE, Change
from models.edits import uses
from models.ids import new_id
from models.item import PARTY, Item
from models.numbers import LARGEST
from models.party import Party


class GearMerger:
    def __init__(self, party: Party, back: Return, referee: Referee, journals: Journals, purses: Purses) -> None:
        self._rows, self._referee, self._journals, self._purses = Rows(party), referee, journals, purses
        self._start, self._back, self._base, self._copy = party, back, back.base, back.copy
        self._names = {one.id: one.name for side in (back.base, back.copy, party) for one in side.carriers}
        self._where = Whereabouts(party, back.base, journals)
        # The GM's id for each of the copy's rows that has been brought in or moved.
        self._ids: dict[str, str] = {}
        # The rows that have been put where the player has them.
        self._placed: set[str] = set()
        # Each lot's number, which tells its conflict from others; and those that need no moving.
        self._lots: dict[Lot, int] = {}
        self._left_be: set[Lot] = set()

    def run(self, changes: Sequence[Change]) -> tuple[Party, list[Lot]]:
        """Stacks are all drawn on, in the order of the journal, before any is altered or anything put down."""
        lots = Tracer(self._back, self._names, self._where.plain).run(changes, self._journals.theirs)
        self._lots = {lot: at for at, lot in enumerate(lots)}
        altered = [
            (key, one.before.item, one.item)
            for one in changes
            if one.kind == "altered" and one.before and one.before.item.id == one.item.id
            for key in self._stack_of(one.before)
        ]
        for lot in progress.each(lots, "Merging what was taken"):
            if lot.before and lot.item.stacks:
                self._draw(lot, lot.before)
        for key, old, new in progress.each(altered, "Merging what was altered"):
            if found := self._rows.find(key):
                self._rows.replace(self._altered(found.item, old, new))
        # In the order of the copy, so that a bag is there before what goes into it, and a row before what joins it.
        order = {key: at for at, key in enumerate(key for one in self._copy.carriers for key in one.index)}
        arriving = [(lot, lot.after) for lot in lots if lot.after]
        arriving.sort(key=lambda pair: (order.get(pair[1].item.id, len(order)), not pair[0].is_one_row))
        for lot, row in progress.each(arriving, "Merging what moved"):
            if lot.before:
                self._carry(lot, lot.before, row)
            elif row.spot.carrier in self._start.by_id:
                self._gain(lot.units, row)
            else:
                self._journals.undo([(leg, lot.units) for leg in lot.path])
        for lot in reversed(lots):
            if lot.before and not lot.after and not lot.item.stacks:
                self._draw(lot, lot.before)
        for lot in lots:
            if lot.before and lot.units and not lot.is_still:
                self._clear_away(lot.before)
        return self._rows.party(), lots

    # Finding things.

    def _sources(self, row: Located, *, marked: bool | None = None) -> list[str]:
        """With `marked`, those that have a secret come first, or last."""
        items = [one for one in self._where.sources(row) if one.id not in self._placed]
        if marked is not None:
            items.sort(key=lambda one: is_marked(one, row.item) != marked)
        return [one.id for one in items]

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
        item = row.item.evolve(quantity=units, contents=(), owner=self._owner(row.item))
        was = self._base.find(item.id)
        own = self._rows.find(self._where.stack(item.id)[0], row.spot.carrier) if was else None
        # A ring that is bought does not take on the secret of the one that it lies with.
        if own and own.item.stacks and not own.item.secret and own.item.quantity + units <= LARGEST:
            self._rows.replace(own.item.evolve(quantity=own.item.quantity + units))
        else:
            self._put([item.evolve(id=new_id()) if was or self._rows.find(item.id) else item], row)

    def _owner(self, item: Item) -> str | None:
        return item.owner if item.owner == PARTY or item.owner in self._start.by_id else None

    def _is_traded(self, lot: Lot) -> bool:
        is_priced = any(self._journals.price(leg) for leg in lot.path if leg.entry)
        ends = (self._start.by_id.get(row.spot.carrier) for row in (lot.before, lot.after) if row)
        return is_priced or sum(bool(one and one.shop) for one in ends) == 1

    def _is_left_be(self, lot: Lot, old: Located) -> bool:
        """It stays, or goes with its bag. Coins, and what is sold in a bag, have to be counted out."""
        in_bag = lot.is_one_row and lot.after and old.inside and old.spot.container == lot.after.spot.container
        if lot.is_still or not (in_bag and lot.after and self._sources(old)):
            return lot.is_still
        return lot.after.spot.carrier == old.spot.carrier or not (old.item.category == "coin" or self._is_traded(lot))

    def _draw(self, lot: Lot, old: Located, around: Container[str] = ()) -> None:
        """Takes its units out of the GM's rows, and settles for any that are not there."""
        item, new = old.item, lot.after
        sources = self._sources(old, marked=lot.is_last if lot.is_mixed else None)
        if new and new.spot.carrier not in self._start.by_id:
            self._journals.undo([(leg, lot.units) for leg in lot.path])
            return
        if self._is_left_be(lot, old):
            self._left_be.add(lot)
            rows = filter(None, map(self._rows.find, sources[:1]))
            lot.truth = [row.item.evolve(quantity=lot.units) for row in rows]
            return
        if sources and not item.stacks and not (new and new.spot.carrier == old.spot.carrier):
            self._tip_out(sources[0], only_coins=bool(new) and not self._is_traded(lot))
        # A row of supplies stays at 0, to be restocked. Coins that are all spent leave none.
        kept = self._copy.find(item.id) if not new and item.stacks and item.category != "coin" else None
        lot.truth = self._take(sources, lot.units, keep_row=bool(kept and kept.spot == old.spot))
        due = lot.units - sum(one.quantity for one in lot.truth)
        # Where the player only tidied what the GM has taken, there is nothing to settle.
        if not due or (new and new.spot.carrier == old.spot.carrier):
            return
        is_cash = item.category == "coin" and item.value and not item.value % purse.money_of(self._start).least
        if is_cash and old.spot.carrier in self._start.by_id:
            self._purses.add(giver := self._purse_of(self._base, old), -item.value * due)
            if new:
                self._purses.gave(giver, self._purse_of(self._copy, new), item.value * due)
        elif not self._wins(lot, old, due, around):
            return
        if new and (due := lot.units - sum(one.quantity for one in lot.truth)):
            lot.truth.append(item.evolve(id=new_id(), quantity=due, contents=(), owner=self._owner(item)))

    def _purse_of(self, side: Party, row: Located) -> Purse:
        owner = side.owner_of(row)
        return self._names[row.spot.carrier], self._names[owner.id] if owner else ""

    def _wins(self, lot: Lot, old: Located, due: int, around: Container[str]) -> bool:
        """Whether the player's side stands. The loser's moves are undone, with whatever was paid in them."""
        item, new, source = old.item, lot.after, self._names[old.spot.carrier]
        theirs: Undoing = [(leg, due) for leg in lot.path]
        both_did = new and item.quantity == 1 and self._rows.find(item.id, new.spot.carrier)
        if both_did and not self._is_traded(lot):
            self._journals.undo(theirs)
            return False
        holders, ours = self._where.elsewhere(old, source, due)
        kind: Literal["lost", "handed"] = "handed" if new else "lost"
        to = self._names[new.spot.carrier] if new else ""
        bought = (leg.event.target for leg in lot.path if self._journals.price(leg) > 0)
        conflict = Conflict(
            kind,
            f"{kind} {item.id} {self._lots[lot]}",
            item.name,
            self._names[holders[0][0]] if holders else "",
            to,
            due,
            refunds=(self._journals.refund(theirs), self._journals.refund(ours)),
            buyer=next(bought, ""),
            is_sold=bool(lot.path) and self._journals.price(lot.path[-1]) < 0,
        )
        wins = self._referee.prefers_theirs(conflict)
        self._journals.undo(ours if wins else theirs)
        if not wins:
            fate = f"go to {to}" if to else "be used or sold"
            self._journals.note(f"{item.name} ×{due:,} was no longer there to {fate}.")
        for holder, rows, units in holders if wins else ():
            for bag in rows[: int(not item.stacks)]:
                self._tip_out(bag)
            lot.truth += self._take([one for one in rows if one not in around], units)
            self._where.reclaim(item, holder, units)
        return wins

    def _clear_away(self, row: Located) -> None:
        """A stack that has gone from its place leaves no lookalike there that had run out."""
        now, stack = self._copy.find(row.item.id), self._where.stack(row.item.id)
        if len(stack) > 1 and not (now and now.spot == row.spot):
            for left in map(self._rows.find, stack):
                if left and not left.item.quantity and left.spot == row.spot:
                    self._rows.take(left.item.id)

    def _tip_out(self, key: str, *, only_coins: bool = False) -> None:
        """What the GM has put into a bag does not go with it, unless it is a gift and no money."""
        if (bag := self._rows.find(key)) and bag.item.contents:
            inside = self._rows.coins_in(key) if only_coins else self._rows.inside(key)
            self._rows.put([self._rows.take(inner) for inner in inside], bag.spot)

    def _carry(self, lot: Lot, old: Located, new: Located) -> None:
        taker, spot = new.spot.carrier, self._spot(new)
        if not old.item.stacks:
            around = {one.id for one in self._rows.path(spot)}
            spot = spot if around.isdisjoint(self._sources(old)) else Spot(taker, "rig")
            self._draw(lot, old, around)
        if taker in self._start.by_id and lot not in self._left_be:
            # What does not stack was altered where it lay.
            is_done = lot.is_one_row and not old.item.stacks
            taken = lot.truth if is_done else [self._altered(one, old.item, new.item) for one in lot.truth]
            there = self._rows.find(spot.container or "", taker)
            self._put(taken, new, spot._replace(place=there.spot.place) if there else spot._replace(container=None))

    # Fields.

    def _stack_of(self, old: Located) -> list[str]:
        """The GM's rows that take on what the player altered in this one."""
        row = self._rows.find(old.item.id) or next(filter(None, map(self._rows.find, self._sources(old))), None)
        return self._where.stack(row.item.id) if row else []

    def _altered(self, ours: Item, base: Item, theirs: Item) -> Item:
        """Uses add as differences, and take the weight along."""
        item = ours
        if ours.uses and base.uses and theirs.uses and ours.uses != base.uses != theirs.uses:
            item = uses.with_left(ours, ours.uses.left + theirs.uses.left - base.uses.left)
            theirs = theirs.evolve(weight=base.weight, uses=base.uses)
        item = item.having(**self._referee.fields(item, base, theirs.having(owner=self._owner(theirs)), ALTERABLE))
        is_sound = (item.category in MAY_HOLD or not item.contents) and (item.stacks or item.quantity == 1)
        return item if is_sound else ours
