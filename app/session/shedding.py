"""What a carrier would miss least, of all that takes enough off a meter. It reads the pools, and judges nothing."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import IntEnum
from math import ceil, inf
from operator import attrgetter
from typing import NamedTuple

from models.carrier import Carrier, Located
from models.categories import PACKS, WEAPONS
from models.edits.uses import is_vessel
from models.item import Item, flatten
from models.numbers import Exact, total
from rulesets.ledger.explain import shares
from rulesets.ledger.meters import Meter
from rulesets.ledger.pools import Pool

# More rows, or kinds of stack, than this are a job for auto-pack.
MOST_MOVED = 9
# How many last units of a kind are missed more than their price says, and by how many base coins each.
# What burns the oil or shoots the arrows counts for more than they do together.
_SUPPLY, _AMMUNITION, _TOOL = (3, 15), (10, 2), (1, 50)
_STRETCHES, _NEARLY = 24, 0.999


class Need(IntEnum):
    """Nothing is given up while what is needed less would do."""

    SPARE, IN_HAND, WORN = range(3)


class Excess(NamedTuple):
    """So much has to go: exactly that, or anything above it if `strict`."""

    amount: Exact
    strict: bool = False

    def units_of(self, each: Exact, done: Exact = 0) -> int:
        whole, part = divmod(self.amount - done, each)
        return int(whole) + bool(part or self.strict)

    def met_by(self, amount: Exact) -> bool:
        return amount > self.amount if self.strict else amount >= self.amount


class _Run(NamedTuple):
    """Units of one row that are missed alike."""

    need: Need
    # Of each unit.
    cost: float
    found: Located
    units: int
    is_last: bool = False


class _Easing(NamedTuple):
    """A pool with an allowance, such as a pack's. Its rows take off no more than it adds, however many go."""

    pool: Pool
    adds: Exact


