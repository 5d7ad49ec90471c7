"""One request, solved: the goals in their order, and what is proven of the result."""

from contextlib import suppress
from fractions import Fraction
from heapq import nlargest
from math import ceil
from typing import NamedTuple

from app.autopack.deal import Move, carry_out, deal
from app.autopack.model import Model
from app.autopack.program import Linear, add_up
from app.autopack.request import Request
from app.autopack.search import LEEWAY, Search, budget_for
from app.autopack.tuning import HASTY, INCURIOUS
from app.autopack.watch import OutOfTime, Watch
from models.item import total_value
from models.numbers import Exact
from models.party import Party
from rulesets.judge import Judge
from rulesets.ledger.ledger import Verdict

# More carriers than this are planned a squad at a time, each with the use of the roomiest beasts and vehicles.
_CROWD, _SQUAD, _TRAIN = 30, 12, 4
# Up to so many rows, a second opinion on the levels costs little.
FEW_ROWS = 100
_ANY_GAP = 10**6


class Standing(NamedTuple):
    """By the ordinary ledger. Of two, the lesser is the better."""

    illegal: int
    excess: Exact
    # The most levels that anyone is above the one asked for, and the sum of those.
    worst: int
    levels: int

    def highest(self, request: Request) -> int | None:
        """No plan that is as good takes anyone above this level."""
        return None if self.illegal else self.worst + (request.level or 0)


class Solution(NamedTuple):
    party: Party
    moves: list[Move]
    # Whether no plan has a better standing.
    proven: bool
    # No plan with that standing has a lower loss than `floor`, and one was found with `least`.
    floor: Exact = 0
    least: Exact | None = None
    # How much the last supplies that it leaves are missed.
    missed: Exact = 0


def standing(request: Request, party: Party) -> Standing:
    judge = Judge(party)
    verdicts = [judge[carrier_id] for carrier_id in request.judged]
    over = [max(0, verdict.level - (request.level or 0)) for verdict in verdicts]
    excess = sum(
        problem.cap.excess + problem.cap.strict if problem.cap else problem.misplaced
        for verdict in verdicts
        for problem in verdict.problems
    )
    return Standing(sum(not verdict.legal for verdict in verdicts), excess, max(over, default=0), sum(over))


def solve(request: Request, watch: Watch, *, levels_only: bool = False) -> Solution:
    """With `levels_only`, it stops once the standing is as good as it gets."""
    if len(request.judged) <= _CROWD:
        return _solve_together(request, watch, levels_only)
    party, judge, originals = request.party, Judge(request.party), {row.item.id: row.item for row in request.rows}
    # Each squad gets its share of the overloaded and of those with room.
    ranked = sorted(request.judged, key=lambda key: (not judge[key].legal, judge[key].level))
    count, found = ceil(len(ranked) / _SQUAD), list[Move]()
    # The baggage train serves every squad. Its own gear goes with the first, before anything joins its stacks.
    beasts = (key for key in ranked if party.by_id[key].kind != "character" and key not in request.parked)
    train = set(nlargest(_TRAIN, beasts, key=lambda key: _room(judge[key])))
    squads = [set(ranked[number::count]) - train for number in range(count)]
    squads[0] |= train
    with suppress(OutOfTime):
        for number, squad in enumerate(squads):
            watch.allot(number / count, (number + 1) / count)
            watch.check()
            solution = _solve_together(_for_squad(request, party, squad, train), watch, levels_only)
            party = solution.party
            found += [move._replace(item=originals[move.item.id]) for move in solution.moves]
    watch.allot(0, 1)
    return Solution(party, found, request.stash is None and not any(standing(request, party)))


def _room(verdict: Verdict) -> Exact:
    meter = verdict.meters[0]
    return (meter.limit or 0) - meter.value


def _for_squad(request: Request, party: Party, squad: set[str], train: set[str]) -> Request:
    """The squad's own gear and what is left of the loot, with the verdicts of whoever bears them."""
    givers, takers = squad | {request.stash}, squad | train
    rows = (party.by_id[row.spot.carrier].index.get(row.item.id) for row in request.rows if row.spot.carrier in givers)
    judged = takers | {bearer.id for key in takers for bearer in party.bearers(party.by_id[key])}
    return request._replace(
        party=party,
        rows=[row for row in rows if row],
        targets=[target for target in request.targets if target.spot.carrier in takers],
        judged=[key for key in request.judged if key in judged],
    )


