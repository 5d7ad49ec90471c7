"""What a player did to their copy, done again to the GM's party: its carriers here, and their gear in gear.py."""

from collections import defaultdict
from collections.abc import Container
from typing import NamedTuple

from app.copies.conflicts import Conflict, Referee, Refund
from app.copies.gear import GearMerger
from app.copies.handing_out import Return
from app.copies.journals import Journals
from app.copies.lots import Lot
from app.copies.purses import Purses
from models.carrier import PLACES, Carrier
from models.changes import diff
from models.edits import moves, roster
from models.edits.secrets import lookalikes
from models.errors import Refused
from models.loadout import Loadout
from models.numbers import Exact
from models.party import Party
from models.trade import Debt

LINKS = ("on", "how", "with_")


class Merge(NamedTuple):
    party: Party
    conflicts: list[Conflict]
    lots: list[Lot]
    # Of each conflict, for the side that stands.
    refunds: list[Refund]


def merge(party: Party, back: Return, theirs: Container[str] = ()) -> Merge:
    """In each conflict the GM's side stands, unless its key is among `theirs`."""
    return _Merger(party, back, Referee(theirs)).run()


class _Merger:
    def __init__(self, party: Party, back: Return, referee: Referee) -> None:
        self.party, self._referee = party, referee
        self._back, self._base, self._copy = back, back.base, back.copy
        self._change = diff(back.base, back.copy)

    def run(self) -> Merge:
        joined = [one for one in self._change.joined if one.id not in self.party.by_id]
        self.party = roster.add(self.party, (_emptied(one).evolve(on=None, how="carried", with_=()) for one in joined))
        self._restore_absent()
        journals = Journals(self.party, self._back)
        purses = Purses(self.party, journals, self._referee)
        self.party, lots = GearMerger(self.party, self._back, self._referee, journals, purses).run(self._change.changes)
        for key in (*self._change.altered_carriers, *(one.id for one in joined)):
            self._alter_carrier(key)
        self.party = purses.settle(self.party)
        for carrier in self._change.left:
            self._leave(carrier)
        self._bring_loadouts()
        conflicts, theirs = list(self._referee.conflicts.values()), self._referee.theirs
        for conflict in (one for one in conflicts if one.field == "owner"):
            journals.disallot(conflict.subject, is_ours=conflict.key in theirs)
        after = self.party.having(merged=self._back.merged).evolve(journal=journals.joined(self.party))
        return Merge(after, conflicts, lots, [one.refunds[one.key in theirs] for one in conflicts])

    def _alter_carrier(self, key: str) -> None:
        if key not in self.party.by_id:
            return
        ours, theirs = self.party.by_id[key], self._copy.by_id[key]
        base, names = self._base.by_id.get(key, ours), self._change.altered_carriers.get(key, LINKS)
        values = self._referee.fields(
            ours, base, theirs, tuple(name for name in names if name not in (*LINKS, "debts"))
        )
        debts = _debts(ours, base, theirs)
        name = values.pop("name", ours.name)
        self.party = self.party.with_carriers(ours.having(**values, debts=debts))
        if name != ours.name:
            self.party = roster.rename(self.party, key, roster.free_name(name, self.party.by_name))
        if not set(LINKS).isdisjoint(names) and self.party.by_id.keys() >= set(theirs.bearer_ids):
            try:
                self.party = roster.mount(self.party, key, *theirs.bearer_ids, how=theirs.how)
            except Refused:
                # The GM has since put its bearer on it, and that stands.
                return

    def _restore_absent(self) -> None:
        """A carrier that the GM has removed, and that the player has given something."""
        rows = (change.after for change in self._change.changes if change.after and change.kind in ("gained", "handed"))
        for key in dict.fromkeys(row.spot.carrier for row in rows if row.spot.carrier not in self.party.by_id):
            carrier = self._copy.by_id[key]
            if self._referee.prefers_theirs(Conflict("absent", f"absent {key}", carrier.name)):
                self.party = roster.add(self.party, [_emptied(carrier)])

    def _leave(self, carrier: Carrier) -> None:
        """Only the GM removes a carrier that has things, notes or riders that the player did not know of."""
        if ours := self.party.by_id.get(carrier.id):
            is_bare = not (ours.index or ours.gm_notes or any(one.hidden for one in self.party.riders.get(ours.id, ())))
            if is_bare or self._referee.prefers_theirs(Conflict("left", f"left {ours.id}", ours.name)):
                self.party = roster.remove(self.party, ours.id)

    def _bring_loadouts(self) -> None:
        """A loadout that the GM has changed, or that names others besides, stays the GM's."""
        ours, was = ({one.name: one for one in party.loadouts} for party in (self.party, self._base))
        for loadout in self._copy.loadouts:
            known = ours.get(loadout.name)
            is_free = known is None or known == was.get(loadout.name)
            if loadout != was.get(loadout.name) and is_free and self.party.by_id.keys() >= loadout.carrier_ids:
                ours[loadout.name] = loadout
                self._teach(loadout)
        self.party = self.party.having(loadouts=tuple(ours.values()))

    def _teach(self, loadout: Loadout) -> None:
        """A player's loadout knows a whole stack of lookalikes by one id."""
        for rows in lookalikes(self.party):
            if key := next((one.id for one in rows if one.id in loadout.by_item), None):
                unknown = (one for one in rows if key not in (one.id, *one.stands_for))
                self.party = moves.replace(
                    self.party, *(one.evolve(stands_for=(*one.stands_for, key)) for one in unknown)
                )


def _debts(ours: Carrier, base: Carrier, theirs: Carrier) -> tuple[Debt, ...]:
    """They add as differences, as quantities do."""
    if base.debts == theirs.debts:
        return ours.debts
    owed: dict[tuple[str, str], Exact] = defaultdict(int)
    for sign, carrier in ((1, ours), (-1, base), (1, theirs)):
        for debt in carrier.debts:
            owed[debt.to, debt.notes] += sign * debt.amount
    return tuple(Debt(amount=amount, to=to, notes=notes) for (to, notes), amount in owed.items() if amount > 0)


def _emptied(carrier: Carrier) -> Carrier:
    return carrier.evolve(**dict.fromkeys(map(str, PLACES), ()))
