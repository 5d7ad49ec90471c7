"""Who needs what, what there is of it, and how long that lasts."""

from collections.abc import Collection, Iterable, Sequence
from fractions import Fraction
from typing import Literal, NamedTuple

from app.session.shedding import last_of
from models.carrier import Carrier, Located
from models.edits.uses import fill
from models.item import Item
from models.journey import Leg
from models.numbers import Exact, tidy, total
from models.ownership import is_personal
from models.party import Party
from rulesets.judge import Judge

Supply = Literal["food", "water", "feed", "light"]
SUPPLIES: tuple[Supply, ...] = ("food", "water", "feed", "light")
# Light is the whole company's need, under this key.
EVERYONE = ""
# For each supply, a day's need by carrier id.
Demand = dict[Supply, dict[str, Exact]]

_TOOLS = ("weapon", "bow", "ammunition", "lamp", "tinder")
_BY_SIZE: dict[object, Exact] = {"tiny": Fraction(1, 4), "large": 4, "huge": 16, "gargantuan": 64}
# A day's feed is already that of a horse, which is large.
_FEED_BY_SIZE: dict[object, Exact] = {"tiny": Fraction(1, 16), "small": Fraction(1, 4), "huge": 4, "gargantuan": 16}


class Store(NamedTuple):
    row: Located
    # The id of its owner, if that is not the party, and whether nobody else may have any.
    owner: str | None
    personal: bool
    # How many full units the row comes to, and all that it has of each supply.
    units: Exact
    holds: dict[Supply, Exact]


def company(party: Party, group: str | None = None) -> list[Carrier]:
    """A group, or the party, with the stashes that it bears. Someone hidden among them takes no part."""
    members = party.company(party.usual_group if group is None else group)
    members = [one for one in members if not one.hidden] or (members if group else [])
    ids = {one.id for one in members}
    stashes = (one for one in party.carriers if one.kind == "stash" and one.on and not one.shop and not one.hidden)
    return members + [one for one in stashes if any(bearer.id in ids for bearer in party.bearers(one))]


def group_of(party: Party, carrier: Carrier | None) -> str | None:
    """Whom it travels with: its group, or None for the party."""
    return carrier.group if carrier and carrier.group and party.usual_group is not None else None


def needs_of(judge: Judge, carrier: Carrier) -> dict[Supply, Exact]:
    """Its own if it has any; else those of its kind, by its size."""
    if (needs := carrier.needs) is not None:
        return {"food": needs.food, "water": needs.water, "feed": needs.feed}
    needs = judge.party.setting.needs_of(carrier.kind)
    tables = (judge.ruleset.given_stats(carrier), *carrier.stats.values())
    # Some games give size as a number on a scale of their own.
    size = next((word.casefold() for stats in tables if isinstance(word := stats.get("size"), str)), None)
    ruled = judge[carrier.id].appetite() if carrier.has_body else None
    times = _BY_SIZE.get(size, 1) if ruled is None else ruled
    return {"food": needs.food * times, "water": needs.water * times, "feed": needs.feed * _FEED_BY_SIZE.get(size, 1)}


def demand(needs: dict[str, dict[Supply, Exact]], leg: Leg) -> Demand:
    """What has to come out of the packs on a day of this leg."""
    times: dict[Supply, int] = {"food": 1, "water": 0 if leg.water else 1 + leg.heat, "feed": int(not leg.grazing)}
    found = {
        supply: {key: own[supply] * factor for key, own in needs.items() if own[supply] and factor}
        for supply, factor in times.items()
    }
    return found | {"light": {EVERYONE: leg.light} if leg.light else {}}


def each(item: Item, supply: Supply) -> Exact:
    """What one unit holds now."""
    full: Exact = getattr(item.provides, supply, 0)
    return full * fill(item) if full and item.uses and item.uses.left != item.uses.most else full


def stores(party: Party, carriers: Iterable[Carrier]) -> list[Store]:
    """What lies on the ground is not with them, and oil is no light without something to burn it in."""
    found = [store for one in carriers for store in _with_them(party, one)]
    has_lamp = any("lamp" in store.row.item.tags for store in found)
    return [store for store in found if store.row.item.provides and (has_lamp or "fuel" not in store.row.item.tags)]


def run_out(before: Party, after: Party, carrier_ids: Collection[str]) -> str:
    """ "food, water or weapon": the necessities that these had between them, and no longer have."""
    had, has = (_necessities(side, [side.by_id[key] for key in carrier_ids]) for side in (before, after))
    gone = [kind for kind in (*SUPPLIES, *_TOOLS) if kind in had - has]
    return " or ".join(filter(None, (", ".join(gone[:-1]), *gone[-1:])))


