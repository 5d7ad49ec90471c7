"""What stands above a carrier's cards: the name and main stats, and the meters in small."""

from typing import NamedTuple

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QAbstractButton, QSizePolicy, QWidget

from app.trade.purse import purse, worth
from models.carrier import Carrier, Located
from models.party import Party
from models.trade import Debt
from models.units import MONEY, Units
from rulesets.ledger.explain import borne_by, full_label, main_stats
from rulesets.ledger.ledger import Verdict
from ui.itemviews.item_look import ESTIMATE
from ui.itemviews.row_delegate import INSET, picture
from ui.style import gauge, paint, theme
from ui.style.theme import px
from ui.widgets import plain
from ui.widgets.bar_button import BarButton

_MOST_LINES = 20


def owed(debt: Debt, units: Units) -> str:
    """ "5 gp to Hans: for the ferry"."""
    words = units.money.text(debt.amount) + f" to {debt.to}" * bool(debt.to) + f": {debt.notes}" * bool(debt.notes)
    return " ".join(words.split())


def _is_plain(carrier: Carrier, coins: list[Located]) -> bool:
    """Whether its purse is just the coins that it carries."""
    return worth(coins) == carrier.cash and all(
        row.spot.carrier == carrier.id and row.spot.place != "dropped" for row in coins
    )


def whereabouts(party: Party, carrier: Carrier, units: Units) -> list[str]:
    """Where its own money lies, and whose else it carries. Nothing if it has just its own, all with it."""
    own, others = dict[str, list[Located]](), dict[str, list[Located]]()
    for row in (rows := purse(party, carrier.id)):
        holder = party.by_id[row.spot.carrier]
        near = "on the Ground by" if row.spot.place == "dropped" else "in" if holder.kind == "stash" else "on"
        own.setdefault(f"{near} {holder.name}", []).append(row)
    if _is_plain(carrier, rows):
        return []
    ids = {row.item.id for row in rows}
    for row in carrier.index.values():
        if row.item.category == "coin" and row.item.id not in ids and row.item.worth:
            others.setdefault(owner.name if (owner := party.owner_of(row)) else "the party", []).append(row)
    lines = [f"{units.money.text(worth(some))} {where}" for where, some in own.items()]
    verb = "Holds" if carrier.kind == "stash" else "Carries"
    lines += [f"{verb} {units.money.text(worth(some))} for {name}" for name, some in others.items()]
    return lines[:_MOST_LINES]


class CashButton(BarButton):
    """A carrier's own money and debts, or a shop's counter. It opens the menu of what can be done with money there."""

    def __init__(self) -> None:
        super().__init__("coins")
        self.carrier_id = ""
        self._shown: object = None

    def show_carrier(self, party: Party, carrier: Carrier | None, units: Units) -> None:
        coins = purse(party, carrier.id) if carrier else []
        # Most edits move no coin.
        own = worth(coins)
        is_plain = carrier and _is_plain(carrier, coins)
        state = (
            (carrier.id, own, bool(carrier.value), carrier.debts, carrier.shop, units) if carrier and is_plain else None
        )
        if state and state == self._shown:
            return
        self._shown = state
        self.setVisible(bool(carrier and (own or carrier.value or carrier.debts or carrier.shop)))
        if carrier:
            self.carrier_id = carrier.id
            cash, debts = units.amount(own, MONEY), sum(debt.amount for debt in carrier.debts)
            verb = "holds" if carrier.kind == "stash" else "carries"
            down = (
                row for row in carrier.index.values() if row.spot.place == "dropped" and row.item.category == "coin"
            )
            borne = carrier.cash - worth(down)
            label = cash + f", {verb} {units.amount(borne, MONEY)}" * (borne != own)
            label += f", owes {units.amount(debts, MONEY)}" * bool(debts)
            self.setText("Trade" if carrier.shop else plain.menu_text(label))
            lines = ["Buy and sell, terms and prices"]
            if not carrier.shop:
                lines = [f"Cash: {cash}", *whereabouts(party, carrier, units)]
            lines += [f"Owes {owed(debt, units)}" for debt in carrier.debts[:_MOST_LINES]]
            self.setAccessibleName(". ".join(lines))
            self.setToolTip(plain.tooltip("\n".join(lines)))


