"""The cheapest ways down a level, or under a hard limit. The ledger suggests them, and the real move proves each."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, islice, tee
from math import ceil, floor
from typing import Literal, NamedTuple

from app.placing import Piece, place, would_wear
from app.session.drops import check
from app.session.outcomes import is_harmless
from app.session.shedding import Excess, Need, Shedding, last_of, need_of
from app.trade import purse
from models.carrier import AT_HAND, Carrier, Spot
from models.edits import moves, roster
from models.errors import Refused
from models.item import Item, flatten, total_value
from models.numbers import Exact
from rulesets.judge import Judge
from rulesets.ledger.ledger import Verdict
from rulesets.ledger.meters import Meter
from rulesets.ledger.pools import Cap

# Each trial judges a carrier afresh, so that the search is bounded in rows judged.
MOST_TRIALS, MOST_HELPERS, MOST_ROWS_JUDGED = 12, 3, 500
# In base coins.
_NO_TREASURE = 30
_MOST_BAGS = 3

Kind = Literal["add", "change", "stow", "hand over", "set down", "put down"]


class Relief(NamedTuple):
    """How much less, unrounded, lowers a meter."""

    excess: Excess
    # 0 where it makes the load legal.
    levels: int


class Way(NamedTuple):
    kind: Kind
    # What is moved, each with as many units as go.
    items: tuple[Item, ...]
    # For a rider who is put down, their own.
    spot: Spot
    after: Judge
    # What is set down besides, where a hand-over cannot be of all that has to go.
    rest: tuple[Item, ...] = ()

    @property
    def left(self) -> tuple[Item, ...]:
        """What it puts on the ground."""
        return self.items if self.kind == "set down" else self.rest


class _Aim(NamedTuple):
    judge: Judge
    verdict: Verdict
    meter: Meter

    def met_by(self, judge: Judge) -> bool:
        """Past this meter's hard limit, a lower level is not enough."""
        before, after = self.verdict, judge[self.verdict.carrier.id]
        if broken_cap(before, self.meter):
            return not any(broken_cap(after, one) for one in after.meters if one.key == self.meter.key)
        broken = [sum(cap.broken and not cap.item for cap in one.caps) for one in (before, after)]
        return broken[1] < broken[0] or after.level < before.level

    def distance(self, judge: Judge) -> tuple[int, Exact]:
        verdict = judge[self.verdict.carrier.id]
        meter = next(one for one in verdict.meters if one.key == self.meter.key)
        return meter.level, needed.excess.amount if (needed := relief(verdict, meter)) else 0


def broken_cap(verdict: Verdict, meter: Meter) -> Cap | None:
    return next((cap for cap in verdict.caps if cap.pool is meter.rounded and cap.broken), None)


def relief(verdict: Verdict, meter: Meter) -> Relief | None:
    """None if the meter is as low as it goes, or is not one that gear moves. A hard limit comes before a level."""
    if not meter.pool.column:
        return None
    if cap := broken_cap(verdict, meter):
        return Relief(_short_of(meter, cap.most, cap.strict), 0)
    if meter.level <= meter.ladder.base:
        return None
    index = meter.passed - 1
    while index and (below := meter.ladder.step(index - 1)) and below.level >= meter.level:
        index -= 1
    step, below = meter.ladder.step(index), meter.ladder.step(index - 1) if index else None
    assert step is not None
    levels = meter.level - (below.level if below else meter.ladder.base)
    return Relief(_short_of(meter, meter.threshold(step), step.closed), levels)


def _short_of(meter: Meter, edge: Exact, strict: bool) -> Excess:
    if meter.rounding:
        first_past = ceil(edge) if strict else floor(edge) + 1
        edge, strict = (first_past, True) if meter.rounding == "down" else (first_past - 1, False)
    return Excess(meter.pool.value - edge, strict)


