"""The party as rows: each carrier under whoever bears it, with a small meter and what a drop there would do."""

from collections.abc import Callable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from PySide6.QtCore import QMimeData, QModelIndex, QRect
from PySide6.QtGui import QPainter

from app.session import finding
from app.session.controller import Controller
from app.trade import purse
from models.carrier import Carrier
from models.numbers import Exact
from models.party import Party
from models.units import MONEY, Units
from rulesets.ledger.explain import borne_by
from rulesets.ledger.ledger import Verdict
from ui.itemviews import mime
from ui.itemviews.row_delegate import INSET
from ui.itemviews.row_model import Look, RowModel
from ui.style import gauge, paint, theme
from ui.style.theme import px

DEEPEST_INDENT = 3


class PartyRow(NamedTuple):
    """A carrier, or with none the heading of a group."""

    # A carrier's id, or a group's name alone in a tuple.
    key: str | tuple[str]
    carrier: Carrier | None
    group: str
    # What it is drawn from, so that a change is noticed. Nobody is judged who has not come into sight.
    basis: object = None
    depth: int = 0
    beside: bool = False
    heading: "GroupLook | None" = None


class Standing(NamedTuple):
    verdict: Verdict
    ghost: Verdict | None
    units: Units
    # "on Mule".
    ties: str
    # The value of a fund's coins that others hold.
    away: Exact


class Note(NamedTuple):
    """What a drop on a carrier would do, or what Find has found there."""

    text: str = ""
    warning: bool = False
    aimed: bool = False
    dim: bool = False


class GroupLook(NamedTuple):
    name: str
    size: int
    # How many of its members are.
    hidden: int
    folded: bool
    note: Note = Note()

    def paint(self, painter: QPainter, rect: QRect) -> None:
        colors, row = theme.colors(), rect.adjusted(INSET + 5, 0, -INSET - 8, 0)
        if self.note.aimed:
            paint.box(painter, rect.adjusted(INSET, 1, -INSET, -1), None, colors.accent)
        paint.icon(painter, row.left(), row, "chevron-right" if self.folded else "chevron-down", colors.muted, px(14))
        row.setLeft(row.left() + px(19))
        ink = colors.accent if self.note.text else colors.muted
        taken = paint.text(painter, row, self.note.text or f"{self.size:,}", theme.small(), ink, paint.RIGHT)
        row.setRight(row.right() - max(taken, px(14)) - 6)
        if self.hidden:
            row.setRight(row.right() - px(18))
            ink = colors.muted if self.hidden == self.size else colors.faint
            paint.icon(painter, row.right() + px(4), row, "eye-off", ink, px(13))
        paint.text(painter, row, self.name, theme.typeface(0.94, bold=True), colors.text)

    def describe(self) -> str:
        hidden = "hidden" if self.hidden == self.size else f"{self.hidden:,} hidden"
        parts = (self.name, f"group of {self.size:,}", self.hidden and hidden, self.folded and "folded", self.note.text)
        return ", ".join(part for part in parts if isinstance(part, str) and part)


class MemberLook(NamedTuple):
    summary: gauge.Summary
    note: Note
    depth: int
    beside: bool
    hidden: bool

    def paint(self, painter: QPainter, rect: QRect) -> None:
        colors, inner = theme.colors(), rect.adjusted(INSET, 1, -INSET, -1)
        color = colors.danger if self.note.warning else colors.accent
        if self.note.aimed or self.beside:
            paint.box(painter, inner, None, color if self.note.aimed else colors.faint)
        painter.setOpacity(0.35 if self.note.dim else 1)
        if self.depth:
            inner.setLeft(inner.left() + px(16) * min(self.depth, DEEPEST_INDENT))
            line = QRect(0, inner.top() + 2, 0, theme.body().height)
            paint.icon(painter, inner.left() - px(16) + 9, line, "corner-down-right", colors.muted, px(12))
        self.summary.paint(painter, inner, (self.note.text, color) if self.note.text else None, hidden=self.hidden)


def listed(party: Party) -> Iterator[tuple[Carrier, int]]:
    """The party and then each group, and how deep: the borne follow their first bearer, if that is of their group."""

    def follows(carrier: Carrier) -> bool:
        return carrier.on is not None and party.by_id[carrier.on].group == carrier.group

    def visit(carrier: Carrier, depth: int) -> Iterator[tuple[Carrier, int]]:
        yield carrier, depth
        for rider in party.riders.get(carrier.id, ()):
            if rider.on == carrier.id and follows(rider):
                yield from visit(rider, depth + 1)

    ranks = {name: at for at, name in enumerate(["", *party.groups])}
    for carrier in sorted(party.carriers, key=lambda one: ranks[one.group]):
        if not follows(carrier):
            yield from visit(carrier, 0)


