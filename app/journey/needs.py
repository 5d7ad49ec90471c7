"""What a stretch of road asks for beyond what is carried, and filling vessels for it."""

from collections.abc import Sequence
from math import ceil

from app.journey import supplies
from app.journey.supplies import SUPPLIES, Demand, Supply, each
from app.placing import Piece, place
from app.session.outcomes import Outcome, is_harmless
from models.carrier import Carrier
from models.edits import moves, uses
from models.item import Item
from models.journey import Leg
from models.numbers import Exact, divide, tidy
from models.ownership import is_personal
from models.party import Party
from rulesets.judge import Judge

RESTOWED = "water moved out of a bag that was too full"


def shortfalls(judge: Judge, members: Sequence[Carrier], road: Sequence[Leg]) -> list[dict[Supply, Exact]]:
    """For each day, how much more of each supply it takes to get that far. Water is counted in full vessels."""
    held, needs = supplies.stores(judge.party, members), {one.id: supplies.needs_of(judge, one) for one in members}
    loose = supplies.stock((one for one in held if not uses.is_vessel(one.row.item) and not one.personal), "water")
    sums: Demand = {supply: {} for supply in SUPPLIES}
    # What each dry spell that is over asked of more than the vessels.
    spells, found = list[Exact](), []
    for leg in road:
        if leg.water and sums["water"]:
            spells.append(supplies.lacking(held, "water", sums["water"]) + loose)
            sums["water"] = {}
            held = [
                store
                for store in held
                if not store.personal or uses.is_vessel(store.row.item) or not each(store.row.item, "water")
            ]
        for supply, daily in supplies.demand(needs, leg).items():
            sums[supply] = sums[supply] | {key: sums[supply].get(key, 0) + need for key, need in daily.items()}
        lacking = {supply: supplies.lacking(held, supply, sums[supply]) for supply in SUPPLIES}
        # Vessels serve in every dry spell, and other water only once.
        dry = sorted([*spells, lacking["water"] + loose], reverse=True)
        lacking["water"] = max(divide(sum(dry[:count]) - loose, count) for count in range(1, len(dry) + 1))
        found.append({supply: tidy(amount) for supply, amount in lacking.items() if amount > 0})
    return found


def _holds(vessel: Item) -> Exact:
    return (vessel.provides and vessel.provides.water) or 0


def filled_for(judge: Judge, members: Sequence[Carrier], road: Sequence[Leg]) -> Party:
    """With the water that the road lacks, in the smallest vessels first. Only a cask is filled part way."""
    party, ids = judge.party, [one.id for one in members]

    def lacking(party: Party) -> Exact:
        return shortfalls(Judge(party), [party.by_id[key] for key in ids], road)[-1].get("water", 0)

    if not road or not any(map(uses.low_vessels, members)) or not (lack := lacking(party)):
        return party
    # Nobody else drinks from these, so they cannot be set against the company's need.
    if own := [
        one for key in ids for one in uses.low_vessels(party.by_id[key]) if is_personal(party, party.locate(one.id))
    ]:
        lack = lacking(party := uses.filled(party, own))
    rows: dict[str, tuple[Item, ...]] = {}
    least_laden = sorted(ids, key=lambda key: judge[key].standing)
    for vessel in sorted((one for key in least_laden for one in uses.low_vessels(party.by_id[key])), key=_holds):
        if lack > 0 and vessel.uses and vessel.quantity:
            a_use = divide(_holds(vessel) * vessel.quantity, vessel.uses.most)
            poured = ceil(divide(lack, a_use)) if _holds(vessel) > 1 else vessel.uses.most
            rows[vessel.id] = (new := uses.with_left(vessel, vessel.uses.left + poured),)
            lack -= (each(new, "water") - each(vessel, "water")) * vessel.quantity
    return uses.restacked(party, rows) if rows else party


def topped_up(judge: Judge, ids: Sequence[str]) -> Party:
    """Vessels are filled only while that slows nobody, the smallest first."""
    for key in ids:
        for vessel in sorted(uses.low_vessels(judge.party.by_id[key]), key=_holds):
            if is_harmless(judge, after := Judge(uses.filled(judge.party, [vessel])), key):
                judge = after
    return judge.party


def restowed(dry: Judge, filled: Party, ids: Sequence[str]) -> tuple[Party, list[str]]:
    """Vessels that have become too heavy for their bag go where their bearer has room. Also gives whose did."""
    moved = []
    for key in (key for key in ids if filled.by_id[key] is not dry.party.by_id[key]):
        outcome = Outcome(dry[key], Judge(filled)[key])
        bags = {one.item for one in outcome.new_problems if one.cap and one.item}
        inside = (row for row in filled.by_id[key].index.values() if any(bag.id in bags for bag in row.inside))
        vessels = [item.id for item, _, _ in inside if uses.is_vessel(item) and uses.fill(item) and not item.pinned]
        if rows := moves.outermost(filled, vessels):
            after = place(moves.remove(filled, vessels), key, [Piece(row.item, at=row.spot) for row in rows])
            if len(Judge(after)[key].problems) < len(outcome.after.problems):
                filled = after
                moved.append(key)
    return filled, moved