class Heading(QAbstractButton):
    """The carrier's name, who it is on or under, and a few facts."""

    def __init__(self, purpose: str) -> None:
        super().__init__()
        self._shown = ("", "", "")
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setAccessibleDescription(purpose)
        self.setToolTip(purpose)

    def sizeHint(self) -> QSize:
        return QSize(60, theme.row_height() + 12)

    def minimumSizeHint(self) -> QSize:
        """A long account of cash gives way to the name."""
        return QSize(px(80), self.sizeHint().height())

    def show_verdict(self, party: Party, verdict: Verdict | None, units: Units) -> None:
        shown = ("Nobody yet", "Add a character with + beside Party", "")
        if verdict:
            riders = ", ".join(rider.carrier.name for rider in verdict.riders)
            ties = [borne_by(party, verdict.carrier), f"with {riders}" if riders else ""]
            if verdict.carrier.goods and not verdict.carrier.shop:
                ties.append(f"goods {units.figure(verdict.carrier.goods, MONEY)}")
            shown = (
                verdict.carrier.name,
                ", ".join(filter(None, ties)),
                "   ".join(
                    stat.replace(" ", "\N{NO-BREAK SPACE}") for stat in main_stats(verdict, units, "", ESTIMATE)
                ),
            )
        if shown != self._shown:
            self._shown = shown
            self.setAccessibleName(words := ", ".join(filter(None, shown)).replace("\N{NO-BREAK SPACE}", " "))
            self.setToolTip(plain.tooltip(f"{words}\n{self.accessibleDescription()}"))
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        colors, (name, ties, facts), row = theme.colors(), self._shown, self.rect().adjusted(2, 0, -6, 0)
        with QPainter(self) as painter:
            taken = paint.text(painter, row, name, theme.typeface(1.45, bold=True), colors.text)
            row.adjust(taken + 10, 3, 0, 0)
            if face := next((one for one in (theme.body(), theme.small()) if one.width(facts) <= row.width()), None):
                taken = paint.text(painter, row, facts, face, colors.muted, paint.RIGHT)
            else:
                taken = paint.squeezed(painter, row, facts, colors.muted, paint.RIGHT)
            # A stump would say nothing.
            if (room := row.adjusted(0, 0, -taken - 10, 0)).width() >= min(px(90), theme.body().width(ties)):
                paint.text(painter, room, ties, theme.body(), colors.muted)


class StripLook(NamedTuple):
    label: str
    pips: gauge.Pips
    meters: tuple[tuple[str, gauge.Bar | None, theme.Tone], ...]
    changing: bool

    def paint(self, painter: QPainter, rect: QRect) -> None:
        colors, small, inner = theme.colors(), theme.small(), rect.adjusted(10, 1, -10, 0)
        step = (inner.width() + 10) // (len(self.meters) + 1)
        cell = QRect(inner.left(), inner.top(), step - 10, small.height)
        paint.text(painter, cell, self.label, theme.typeface(0.88, bold=True), colors.named(self.pips.tone))
        self.pips.paint(painter, cell.left(), QRect(0, cell.bottom() + 2, 0, px(7)), px(7))
        for reading, bar, tone in self.meters:
            cell.translate(step, 0)
            paint.text(painter, cell, reading, small, colors.accent if self.changing else colors.muted, paint.RIGHT)
            if bar:
                bar.paint(painter, QRect(cell.left(), cell.bottom() + 4, cell.width(), 4), colors.named(tone))


class MeterStrip(QWidget):
    """The level and the meters that gear moves, for a board whose carrier the meters' pane does not show."""

    def __init__(self) -> None:
        super().__init__()
        self.look: StripLook | None = None
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def sizeHint(self) -> QSize:
        return QSize(60, theme.small().height + px(7) + 9)

    def show_verdict(self, verdict: Verdict, ghost: Verdict | None, units: Units) -> None:
        shown, top = ghost or verdict, verdict.ruleset.top_level
        shop = verdict.carrier.shop
        meters = tuple(
            (
                then.reading(units),
                None if now.limit is None else gauge.Bar.of(now, then),
                theme.severity(then.level, top),
            )
            for now, then in zip(verdict.meters, shown.meters, strict=False)
            if now.pool.column and not shop
        )
        label = ("→ " if shown.standing != verdict.standing else "") + full_label(shown)
        label = f"Shop: {shop.words}" if shop else label
        if (look := StripLook(label, gauge.Pips.of(shown), meters, ghost is not None)) != self.look:
            self.look = look
            self.setAccessibleName(", ".join([verdict.carrier.name, label, *(meter[0] for meter in meters)]))
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.look:
            size, ratio = (self.width(), self.height()), self.devicePixelRatioF()
            with QPainter(self) as painter:
                painter.drawPixmap(INSET, 1, picture(self.look, size, ratio, False, False, False, theme.edition()))
