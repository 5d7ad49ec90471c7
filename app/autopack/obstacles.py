"""What stands between a plan and the request."""

from collections.abc import Container, Iterator
from math import ceil, floor
from typing import NamedTuple

from models.carrier import Located
from models.numbers import Exact, tidy
from models.units import Units, listed
from rulesets.ledger.explain import problem_text, shares
from rulesets.ledger.facts import Problem
from rulesets.ledger.ledger import Verdict
from rulesets.ledger.meters import Meter

_MOST_NAMED = 3
_HELD_BY = {"worn": "worn", "hands": "held", "dragged": "dragged"}


def trouble(verdict: Verdict) -> tuple[int, int]:
    return len(verdict.problems), verdict.level


class Obstacle(NamedTuple):
    """A carrier's rule that stays broken, or else the meters that keep them above the level asked for."""

    verdict: Verdict
    problem: Problem | None
    # Each meter with how much would have to come off it.
    excesses: tuple[tuple[Meter, Exact], ...] = ()
    # Whether what auto-pack may not move is enough to cause it.
    fixed: bool = False
    # Whether that accounts for only a part of the excess.
    partly: bool = False
    # The largest of those things, each with why it stays.
    causes: tuple[tuple[str, str], ...] = ()

    def text(self, units: Units) -> str:
        name = self.verdict.carrier.name
        cause = ", from what may not be moved" if self.fixed else ""
        cause = ", and still over with all movable gear gone" if self.fixed and self.partly else cause
        if self.causes:
            named = listed([f"{thing} ({why})" for thing, why in self.causes], _MOST_NAMED)
            cause += f", because of {named}" if self.partly else f": {named}"
        if self.problem:
            stays = ", and auto-pack may not move it" if self.fixed and self.problem.misplaced else cause
            return f"{name}: {problem_text(self.problem, units)}{stays}"
        amounts = " and ".join(
            f"{units.amount(excess, meter.unit or meter.title.lower())} too much"
            if excess
            else f"{meter.title.lower()} right at its limit"
            for meter, excess in self.excesses
        )
        if not amounts:
            return f"{name}: {self.verdict.label} at best, whatever is carried"
        return f"{name}: {amounts}{cause}"


def obstacles(planned: Verdict, bare: Verdict, level: int | None, personal: Container[str]) -> Iterator[Obstacle]:
    """The figures are the plan's own. `bare` is the carrier with only what may not move, `personal` rows among it."""

    def causes(meters: list[Meter]) -> tuple[tuple[str, str], ...]:
        counted = shares(meters[0]) if meters else {}
        rows = [row for key, row in bare.carrier.index.items() if counted.get(key, 0) > 0]
        rows.sort(key=lambda row: -counted[row.item.id])
        return tuple((row.item.title, "personal gear" if row.item.id in personal else _why_fixed(row)) for row in rows)

    unavoidable = {problem.key: problem for problem in bare.problems}
    for problem in planned.problems:
        same = unavoidable.get(problem.key)
        partly = bool(same and same.cap and problem.cap and same.cap.excess < problem.cap.excess)
        capped = [meter for meter in bare.meters if same and same.cap and same.cap.pool is meter.pool]
        yield Obstacle(planned, problem, fixed=same is not None, partly=partly, causes=causes(capped))
    if level is not None and planned.level > level:
        excesses, least = tuple(_excesses(planned, level)), tuple(_excesses(bare, level))
        partly = [amount for _, amount in excesses] != [amount for _, amount in least]
        yield Obstacle(planned, None, excesses, bare.level > level, partly, causes([meter for meter, _ in least]))


def _why_fixed(row: Located) -> str:
    if row.item.pinned:
        return "pinned"
    if row.inside:
        return f"in {row.inside[-1].name}"
    return _HELD_BY.get(row.spot.place, "shared" if row.item.shared_with else "a container")


def _excesses(verdict: Verdict, level: int) -> Iterator[tuple[Meter, Exact]]:
    surplus = verdict.level - level
    for meter in verdict.meters:
        aim = max(meter.level - surplus, meter.ladder.base)
        if aim >= meter.level:
            continue
        surplus -= meter.level - aim
        # The first step that gives more than the aim. A ladder may be endless, so it is found by halving.
        low, high = 0, meter.passed - 1
        while low < high:
            middle = (low + high) // 2
            step = meter.ladder.step(middle)
            low, high = (low, middle) if step and step.level > aim else (middle + 1, high)
        if step := meter.ladder.step(low):
            edge = meter.threshold(step)
            if meter.rounding:
                edge = ceil(edge) - 1 if step.closed else floor(edge)
            yield meter, tidy(meter.value - edge)
