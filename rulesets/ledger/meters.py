"""A meter: a pool read against a ladder of thresholds."""

from dataclasses import dataclass
from functools import cached_property
from math import ceil, floor
from typing import Literal, NamedTuple

from models.numbers import Exact, tidy
from models.units import Units
from rulesets.ledger.pools import Pool


class Step(NamedTuple):
    """A threshold at `times` × the limit + `plus`, past which the meter gives `level`."""

    times: Exact
    level: int
    # What passing it brings, to finish "1 lb more costs …" or "room for 2 slots more before …".
    name: str
    plus: Exact = 0
    # Whether reaching the threshold already counts as passing it.
    closed: bool = False


class Ladder(NamedTuple):
    """Steps in rising order, whose levels never fall."""

    steps: tuple[Step, ...] = ()
    # The levels added by each further multiple of the limit after the last step.
    repeat: int = 0
    # The level before the first step.
    base: int = 0

    def step(self, index: int) -> Step | None:
        if index < len(self.steps):
            return self.steps[index]
        if not self.repeat:
            return None
        last, further = self.steps[-1], index + 1 - len(self.steps)
        return last._replace(times=last.times + further, level=last.level + further * self.repeat)


def multiples(levels: int, name: str) -> Ladder:
    """`levels` more for every multiple of the limit that is reached."""
    return Ladder((Step(1, levels, name, closed=True),), repeat=levels)


class Headroom(NamedTuple):
    """How much more, unrounded, takes the meter to `step`: exactly that if `closed`, else anything above."""

    amount: Exact
    closed: bool
    step: Step


@dataclass(eq=False)
class Meter:
    key: str
    title: str
    unit: str
    # The load, before any rounding.
    pool: Pool
    # None for a stash.
    limit_pool: Pool | None
    ladder: Ladder
    # The rule, in plain words.
    rule: str
    rounding: Literal["down", "up"] | None = None
    # Past this, or for some rules at it, the load is illegal.
    ceiling: Exact | None = None
    ceiling_closed: bool = False

    @cached_property
    def rounded(self) -> Pool:
        if self.rounding is None:
            return self.pool
        return Pool(self.title, lot=1, round_up=self.rounding == "up", children=[self.pool])

    @property
    def value(self) -> Exact:
        return self.rounded.value

    @property
    def limit(self) -> Exact | None:
        return self.limit_pool.value if self.limit_pool else None

    def threshold(self, step: Step) -> Exact:
        return tidy(step.times * (self.limit or 0) + step.plus)

    @cached_property
    def passed(self) -> int:
        """How many steps the value is past."""
        value = over = self.value
        for index, step in enumerate(self.ladder.steps):
            over = value - self.threshold(step)
            if over < 0 or (over == 0 and not step.closed):
                return index
        steps, limit = self.ladder.steps, self.limit
        if not self.ladder.repeat or limit is None or limit <= 0:
            return len(steps)
        return len(steps) + (over // limit if steps[-1].closed else -(-over // limit) - 1)

    @cached_property
    def level(self) -> int:
        step = self.ladder.step(self.passed - 1) if self.passed else None
        return step.level if step else self.ladder.base

    @cached_property
    def headroom(self) -> Headroom | None:
        """The way to the next step that raises the level, if there is one."""
        index = self.passed
        while (step := self.ladder.step(index)) and step.level <= self.level:
            index += 1
        return self._way_to(step) if step else None

    def _way_to(self, step: Step) -> Headroom | None:
        edge, closed = self.threshold(step), step.closed
        if self.rounding:
            first_past = ceil(edge) if closed else floor(edge) + 1
            edge, closed = (first_past, True) if self.rounding == "down" else (first_past - 1, False)
        return Headroom(tidy(edge - self.pool.value), closed, step) if edge >= self.pool.value else None

    def headroom_text(self, units: Units) -> str:
        """To the next level, or to the hard limit if that comes first."""
        way = self.headroom
        if self.ceiling is not None and self.pool.column:
            hard = self._way_to(Step(0, self.level, "", self.ceiling, self.ceiling_closed))
            if hard is None or (hard.closed and not hard.amount):
                return ""
            if way is None or hard.amount < way.amount:
                more = units.amount(hard.amount, self.unit)
                room = f"Room for {more} more before the hard limit" if hard.amount else "No room for any more"
                return f"{more} more is too much to carry" if hard.closed else room
        if way is None:
            return ""
        amount, closed, step = way
        if closed:
            return f"{units.amount(amount, self.unit)} more costs {step.name}"
        if amount:
            return f"Room for {units.amount(amount, self.unit)} more before {step.name}"
        return f"Any more means {step.name}"

    def reading(self, units: Units, *, with_unit: bool = True) -> str:
        """ "73 of 35 lb"."""
        last = units.amount if with_unit else units.figure
        if self.limit is None:
            return last(self.value, self.unit)
        return f"{units.figure(self.value, self.unit)} of {last(self.limit, self.unit)}"

    def _edge(self, step: Step) -> Exact:
        """A load that is rounded meets a threshold only at a whole number."""
        edge = self.threshold(step)
        return edge if self.rounding is None else ceil(edge) if step.closed else floor(edge)

    def ticks(self, reach: Exact = 0) -> list[tuple[Exact, Step]]:
        """The thresholds worth drawing: all of a short ladder, else up to the first beyond `reach`."""
        if not self.ladder.repeat or not self.limit or self.limit < 0:
            indexes = range(len(self.ladder.steps))
        else:
            count = max(3, len(self.ladder.steps), max(reach, self.value) // self.limit + 1)
            stride = -(-count // 8)
            indexes = range(stride - 1, count + stride - 1, stride)
        return [(self._edge(step), step) for index in indexes if (step := self.ladder.step(index))]
