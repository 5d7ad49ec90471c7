"""The ledger listed for people: each meter's arithmetic, each row's share, and the caveats."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from models.carrier import Carrier
from models.item import Item, flatten
from models.numbers import Exact, show, times, total
from models.party import Party
from models.units import Units, counted
from rulesets.ledger.facts import Problem
from rulesets.ledger.fields import labels
from rulesets.ledger.ledger import Verdict
from rulesets.ledger.meters import Meter
from rulesets.ledger.pools import Pool


class Reason(NamedTuple):
    depth: int
    text: str
    figure: str = ""
    item: str | None = None
    # A heading or a total.
    strong: bool = False


def explain(meter: Meter, units: Units) -> list[Reason]:
    """The lines at each depth add up to the line above them."""
    lines = [Reason(0, meter.title, units.amount(meter.value, meter.unit), strong=True)]
    lines += _pool_lines(meter.pool, 1, meter.unit, units)
    if meter.value != meter.pool.value:
        lines.append(Reason(1, f"{units.amount(meter.pool.value, meter.unit)}, rounded {meter.rounding} once"))
    if meter.limit_pool:
        lines.append(Reason(0, meter.limit_pool.label, units.amount(meter.limit_pool.value, meter.unit), strong=True))
        lines += _pool_lines(meter.limit_pool, 1, meter.unit, units)
    return lines


def _is_empty(pool: Pool) -> bool:
    return not pool.postings and all(_is_empty(child) for child in pool.children)


def _pool_lines(pool: Pool, depth: int, unit: str, units: Units) -> Iterator[Reason]:
    inner_unit = "" if pool.lot else unit
    for amount, count, why, item in pool.postings:
        if item is None:
            yield Reason(depth, why, units.figure(amount, inner_unit))
        elif amount or why:
            each = f" at {units.figure(amount, inner_unit)}" if count > 1 and amount and not pool.lot else ""
            text = (f"{item.name} ×{count:,}" if count > 1 else item.name) + each + (f" ({why})" if why else "")
            yield Reason(depth, text, units.figure(amount * count, inner_unit), item.id)
    for child in pool.children:
        if _is_empty(child) or (child.flat is not None and not child.value):
            continue
        if not child.label:
            yield from _pool_lines(child, depth, unit, units)
            continue
        yield Reason(depth, child.label, units.figure(child.value, unit), child.owner)
        if child.flat is None or child.lot:
            yield from _pool_lines(child, depth + 1, unit, units)
    if pool.lot:
        less = f", less {show(pool.allowance)} free," if pool.allowance else ""
        whole = "a lot begun counts" if pool.round_up else "only full lots count"
        counting = f" in lots of {pool.lot:,}: {whole}" if pool.lot > 1 else " in all"
        each = "" if pool.scale == 1 else f", at {units.amount(pool.scale, unit)} each"
        yield Reason(depth, f"{show(pool.raw)}{less}{counting}{each}")
        return
    if pool.allowance and pool.raw:
        free = min(pool.allowance, pool.raw)
        yield Reason(depth, f"Up to {units.amount(pool.allowance, unit)} off", units.figure(-free, unit))
    if pool.largest is not None:
        listed = total(posting[:2] for posting in pool.postings)
        text = f"A relief, for {counted(pool.largest, 'unit')} at most"
        yield Reason(depth, text, units.figure(pool.value - listed, unit))
    elif pool.scale != 1 and pool.raw:
        before = max(0, pool.raw - pool.allowance) if pool.allowance else pool.raw
        yield Reason(
            depth,
            f"{units.figure(before, unit)} × {show(pool.scale)}",
            units.figure(pool.value - before, unit),
        )


def shares(meter: Meter) -> dict[str, Exact]:
    """What each row adds to the meter, contents apart. A lot is laid to the row that begins it."""
    found: dict[str, Exact] = defaultdict(int)

    def visit(pool: Pool) -> None:
        if pool.owner is not None:
            found[pool.owner] += pool.value - (pool.raw if pool.column else 0)
        if not pool.column:
            return
        so_far: Exact = 0
        for amount, count, _, item in pool.postings:
            if item is None or not amount:
                continue
            share = times(amount, count)
            if pool.lot:
                before, so_far = so_far, so_far + share
                share = pool.after_steps(so_far) - pool.after_steps(before)
            found[item.id] = found[item.id] + share if item.id in found else share
        for child in pool.children:
            visit(child)

    visit(meter.pool)
    return found


def problem_text(problem: Problem, units: Units, *, subject: bool = True) -> str:
    """Without its subject, for the row that has the name already."""
    text = problem.text if subject else problem.words
    if problem.cap is None or not problem.cap.excess or not problem.cap.unit:
        return text
    if problem.cap.strict:
        return f"{text} (it has {units.amount(problem.cap.pool.value, problem.cap.unit)})"
    return f"{text} ({units.amount(problem.cap.excess, problem.cap.unit)} over)"


def caveats(verdict: Verdict) -> list[str]:
    """What the verdict rests on besides printed rules and given figures."""
    notes = []
    if verdict.assumed_stats:
        notes.append("Default stats: " + ", ".join(verdict.assumed_stats))
    if verdict.estimated_items:
        notes.append(f"Estimated figures for {counted(len(verdict.estimated_items), 'item')}")
    if not notes and verdict.estimated:
        notes.append("Estimated figures for what it carries")
    if verdict.house_values:
        notes.append("House values: " + ", ".join(verdict.house_values))
    return notes


def full_label(verdict: Verdict) -> str:
    return verdict.label + ("" if verdict.legal else ", illegal")


def main_stats(verdict: Verdict, units: Units, mark: str = "", after: str = "") -> list[str]:
    """ "STR 5", "WGT 7*": the stats that stand beside a carrier's name, with `mark` and `after` around a default."""
    ruleset, carrier = verdict.ruleset, verdict.carrier
    assumed, given = ruleset.assumed_stats(carrier), ruleset.given_stats(carrier)
    stats = []
    for name, label in labels(ruleset.stats_model).items():
        if label.short and carrier.kind in label.kinds and (name in given or name in assumed):
            value = getattr(verdict.stats, name)
            text = value.title() if isinstance(value, str) else units.amount(value, label.unit)
            stats.append(f"{label.short} {mark}{text}{after}" if name in assumed else f"{label.short} {text}")
    return stats


