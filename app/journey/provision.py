"""The cheapest supplies that get everyone there within a level, and who carries them: a question to the solver."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import ceil
from typing import NamedTuple

from app.autopack import Move, Watch, Wishes
from app.autopack.deal import carry_out
from app.autopack.request import Request, is_idle, movable, targets
from app.journey import supplies
from app.journey.days import Trip, forecast, stretch
from app.journey.loading import share_out
from app.journey.needs import filled_for, shortfalls
from app.journey.shopping import shop
from app.journey.supplies import Supply, each
from app.trade import shops
from models.carrier import PLACES, Carrier, Spot
from models.edits import moves, roster, uses
from models.errors import Refused
from models.ids import seeded_ids
from models.item import Item, total_weight
from models.journey import LONGEST_JOURNEY, Leg
from models.numbers import Exact, Numeric, divide
from models.party import Party
from models.trade import Shop
from models.units import POUNDS, Units
from rulesets.judge import Judge
from rulesets.ledger.ledger import AnyRuleset

# Whom the catalogue is asked for when the party cannot carry enough.
HELPERS = ("Mule", "Porter")
_LOOT = Item(name="Room for loot", category="treasure", weight=5)
_MOST_ROOM = 100_000
# A load slows the pace, which lengthens the road, which adds to the load.
_MOST_ROUNDS = 4


class Order(NamedTuple):
    trip: Trip
    # None for the party's legs, up to the first town.
    days: int | None = None
    level: int = 0
    # The loot for which room is kept, in the unit of the ruleset's first column.
    room: Exact = 0


@dataclass(frozen=True)
class Provisions:
    # With the supplies packed, and not yet paid for.
    party: Party
    bought: tuple[tuple[Item, Spot], ...]
    # Of gear that the party had.
    moves: tuple[Move, ...]
    cost: Exact
    days: int
    # The days that the supplies last; where that is fewer, no plan within the level was found to last longer.
    reach: int
    # The ids of those who are illegal or above the level even so.
    over: tuple[str, ...]
    # Whether no plan goes further, or as far for less.
    proven: bool
    # What is needed, and not among the goods.
    unsold: tuple[Supply, ...] = ()
    # The weight of the water that is poured into their own vessels.
    poured: Exact = 0

    @property
    def met(self) -> bool:
        return self.reach == self.days and not self.over

    @property
    def lacks_room(self) -> bool:
        """Whether one more back might take them further."""
        return self.reach < self.days and not self.unsold


def provision(party: Party, order: Order, *, watch: Watch | None = None) -> Provisions:
    """Their own vessels are filled first, as far as the road needs. Raises Refused or Cancelled."""
    if not supplies.company(party, order.trip.group):
        raise Refused("There is nobody to travel")
    watch = watch or Watch()
    best = _with_water_for(None, party, order, watch)
    # Water for the whole way may be what leaves no room for food, so that less of it takes them further.
    low, high = best.reach, best.days if best.poured and best.lacks_room else 0
    while high - low > 1 and not watch.ran_out:
        plan = _with_water_for(days := (low + high) // 2, party, order, watch)
        best = max(best, plan, key=lambda one: (-len(one.over), one.reach))
        low, high = (plan.reach, high) if plan.reach >= days and not plan.over else (low, days)
    return best


def _with_water_for(wet_days: int | None, party: Party, order: Order, watch: Watch) -> Provisions:
    members, road = supplies.company(party, order.trip.group), _road(party, order)
    for _ in range(_MOST_ROUNDS):
        filled = filled_for(Judge(party), members, road[:wet_days])
        found = _plan(filled, order, road, watch)
        if len(longer := _road(found.party, order)) <= len(road):
            break
        road = longer
    # The forecast has the last word on how far it goes.
    days = forecast(Judge(found.party), order.trip, len(longer))
    reach = next((number for number, day in enumerate(days) if day.short), len(days))
    dry, wet = (
        total_weight(item for one in members for at in PLACES for item in side.by_id[one.id].at(at))
        for side in (party, filled)
    )
    return replace(found, days=len(days), reach=reach, poured=wet - dry)


def with_one_more(party: Party, order: Order, helper: Carrier, *, watch: Watch | None = None) -> Provisions:
    """The plan with another mule or porter, who eats too."""
    return provision(roster.add(party, [hired(party, order.trip.group, helper)]), order, watch=watch)


def hired(party: Party, group: str | None, helper: Carrier) -> Carrier:
    """A copy of it, to travel with this company."""
    return helper.fresh().evolve(group=supplies.company(party, group)[0].group)


def _road(party: Party, order: Order) -> list[Leg]:
    own = order.trip.legs(party)
    road = stretch(Judge(party), supplies.company(party, order.trip.group), own)
    if order.days is None and not road:
        raise Refused("The journey has no legs yet")
    if order.days is None or any(leg.town for leg in own[:-1]):
        return road[: order.days]
    return (road + [order.trip.beyond] * min(order.days, LONGEST_JOURNEY))[: order.days]


def _plan(party: Party, order: Order, road: Sequence[Leg], watch: Watch) -> Provisions:
    judge, members = Judge(party), supplies.company(party, order.trip.group)
    lacking, goods = shortfalls(judge, members, road), order.trip.goods
    # With two dry spells, only what can be refilled counts.
    refills = any(leg.water for leg in road) and any(map(uses.is_vessel, goods))
    goods = [one for one in goods if not refills or uses.is_vessel(one) or not each(one, "water")]
    unsold = tuple(supply for supply in lacking[-1] if not any(each(item, supply) for item in goods))
    with seeded_ids([list(one.index) for one in party.carriers]):
        loot = _loot(judge.ruleset, order.room)
        stock = [new for item in goods if (most := _most(item, lacking[-1])) for new in item.times(most)]
        market = Carrier(name="Market", kind="stash", rig=(*stock, *[loot] * bool(loot.quantity)))
        request = _request(roster.add(party, [market]), members, market.id, order.level)
        planned, proven = shop(request, lacking, loot, watch)
        own = [move for move in planned if move.source.carrier != market.id]
        taken = [move for move in planned if move.source.carrier == market.id]
        bought = [
            (move.item.fresh().evolve(quantity=move.units), move.target)
            for move in share_out(request._replace(party=carry_out(request.party, own)), taken, watch)
            if move.item.id != loot.id
        ]
    after = carry_out(party, own)
    for item, spot in bought:
        after = moves.put(after, [item], spot)
    packed = Judge(after)
    over = tuple(key for key in request.judged if not packed[key].legal or packed[key].level > order.level)
    # Each lot is paid for in whole coins, so that the lines add up.
    cost = sum(shops.bill(party, Shop(), [item]) for item, _ in bought)
    return Provisions(after, tuple(bought), tuple(own), cost, len(road), 0, over, proven, unsold)


def _loot(ruleset: AnyRuleset, room: Exact) -> Item:
    column = ruleset.columns[0]
    size = max(1, ruleset.nominal(_LOOT, column))
    rules = {} if column.size == "weight" else {ruleset.id: {column.size: size}}
    return _LOOT.fresh().evolve(quantity=ceil(divide(room, size)), rules=rules)


def read_room(text: str, ruleset: AnyRuleset, units: Units) -> Exact:
    """ "5" or "5 bulk", in the game's own unit. Raises BadInput."""
    unit = ruleset.columns[0].unit
    if unit != POUNDS:
        text = re.sub(rf"(?i){re.escape(unit.removesuffix('s'))}s?\s*$", "", text)
    return Numeric(most=_MOST_ROOM).read(units.read(text.strip() or "0", unit)) or 0


def _most(item: Item, lacking: dict[Supply, Exact]) -> int:
    return max((ceil(divide(need, each(item, key))) for key, need in lacking.items() if each(item, key)), default=0)


def _request(party: Party, members: Sequence[Carrier], market_id: str, level: int) -> Request:
    ruleset, bearers = Judge(party).ruleset, [one for one in members if one.kind != "stash"]
    rows = [row for one in (*members, party.by_id[market_id]) for row in movable(one, ruleset)]
    places = [target for one in bearers if not is_idle(one) for target in targets(one, ruleset)]
    return Request(party, rows, places, [one.id for one in bearers], Wishes(), level, market_id)
