"""A meter as a bar with its thresholds, a level as pips, and a carrier as a small summary.

Each is first a plain value and then painted, so that equal values are sure to look the same.
"""

from functools import lru_cache
from typing import NamedTuple

from PySide6.QtCore import QRect, QRectF, QSize, Qt
from PySide6.QtGui import QBrush, QColor, QPainter, QPixmap

from models.carrier import Carrier
from models.units import MONEY, Units
from rulesets.ledger.ledger import Verdict
from rulesets.ledger.meters import Meter
from ui.style import paint, theme
from ui.style.theme import Tone, px

_HATCH = Qt.BrushStyle.BDiagPattern


class Bar(NamedTuple):
    """Lengths are shares of the whole bar. The change from `value` to `coming` is hatched."""

    value: float
    coming: float
    # Each threshold, and the figure that stands below it.
    ticks: tuple[tuple[float, str], ...]
    # Where the load becomes illegal.
    ceiling: float | None = None

    @classmethod
    def of(cls, meter: Meter, ghost: Meter | None = None, units: Units | None = None) -> "Bar":
        value, coming = float(meter.value), float((ghost or meter).value)
        edges = [edge for edge, _ in meter.ticks((ghost or meter).value)] or ([meter.limit] if meter.limit else [])
        if meter.ceiling is not None:
            edges = [*(edge for edge in edges if edge < meter.ceiling), meter.ceiling]
        span = max(float(max(edges, default=0)) * (1.08 if len(edges) > 1 else 1.4), value, coming) or 1.0
        ticks = tuple((float(edge) / span, units.figure(edge, meter.unit) if units else "") for edge in edges)
        return cls(value / span, coming / span, ticks, None if meter.ceiling is None else ticks[-1][0])

    def paint(self, painter: QPainter, rect: QRect, color: QColor) -> None:
        colors, scale, radius = theme.colors(), rect.width(), min(3, rect.height() / 2)
        paint.box(painter, rect, colors.track, radius=radius)
        low, high = sorted((self.value * scale, self.coming * scale))
        if high > low:
            change = QRectF(rect.left() + low, rect.top(), max(2.0, high - low), rect.height())
            painter.fillRect(change, paint.faded(color, 0.25))
            painter.fillRect(change, QBrush(color, _HATCH))
        if low > 0:
            paint.box(painter, QRectF(rect.left(), rect.top(), max(3.0, low), rect.height()), color, radius=radius)
        small, clear = theme.small(), rect.left() - 20
        for share, figure in self.ticks:
            x = rect.left() + round(share * scale)
            painter.fillRect(x, rect.top() - 2, 1, rect.height() + 4, colors.muted)
            if share == self.ceiling:
                painter.fillRect(x - 1, rect.top() - 3, 3, rect.height() + 6, colors.danger)
            if figure:
                width = max(12, small.width(figure))
                label = QRect(min(x - width // 2, rect.right() - width), rect.bottom() + 3, width, small.height)
                if label.left() > clear:
                    paint.text(painter, label, figure, small, colors.muted, paint.CENTER)
                    clear = label.right() + 4


def bar(
    painter: QPainter, rect: QRect, meter: Meter, color: QColor, ghost: Meter | None = None, units: Units | None = None
) -> None:
    Bar.of(meter, ghost, units).paint(painter, rect, color)


class Pips(NamedTuple):
    """The level as filled dots out of the ruleset's scale, so that it reads without colour."""

    level: int
    top: int
    tone: Tone

    @classmethod
    def of(cls, verdict: Verdict) -> "Pips":
        top = 0 if verdict.carrier.kind == "stash" else verdict.ruleset.top_level
        return cls(verdict.level, top, theme.tone(verdict))

    def width(self, size: int) -> int:
        return self.top * (size + 3)

    def paint(self, painter: QPainter, x: int, row: QRect, size: int) -> int:
        if self.top:
            image = _pips(self, size, painter.device().devicePixelRatioF(), theme.edition())
            painter.drawPixmap(x, row.top() + (row.height() - size) // 2, image)
        return self.width(size)


@lru_cache(maxsize=64)
def _pips(pips: Pips, size: int, ratio: float, edition: int) -> QPixmap:
    colors, image = theme.colors(), QPixmap(QSize(pips.width(size), size + 1) * ratio)
    image.setDevicePixelRatio(ratio)
    image.fill(Qt.GlobalColor.transparent)
    with QPainter(image) as painter:
        for pip in range(pips.top):
            fill = colors.named(pips.tone) if pip < pips.level else None
            paint.box(painter, QRect(pip * (size + 3), 0, size, size), fill, None if fill else colors.faint, size / 2)
    return image


def stash_worth(stash: Carrier, units: Units) -> str:
    """ "150 gp, goods 42 gp"."""
    cash, goods = units.amount(stash.cash, MONEY), f"goods {units.figure(stash.goods, MONEY)}"
    return ", ".join(words for words, worth in ((cash, stash.cash), (goods, stash.goods)) if worth)


def summary_height() -> int:
    return theme.body().height + theme.small().height + 18


class Summary(NamedTuple):
    """A carrier's name, level, bar and reading."""

    name: str
    kind: str
    ties: str
    pips: Pips
    legal: bool
    bar: Bar | None
    label: str
    reading: str
    short_label: str = ""

    @classmethod
    def of(cls, verdict: Verdict, units: Units, ghost: Verdict | None = None, ties: str = "") -> "Summary":
        shown, carrier = ghost or verdict, verdict.carrier
        after = shown.telling_meter
        meter = next((one for one in verdict.meters if one.key == after.key), verdict.meters[0])
        label = shown.label if shown.standing == verdict.standing else f"{verdict.label} → {shown.label}"
        track = None if meter.limit is None else Bar.of(meter, after)
        reading = after.reading(units)
        if carrier.shop:
            return cls(carrier.name, "shop", ties, Pips.of(shown), shown.legal, None, "Shop", "")
        if carrier.kind == "stash":
            label = stash_worth(shown.carrier, units) or label
        short = "" if shown.standing == verdict.standing else f"→ {shown.label}"
        return cls(carrier.name, carrier.kind, ties, Pips.of(shown), shown.legal, track, label, reading, short)

    def paint(
        self, painter: QPainter, rect: QRect, note: tuple[str, QColor] | None = None, *, hidden: bool = False
    ) -> None:
        """`note` takes the reading's line."""
        colors, body, small = theme.colors(), theme.body(), theme.small()
        inner, color = rect.adjusted(8, 3, -8, -3), colors.named(self.pips.tone)
        top = QRect(inner.left(), inner.top(), inner.width(), body.height)
        right = inner.right() - self.pips.width(px(7)) + 4
        self.pips.paint(painter, right, top, px(7))
        if not self.legal:
            right -= px(18)
            paint.icon(painter, right, top, "triangle-alert", colors.danger, px(14))
        if hidden:
            right -= px(18)
            paint.icon(painter, right, top, "eye-off", colors.muted, px(13))
        paint.icon(painter, top.left(), top, self.kind, colors.muted, px(14))
        top.setLeft(top.left() + px(20))
        top.setRight(right - 6)
        taken = paint.text(painter, top, self.name, theme.strong(), colors.text)
        paint.text(painter, top.adjusted(taken + 6, 1, 0, 0), self.ties, small, colors.muted)
        if note and small.width(note[0]) > inner.width():
            # It takes the bar's line too.
            below = QRect(inner.left(), top.bottom(), inner.width(), rect.bottom() - top.bottom())
            paint.squeezed(painter, below, *note)
            return
        if self.bar:
            self.bar.paint(painter, QRect(inner.left(), top.bottom() + 5, inner.width(), 4), color)
        foot = QRect(inner.left(), inner.bottom() - small.height + 1, inner.width(), small.height)
        if note:
            paint.text(painter, foot, note[0], small, note[1])
            return
        taken = paint.text(painter, foot, self.reading, small, colors.muted, paint.RIGHT)
        room, label = foot.adjusted(0, 0, -taken - 6, 0), self.label
        # What it would become matters more than what it is.
        paint.text(
            painter, room, label if small.width(label) <= room.width() else self.short_label or label, small, color
        )


def summary(
    painter: QPainter,
    rect: QRect,
    verdict: Verdict,
    units: Units,
    ghost: Verdict | None = None,
    note: tuple[str, QColor] | None = None,
    ties: str = "",
) -> None:
    Summary.of(verdict, units, ghost, ties).paint(painter, rect, note)