def _solve_together(request: Request, watch: Watch, levels_only: bool) -> Solution:
    before, start = request.party, standing(request, request.party)
    if not any(start) and (request.stash is None or levels_only):
        return Solution(before, [], True)
    budget = budget_for(len(request.rows), len(request.judged))
    try:
        watch.step("Weighing every choice", 0)
        model = Model(request, watch, by_row=budget.by_row, highest=start.highest(request))
    except OutOfTime:
        return Solution(before, [], False)
    heaped, burden = model.spare_the_overloaded() if request.stash and any(start) else (Linear({}), Linear({}))
    stranded, missed = model.essentials()
    search, goals = Search(model, budget, watch), model.goals
    faithful = model.program.faithful and tuple(goal.at(search.best) for goal in goals[:4]) == start
    proven, least = False, None
    floor = enough = model.program.bounds.least(goals.loss)
    with suppress(OutOfTime):
        if levels_only:
            _try_levels(model, search, heaped)
        else:
            watch.step("Making everyone legal", 0.15)
            lowest = [search.meet(goals.illegal), search.meet(goals.excess, 4 * budget.gap)]
            watch.step("Lowering the levels", 0.35)
            lowest += [search.meet(goal) for goal in (heaped, goals.worst, goals.levels, goals.clumsiness)]
            watch.step("Choosing what to carry", 0.55)
            if missed.terms:
                search.meet(stranded)
                # This settles only how many of the last supplies go. What has no price counts as one coin here.
                search.minimise(add_up([goals.loss, goals.unpriced, missed]), budget.gap)
                search.hold(missed, missed.at(search.best))
            # No loot is worth loading the overloaded or burying a sword, and what has no price is the last to be left.
            first = [burden, *[goals.intrusion] * (not request.wishes.all_gear)] if request.stash else [goals.unpriced]
            lowest += [search.meet(goal) for goal in first]
            proven = all(lowest)
            try:
                search.minimise(goals.loss, budget.gap)
            finally:
                floor, least = search.floor, goals.loss.at(search.best)
                enough = floor + LEEWAY * _at_stake(request, floor)
                search.hold(goals.loss, max(least, enough))
            watch.step("Tidying up", 0.85)
            _tidy(model, search)
    search.best = model.program.complete(search.best)
    moves, point = deal(model, search.best, None if levels_only else enough, watch)
    party = carry_out(before, moves)
    reached = standing(request, party)
    if reached > start:
        return Solution(before, [], False)
    # Where the program and the ledger differ, the program's bounds prove nothing.
    proven &= faithful and tuple(goal.at(point) for goal in goals[:4]) == reached
    return Solution(party, moves, proven, floor, least, missed.at(point))


def _at_stake(request: Request, loss: Exact) -> Exact:
    """The value taken or left. If most is left, the little that is kept counts instead, so that it is not left too."""
    kept = total_value(row.item for row in request.rows) - loss
    return -loss if loss < 0 else min(loss, kept)


def _try_levels(model: Model, search: Search, heaped: Linear) -> None:
    """With many rows it stops once it is plain that the request cannot be met."""
    goals, gap = model.goals, 0 if len(model.request.rows) <= FEW_ROWS else _ANY_GAP
    for goal in (goals.illegal, goals.worst, goals.levels):
        if goal is goals.worst:
            search.meet(heaped)
        search.minimise(goal, gap)
        if gap and (goal.at(search.best) or model.request.level is None):
            return
        search.hold(goal, goal.at(search.best))


def _tidy(model: Model, search: Search) -> None:
    """Spends the leeway on what has no price, then on few moves and whole stacks, and takes back the rest of it."""
    goals = model.goals
    search.meet(goals.unpriced, 0 if model.by_row else Fraction(1, 4))
    if model.by_row:
        trouble, awkwardness = model.tidiness()
        search.meet(goals.intrusion)
        search.meet(trouble)
        if not search.budget.thorough:
            search.budget = search.budget._replace(options=HASTY | INCURIOUS)
        search.meet(goals.loss, 0 if search.budget.thorough else LEEWAY / 2)
        search.meet(model.levels_gained())
        if search.budget.thorough:
            search.meet(awkwardness)
    elif goals.loss.at(search.best) == model.program.bounds.least(goals.loss) < 0:
        # All is taken, so there may be room to spare.
        search.meet(goals.loss)
        search.meet(model.levels_gained())
    elif not goals.loss.at(search.best):
        search.start_afresh()