def ways_down(judge: Judge, carrier_id: str, meter: Meter, bag: Item | None = None) -> list[Way]:
    """The best of each kind, the one that gives up least first. Nothing pinned is moved. `bag` is one to be had."""
    verdict = judge[carrier_id]
    needed = relief(verdict, meter)
    trials = min(MOST_TRIALS, MOST_ROWS_JUDGED // max(1, len(verdict.carrier.index)))
    if needed is None or not trials:
        return []
    carrier, aim = verdict.carrier, _Aim(judge, verdict, meter)
    shedding = Shedding(carrier, meter, needed.excess)
    sheddings, ahead = tee(shedding.cheapest(MOST_TRIALS // len(Need)))
    several = (items for items in islice(ahead, 2) if len(items) > 1)
    found = list(filter(None, [_with_bags(aim, bag) if bag else None, _with_fewer_coins(aim)]))
    # One row, a whole pack, or what would otherwise have to go.
    for some in (shedding.singly(), chain(shedding.singly(packs=True), several)):
        stowings = (_tried(aim, "stow", items, spot) for items in some for spot in _other_spots(verdict, items))
        if way := next(filter(None, islice(stowings, trials)), None):
            found.append(way)
            break
    shed = (_tried(aim, "set down", items, Spot(carrier_id, "dropped")) for items in sheddings)
    if cheapest := next(filter(None, islice(shed, trials)), None):
        instead = _one_thing(aim, shedding) if any(item.provides for item in cheapest.items) else None
        settings_down = [cheapest, *filter(None, [instead])]
        helpers = _helpers(aim, needed.excess)[: min(trials, MOST_HELPERS)]
        handings = (
            _tried(aim, "hand over", way.items, Spot(one.id, "rig")) for way in settings_down[::-1] for one in helpers
        )
        in_part = (_shared_with(aim, one, cheapest.items, trials) for one in helpers[:1] if cheapest.items[1:])
        found += [*islice(filter(None, chain(handings, in_part)), 1), *settings_down]
    return found + list(filter(None, [_without_a_rider(aim)]))


def riches_inside(way: Way) -> Exact:
    """What the bags that it sets down hold, if that is more than everyday gear."""
    worth = total_value(one for item in way.left for one in item.contents)
    return worth if worth > _NO_TREASURE else 0


def running_low(way: Way, carrier_id: str) -> list[Item]:
    """What remains of each necessity of which it sets down some of the last few."""
    kinds = {kind: few for one in flatten(way.left) for kind, (few, _) in last_of(one, True).items()}
    rows = way.after[carrier_id].carrier.index.values() if kinds else ()
    borne = [row.item for row in rows if row.spot.place != "dropped" and row.item.quantity]
    low = {
        kind for kind, few in kinds.items() if sum(one.quantity for one in borne if kind in last_of(one, True)) < few
    }
    return [one for one in borne if not low.isdisjoint(last_of(one, True))]


def _shared_with(aim: _Aim, helper: Carrier, items: tuple[Item, ...], trials: int) -> Way | None:
    """The helper takes the dearest of these that they can, and the rest are set down."""
    best = None
    for item in sorted(items, key=lambda item: -item.worth)[:trials]:
        handed = (*(best.items if best else ()), item)
        rest = tuple(one for one in items if one not in handed)
        best = _tried(aim, "hand over", handed, Spot(helper.id, "rig"), rest) or best
    return best


def _with_bags(aim: _Aim, bag: Item) -> Way | None:
    """In some games each bag raises the limit."""
    key, after, bags = aim.verdict.carrier.id, aim.judge, list[Item]()
    while len(bags) < _MOST_BAGS:
        bags.append(bag.fresh())
        before, after = after, Judge(place(after.party, key, [Piece(bags[-1])]))
        if aim.met_by(after):
            return Way("add", tuple(bags), Spot(key, "rig"), after) if is_harmless(aim.judge, after, key) else None
        if aim.distance(after) >= aim.distance(before):
            break
    return None


def _with_fewer_coins(aim: _Aim) -> Way | None:
    key = aim.verdict.carrier.id
    for odd in (False, True):
        with suppress(Refused):
            if aim.met_by(after := check(aim.judge, purse.change_up(aim.judge.party, key, odd=odd), [key])):
                return Way("change", (), Spot(key, "rig"), after)
    return None


def _one_thing(aim: _Aim, shedding: Shedding) -> Way | None:
    """Food and torches are cheap, but many would rather leave the anvil."""
    carrier = aim.verdict.carrier
    spare = (
        items
        for items in shedding.singly()
        if total_value(items) <= _NO_TREASURE
        and all(need_of(carrier.index[one.id]) == Need.SPARE and not last_of(one, True) for one in items)
    )
    return next((_tried(aim, "set down", items, Spot(carrier.id, "dropped")) for items in spare), None)


def _without_a_rider(aim: _Aim) -> Way | None:
    for rider in aim.verdict.riders[:MOST_TRIALS]:
        after = Judge(roster.mount(aim.judge.party, rider.carrier.id))
        if aim.met_by(after):
            return Way("put down", (), Spot(rider.carrier.id, "rig"), after)
    return None


def _other_spots(verdict: Verdict, items: tuple[Item, ...]) -> Iterator[Spot]:
    carrier, rows = verdict.carrier, [verdict.carrier.index[item.id] for item in items]
    if any(need_of(row) != Need.SPARE and not row.item.contents for row in rows):
        return
    spots = [Spot(carrier.id, at, bag.id) for at in AT_HAND for bag in carrier.at(at) if bag.is_container]
    if len(rows) == 1 and would_wear(rows[0].item, carrier, carrier.worn):
        spots.insert(0, Spot(carrier.id, "worn"))
    if len(rows) == 1 and not rows[0].item.contents and verdict.hands.value < carrier.hand_count:
        spots.append(Spot(carrier.id, "hands"))
    moving = {item.id for item in items}
    yield from (spot for spot in spots if spot.container not in moving and any(spot != row.spot for row in rows))


def _helpers(aim: _Aim, excess: Excess) -> list[Carrier]:
    """Those with room come first, the least laden and beasts foremost. A cart that nobody pulls is going nowhere."""
    judge, carrier = aim.judge, aim.verdict.carrier

    def rank(other: Carrier) -> tuple[bool, bool, int, bool]:
        verdict = judge[other.id]
        rooms = (meter.headroom for meter in verdict.meters if meter.key == aim.meter.key)
        is_full = any(room and room.amount < excess.amount for room in rooms)
        return not verdict.legal, is_full, verdict.level, other.kind == "character"

    others = [one for one in judge.party.company(carrier.group) if one is not carrier]
    others = [one for one in others if one.hidden <= carrier.hidden and (one.kind != "vehicle" or one.on)]
    return sorted(others, key=rank)


def _tried(aim: _Aim, kind: Kind, items: tuple[Item, ...], spot: Spot, rest: tuple[Item, ...] = ()) -> Way | None:
    """The way, if it meets the aim and harms nobody. A beast that is handed things may become as slow as the giver."""
    judge, party, carrier_id = aim.judge, aim.judge.party, aim.verdict.carrier.id
    try:
        for item in rest:
            party = moves.move(party, [item.id], Spot(carrier_id, "dropped"), count=item.quantity)
        for item in items:
            if kind == "hand over":
                party, taken = moves.take(party, [item.id], item.quantity)
                party = place(party, spot.carrier, [Piece(one, "pack") for one in taken])
            else:
                party = moves.move(party, [item.id], spot, count=item.quantity)
        after = check(judge, party, [carrier_id, spot.carrier])
    except Refused:
        return None
    harmless = is_harmless(judge, after, spot.carrier, after[carrier_id].standing if kind == "hand over" else ())
    return Way(kind, items, spot, after, rest) if harmless and aim.met_by(after) else None
