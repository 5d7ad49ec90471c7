"""A day on the road as one edit, and a forecast as that edit repeated."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice
from math import ceil
from typing import NamedTuple
from weakref import ref

from app.journey import supplies
from app.journey.needs import RESTOWED, filled_for, restowed, shortfalls, topped_up
from app.journey.supplies import EVERYONE, SUPPLIES, Demand, Store, Supply, each
from app.placing import Piece, place
from app.session.outcomes import is_harmless
from app.trade import purse, shops
from models.carrier import Carrier
from models.edits import uses
from models.errors import Refused
from models.item import Item
from models.journey import LONGEST_JOURNEY, Leg
from models.numbers import LARGEST, Exact, divide, show, tidy
from models.party import Party
from models.trade import Shop
from rulesets import editing, registry
from rulesets.judge import Judge
from rulesets.ledger.facts import Action, Gravity

# How many full units' worth is taken from each row, by its id.
Taken = dict[str, Exact]
# The share of a day's need that each carrier went without, by its id.
Lacking = dict[Supply, dict[str, Exact]]


class Trip(NamedTuple):
    # None for the party itself, whose own legs are then followed.
    group: str | None = None
    # What a day is like once the legs have run out.
    beyond: Leg = Leg()
    # What towns sell.
    goods: Sequence[Item] = ()

    def legs(self, party: Party) -> tuple[Leg, ...]:
        """Those still ahead. Another group has none."""
        return party.journey if self.group in (None, party.usual_group) else ()


class Day(NamedTuple):
    leg: Leg
    # The party at its end.
    judge: Judge
    needed: Demand
    # The ids of those who went short of each supply. Everyone goes short of light together.
    short: dict[Supply, list[str]]
    # What the rules made of it, and who had to restow their water.
    consequences: list[Action]
    # What was paid in a town.
    spent: Exact = 0


def pace(judge: Judge, members: Sequence[Carrier]) -> Exact | None:
    """That of the slowest on its own feet; None where the ruleset has no pace."""
    paces = (judge[one.id].pace() for one in members if one.has_body and not one.on)
    return min((miles for miles in paces if miles is not None), default=None)


def _road_after(judge: Judge, members: Sequence[Carrier], legs: tuple[Leg, ...]) -> tuple[Leg, ...]:
    leg, *later = legs
    if leg.miles is None:
        return (leg.evolve(days=leg.days - 1), *later) if leg.days > 1 else tuple(later)
    if (miles := pace(judge, members)) is None:
        raise Refused(f"{judge.ruleset.title} gives no pace, so a leg needs days and not miles")
    if miles <= 0:
        stuck = next(one for one in members if one.has_body and not one.on and judge[one.id].pace() == miles)
        raise Refused(f"{stuck.name} cannot move under that load")
    return (leg.evolve(miles=tidy(leg.miles - miles)), *later) if leg.miles > miles else tuple(later)


def stretch(judge: Judge, members: Sequence[Carrier], legs: tuple[Leg, ...]) -> list[Leg]:
    """A leg for each day up to the first town, at today's pace."""
    found: list[Leg] = []
    while legs and len(found) < LONGEST_JOURNEY:
        found.append(legs[0])
        before, legs = len(legs), _road_after(judge, members, legs)
        if len(legs) < before and found[-1].town:
            break
    return found


def next_day(judge: Judge, trip: Trip) -> Day:
    party, members = judge.party, supplies.company(judge.party, trip.group)
    if not members:
        raise Refused("There is nobody to travel")
    legs = trip.legs(party)
    leg, ahead = (legs[0], _road_after(judge, members, legs)) if legs else (trip.beyond, ())
    arrived, ids = len(ahead) < len(legs), [one.id for one in members]
    needed = supplies.demand({one.id: supplies.needs_of(judge, one) for one in members}, leg)
    taken, lacking = _consume(judge, members, needed)
    short = {supply: list(shares) for supply, shares in lacking.items()}
    # Nobody lugs full casks along a river, or fills them in the last town.
    dry = [not one.water for one in ahead]
    refills = (arrived and leg.town and any(dry)) or (leg.water and any(dry[:1]))
    after = party.with_carriers(*(_at_dusk(party, one, taken.get(one.id, {}), refills) for one in members))
    full, moved = Judge(after), list[str]()
    if refills and (slowed := [one for one in members if not is_harmless(judge, full, one.id)]):
        after = after.with_carriers(*(_at_dusk(party, one, taken.get(one.id, {}), False) for one in slowed))
        after, moved = _with_enough_water(Judge(after), ids, ahead)
    elif leg.water and not ahead:
        after = topped_up(Judge(after), ids)
    if legs:
        after = after.evolve(journey=ahead)
    after, consequences = _go_short(after, [one.id for one in members if one.has_body], lacking)
    consequences += [Action("restow", "Restow", after.by_id[key], RESTOWED, Gravity.CHANGE, RESTOWED) for key in moved]
    if arrived:
        now = Judge(after)
        ended = [action for key in ids if (action := _end_leg(now, key))]
        after, consequences = after.with_carriers(*(action.carrier for action in ended)), consequences + ended
    after, spent = _restock(after, trip) if arrived and leg.town and ahead else (after, 0)
    return Day(leg, Judge(editing.followed(party, after)), needed, short, consequences, spent)


