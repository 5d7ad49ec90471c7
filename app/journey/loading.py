"""Who carries the supplies, once it is settled what is bought."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import product
from math import ceil
from statistics import median_low

from app.autopack import Move, Watch
from app.autopack.deal import carry_out, deal, units_by_row
from app.autopack.model import Model
from app.autopack.program import Linear, add_up, combine, constant
from app.autopack.quotes import UNWIELDY, Offer
from app.autopack.request import Request
from app.autopack.search import Budget, Search
from app.autopack.solving import Standing, standing
from app.autopack.tuning import HASTY, NO_PRESOLVE
from app.autopack.watch import OutOfTime
from app.journey import supplies
from app.journey.supplies import Supply, each
from models.edits import moves
from models.item import Item
from models.journey import LONGEST_JOURNEY
from models.numbers import Exact
from rulesets.judge import Judge
from rulesets.ledger.meters import Meter

# For how many days one likes to have one's own with one. All have the first figure before anyone has the second.
_OWN_DAYS: dict[str, dict[Supply, tuple[int, ...]]] = {
    "character": {"food": (1, 3), "water": (1,)},
    "animal": {"feed": (1, LONGEST_JOURNEY)},
}
# Percentages of the way to the next level. A load counts once more against a plan for each that it is past.
_BRINK, _FULLNESS = (90, 93, 96, 98), range(5, 100, 5)
# The same for percentages of a carrier's part of what is bought.
_OF_A_PART = (100, 150, 200)
# A load counts in these parts of a middling carrier's room, and so many may be at the brink for the sake of order.
_PARTS, _LENIENCE = 100, 5
# With presolve, the many parts of each load can take a second.
_BUDGET, _NEAR_ENOUGH = Budget(True, 0, 30, options=HASTY | NO_PRESOLVE), Fraction(1, 200)

Arrival = tuple[Item, Offer, Linear]


def share_out(request: Request, bought: list[Move], watch: Watch) -> list[Move]:
    """The same goods out of the market, to no worse a standing, as a quartermaster would load them."""
    counts = units_by_row(bought)
    party = moves.replace(request.party, *(move.item.evolve(quantity=counts[move.item.id]) for move in bought))
    request, allowed = request._replace(party=party, rows=list(map(party.locate, counts))), _standing(request, bought)
    with suppress(OutOfTime):
        watch.step("Sharing out the load", 0.9)
        if counts and (shared := _load(request, allowed, watch)) and _standing(request, shared) <= allowed:
            return shared
    return bought


def _standing(request: Request, planned: list[Move]) -> Standing:
    return standing(request, carry_out(request.party, planned))


def _load(request: Request, allowed: Standing, watch: Watch) -> list[Move] | None:
    model = Model(request, watch, by_row=True, highest=allowed.highest(request))
    if any(allowed):
        model.spare_the_overloaded()
    search = Search(model, _BUDGET, watch)
    for goal, most in zip(model.goals, allowed, strict=False):
        search.hold(goal, most)
    arrivals = [(flow.row.item, offer, units) for flow in model.flows for offer, units in flow.arriving]
    unsold = constant(sum(row.item.quantity for row in request.rows)).minus(add_up(units for *_, units in arrivals))
    search.meet(unsold)
    if unsold.at(search.best):
        return None
    search.meet(model.goals.clumsiness)
    search.meet(add_up(units for _, offer, units in arrivals if offer.spot[1:] == ("hands", None)))
    search.meet(_levels(model))
    point = model.program.complete(search.best)
    for level in model.levels.values():
        search.hold(level, level.at(point))
    loaded = Judge(carry_out(request.party, deal(model, point, None, watch)[0]))

    brink = _crowding(model, loaded, _BRINK)
    search.minimise(brink, _NEAR_ENOUGH)
    search.hold(brink, brink.at(search.best) + _LENIENCE)
    search.meet(add_up(_misfits(model, arrivals)))
    search.meet(brink, _NEAR_ENOUGH)
    search.meet(_crowding(model, loaded, _FULLNESS), _NEAR_ENOUGH)

    shares: dict[tuple[str, str], list[Linear]] = {}
    for item, offer, units in arrivals:
        shares.setdefault((item.id, offer.spot.carrier), []).append(units)
    search.meet(add_up(_beyond_their_part(model, loaded, shares)), _NEAR_ENOUGH)

    # Each keeps what they now have, in the most natural of their places.
    for share in map(add_up, shares.values()):
        model.program.require(share, share.at(search.best))
    search.meet(model.tidiness()[1], _NEAR_ENOUGH)
    return deal(model, model.program.complete(search.best), None, watch)[0]


def _levels(model: Model) -> Linear:
    """As few as can be, and those on the strongest, to whom a level gives the most room."""
    ranked = sorted(model.quotes.ledgers, key=lambda ledger: -(ledger.meters[0].limit or 0))
    return combine((len(ranked) ** 2 + rank, model.levels[one.carrier.id]) for rank, one in enumerate(ranked))


def _edge(meter: Meter) -> Exact:
    """The load at which the next level begins, or the most that is legal."""
    edges = (meter.headroom and meter.pool.value + meter.headroom.amount, meter.ceiling)
    return min((edge for edge in edges if edge is not None), default=meter.limit or 0)


def _crowding(model: Model, loaded: Judge, marks: Sequence[int]) -> Linear:
    """It is least where all are equally full."""
    alike: dict[str, list[tuple[Linear, Exact]]] = {}
    for ledger in model.quotes.ledgers:
        for meter, now in zip(ledger.meters, loaded[ledger.carrier.id].meters, strict=False):
            if (load := model.translator.value(meter.pool)).terms and (edge := _edge(now)) > 0:
                alike.setdefault(meter.key, []).append((load, edge))
    parts: list[tuple[Exact, Linear]] = []
    for meters in alike.values():
        weight = Fraction(_PARTS, ceil(median_low(edge for _, edge in meters)))
        for (load, edge), mark in product(meters, marks):
            parts.append((weight, model.program.positive_part(load.plus(-Fraction(round(edge * mark), 100)))))
    crowding = combine(parts)
    # What is carried anyway is no measure of how good a plan is.
    return crowding.plus(-model.program.bounds.least(crowding))


def _beyond_their_part(model: Model, loaded: Judge, shares: dict[tuple[str, str], list[Linear]]) -> Iterator[Linear]:
    """What the rules count in lots, or not at all, is still shared by how much each can carry."""
    limits = {key: loaded[key].meters[0].limit or 0 for key in model.request.judged}
    whole, bought = sum(limits.values()) or 1, {row.item.id: row.item.quantity for row in model.request.rows}
    for ((item_id, key), units), percent in product(shares.items(), _OF_A_PART):
        part = ceil(Fraction(bought[item_id] * limits[key] * percent, whole * 100))
        yield model.program.positive_part(add_up(units).plus(-part))


def _misfits(model: Model, arrivals: list[Arrival]) -> Iterator[Linear]:
    """The days' own supplies that each lacks, and the casks and the like on people's backs."""
    party = model.request.party
    judge = Judge(party)
    for carrier in map(party.by_id.__getitem__, model.request.judged):
        coming = [(item, units) for item, offer, units in arrivals if offer.spot.carrier == carrier.id]
        held, needs = supplies.stores(party, [carrier]), supplies.needs_of(judge, carrier)
        if carrier.kind == "character":
            yield add_up(units for item, units in coming if item.weight > UNWIELDY and item.provides)
        for supply, spans in _OWN_DAYS.get(carrier.kind, {}).items():
            if need := needs[supply]:
                portions = ((each(item, supply), units) for item, units in coming if item.weight <= UNWIELDY)
                own = combine(portions, supplies.stock(held, supply)).times(Fraction(1, need))
                yield from (model.program.positive_part(constant(days).minus(own)) for days in spans)