class Subtotals:
    """What rows, with their contents, add to each meter that has a column."""

    def __init__(self, verdict: Verdict) -> None:
        by_key = {meter.key: meter for meter in verdict.meters}
        self.columns = [column for column in verdict.ruleset.columns if column.key in by_key]
        self.meters = [by_key[column.key] for column in self.columns]
        self._shares = [shares(meter) for meter in self.meters]
        self._ruleset = verdict.ruleset

    def own(self, item: Item) -> list[Exact]:
        return [column.get(item.id, 0) for column in self._shares]

    def together(self, items: Iterable[Item]) -> list[Exact]:
        ids = [item.id for item in flatten(items)]
        return [total((column[key], 1) for key in ids if key in column) for column in self._shares]

    def nominal(self, items: Iterable[Item]) -> list[Exact]:
        """What they are in themselves, for things that count for nothing where they lie."""
        rows = list(flatten(items))
        if len(rows) == 1 and rows[0].quantity == 1:
            return [self._ruleset.nominal(rows[0], column) for column in self.columns]
        return [total((self._ruleset.nominal(one, column), one.quantity) for one in rows) for column in self.columns]


def borne_by(party: Party, carrier: Carrier) -> str:
    """ "on Mule", "pulled by Ox and Ass", or nothing."""
    names = " and ".join(party.by_id[key].name for key in carrier.bearer_ids)
    way = {"carried": "on", "dragged": "dragged by", "litter": "on a litter with", "pulled": "pulled by"}[carrier.how]
    return f"{way} {names}" if names else ""