def _in_all(standing: Standing) -> str:
    fund, units = standing.verdict.carrier, standing.units
    goods = f", goods {units.figure(fund.goods, MONEY)}" if fund.goods else ""
    return f"{units.figure(fund.cash + standing.away, MONEY)} in all{goods}"


class PartyModel(RowModel[PartyRow]):
    def __init__(self, controller: Controller, note: Callable[[PartyRow], Note]) -> None:
        super().__init__()
        self._controller, self._note = controller, note
        self._summaries: dict[str, tuple[Standing, gauge.Summary]] = {}
        self._ruleset = controller.ruleset
        self.folded: set[str] = set()
        # While Find has text, a group shows just those that it finds, folded or not.
        self.query = ""

    def refresh(self) -> None:
        controller, rows = self._controller, list[PartyRow]()
        party, ruleset, beside = controller.party, controller.ruleset, controller.beside
        if ruleset is not self._ruleset:
            self._ruleset, self._summaries = ruleset, {}
        for group, run in groupby(listed(party), lambda entry: entry[0].group):
            shown = band = list(run)
            if group:
                if self.query:
                    shown = [entry for entry in band if entry[0] is controller.carrier or self.finds(entry[0])]
                elif group in self.folded:
                    shown = []
                if shown or not self.query:
                    heading = GroupLook(group, len(band), sum(one.hidden for one, _ in band), not shown)
                    rows.append(PartyRow((group,), None, group, heading=heading))
            for carrier, depth in shown:
                basis = self._standing(carrier) if carrier.id in self._summaries else ruleset
                rows.append(PartyRow(carrier.id, carrier, group, basis, depth, carrier is beside))
        self.show(rows)

    def _standing(self, carrier: Carrier) -> Standing:
        controller = self._controller
        party, verdict = controller.party, controller.judge[carrier.id]
        away = purse.worth(purse.elsewhere(party, carrier.id)) if carrier.kind == "stash" else 0
        ties = borne_by(party, carrier) if carrier.on else ""
        return Standing(verdict, controller.ghost_of(verdict), controller.units, ties, away)

    def standing_of(self, row: PartyRow) -> Standing:
        assert row.carrier
        return row.basis if isinstance(row.basis, Standing) else self._standing(row.carrier)

    def finds(self, carrier: Carrier) -> bool:
        party, query = self._controller.party, self.query
        return finding.is_named(carrier, query) or bool(finding.matches(party, carrier, query))

    def _heading(self, row: PartyRow) -> GroupLook:
        assert row.heading
        return row.heading._replace(note=self._note(row))

    def look(self, row: PartyRow) -> Look:
        if row.carrier is None:
            return self._heading(row)
        verdict, ghost, units, ties, away = standing = self.standing_of(row)
        if (known := self._summaries.get(row.carrier.id)) is None or known[0] != standing:
            summary = gauge.Summary.of(verdict, units, ghost, ties)
            if away and not ghost:
                summary = summary._replace(label=_in_all(standing))
            known = self._summaries[row.carrier.id] = standing, summary
        return MemberLook(known[1], self._note(row), row.depth, row.beside, row.carrier.hidden)

    def describe(self, row: PartyRow) -> str:
        if (carrier := row.carrier) is None:
            return self._heading(row).describe()
        verdict, _, units, ties, away = self.standing_of(row)
        parts = [carrier.name, ties, verdict.label, verdict.telling_meter.reading(units)]
        if carrier.kind == "stash":
            parts.append("shop" if carrier.shop else gauge.stash_worth(carrier, units))
        if away:
            parts.append(f"+{units.figure(away, MONEY)} elsewhere")
        parts += [problem.text for problem in verdict.problems[:3]]
        marks = "hidden" * carrier.hidden, "open beside" * row.beside
        return ", ".join(filter(None, [*parts, *marks, self._note(row).text]))

    def mimeTypes(self) -> list[str]:
        return [mime.CARRIER]

    def mimeData(self, indexes: Sequence[QModelIndex]) -> QMimeData:
        carriers = (self.rows[index.row()].carrier for index in indexes)
        return mime.naming(mime.CARRIER, next((carrier.id for carrier in carriers if carrier), ""))
