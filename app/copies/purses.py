"""The money of a merge: refunds for what was overruled, set off against coins that both sides spent."""

from collections import defaultdict
from itertools import groupby
from typing import NamedTuple

from app.copies.conflicts import Conflict, Referee, Refund
from app.copies.deals import Purse, cash_event, shared
from app.copies.journals import Journals, Leg
from app.trade import purse
from models.carrier import Located
from models.item import PARTY
from models.journal import Event
from models.numbers import Exact, tidy
from models.party import Party
from models.trade import Debt

# A purse: its carrier's id, and whether it is the party's coins on a character.
_Key = tuple[str, bool]


class _Gift(NamedTuple):
    taker: Purse
    amount: Exact
    leg: Leg | None = None


class Purses:
    def __init__(self, start: Party, journals: Journals, referee: Referee) -> None:
        self._start, self._journals, self._referee = start, journals, referee
        self._due: dict[_Key, Exact] = defaultdict(int)
        # By giver: gifts of coins that were no longer there.
        self._untold: dict[_Key, list[_Gift]] = defaultdict(list)

    def _key(self, names: Purse) -> _Key | None:
        holder = self._start.by_name.get(names[1] or names[0])
        return (holder.id, not names[1] and holder.kind == "character") if holder else None

    def add(self, names: Purse, amount: Exact) -> None:
        if key := self._key(names):
            self._due[key] += amount

    def gave(self, giver: Purse, taker: Purse, amount: Exact) -> None:
        """So that it can go back even if no journal tells of it."""
        if key := self._key(giver):
            self._untold[key].append(_Gift(taker, amount))

    def settle(self, party: Party) -> Party:
        paid, owed = self._journals.undone()
        for names, amount in paid.items():
            self.add(names, amount)
        for (debtor, creditor), amount in owed.items():
            if amount and debtor in self._start.by_name:
                party = self._cancel(party, debtor, creditor, amount)
        for key in [key for key in self._due if key[0] in party.by_id]:
            if (lacking := tidy(-self._has(party, key))) > 0:
                party = self._cover(party, key, lacking)
        for (holder, is_common), amount in self._due.items():
            if amount > 0 and holder in party.by_id:
                party = purse.receive(party, holder, amount, PARTY if is_common else None)
            elif amount and holder in party.by_id:
                party = purse.spend(party, _coins(party, holder, is_common), -amount)[0]
        return party

    def _has(self, party: Party, key: _Key) -> Exact:
        return purse.worth(_coins(party, *key)) + self._due[key]

    def _cancel(self, party: Party, name: str, creditor: str, amount: Exact) -> Party:
        """What has since been repaid comes back in coins."""
        key, shop = self._start.by_name[name].id, self._start.by_name.get(creditor)
        names = creditor, party.by_id[shop.id].name if shop and shop.id in party.by_id else creditor
        for debt in [one for one in party.by_id[key].debts if one.to in names] if key in party.by_id else ():
            party, part = purse.forgive(party, key, debt), min(amount, debt.amount)
            party = purse.owe(party, key, debt.evolve(amount=debt.amount - part)) if part < debt.amount else party
            amount -= part
        if amount:
            self.add((name, name), amount)
            events = Event("owed", 0, "", tidy(amount), name, creditor), cash_event((name, name), amount)
            self._journals.note("Refund of what was repaid on a deal that was overruled", *events)
        return party

    def _gifts_of(self, key: _Key) -> list[_Gift]:
        """The player's, the latest first: by their journal, if that tells of this one's money at all."""
        name, legs = self._start.by_id[key[0]].name, [leg for leg in self._journals.theirs if leg.event.is_cash]
        if not any(name in leg.event.names for leg in legs):
            return self._untold[key]
        given = ((leg, self._journals.left(leg)) for leg in reversed(legs) if leg.event.kind in ("handed", "allotted"))
        return [
            _Gift((one.target, one.purses[1]), one.value, leg)
            for leg, one in given
            if self._key((one.source, one.purses[0])) == key or (one.kind == "allotted" and key[1] and not one.source)
        ]

    def _going_back(self, party: Party, key: _Key, rest: Exact) -> list[_Gift]:
        """As far as their takers still have them. The shares of one split go back in proportion."""
        parts, spare, least = list[_Gift](), dict[_Key, Exact](), purse.money_of(party).least
        for _, together in groupby(self._gifts_of(key), lambda gift: gift.leg.entry if gift.leg else id(gift)):
            most: dict[_Gift, Exact] = {}
            for gift in together:
                if (other := self._key(gift.taker)) and other != key and other[0] in party.by_id:
                    has = spare.setdefault(other, self._has(party, other))
                    if (part := min(gift.amount, has)) > 0:
                        most[gift], spare[other] = part, has - part
            due = min(rest, sum(most.values()))
            parts += [gift._replace(amount=part) for gift, part in shared(due, most, least) if part]
            rest -= due
        return parts

    def _cover(self, party: Party, key: _Key, lacking: Exact) -> Party:
        """With a debt; or else the player's gifts of it go back, and the rest is let go."""
        name, going_back = self._start.by_id[key[0]].name, self._going_back(party, key, lacking)
        names, rest = (name, "" if key[1] else name), lacking - sum(gift.amount for gift in going_back)
        refund = Refund(tuple((taker[1] or taker[0], -part) for taker, part, _ in going_back))
        conflict = Conflict("overspent", f"overspent {key}", name, tidy(rest), lacking, refunds=(refund, Refund()))
        self._due[key] += lacking
        text = purse.money_of(party).text
        if self._referee.prefers_theirs(conflict):
            events = cash_event(names, lacking), Event("owed", 0, "", lacking, name)
            self._journals.note(f"{name} overspent by {text(lacking)}, which is now a debt.", *events)
            return purse.owe(party, key[0], Debt(amount=lacking, notes="overspent, as found in a merge"))
        for taker, part, leg in going_back:
            # A share that still lies where it was split goes back from there, and not out of a pocket.
            other = self._key(taker)
            lying = [row for row in _coins(party, *other) if row.spot.carrier == key[0]] if other else []
            if there := min(part, purse.worth(lying)):
                party = purse.spend(party, lying, there)[0]
            self.add(taker, there - part)
            if leg:
                self._journals.take_back(leg, part)
        if rest:
            self._journals.note(f"{name} overspent by {text(rest)}, which was let go.", cash_event(names, rest))
        return party


def _coins(party: Party, holder: str, is_common: bool) -> list[Located]:
    return purse.party_coins(party, holder) if is_common else purse.purse(party, holder)
