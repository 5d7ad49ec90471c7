"""A plan laid out to be looked over: the moves, what is left behind, and everyone's meters before and after."""

from collections.abc import Iterable, Iterator
from functools import partial

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QPainter, QPalette, QShortcut
from PySide6.QtWidgets import (
    QAbstractItemDelegate,
    QFrame,
    QHBoxLayout,
    QListView,
    QPushButton,
    QStyle,
    QStyleOptionViewItem,
    QTabWidget,
    QTreeView,
    QVBoxLayout,
    QWidget,
)

from app.autopack import Plan
from models.carrier import Carrier
from models.item import Item
from models.units import MONEY, POUNDS, Units
from rulesets.judge import Judge
from rulesets.ledger.explain import full_label
from rulesets.ledger.ledger import Verdict
from rulesets.ledger.meters import Meter
from ui.autopack.tables import PIN, TICK, MoveTable, PlanRow, PlanTable, table_view
from ui.itemviews.row_model import Index
from ui.style import gauge, paint, theme
from ui.style.gear_icons import gear_icon
from ui.widgets import plain

_MOST_OBSTACLES = 3
ALL_GEAR, ARMOR = "Personal &gear may be handed over or left", "W&orn armor may be left"


def _boxes_to_tick(plan: Plan) -> Iterator[str]:
    if plan.all_gear:
        yield f"To let their own weapons, tools and coins go, tick “{ALL_GEAR.replace('&', '')}”."
    if plan.armor:
        yield f"{plan.armor.name} is worn, so it stays on. To let it go, tick “{ARMOR.replace('&', '')}”."


def _meters(before: Verdict, after: Verdict) -> list[tuple[Meter, Meter]]:
    """Those that count gear, and any other that costs a level."""
    pairs = zip(before.meters, after.meters, strict=True)
    return [(old, new) for old, new in pairs if new.unit or new.level or new is after.meters[0]]


def _reading(old: Meter, new: Meter, units: Units) -> str:
    return (f"{units.figure(old.value, old.unit)} → " if old.value != new.value else "") + new.reading(units)


def _verdict(before: Verdict, after: Verdict) -> str:
    old, new = full_label(before), full_label(after)
    return new if (before.standing, before.legal) == (after.standing, after.legal) else f"{old} → {new}"


class _Cards(QAbstractItemDelegate):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.pairs: list[tuple[Verdict, Verdict]] = []
        self.units = Units()

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        meters = len(_meters(*self.pairs[index.row()]))
        return QSize(100, theme.body().height + 18 + meters * (theme.small().height + 11))

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        before, after = self.pairs[index.row()]
        colors, small, card = theme.colors(), theme.small(), option.rect.adjusted(0, 0, -2, -5)
        paint.box(
            painter,
            card,
            colors.card,
            colors.accent if option.state & QStyle.StateFlag.State_HasFocus else colors.line,
            6,
        )
        line = QRect(card.left() + 9, card.top() + 5, card.width() - 18, theme.body().height)
        paint.icon(painter, line.left(), line, after.carrier.kind, colors.muted, 14)
        room = line.adjusted(min(90, theme.strong().width(after.carrier.name) + 30), 0, 0, 0)
        words = _verdict(before, after)
        words = words if small.width(words) <= room.width() else f"→ {full_label(after)}"
        taken = paint.text(painter, room, words, small, colors.of(after), paint.RIGHT)
        paint.text(painter, line.adjusted(20, 0, -taken - 8, 0), after.carrier.name, theme.strong(), colors.text)
        line = QRect(line.left(), line.bottom() + 2, line.width(), small.height)
        for old, new in _meters(before, after):
            taken = paint.text(painter, line, _reading(old, new, self.units), small, colors.text, paint.RIGHT)
            paint.text(painter, line.adjusted(0, 0, -taken - 8, 0), new.title, small, colors.muted)
            gauge.bar(painter, QRect(line.left(), line.bottom() + 3, line.width(), 5), old, colors.of(after), new)
            line.translate(0, small.height + 11)


def _left_title(item: Item, plan: Plan) -> str:
    marks = ", ".join(filter(None, ["has a secret" if item.secret else "", plan.fixed.get(item.id)]))
    return f"{item.title} ({marks})" if marks else item.title


def _toggle(view: QTreeView, moves: MoveTable, column: int) -> None:
    if view.currentIndex().isValid():
        moves.toggle(view.currentIndex().row(), column)