def forecast(judge: Judge, trip: Trip, days: int | None = None) -> list[Day]:
    """So many days, or with None up to the end of the party's legs."""
    return list(islice(_days(judge, trip, to_the_end=days is None), days or LONGEST_JOURNEY))


def _days(judge: Judge, trip: Trip, *, to_the_end: bool) -> Iterator[Day]:
    while not to_the_end or trip.legs(judge.party):
        yield (day := next_day(judge, trip))
        judge = day.judge


def lasts(judge: Judge, trip: Trip, days: Sequence[Day]) -> dict[Supply, int | None]:
    """The whole days before anyone goes short: by the forecast, and past its end as `trip.beyond` has it."""
    end = days[-1].judge if days else judge
    further = supplies.days_left(end, supplies.company(end.party, trip.group), trip.beyond)
    found: dict[Supply, int | None] = {}
    for supply in SUPPLIES:
        out = next((number for number, day in enumerate(days) if supply in day.short), None)
        needed = further[supply] is not None or any(day.needed[supply] for day in days)
        found[supply] = out if out is not None or not needed else len(days) + (further[supply] or 0)
    return found


def _at_dusk(party: Party, carrier: Carrier, taken: Taken, refills: bool) -> Carrier:
    """While an earlier forecast is kept, a carrier whose day is the same has the very same dusk, verdict and all."""
    day, known = (taken, party.loadouts), carrier.memo.get(key := f"dusk {refills}")
    dusk: Carrier | None = known[1]() if known and known[0] == day else None
    if dusk:
        return dusk
    rows = {row: _drawn(party, carrier.index[row].item, fills) for row, fills in taken.items()}
    alone = party.evolve(carriers=(carrier,))
    alone = uses.restacked(alone, rows) if rows else alone
    [dusk] = (uses.refill(alone, [carrier.id]) if refills else alone).carriers
    carrier.memo[key] = day, ref(dusk)
    return dusk


def _with_enough_water(judge: Judge, ids: Sequence[str], legs: tuple[Leg, ...]) -> tuple[Party, list[str]]:
    """Water slows the pace, which lengthens the road, which takes more water. Also gives who had to restow it."""
    dry, moved = judge.party, set[str]()
    with suppress(Refused):
        while True:
            members = [judge.party.by_id[key] for key in ids]
            if (party := filled_for(judge, members, stretch(judge, members, legs))) is judge.party:
                break
            party, keys = restowed(judge, party, ids)
            judge, moved = Judge(party), moved.union(keys)
    filled = dry.with_carriers(*(_as_last_time(dry.by_id[key], judge.party.by_id[key]) for key in ids))
    return filled, [key for key in ids if key in moved]


def _as_last_time(dry: Carrier, filled: Carrier) -> Carrier:
    """The very carrier of the last forecast if it is equal, so that the days that follow are known already."""
    if filled is dry:
        return dry
    if (known := dry.memo.get("filled")) != filled:
        known = dry.memo["filled"] = filled
    assert known
    return known


def _drawn(party: Party, item: Item, fills: Exact) -> tuple[Item, ...]:
    """The same rows as in the last forecast, if the day takes the same from it: most edits move no supplies."""
    known: tuple[object, tuple[Item, ...]] | None = item.memo.get("drawn")
    if known is None or known[0] != (fills, party.loadouts):
        known = item.memo["drawn"] = (fills, party.loadouts), uses.drawn(party, item, fills)
    return known[1]


def _burden(judge: Judge, carrier_id: str) -> tuple[bool, int, float]:
    """What is shed from a rider, or a cart, also comes off whoever bears it."""
    carrier = judge.party.by_id[carrier_id]
    verdicts = [judge[one.id] for one in (carrier, *judge.party.bearers(carrier))]
    return max(
        (
            not one.legal,
            one.level,
            max((float(meter.value / meter.limit) for meter in one.meters if meter.limit), default=0),
        )
        for one in verdicts
    )


