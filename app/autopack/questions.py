"""The three questions. Each gives a plan that the ordinary ledger has judged, or raises Refused or Cancelled."""

from dataclasses import replace

from app.autopack.deal import Move, units_by_row
from app.autopack.obstacles import obstacles, trouble
from app.autopack.plan import Plan, Question
from app.autopack.program import magnitude
from app.autopack.request import (
    GROUND,
    Request,
    Wishes,
    movable,
    site,
    to_balance,
    to_haul,
    to_lighten,
    why_it_stays,
    with_empties_as_things,
)
from app.autopack.solving import FEW_ROWS, Solution, solve, standing
from app.autopack.watch import Watch
from models.carrier import Spot
from models.categories import BODY_ARMOR
from models.edits import moves
from models.item import Item, total_value
from models.numbers import Exact, total
from models.party import Party
from rulesets.judge import Judge
from rulesets.ledger.ledger import Verdict

_USUAL = Wishes()


def balance(
    party: Party,
    carrier_id: str | None = None,
    *,
    group: str | None = None,
    wishes: Wishes = _USUAL,
    watch: Watch | None = None,
) -> Plan:
    """Everyone legal, then the lowest worst level, the lowest sum of levels and the fewest moves.

    With `carrier_id`, that carrier repacks their own gear; with `group`, only its members take part. The plan is
    `met` if those concerned end up legal.
    """
    return _answer("balance", to_balance(party, wishes, carrier_id, group), watch or Watch())


def haul(
    party: Party,
    stash_id: str,
    max_level: int = 0,
    *,
    group: str | None = None,
    wishes: Wishes = _USUAL,
    watch: Watch | None = None,
) -> Plan:
    """The most value out of a stash, with everyone legal and nobody above `max_level`."""
    return _answer("haul", to_haul(party, wishes, stash_id, max_level, group), watch or Watch())


def lighten(
    party: Party, carrier_id: str, max_level: int = 0, *, wishes: Wishes = _USUAL, watch: Watch | None = None
) -> Plan:
    """The least value that a carrier must put on the ground to be legal at `max_level` or below."""
    request, watch = to_lighten(party, wishes, carrier_id, max_level), watch or Watch()
    if not (armor := _armor_in_the_way(request)):
        return _answer("lighten", request, watch)
    if not wishes.armor or armor.id in wishes.pinned or (armor.id, GROUND) in wishes.declined:
        return replace(_answer("lighten", request, watch), armor=None if wishes.armor else armor)
    # Armor can set a level by itself, which no sum shows. So it comes off first, and the rest is planned without it.
    off = Move(armor, armor.quantity, Spot(carrier_id, "worn"), Spot(carrier_id, "dropped"))
    rest = _answer(
        "lighten", to_lighten(moves.move(party, [armor.id], off.target), wishes, carrier_id, max_level), watch
    )
    worth = total_value([armor])
    return replace(
        rest,
        before=party,
        moves=(off, *rest.moves),
        left=(armor, *rest.left),
        value=rest.value + worth,
        bound=rest.bound + worth,
    )


def _with_pins(party: Party, wishes: Wishes) -> Party:
    pinned = [found.item.evolve(pinned=True) for key in sorted(wishes.pinned) if (found := party.find(key))]
    return moves.replace(party, *pinned) if pinned else party


def _bare(request: Request) -> Judge:
    """The party with only what may not be left."""
    free = [row.item.id for row in request.rows if request.wishes.all_gear or not request.keeper(row)]
    return Judge(moves.remove(_with_pins(request.party, request.wishes), free))


def _armor_in_the_way(request: Request) -> Item | None:
    """What is worn, if the level cannot be reached with it on and comes nearer with it off."""
    [key], bare = request.judged, _bare(request)
    if bare[key].legal and bare[key].level <= (request.level or 0):
        return None
    suits = (one for one in request.party.by_id[key].worn if one.category in BODY_ARMOR)
    free = (one for one in suits if not one.pinned and not one.contents)
    return next(
        (one for one in free if trouble(Judge(moves.remove(bare.party, [one.id]))[key]) < trouble(bare[key])), None
    )