@dataclass(eq=False, repr=False)
class _Source:
    """What goes a step at a time, each step taking `each` off the meter: a row's units, a pool's lots, or a pack."""

    each: Exact
    # In the order in which they go.
    runs: list[_Run]
    easing: _Easing | None = None
    # The units in the first step, and in each later one.
    first: int = 1
    lot: int = 1

    def steps(self, need: Need, *, sparing: bool = False) -> int:
        units = sum(run.units for run in self.runs if run.need <= need and not (sparing and run.is_last))
        return max(0, (units - self.first) // self.lot + 1)

    def taken(self, steps: int) -> Iterator[_Run]:
        left = self.first + (steps - 1) * self.lot
        for run in self.runs:
            if left > 0:
                yield run._replace(units=min(left, run.units))
                left -= run.units

    def portions(self, need: Need, excess: Excess) -> Iterator["_Portion"]:
        """All that may go; a lot that is only begun; what can be spared; and a step short of enough."""
        most, short = self.steps(need), excess.units_of(self.each) - 1
        for steps in {
            min(most, some) for some in (most, self.first < self.lot, self.steps(need, sparing=True), short)
        } - {0}:
            relief = float(self.each * steps)
            worth = sum(run.cost * run.units for run in self.taken(steps))
            yield _Portion(self, int(steps), relief, _loss({self: steps}), worth / relief)


# Steps, by their source.
_Choice = dict[_Source, int]


class _Portion(NamedTuple):
    source: _Source
    steps: int
    # Floats only steer the search: whether a choice is enough is reckoned exactly.
    relief: float
    cost: float
    rate: float


class _Beginning(NamedTuple):
    relief: float
    cost: float
    choice: _Choice


def need_of(found: Located) -> Need:
    if found.spot.place not in ("hands", "worn") or (found.inside and found.inside[0].category != "holder"):
        return Need.SPARE
    return Need.WORN if found.spot[1:] == ("worn", None) else Need.IN_HAND


class Shedding:
    """Each answer is some rows, with as many units as go. Nothing pinned is among them."""

    def __init__(self, carrier: Carrier, meter: Meter, excess: Excess) -> None:
        self._carrier, self._excess = carrier, excess
        self._runs = _runs(carrier)
        self._loose = _joined(self._sources(meter.pool, 1, None))
        self._packs = list(_packs(carrier, meter, self._runs))

    def singly(self, *, packs: bool = False) -> list[tuple[Item, ...]]:
        """Those that are enough on their own, the least missed first."""
        sources = self._packs if packs else self._loose
        choices = filter(None, (self._finished({}, source, source.steps(Need.WORN)) for source in sources))
        return [_items(choice) for choice in sorted(choices, key=lambda one: (_need(one), _loss(one)))]

    def cheapest(self, most: int) -> Iterator[tuple[Item, ...]]:
        """The best few at each need in turn, since the real move may refute some."""
        bags = {pack.runs[0].found.item.id for pack in self._packs}
        outside = [
            one for one in self._loose if all(bag.id not in bags for run in one.runs for bag in run.found.inside)
        ]
        seen = set()
        for need in Need:
            found = list(self._search(self._loose, need))
            if self._packs:
                found += self._search(self._packs + outside, need)
            # A pack may also have raised the limit, which no pool shows; then it takes more than seems enough.
            every_pack = [dict.fromkeys(self._packs, 1)] * (need == Need.SPARE and len(self._packs) > 1)
            for choice in sorted(found, key=_loss)[: most - len(every_pack)] + every_pack:
                if (key := frozenset(choice.items())) not in seen:
                    seen.add(key)
                    yield _items(choice)

    def _sources(self, pool: Pool, scale: Exact, easing: _Easing | None, *, again: bool = False) -> Iterator[_Source]:
        """A pool outside the column is another's load, unless it counts a row of ours `again`."""
        again |= pool.owner is not None and not pool.column and pool.flat is None
        if not (pool.column or again) or pool.value <= 0:
            return
        rows = [(one.amount, self._runs.get(one.item.id)) for one in pool.postings if one.item and one.amount > 0]
        if pool.lot:
            runs = sorted((run for _, some in rows for run in some or ()), key=attrgetter("need", "cost"))
            units = range(ceil(pool.raw) + 1)
            first = bisect_left(units, True, key=lambda gone: pool.after_steps(pool.raw - gone) < pool.value)
            each = scale * (pool.value - pool.after_steps(pool.raw - first))
            yield _Source(each, runs, easing or _Easing(pool, scale * pool.value), first, pool.lot)
            return
        if pool.allowance:
            easing = _Easing(pool, scale * pool.value)
        scale *= pool.scale
        yield from (_Source(amount * scale, runs, easing) for amount, runs in rows if runs)
        for child in pool.children:
            yield from self._sources(child, scale, easing, again=again)

    def _search(self, sources: list[_Source], need: Need) -> Iterator[_Choice]:
        """Ever cheaper choices. It is a knapsack: some portions go whole, and of a dearer one as much as it takes."""
        goal, best = float(self._excess.amount), inf
        portions = sorted(
            (portion for source in sources for portion in source.portions(need, self._excess)), key=attrgetter("rate")
        )
        # The cheapest beginning for each number of sources and each stretch of the way.
        begun = {(0, 0): _Beginning(0, 0, {})}
        for source, steps, relief, cost, rate in portions:
            begun = {key: one for key, one in begun.items() if one.cost + (goal - one.relief) * rate < best}
            for start in list(begun.values()):
                if held := start.choice.get(source):
                    if held >= steps:
                        continue
                    start = _without(start, source)
                choice = start.choice | {source: steps}
                reached = float(_relief(choice)) if source.easing else start.relief + relief
                if reached >= goal * _NEARLY and (finished := self._finished(start.choice, source, steps)):
                    if (loss := _loss(finished := self._trimmed(finished))) < best:
                        best = loss
                        yield finished
                elif len(choice) < MOST_MOVED and reached > start.relief:
                    key = len(choice), int(_STRETCHES * reached / (goal or 1))
                    rival = begun.get(key)
                    if not rival or start.cost + cost - rival.cost < (reached - rival.relief) * rate:
                        begun[key] = _Beginning(reached, start.cost + cost, choice)

    def _finished(self, begun: _Choice, source: _Source, most: int) -> _Choice | None:
        """With the fewest steps of `source` that are enough."""
        others = {other: steps for other, steps in begun.items() if other is not source}
        steps = self._excess.units_of(source.each, _relief(others))
        choice = others | {source: steps} if steps > 0 else others
        return choice if steps <= most and self._excess.met_by(_relief(choice)) else None

    def _trimmed(self, choice: _Choice) -> _Choice:
        """What finishes the job may be so large that some of the rest can stay."""
        for source in list(choice)[-2::-1]:
            choice = self._finished(choice, source, choice[source]) or choice
        return choice


def _without(start: _Beginning, source: _Source) -> _Beginning:
    """So that a larger portion of a source can take the place of a smaller one."""
    rest = {other: steps for other, steps in start.choice.items() if other is not source}
    return _Beginning(float(_relief(rest)), start.cost - _loss({source: start.choice[source]}), rest)


def _joined(sources: Iterable[_Source]) -> list[_Source]:
    """A row that is counted twice goes only once."""
    by_row: dict[object, _Source] = {}
    for source in sources:
        if (first := by_row.setdefault((id(source.runs), id(source.easing)), source)) is not source:
            first.each += source.each
    return list(by_row.values())


def last_of(item: Item, has_lamp: bool) -> dict[str, tuple[int, int]]:
    """The kinds that it may be the last of, each with how many units are missed, and by how much."""
    if item.category == "ammunition":
        return {item.name: _AMMUNITION}
    if item.category in WEAPONS:
        return {"bow" if "bow" in item.tags else "weapon": _TOOL}
    if is_vessel(item):
        return {"vessel": _TOOL}
    if not item.provides:
        return {"lamp" if "lamp" in item.tags else "tinder": _TOOL} if item.category == "light" else {}
    return {supply: _SUPPLY for supply, amount in item.provides if amount and (has_lamp or "fuel" not in item.tags)}


def _runs(carrier: Carrier) -> dict[str, list[_Run]]:
    """For each row that is free to go. What has no price counts as one of the base coin, not as worthless."""
    runs, kept = {}, Counter[str]()
    borne = [row for row in carrier.index.values() if row.spot.place != "dropped" and not row.item.contents]
    has_lamp = any("lamp" in row.item.tags for row in borne)
    # The last of a kind are those that stay anyway, and then the dearest.
    for found in sorted(borne, key=lambda row: (not _is_pinned(row), -need_of(row), -row.item.value)):
        item, need, kinds = found.item, need_of(found), last_of(found.item, has_lamp)
        last = min(item.quantity, max([0, *(wanted - kept[kind] for kind, (wanted, _) in kinds.items())]))
        kept.update(dict.fromkeys(kinds, last))
        # Gear sells for half its price, so that coins are worth twice as much.
        worth = float(item.value or 1) * (2 if item.category == "coin" else 1)
        premium = max([0, *(premium for _, premium in kinds.values())])
        both = _Run(need, worth, found, item.quantity - last), _Run(need, worth + premium, found, last, is_last=True)
        if not _is_pinned(found):
            runs[item.id] = [run for run in both if run.units]
    return runs


def _is_pinned(found: Located) -> bool:
    return any(one.pinned for one in (found.item, *found.inside))


def _packs(carrier: Carrier, meter: Meter, runs: dict[str, list[_Run]]) -> Iterator[_Source]:
    """Each with all that is in it."""
    bags = [bag for bag in (*carrier.worn, *carrier.rig) if bag.category in PACKS and bag.contents]
    free = [bag for bag in bags if not any(item.pinned for item in flatten([bag]))]
    counted = shares(meter) if free else {}
    for bag in free:
        rows = list(flatten([bag]))
        if (share := total((counted.get(one.id, 0), 1) for one in rows)) > 0:
            things = sum(run.cost * run.units for one in rows for run in runs.get(one.id, ()))
            cost = things + len(rows) + sum(float(one.value) for one in rows if one.contents)
            yield _Source(share, [_Run(Need.SPARE, cost, carrier.index[bag.id], 1)])


def _relief(choice: _Choice) -> Exact:
    sums: dict[_Easing | None, Exact] = {}
    for source, steps in choice.items():
        sums[source.easing] = sums.get(source.easing, 0) + source.each * steps
    return sum(min(amount, easing.adds) if easing else amount for easing, amount in sums.items())


def _counts(choice: _Choice) -> dict[str, tuple[Item, int]]:
    counts: dict[str, tuple[Item, int]] = {}
    for _, _, (item, *_), units, _ in (run for source, steps in choice.items() for run in source.taken(steps)):
        counts[item.id] = item, min(item.quantity, counts.get(item.id, (item, 0))[1] + units)
    return counts


def _items(choice: _Choice) -> tuple[Item, ...]:
    return tuple(item.having(quantity=units) for item, units in _counts(choice).values())


def _loss(choice: _Choice) -> float:
    """Its cost, and for each row a bother: one of the base coin, or less if some of the row is kept."""
    cost = sum(run.cost * run.units for source, steps in choice.items() for run in source.taken(steps))
    return cost + sum(1 if units == item.quantity else 0.25 for item, units in _counts(choice).values())


def _need(choice: _Choice) -> Need:
    return max(run.need for source, steps in choice.items() for run in source.taken(steps))