def _necessities(party: Party, carriers: Sequence[Carrier]) -> set[str]:
    found: set[str] = {supply for store in stores(party, carriers) for supply in store.holds}
    for item, spot, _ in (row for one in carriers for row in one.index.values()):
        if item.quantity and spot.place != "dropped":
            found.update(("ammunition",) if item.category == "ammunition" else last_of(item, True).keys() & _TOOLS)
    # Whoever keeps a bow is still armed.
    return found | {"weapon"} if "bow" in found else found


def _with_them(party: Party, carrier: Carrier) -> list[Store]:
    """Whose a row is follows from the row and its bearer alone, so this is kept."""
    if "supplies" not in carrier.memo:
        rows = (row for row in carrier.index.values() if row.item.provides or "lamp" in row.item.tags)
        carrier.memo["supplies"] = [
            _store(party, row) for row in rows if row.item.quantity and row.spot.place != "dropped"
        ]
    found: list[Store] = carrier.memo["supplies"]
    return found


def kept(carriers: Iterable[Carrier]) -> set[Supply]:
    """What they have any means of, even if that is empty or set down. Oil alone is none."""
    found = set[Supply]()
    for carrier in carriers:
        if "kept" not in carrier.memo:
            items = [row.item for row in carrier.index.values() if row.item.provides or row.item.tags]
            given = [one.provides for one in items if one.provides and "fuel" not in one.tags]
            carrier.memo["kept"] = {supply for supply in SUPPLIES if any(getattr(one, supply) for one in given)}
            carrier.memo["kept"] |= {"light" for one in items if "lamp" in one.tags}
        found |= carrier.memo["kept"]
    return found


def _store(party: Party, row: Located) -> Store:
    item, owner = row.item, party.owner_of(row)
    if "holds" not in item.memo:
        holds = {supply: tidy(amount * item.quantity) for supply in SUPPLIES if (amount := each(item, supply))}
        item.memo["holds"] = tidy(fill(item) * item.quantity), holds
    return Store(row, owner.id if owner else None, is_personal(party, row), *item.memo["holds"])


def stock(held: Iterable[Store], supply: Supply) -> Exact:
    return total([(store.holds[supply], 1) for store in held if supply in store.holds])


def lacking(held: Sequence[Store], supply: Supply, needs: dict[str, Exact]) -> Exact:
    """What the shared stores fall short by, once each has had their personal ones. Below 0 if there is more."""
    personal = [store for store in held if store.personal]
    if supply == "light" or not personal:
        return sum(needs.values()) - stock(held, supply)
    own = (max(0, need - stock((one for one in personal if one.owner == key), supply)) for key, need in needs.items())
    return sum(own) - stock((store for store in held if not store.personal), supply)


def days_of(held: Sequence[Store], supply: Supply, needs: dict[str, Exact]) -> int | None:
    """The whole days that it lasts at this rate; None if nobody needs it."""
    if not needs:
        return None
    low, high = 0, int(stock(held, supply) // sum(needs.values()))
    while low < high and any(store.personal for store in held):
        days = (low + high + 1) // 2
        short = lacking(held, supply, {key: need * days for key, need in needs.items()}) > 0
        low, high = (low, days - 1) if short else (days, high)
    return high


def days_left(judge: Judge, carriers: Sequence[Carrier], leg: Leg | None = None) -> dict[Supply, int | None]:
    """For one carrier or a company, from what they bear, with nothing found on the way unless `leg` says so."""
    held, daily = (
        stores(judge.party, carriers),
        demand({one.id: needs_of(judge, one) for one in carriers}, leg or Leg()),
    )
    return {supply: days_of(held, supply, daily[supply]) for supply in SUPPLIES}


def staples(items: Iterable[Item]) -> list[Item]:
    """What is bought for the road: for each supply those tagged `staple`, or else all that keep and have a price."""
    fit = [one for one in items if one.provides and one.stacks and {"perishable", "fuel"}.isdisjoint(one.tags)]
    chosen: dict[str, Item] = {}
    for supply in SUPPLIES:
        offered = [item for item in fit if each(item, supply)]
        best = [item for item in offered if "staple" in item.tags] or [item for item in offered if item.value]
        chosen |= {item.name: item for item in best or offered}
    return list(chosen.values())