def _answer(question: Question, request: Request, watch: Watch) -> Plan:
    before, solution = request.party, solve(request, watch)
    if question == "lighten":
        request, solution = _leaving_empties(request, solution, watch)
    party, made, out_of_time = _with_pins(solution.party, request.wishes), solution.moves, watch.ran_out
    planned, reached = Judge(party), standing(request, party)
    failing = reached.illegal or (request.level is not None and reached.worst)
    in_the_way = []
    if failing:
        bare, kept = _bare(request), {row.item.id for row in request.rows if request.keeper(row)}
        in_the_way = [one for key in request.judged for one in obstacles(planned[key], bare[key], request.level, kept)]
    would_meet = would_help = False
    held_back = not request.wishes.all_gear and any(map(request.keeper, request.rows))
    if held_back and (failing or (reached.worst and len(request.rows) <= FEW_ROWS)):
        own = [row for row in request.rows if not request.is_loot(row) or before.by_id[row.spot.carrier].on]
        freely = request._replace(rows=own, wishes=request.wishes._replace(all_gear=True))
        other = standing(request, solve(freely, watch, levels_only=True).party)
        would_help = other._replace(excess=0) < reached._replace(excess=0)
        would_meet = bool(failing) and not other.illegal and (request.level is None or not other.worst)
    would_spare = False
    if held_back and solution.missed and not failing and len(request.rows) <= FEW_ROWS:
        freer = solve(request._replace(wishes=request.wishes._replace(all_gear=True)), watch)
        would_spare = freer.proven and freer.missed < solution.missed
    left, value = _left_and_value(request, party, made)
    # Only then could more room have helped.
    cramped = len(request.judged) > 1 and (reached.illegal or reached.worst or left)
    penalised = question == "balance" and bool(reached.illegal or reached.worst)
    return Plan(
        question,
        before,
        party,
        tuple(made),
        tuple(in_the_way),
        left,
        value,
        bound=magnitude(solution.floor),
        proven=solution.proven,
        given_up=0 if solution.least is None else max(0, (-value if request.stash else value) - solution.least),
        out_of_time=out_of_time,
        all_gear="meets" if would_meet else "helps" if would_help else "spares" if would_spare else None,
        held_back=held_back,
        unpriced=_unpriced(request, made),
        fixed=_fixed(request, party),
        idle=tuple(party.by_id[key] for key in request.judged if cramped and key in request.parked),
        penalised=penalised,
        burdened=_burdened(request, planned) if penalised else None,
    )


def _leaving_empties(request: Request, usual: Solution, watch: Watch) -> tuple[Request, Solution]:
    """The better of the usual lightening and one that may leave empty bags."""
    cost = _cost(request, usual)
    other = with_empties_as_things(request) if any(cost) else None
    return (other, rival) if other and _cost(other, rival := solve(other, watch)) < cost else (request, usual)


def _cost(request: Request, solution: Solution) -> tuple[Exact, ...]:
    """Of a lightening. Of two, the lesser is the better."""
    value = _left_and_value(request, solution.party, solution.moves)[1]
    return *standing(request, solution.party), value + solution.missed + len(_unpriced(request, solution.moves))


def _burdened(request: Request, planned: Judge) -> Verdict | None:
    laden = [planned[key] for key in request.judged if any(trouble(planned[key]))]
    rows = [row for one in laden for row in movable(one.carrier, one.ruleset)]
    bare, owners = Judge(moves.remove(planned.party, [row.item.id for row in rows])), {row.spot.carrier for row in rows}
    helped = (one for one in laden if one.carrier.id in owners and trouble(bare[one.carrier.id]) < trouble(one))
    return max(helped, key=trouble, default=None)


def _left_and_value(request: Request, party: Party, made: list[Move]) -> tuple[tuple[Item, ...], Exact]:
    if request.stash is None:
        left = tuple(move.item.evolve(quantity=move.units) for move in made if site(move.target) == GROUND)
        return left, total_value(left)
    remaining = party.by_id[request.stash].index.values()
    taken = total((move.item.value, move.units) for move in made if move.source.carrier == request.stash)
    left = tuple(row.item.evolve(contents=()) for row in remaining if row.item.quantity)
    return tuple(sorted(left, key=lambda item: -item.value * item.quantity)), taken


def _fixed(request: Request, after: Party) -> dict[str, str]:
    if request.stash is None:
        return {}
    now, reasons = after.by_id[request.stash].index, {}
    for key, row in request.party.by_id[request.stash].index.items():
        if row.item.quantity and key in now and (why_it_stays(row) or key in request.wishes.pinned):
            reasons[key] = why_it_stays(now[key]) or "emptied: haul again to take it"
    return reasons


def _unpriced(request: Request, made: list[Move]) -> tuple[Item, ...]:
    """The things with no price that are left behind, wholly or in part."""
    if request.stash is None:
        return tuple(move.item for move in made if site(move.target) == GROUND and not move.item.value)
    loot = [row.item for row in request.rows if request.is_loot(row) and not row.item.value]
    taken = units_by_row(made)
    return tuple(one for one in loot if taken[one.id] < one.quantity)
