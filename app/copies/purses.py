"""The money of a merge: refunds for what was overruled, set off against coins that both sides spent."""

from collections import defaultdict

from app.copies.conflicts import Conflict, Referee
from app.copies.deals import Purse, cash_event
from app.copies.journals import Journals
from app.trade import purse
from models.carrier import Located
from models.item import PARTY
from models.journal import Event
from models.numbers import Exact, tidy
from models.party import Party
from models.trade import Debt


class Purses:
    def __init__(self, start: Party, journals: Journals, referee: Referee) -> None:
        self._start, self._journals, self._referee = start, journals, referee
        # What each has coming: by its carrier's id, and whether it is the party's coins on a character.
        self._due: dict[tuple[str, bool], Exact] = defaultdict(int)
        # By giver: who got how much of coins that were no longer there.
        self._gifts: dict[tuple[str, bool], list[tuple[Purse, Exact]]] = defaultdict(list)

    def _key(self, names: Purse) -> tuple[str, bool] | None:
        holder = self._start.by_name.get(names[1] or names[0])
        return (holder.id, not names[1] and holder.kind == "character") if holder else None

    def add(self, names: Purse, amount: Exact) -> None:
        if key := self._key(names):
            self._due[key] += amount

    def gave(self, giver: Purse, taker: Purse, amount: Exact) -> None:
        """So that it can go back even if no journal tells of it."""
        if key := self._key(giver):
            self._gifts[key].append((taker, amount))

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

    def _has(self, party: Party, key: tuple[str, bool]) -> Exact:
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

    def _cover(self, party: Party, key: tuple[str, bool], lacking: Exact) -> Party:
        """With a debt; or else the player's gifts of it go back, and the rest is let go."""
        name, rest, gifts = self._start.by_id[key[0]].name, lacking, []
        names, spare = (name, "" if key[1] else name), dict[tuple[str, bool], Exact]()
        for leg in reversed(self._journals.theirs):
            event = self._journals.left(leg)
            taker = self._start.by_name.get(event.purses[1]) if event.is_cash and event.kind == "handed" else None
            if taker and taker.id in party.by_id and event.purses[0] == names[1] != taker.name:
                has = spare.setdefault((taker.id, False), self._has(party, (taker.id, False)))
                if (part := min(rest, event.value, has)) > 0:
                    gifts.append((leg, taker.name, part))
                    rest, spare[taker.id, False] = rest - part, has - part
        untold, is_told = [], any(leg.event.is_cash and name in leg.event.names for leg in self._journals.theirs)
        for given, amount in () if is_told else self._gifts[key]:
            if (other := self._key(given)) and other != key and other[0] in party.by_id:
                has = spare.setdefault(other, self._has(party, other))
                if (part := min(rest, amount, has)) > 0:
                    untold.append((given, part))
                    rest, spare[other] = rest - part, has - part
        back = (*((taker, -part) for _, taker, part in gifts), *((one[1] or one[0], -part) for one, part in untold))
        conflict = Conflict("overspent", f"overspent {key}", name, tidy(rest), lacking, refunds=(back, ()))
        self._due[key] += lacking
        text = purse.money_of(party).text
        if self._referee.prefers_theirs(conflict):
            events = cash_event(names, lacking), Event("owed", 0, "", lacking, name)
            self._journals.note(f"{name} overspent by {text(lacking)}, which is now a debt.", *events)
            return purse.owe(party, key[0], Debt(amount=lacking))
        for leg, taker_name, part in gifts:
            self._journals.take_back(leg, part)
            self.add((taker_name, taker_name), -part)
        for given, part in untold:
            self.add(given, -part)
        if rest:
            self._journals.note(f"{name} overspent by {text(rest)}, which was let go.", cash_event(names, rest))
        return party


def _coins(party: Party, holder: str, is_common: bool) -> list[Located]:
    return purse.party_coins(party, holder) if is_common else purse.purse(party, holder)