class Proposal(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.moves = MoveTable(self)
        self.left = PlanTable(("Item", "Weight", "Value"), self, figures=True)
        self.loads = PlanTable(("Carrier",), self)
        self.obstacles, self.notes = plain.label(wrap=True), plain.label(wrap=True)
        self.lighten = QPushButton(autoDefault=False)
        self.tabs = QTabWidget()
        self.tabs.setAccessibleName("The plan")
        self.tabs.setDocumentMode(True)
        self.move_view = table_view(self.moves, "Moves")
        for key, column in ((Qt.Key.Key_Space, TICK), (Qt.Key.Key_P, PIN)):
            shortcut = QShortcut(key, self.move_view, context=Qt.ShortcutContext.WidgetShortcut)
            shortcut.activated.connect(partial(_toggle, self.move_view, self.moves, column))
        self.tabs.addTab(self.move_view, "")
        self.tabs.addTab(table_view(self.left, "Left behind", figures=True), "")
        self._cards = _Cards(self)
        cards = QListView()
        cards.setModel(self.loads)
        cards.setItemDelegate(self._cards)
        cards.setAccessibleName("Loads before and after")
        cards.setFrameShape(QFrame.Shape.NoFrame)
        cards.setVerticalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        cards.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        cards.viewport().setBackgroundRole(QPalette.ColorRole.Window)
        cards.setFixedWidth(theme.body().width("x") * 44)
        columns = QHBoxLayout()
        columns.setSpacing(12)
        columns.addWidget(self.tabs, 1)
        columns.addWidget(cards)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self.obstacles)
        advice = QHBoxLayout()
        advice.addWidget(self.notes, 1)
        advice.addWidget(self.lighten, 0, Qt.AlignmentFlag.AlignBottom)
        layout.addLayout(advice)
        layout.addLayout(columns, 1)
        self.present(None, Units())

    def present(self, plan: Plan | None, units: Units, concerned: Iterable[Carrier] = ()) -> None:
        """There is a card for each of the `concerned`, and for anyone else whose load changes."""
        self.loads.show([])
        if plan is None:
            self.moves.forget()
            self.left.show([])
        else:
            self._fill(plan, units, {one.id for one in concerned})
        self._list_obstacles([obstacle.text(units) for obstacle in plan.obstacles] if plan else [])
        self.notes.setText("\n".join([*plan.notes()[-3:], *_boxes_to_tick(plan)] if plan else ()))
        self.notes.setVisible(bool(self.notes.text()))
        self.lighten.setVisible(bool(plan and plan.burdened))
        if plan and plan.burdened:
            self.lighten.setText(f"L&ighten {plain.menu_text(plan.burdened.carrier.name, 24)}")
        for tab, (title, count) in enumerate(
            (("Move&s", len(plan.moves) if plan else 0), ("Left behin&d", len(self.left.lines)))
        ):
            self.tabs.setTabText(tab, f"{title} ({count:,})" if count else title)
        self.tabs.setTabVisible(1, bool(self.left.lines))

    def _fill(self, plan: Plan, units: Units, concerned: set[str]) -> None:
        view = self.move_view
        row, scrolled = view.currentIndex().row(), view.verticalScrollBar().value()
        current = self.moves.keys[row] if row >= 0 else None
        self.moves.present(plan)
        if current in self.moves.keys:
            view.setCurrentIndex(self.moves.index(self.moves.keys.index(current), 0))
        view.doItemsLayout()
        view.verticalScrollBar().setValue(scrolled)
        self.left.show(
            [
                PlanRow(
                    "eye-off" if one.secret else gear_icon(one.name, one.category),
                    (
                        _left_title(one, plan),
                        units.amount(one.weight * one.quantity, POUNDS),
                        units.figure(one.value * one.quantity, MONEY) if one.value else "no price",
                    ),
                )
                for one in plan.left
            ]
        )
        pairs = zip(Judge(plan.before).all(), Judge(plan.party).all(), strict=True)
        listed = ((old, new) for old, new in pairs if old is not new or old.carrier.id in concerned)
        # Those whom the plan changes come first.
        shown = sorted(
            (pair for pair in listed if pair[0].carrier.kind != "stash"), key=lambda pair: pair[0] is pair[1]
        )
        self._cards.pairs, self._cards.units = shown, units
        lines = []
        for before, after in shown:
            readings = (f"{new.title}: {_reading(old, new, units)}" for old, new in _meters(before, after))
            lines.append(
                PlanRow(after.carrier.kind, ("\n".join([after.carrier.name, _verdict(before, after), *readings]),))
            )
        self.loads.show(lines)

    def _list_obstacles(self, texts: list[str]) -> None:
        more = len(texts) - _MOST_OBSTACLES
        shown = [text[:300] for text in texts[:_MOST_OBSTACLES]] + [f"and {more:,} more"] * (more > 0)
        lines = ["It cannot be done in full. In the way:", *(f"•  {text}" for text in shown)]
        plain.tell(self.obstacles, "\n".join(lines), theme.colors().danger)
        self.obstacles.setToolTip(plain.tooltip("\n".join(texts[:40])) if more > 0 else "")
        self.obstacles.setVisible(bool(texts))
