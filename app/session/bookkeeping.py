"""The one place where an edit passes the gate and is written into the journal."""

from collections import defaultdict
from collections.abc import Container, Iterator
from datetime import datetime
from operator import attrgetter
from typing import Literal, NamedTuple

from app.storage import gate
from models import journal
from models.carrier import Carrier, Located
from models.changes import Change, Diff
from models.edits.secrets import is_disguised
from models.edits.uses import fill, outlasts_its_uses
from models.item import Item
from models.journal import GEAR, OTHERS, Entry, Event, Flow, Kind, summed
from models.numbers import Exact, tidy, times
from models.party import Party
from models.trade import Shop
from rulesets import editing

# Past this many events in one entry, the cheapest are told as one.
_MOST_EVENTS = 200


def commit(before: Party, after: Party, title: str, terms: Shop | None = None) -> tuple[Party, Diff]:
    """The party as it is to be kept, and what the edit did. Raises BadInput if it would not save and reopen equal.

    An edit that brings entries of its own, such as a merge, gets no other.
    """
    change = gate.check(before, after := editing.followed(before, after))
    kept = _with_new_secrets(after, change)
    if after.journal is before.journal and (entry := entry_for(before, after, change, title)):
        kept = kept.plus(entry.having(terms=terms))
    if kept is after.journal:
        return after, change
    gate.check_journal(after, recorded := after.evolve(journal=kept))
    return recorded, change


def noted(party: Party, text: str, kind: Literal["note", "session"] = "note", *, private: bool = False) -> Party:
    return party.evolve(journal=party.journal.plus(Entry(at=now(), kind=kind).evolve(title=text, private=private)))


def now() -> str:
    return datetime.now().isoformat(" ", "seconds")


def entry_for(before: Party, after: Party, change: Diff, title: str) -> Entry | None:
    """None for a shuffle within someone's own bags, and for what goes on among NPCs, shops and hidden carriers."""
    events = _Events(before, after, change).all() if change.rows or change.altered_carriers else ()
    if not events:
        return None
    entry = Entry(at=now()).evolve(title=" ".join(title.split()), events=events)
    hidden = {one.name for one in (*after.carriers, *change.left) if one.hidden}
    return entry.evolve(unseen=tuple(sorted(hidden & entry.names)))


def _with_new_secrets(party: Party, change: Diff) -> journal.Journal:
    """What the GM hides now must not be read in older entries, even after it has left the party."""
    kept = party.journal
    pairs = (change.carriers[key] for key, names in change.altered_carriers.items() if "hidden" in names)
    if hidden := {new.name for _, new in pairs if new and new.hidden}:
        kept = journal.unseen(kept, hidden)
    rows = ((old.item, new.item) for old, new in change.rows.values() if old and new and new.item.secret)
    if items := {new.id: new for old, new in rows if (old.name, old.value) != (new.name, new.value)}:
        kept = journal.disguised(kept, items)
    return kept


def _is_of_coins(change: Change) -> bool:
    _, _, old, new, _ = change
    return bool((old and old.item.category == "coin") or (new and new.item.category == "coin"))


def _is_news(change: Change) -> bool:
    if change.kind == "altered":
        return "uses" in change.fields or "owner" in change.fields or _is_of_coins(change)
    return change.kind != "moved"


class _Holding(NamedTuple):
    """One owner's coins on one carrier, by their ids."""

    carrier: str
    # Empty for the party.
    owner: str
    # Whose purse they count in. The party's coins on a character are in nobody's.
    purse: str


def _holdings(party: Party, carrier: Carrier) -> dict[_Holding, Exact]:
    by_owner: dict[str, Exact] = defaultdict(int)
    for row in carrier.index.values():
        if row.item.category == "coin":
            by_owner[owner.id if (owner := party.owner_of(row)) else ""] += row.item.value * row.item.quantity
    common = "" if carrier.kind == "character" else carrier.id
    return {_Holding(carrier.id, key, key or common): amount for key, amount in by_owner.items() if amount}


def _set_off(net: dict[_Holding, Exact], apart: Container[str]) -> Iterator[tuple[_Holding, _Holding, Exact]]:
    """Who gave how much to whom. What is left in `net` came from outside, or went there.

    Nothing passes between two purses on the carriers that are kept `apart`.
    """
    takers = [key for key in net if net[key] > 0]
    for giver in (key for key in net if net[key] < 0):
        for taker in takers:
            is_apart = giver.carrier in apart and taker.carrier in apart and giver.purse != taker.purse
            if not is_apart and (amount := min(-net[giver], net[taker])):
                yield giver, taker, tidy(amount)
                net[giver] += amount
                net[taker] -= amount


def _capped(events: list[Event]) -> tuple[Event, ...]:
    goods = summed(events)
    if len(goods) <= _MOST_EVENTS:
        return goods
    ranked = sorted(goods, key=lambda event: -float(event.value))
    return (*ranked[:_MOST_EVENTS], *summed(ranked[_MOST_EVENTS:], OTHERS))


