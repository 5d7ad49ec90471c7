"""Everything that a party has, as the rows of one table: who has it, what it loads, and what it is worth."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from operator import attrgetter
from typing import NamedTuple

from app.library.names import fold, needles, search_text
from app.session.lots import in_lots, scales_of, set_down
from models.carrier import Carrier, Spot
from models.categories import TITLES
from models.item import NATURE, Item
from models.numbers import Exact, divide, total
from models.party import Party
from models.units import MONEY, Units
from rulesets import registry
from rulesets.judge import Judge
from rulesets.ledger.explain import Subtotals
from rulesets.ledger.fields import Column
from rulesets.ledger.ledger import Verdict

THE_PARTY = "The party"
# What has no load is ranked as if it had a coin's, or every candle would come before the diamonds.
_COIN = Item(name="Coin", category="coin", weight=Fraction(1, 50))

_NATURE = attrgetter(*NATURE, "contents")

# The loads, worth and words of one unit; then, to sort by, its name, its value and its worth.
Described = tuple[tuple[Exact, ...], Exact, str, str, float, float]
# The last thing that was described under each name. A campaign has the same torch in a hundred packs.
Natures = dict[str, tuple[object, Described]]


class Holding(NamedTuple):
    item: Item
    carrier: str
    where: str
    owner: str
    # Of one unit, for each of the ruleset's columns.
    loads: tuple[Exact, ...]
    # What the whole row adds where it lies, as the board shows it.
    counts: tuple[Exact, ...]
    # The value of one unit of the first load.
    worth: Exact
    # What a filter looks in.
    words: str
    # What each column sorts by: name, quantity, the loads, value, value for the first load, carrier, where, owner.
    # Floats, since comparing fractions would take twenty times as long.
    keys: tuple[str | float, ...]


def holdings(party: Party, carriers: Iterable[Carrier]) -> list[Holding]:
    """In the order of the board. A carrier's rows are kept for as long as it is left alone."""
    ruleset, names = registry.of(party), tuple(party.by_name)
    judge, scales = Judge(party), scales_of(party)
    rows, natures = list[Holding](), Natures()
    for carrier in carriers:
        known = carrier.memo.get("holdings")
        if known is None or known[0] is not ruleset or known[1] != names:
            known = carrier.memo["holdings"] = ruleset, names, _rows(party, judge[carrier.id], scales, natures)
        rows += known[2]
    return rows


def _rows(party: Party, verdict: Verdict, scales: Verdict, natures: Natures) -> list[Holding]:
    carrier, subtotals = verdict.carrier, Subtotals(verdict)
    ground = set_down(party, carrier.dropped, scales.ruleset.columns)
    # A column that the board lacks for this carrier has the thing's own size.
    metered = [subtotals.columns.index(one) if one in subtotals.columns else None for one in scales.ruleset.columns]
    rows, places = [], dict[tuple[Spot, str], tuple[str, str, tuple[str, ...]]]()
    for found in carrier.index.values():
        item, owner = found.item, one.name if (one := party.owner_of(found)) else THE_PARTY
        if (found.spot, owner) not in places:
            where = scales.ruleset.spot_title(carrier, found.spot)
            context = search_text(f"{carrier.name} {where} {owner}")
            places[found.spot, owner] = where, context, (fold(carrier.name), fold(where), fold(owner))
        where, context, last_keys = places[found.spot, owner]
        loads, worth, words, name, value, ratio = _described(item, scales, natures)
        own = subtotals.own(item)
        counts = ground.get(item.id) or tuple(
            [each * item.quantity if at is None else own[at] for at, each in zip(metered, loads, strict=True)]
        )
        keys: tuple[str | float, ...]
        keys = (name, item.quantity, *map(float, counts), value * item.quantity, ratio, *last_keys)
        rows.append(Holding(item, carrier.name, where, owner, loads, counts, worth, f" {words}{context}", keys))
    return rows


def _described(item: Item, scales: Verdict, natures: Natures) -> Described:
    """What does not depend on where the item is, or on how many there are."""
    if item.memo.get("described", (None,))[0] is scales.ruleset:
        described: Described = item.memo["described"][1]
        return described
    nature, known = _NATURE(item), natures.get(item.name)
    if known is None or known[0] != nature:
        loads = tuple(_load(item, column, scales) for column in scales.ruleset.columns)
        worth = divide(item.value, loads[0] or _load(_COIN, scales.ruleset.columns[0], scales) or _COIN.weight)
        words = search_text(" ".join((item.name, item.notes, TITLES[item.category], *item.tags)))
        known = natures[item.name] = nature, (loads, worth, words, fold(item.name), float(item.value), float(worth))
    item.memo["described"] = scales.ruleset, known[1]
    return known[1]


def _load(item: Item, column: Column, scales: Verdict) -> Exact:
    """What one unit costs wherever it is. Of things that are counted in lots, such as coins, it is a share of one."""
    if (charge := in_lots(item, column, scales)) and charge.pool.lot:
        return divide(charge.amount * charge.pool.scale, charge.pool.lot)
    return scales.ruleset.nominal(item, column)


def filtered(rows: Sequence[Holding], query: str) -> list[Holding]:
    """Those with every word somewhere in their name, notes, kind, tags, place, carrier or owner."""
    found = list(rows)
    for word, root in needles(query):
        found = [row for row in found if word in row.words or root in row.words]
    return found


def totals_text(rows: Sequence[Holding], columns: Sequence[Column], units: Units) -> str:
    """ "37 in all, 12 lb, 420 gp". A container's row is the container alone."""
    counts = list(map(attrgetter("item.quantity"), rows))
    parts = [f"{sum(counts):,} in all"]
    for at, column in enumerate(columns):
        parts.append(units.amount(total((row.counts[at], 1) for row in rows), column.unit))
    value = total(zip(map(attrgetter("item.value"), rows), counts, strict=True))
    return ", ".join([*parts, units.amount(value, MONEY)])
