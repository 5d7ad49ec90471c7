"""Why a figure is what it is: the rule, the ways down a level, and the arithmetic with its plain rows folded."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache, partial
from math import inf

from PySide6.QtCore import QTimer, Signal
from PySide6.QtGui import QShowEvent

from app.journey.supplies import run_out
from app.session import advice, links
from app.session.controller import Controller
from app.session.upkeep import PlannedEdit, perform
from models.item import Item, total_value
from models.numbers import total
from models.units import Units, counted
from rulesets.ledger.explain import Reason, caveats, explain, full_label
from rulesets.ledger.ledger import Verdict
from rulesets.ledger.meters import Meter
from rulesets.ledger.pools import Pool, Posting
from ui.meters.looks import ProseLook, SumLook
from ui.meters.pane_list import PaneList, PaneRow
from ui.style import theme

# Looking for ways down takes longer than a frame, so it waits until a run of edits has paused.
PAUSE_MS = 120
FEWEST_FOLDED = 3
_CHEAPEST_BAG = "Sack"
_FOLD, _AUTOPACK = ("fold", ""), "autopack"


def _folded(pool: Pool) -> Pool:
    """The same sums, with the rows that count just as one would expect gathered into one."""
    plain = [one for one in pool.postings if one.item and not one.why and one.amount]
    postings = pool.postings
    if len(plain) >= FEWEST_FOLDED and pool.largest is None:
        postings = [one for one in postings if not one.item or one.why]
        words = f"{len(plain):,} {'other ' if postings else ''}plain rows"
        postings.append(Posting(total(one[:2] for one in plain), 1, words, None))
    return replace(pool, postings=postings, children=[_folded(child) for child in pool.children])


def _sums(lines: Iterable[Reason], section: str = "sum") -> Iterator[PaneRow]:
    for at, (depth, text, figure, item, strong) in enumerate(lines):
        spoken = f"{text}: {figure}" if figure else text
        yield PaneRow((section, str(at)), SumLook(depth, text, figure, strong), spoken, spoken, item)


def _prose(text: str, key: str = "") -> PaneRow:
    return PaneRow(("rule", key), ProseLook(text, tone="muted", small=True), text)


class WhyList(PaneList):
    autopack_wanted = Signal()

    def __init__(self, controller: Controller) -> None:
        super().__init__("Why")
        self._controller = controller
        self._topic = ("meter", "")
        self._unfolded, self._carrier_id = False, ""
        self._shown: object = None
        self._ways: dict[tuple[str, str], PlannedEdit] = {}
        self.pause = QTimer(self, singleShot=True, interval=PAUSE_MS)
        self.pause.timeout.connect(self.refresh)
        controller.changed.connect(self.pause.start)

    def ask(self, kind: str, key: str) -> None:
        """`kind` and `key` are those of a row of the status list."""
        self._topic = kind, key
        self.refresh()
        self.scrollToTop()

    def showEvent(self, event: QShowEvent) -> None:
        QTimer.singleShot(0, self, self.refresh)

    def _state(self) -> object:
        controller = self._controller
        return controller.judge, controller.verdict, controller.units, self._topic, self._unfolded, theme.edition()

    def refresh(self) -> None:
        self.pause.stop()
        if self.isVisible() and self._state() != self._shown:
            self._shown, self._ways, verdict = self._state(), {}, self._controller.verdict
            self.show_rows(list(self._rows(verdict, self._controller.units)) if verdict else [])
            if verdict and verdict.carrier.id != self._carrier_id:
                self._carrier_id = verdict.carrier.id
                self.scrollToTop()

    def _rows(self, verdict: Verdict, units: Units) -> Iterator[PaneRow]:
        kind, key = self._topic
        ways = cache(partial(self._ways_down, verdict))

        def rank(meter: Meter) -> tuple[bool, float, int]:
            """A hard limit first. Where two meters each cost a level, the one that is cheaper to mend."""
            losses = (float(total_value(way.left)) for way in ways(meter.key))
            return not advice.broken_cap(verdict, meter), min(losses, default=inf), -meter.level

        if kind in ("level", "effect"):
            yield from _sums([Reason(0, "Level", verdict.label, strong=True)], "level")
            # The pane may show only a few lines, so what can be done about a meter comes before its rule.
            for meter in sorted(verdict.meters, key=rank):
                yield from _sums(
                    [Reason(0, f"{meter.title}: {meter.reading(units)}", str(meter.level))], f"meter {meter.key}"
                )
                yield from self._advice(verdict, meter, ways(meter.key), units)
                yield _prose(meter.rule, meter.key)
            yield from self._arithmetic([meter for meter in verdict.meters if meter.pool.column], units)
        elif kind == "caveat":
            yield from (_prose(note, str(at)) for at, note in enumerate(caveats(verdict)))
            yield from _sums(Reason(1, item.title, "estimated", item.id) for item in verdict.estimated_items)
        elif kind == "fighting":
            light = self._controller.judge.fighting(verdict.carrier.id)
            yield from _sums([Reason(0, "With packs dropped", light.label, strong=True)], "fighting")
            yield from self._arithmetic([meter for meter in light.meters if meter.pool.column], units)
        else:
            meter = next((meter for meter in verdict.meters if meter.key == key), None) or min(verdict.meters, key=rank)
            yield _prose(meter.rule)
            yield from self._advice(verdict, meter, ways(meter.key), units)
            yield from self._arithmetic([meter], units)

    def _arithmetic(self, meters: list[Meter], units: Units) -> Iterator[PaneRow]:
        short = [replace(meter, pool=_folded(meter.pool)) for meter in meters]
        yield from _sums(line for meter in (meters if self._unfolded else short) for line in explain(meter, units))
        if any(_postings(one.pool) < _postings(meter.pool) for one, meter in zip(short, meters, strict=True)):
            text, icon = ("Fold the plain rows", "minus") if self._unfolded else ("Show every row", "plus")
            yield PaneRow(_FOLD, ProseLook(text, icon, "accent", small=True), text)

    def _ways_down(self, verdict: Verdict, key: str) -> list[advice.Way]:
        meter = next(one for one in verdict.meters if one.key == key)
        if advice.relief(verdict, meter) is None:
            return []
        entry = self._controller.catalogue.find(_CHEAPEST_BAG)
        bag = entry.items[0] if entry and entry.items and verdict.carrier.has_body else None
        return advice.ways_down(self._controller.judge, verdict.carrier.id, meter, bag)

    def _advice(self, verdict: Verdict, meter: Meter, ways: list[advice.Way], units: Units) -> Iterator[PaneRow]:
        if (needed := advice.relief(verdict, meter)) is None:
            return
        excess, amount = needed.excess, units.amount(needed.excess.amount, meter.unit)
        less = (
            f"Shed {amount}"
            if not excess.strict
            else f"Shed over {amount}"
            if excess.amount
            else "Shed anything that counts"
        )
        levels = [one.level - needed.levels * (one is meter) for one in verdict.meters]
        promised = verdict.combine(levels)
        goal = verdict.ruleset.level_name(promised) if needed.levels else "legal"
        yield from _sums([Reason(0, less, f"→ {goal}", strong=True)], f"relief {meter.key}")
        for at, way in enumerate(ways):
            key, title = (f"way {at}", meter.key), self._way_title(way)
            mends = way.after[verdict.carrier.id].legal and not verdict.legal
            self._ways[key] = PlannedEdit(title, way.after.party, "legal again" if mends else "")
            title += self._catch(way, verdict.carrier.id, promised)
            outcome = f"{title}: {full_label(way.after[verdict.carrier.id])}"
            yield PaneRow(
                key, ProseLook(title, "trending-down", "accent", small=True), outcome, f"{outcome}. Click to do it."
            )
        if all(way.kind in ("set down", "put down") for way in ways):
            text = "Let Auto-pack look for a way"
            yield PaneRow((_AUTOPACK, meter.key), ProseLook(text, "sparkles", "accent", small=True), text)

    def _catch(self, way: advice.Way, carrier_id: str, promised: int) -> str:
        """What it costs besides the things themselves, and whether it does more than its heading says."""
        key, before, after = way.spot.carrier, self._controller.judge, way.after
        notes = [f"down to {after[carrier_id].label}"] * (after[carrier_id].level < promised)
        if way.kind == "hand over" and after[key].standing > before[key].standing:
            notes.append(f"makes {after[key].carrier.name} {after[key].label}")
        if worth := advice.riches_inside(way):
            notes.append(f"holds {self._controller.units.money.brief(worth)} in value")
        if few := advice.running_low(way, carrier_id):
            notes.append(f"leaves only {', '.join(f'{one.name} ×{one.quantity}' for one in few)}")
        if gone := run_out(before.party, after.party, {key, carrier_id}):
            notes.append(f"no {gone} left")
        return f" ({'; '.join(notes)})" if notes else ""

    def _named(self, items: tuple[Item, ...]) -> str:
        counts = Counter[str]()
        for one in items:
            counts[one.name] += one.quantity
        # One of several is not to be read as all of them.
        several = {one.name for one in items if self._controller.party.locate(one.id).item.quantity > 1}
        return ", ".join(
            f"{name} ×{count:,}" if count > 1 or name in several else name for name, count in counts.items()
        )

    def _way_title(self, way: advice.Way) -> str:
        if way.kind == "add":
            name, count = way.items[0].name, len(way.items)
            return f"Add {counted(count, name) if count > 1 else f'a {name}'} to raise the limit"
        if way.kind == "change":
            return "Change small coins for larger ones, if someone will"
        party, things = self._controller.party, self._named(way.items)
        carrier = party.by_id[way.spot.carrier]
        if way.kind == "put down":
            return links.get_off(party, carrier.id).title
        if way.kind == "set down":
            return f"Set down {things}"
        if way.kind == "hand over":
            return f"Hand {things} to {carrier.name}" + (f", and set down {self._named(way.rest)}" if way.rest else "")
        if way.spot.container:
            return f"Put {things} in {carrier.index[way.spot.container].item.name}"
        return f"Wear {things}" if way.spot.place == "worn" else f"Take {things} in hand"

    def choose(self, row: PaneRow) -> None:
        if row.item is not None:
            self._controller.reveal(row.item)
        elif row.key == _FOLD:
            self._unfolded = not self._unfolded
        elif row.key[0] == _AUTOPACK:
            self.autopack_wanted.emit()
        # A way that was worked out for an earlier party would undo what has been done since.
        elif row.key in self._ways and self._state() == self._shown:
            perform(self._controller, self._ways[row.key])
        self.refresh()


def _postings(pool: Pool) -> int:
    return len(pool.postings) + sum(map(_postings, pool.children))