class _Events:
    def __init__(self, before: Party, after: Party, change: Diff) -> None:
        self._before, self._after, self._change = before, after, change
        sides = ((key, before, old, after, new) for key, (old, new) in change.carriers.items())
        self._ours = {
            key for key, was, old, now, new in sides if (old and was.is_ours(old)) or (new and now.is_ours(new))
        }
        self._passing = {one.id for one in (*change.joined, *change.left)}
        self._names = {key: one.name for key, pair in change.carriers.items() for one in pair if one}

    def all(self) -> tuple[Event, ...]:
        if not self._ours:
            return ()
        changes = [one for one in self._change.changes if _is_news(one) and self._concerns_us(one)]
        coins = [one for one in changes if _is_of_coins(one)]
        goods = _capped([*self._goods(changes, coins), *self._allotted(changes), *self._comings_and_goings()])
        return (*self._finds(), *goods, *summed(self._cash(coins, changes)), *self._debts())

    def _altered(self) -> Iterator[tuple[Carrier, Carrier]]:
        for key in filter(self._ours.__contains__, self._change.altered_carriers):
            yield self._before.by_id[key], self._after.by_id[key]

    def _finds(self) -> Iterator[Event]:
        """A hoard that is revealed, or a mount that is taken, comes to the party with all that it has."""
        for old, new in self._altered():
            if (found := self._after.is_ours(new)) != self._before.is_ours(old):
                kind: Kind = "gained" if found else "lost"
                ends = ("", new.name) if found else (new.name, "")
                goods = [row.item for row in old.index.values() if row.item.category != "coin" and row.item.quantity]
                # Its cargo is loot, which is known later by name.
                flow: Flow = "in" if found and old.group and old.kind not in ("stash", "character") else ""
                if flow:
                    yield from _capped(
                        [
                            Event(kind, one.quantity, one.name, tidy(one.value * one.quantity), *ends, one.id, flow)
                            for one in goods
                        ]
                    )
                elif units := sum(item.quantity for item in goods):
                    yield Event(kind, units, GEAR, tidy(old.value - old.cash), *ends)
                for holding, amount in _holdings(self._before, old).items():
                    yield self._came_or_went(holding, amount if found else -amount)._replace(
                        flow=flow if found else "out"
                    )

    def _debts(self) -> Iterator[Event]:
        renamed = {old.name: new.name for old, new in self._change.carriers.values() if old and new}
        for old, new in self._altered():
            net: dict[str, Exact] = defaultdict(int)
            for debt in new.debts:
                net[debt.to] += debt.amount
            for debt in old.debts:
                net[renamed.get(debt.to, debt.to)] -= debt.amount
            for to, amount in net.items():
                if amount:
                    yield Event("owed" if amount > 0 else "cleared", 0, "", tidy(max(amount, -amount)), new.name, to)

    def _concerns_us(self, change: Change) -> bool:
        old, new = change.before, change.after
        return bool((old and old.spot.carrier in self._ours) or (new and new.spot.carrier in self._ours))

    def _name(self, row: Located) -> str:
        return self._names[row.spot.carrier]

    def _goods(self, changes: list[Change], coins: list[Change]) -> Iterator[Event]:
        """A waterskin that is drunk from leaves its stack, so losses and gains of one name are set off.

        Food goes with its uses, so half a ration counts as half a unit. The charges of a disguised thing are not told.
        """
        units: dict[tuple[str, str], Exact] = defaultdict(int)
        uses: dict[tuple[str, str], Exact] = defaultdict(int)
        items: dict[tuple[str, str], Item] = {}
        # A day that ends in a town buys, and gets change, but sells nothing.
        is_trade = "journey" not in self._change.fields and any(
            change.item.category == "coin" and change.kind != "lost" for change in coins
        )
        for change in changes:
            rows = change.rows
            item = rows[-1].item
            if item.category == "coin" or (self._passing and all(row.spot.carrier in self._passing for row in rows)):
                continue
            if change.kind == "handed":
                worth = tidy(item.value * change.units)
                giver, taker = map(self._name, rows)
                yield Event("handed", change.units, item.name, worth, giver, taker, item.id)
                continue
            key = self._name(rows[-1]), item.name
            items[key] = item
            units[key] += change.units * (bool(change.after) - bool(change.before))
            for sign, row in ((-1, change.before), (1, change.after)) if item.uses and not is_disguised(item) else ():
                if row and not outlasts_its_uses(row.item):
                    units[key] -= sign * change.units * (1 - fill(row.item))
                elif row and row.item.uses and rows[0].item.uses:
                    uses[key] += sign * change.units * row.item.uses.left
        for key, item in items.items():
            count, spent, name = units[key], uses.get(key, 0), key[0]
            if count:
                ends = ("", name) if count > 0 else (name, "")
                size = tidy(count if count > 0 else -count)
                worth = times(item.value, size) if isinstance(size, int) else tidy(item.value * size)
                used_up = count < 0 and not is_trade and (item.provides or item.category in ("ammunition", "potion"))
                kind: Kind = "gained" if count > 0 else "consumed" if used_up else "lost"
                yield Event(kind, size, item.name, worth, *ends, item.id)
            elif spent:
                ends = ("", name) if spent > 0 else (name, "")
                yield Event("refilled" if spent > 0 else "used", tidy(max(spent, -spent)), item.name, 0, *ends, item.id)

    def _allotted(self, changes: list[Change]) -> Iterator[Event]:
        for change in (one for one in changes if "owner" in one.fields and one.units):
            old, new, item = change.before, change.after, change.item
            if old and new and old.spot.carrier == new.spot.carrier and item.category != "coin":
                owners = self._before.owner_of(old), self._after.owner_of(new)
                if len({owner and owner.id for owner in owners}) > 1 and all(map(self._may_name, owners)):
                    source, target = (owner.name if owner else "" for owner in owners)
                    worth = tidy(item.value * change.units)
                    yield Event("allotted", change.units, item.name, worth, source, target, item.id)

    @staticmethod
    def _may_name(owner: Carrier | None) -> bool:
        return owner is None or not owner.hidden

    def _comings_and_goings(self) -> Iterator[Event]:
        """Whoever joins or leaves brings or takes all their gear, which is told as one thing."""
        units: dict[str, int] = defaultdict(int)
        worth: dict[str, Exact] = defaultdict(int)
        for change in self._change.changes if self._passing & self._ours else ():
            keys = [row.spot.carrier for row in change.rows]
            if change.kind != "altered" and change.item.category != "coin" and self._passing.issuperset(keys):
                for key in self._ours.intersection(keys):
                    units[key] += change.units
                    worth[key] += change.item.value * change.units
        for key, count in units.items():
            name, joined = self._names[key], key in self._after.by_id
            ends = ("", name) if joined else (name, "")
            yield Event("gained" if joined else "lost", count, GEAR, tidy(worth[key]), *ends)

    def _cash(self, coins: list[Change], changes: list[Change]) -> Iterator[Event]:
        """By what each owner gained or lost on each carrier, so that change given back is no event."""
        rows = (row for change in coins for row in change.rows)
        net: dict[_Holding, Exact] = defaultdict(int)
        for key in dict.fromkeys(row.spot.carrier for row in rows if row.item.category == "coin"):
            for sign, party in ((-1, self._before), (1, self._after)):
                for holding, amount in _holdings(party, party.by_id[key]).items() if key in party.by_id else ():
                    net[holding] += sign * amount
        # What a seller gains in the same basket is from the shop, not from a friend who bought.
        apart = self._ours if net and any(map(self._is_sale, changes)) else ()
        # Coins that only changed bearer, then those that only changed owner, and then the rest.
        for shared in (attrgetter("owner"), attrgetter("carrier"), lambda _: None):
            groups: dict[object, dict[_Holding, Exact]] = defaultdict(dict)
            for holding, amount in net.items():
                groups[shared(holding)][holding] = amount
            for group in groups.values():
                yield from (self._passed(*transfer) for transfer in _set_off(group, apart))
                net.update(group)
        for holding, amount in net.items():
            if amount and holding.carrier in self._ours:
                yield self._came_or_went(holding, amount)

    def _is_sale(self, change: Change) -> bool:
        leaves = change.after is None or change.after.spot.carrier not in self._ours
        leaves &= not (change.before and change.before.spot.carrier in self._passing)
        return leaves and change.item.category != "coin" and "journey" not in self._change.fields

    def _called(self, key: str) -> str:
        return key and (self._after.by_id.get(key) or self._before.by_id[key]).name

    def _passed(self, giver: _Holding, taker: _Holding, amount: Exact) -> Event:
        if giver.carrier == taker.carrier:
            event = Event("allotted", 0, "", amount, self._called(giver.owner), self._called(taker.owner))
        else:
            gave, took = giver.carrier in self._ours, taker.carrier in self._ours
            flow: Flow = "neither" if gave == took else "in" if took else "out"
            event = Event("handed", 0, "", amount, self._called(giver.carrier), self._called(taker.carrier), flow=flow)
        return self._between(event, giver.purse, taker.purse)

    def _came_or_went(self, holding: _Holding, amount: Exact) -> Event:
        name = self._called(holding.carrier)
        if amount > 0:
            return self._between(Event("gained", 0, "", tidy(amount), "", name), "", holding.purse)
        flow: Flow = "out" if holding.carrier in self._passing else ""
        return self._between(Event("lost", 0, "", tidy(-amount), name, "", flow=flow), holding.purse, "")

    def _between(self, event: Event, payer: str, payee: str) -> Event:
        owners = self._called(payer), self._called(payee)
        return event if owners == event.purses else event._replace(owners=owners)