def _consume(judge: Judge, members: Sequence[Carrier], needed: Demand) -> tuple[dict[str, Taken], Lacking]:
    """All have their own first, and then what is shared: opened and perishable things first, from the most laden."""
    held = supplies.stores(judge.party, members)
    order = sorted(members, key=lambda one: one.kind != "character")
    wants = {
        supply: {key: own[key] for key in (*(one.id for one in order), EVERYONE) if key in own}
        for supply, own in needed.items()
    }
    # In full units.
    left = {store.row.item.id: store.units for store in held}
    whole = dict(left)

    def draw(supply: Supply, key: str, sources: Sequence[Store]) -> None:
        for item in (store.row.item for store in sources):
            if wants[supply][key] <= 0:
                return
            fills = min(left[item.id], divide(wants[supply][key], getattr(item.provides, supply)))
            left[item.id] -= fills
            for other in SUPPLIES:
                if key in wants[other] and (amount := getattr(item.provides, other)):
                    wants[other][key] -= fills * amount

    def soonest(store: Store) -> tuple[bool, bool]:
        return store.units == store.row.item.quantity, "perishable" not in store.row.item.tags

    for supply in SUPPLIES:
        if not wants[supply]:
            continue
        sources = sorted((store for store in held if supply in store.holds), key=soonest)
        own: dict[str, list[Store]] = {}
        for store in sorted(sources, key=lambda store: not store.personal):
            own.setdefault(store.owner or store.row.spot.carrier, []).append(store)
        for key in wants[supply]:
            draw(supply, key, own.get(key, ()))
        if hungry := [key for key, want in wants[supply].items() if want > 0]:
            shared = [
                store for store in sources if left[store.row.item.id] and (supply == "light" or not store.personal)
            ]
            bearers = {store.row.spot.carrier for store in shared}
            burdens = {key: _burden(judge, key) if len(bearers) > 1 else () for key in bearers}
            shared.sort(key=lambda store: burdens[store.row.spot.carrier], reverse=True)
            shared.sort(key=lambda store: store.owner is not None and supply != "light")
            for key in hungry:
                draw(supply, key, shared)
    taken: dict[str, Taken] = {}
    for item, spot, _ in (store.row for store in held):
        if left[item.id] is not whole[item.id] and (fills := whole[item.id] - left[item.id]):
            taken.setdefault(spot.carrier, {})[item.id] = fills
    short = {
        supply: shares
        for supply in SUPPLIES
        if (shares := {key: divide(want, needed[supply][key]) for key, want in wants[supply].items() if want > 0})
    }
    if "light" in short:
        short["light"] = {one.id: 1 for one in members if one.has_body}
    return taken, short


def _go_short(party: Party, ids: Sequence[str], lacking: Lacking) -> tuple[Party, list[Action]]:
    """By the game's rules, unless the setting has its own. A day of plenty may end a run of lean ones."""
    ruleset, own, told = registry.of(party), party.setting.hardship, []
    added = ruleset.data.get("hardship", {}) if own is None else own
    food, feed, water = lacking.get("food", {}), lacking.get("feed", {}), lacking.get("water", {})
    for key in ids:
        carrier, hungry, thirsty = party.by_id[key], max(food.get(key, 0), feed.get(key, 0)), water.get(key, 0)
        changes = dict(ruleset.privation(carrier, hungry, thirsty)) if own is None else {}
        for name in added if hungry or thirsty else ():
            now = getattr(ruleset.stats(carrier), name, None)
            if added[name] and now is not None and not isinstance(now, bool | str | dict):
                changes[name] = min(LARGEST, now + added[name])
        if changes:
            party = editing.set_stats(party, key, changes)
        if changes and (hungry or thirsty):
            was = ruleset.stats(carrier)
            words = ", ".join(
                f"{name.replace('_', ' ')} {show(getattr(was, name) or 0)} → {show(value)}"
                for name, value in changes.items()
            )
            told.append(Action("hardship", "Go short", party.by_id[key], words, Gravity.WORSE, words))
    return party, told


def _end_leg(judge: Judge, carrier_id: str) -> Action | None:
    action = judge[carrier_id].end_leg() if judge.party.by_id[carrier_id].kind != "stash" else None
    return action if action and action.gravity else None


def _restock(party: Party, trip: Trip) -> tuple[Party, Exact]:
    """Buys what the next stretch lacks, and deals it to those who need it. Provision would pack it better."""
    judge, members = Judge(party), supplies.company(party, trip.group)
    bought = list[Item]()
    for supply, amount in shortfalls(judge, members, stretch(judge, members, party.journey))[-1].items():
        offered = [item for item in trip.goods if each(item, supply)]
        takers = [one for one in members if one.has_body and supplies.needs_of(judge, one).get(supply, one.hand_count)]
        if offered and takers:
            item = min(offered, key=lambda item: (each(item, supply), item.value))
            share, odd = divmod(ceil(divide(amount, each(item, supply))), len(takers))
            for at, taker in enumerate(takers):
                if count := share + (at < odd):
                    bought += item.times(count)
                    party = place(party, taker.id, [Piece(bought[-1])])
    cost = shops.bill(party, Shop(), bought)
    return purse.pay_together(party, [one.id for one in members], cost), cost


def short_text(day: Day) -> str:
    """ "Short of food: Pip, Jen. Short of light." """
    names = day.judge.party.by_id
    return " ".join(
        f"Short of {supply}" + ("." if supply == "light" else f": {', '.join(names[key].name for key in keys)}.")
        for supply, keys in day.short.items()
    )
