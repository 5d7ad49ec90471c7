"""One card of the board: a list of rows that can be dragged from, dropped on and edited in place."""

from collections.abc import Iterable
from functools import partial
from typing import Protocol

from PySide6.QtCore import QEvent, QPoint, QRect, Qt
from PySide6.QtGui import (
    QDragEnterEvent,
    QDragLeaveEvent,
    QDragMoveEvent,
    QDropEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
)
from PySide6.QtWidgets import QListView, QWidget

from app.session.controller import Controller
from app.session.drops import Cargo, Target
from models.carrier import Spot
from models.item import Item
from ui.board.card_model import CardModel
from ui.board.contents import CardData
from ui.board.rows import CardRow
from ui.board.uses import Stepper, spend_uses
from ui.itemviews.dragging import Dragging
from ui.itemviews.item_look import MARGIN, column_widths, indent
from ui.itemviews.row_list import RowList
from ui.style import paint, theme
from ui.widgets import plain
from ui.widgets.row_editor import RowEditor


class Host(Protocol):
    """What a card needs of the board that it lies on."""

    controller: Controller
    dragging: Dragging

    def selected_ids(self) -> list[str]: ...
    def select(self, ids: Iterable[str]) -> None: ...
    def clear_selection(self, but: "Card | None" = None) -> None: ...
    def fold(self, item_id: str, folded: bool) -> None: ...
    def step(self, card: "Card", direction: int, position: int) -> None: ...
    def keep_in_view(self, card: "Card", point: QPoint) -> None: ...
    def add_custom(self, target: Target) -> None: ...


class Card(RowList[CardRow]):
    source: CardModel

    def __init__(self, board: Host, data: CardData, parent: QWidget) -> None:
        super().__init__("", CardModel(board.controller), parent, card=True)
        self._board, self._controller, self._dragging = board, board.controller, board.dragging
        self.data = data
        # Whether the rows are in another order than their own, so that there is no aiming between them.
        self.sorted = False
        # Where the pointer would drop, and the line or the row that shows it.
        self._aim: tuple[Target, QRect] | None = None
        self._grabbed: list[str] = []
        self._name = ""
        # Where the pointer is, while that is on a row with uses.
        self._pointer: QPoint | None = None
        self.foot: tuple[str, theme.Tone] = ("", "muted")
        self.setSelectionMode(QListView.SelectionMode.ExtendedSelection)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setAutoScroll(False)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setMouseTracking(True)
        self.setDragEnabled(True)
        self.setAcceptDrops(True)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)

    def show_data(self, data: CardData, carrier_name: str) -> None:
        before, self.data = self.data, data
        if (name := f"{carrier_name}: {data.rows[0].title}") != self._name:
            self.setAccessibleName(name)
            self._name = name
        self.source.show_card(data)
        if before.empty != data.empty:
            self.viewport().update()
        self.update_foot()

    def wanted_height(self, *, slim: bool) -> int:
        return (len(self.data.rows) + (not slim)) * theme.row_height()

    def update_foot(self) -> None:
        """A drop is not tried out for a foot that is out of sight, until that is painted."""
        at_rest = self._dragging.cargo is None
        if (
            at_rest or self._aim or self.viewport().visibleRegion().intersects(self._foot_area())
        ) and self._take_foot():
            self.viewport().update(self._foot_area())

    def _foot_area(self) -> QRect:
        return QRect(0, self.height() - theme.row_height(), self.width(), theme.row_height())

    def _take_foot(self) -> bool:
        before, self.foot = self.foot, self._foot_now()
        if self.foot != before:
            self.setAccessibleDescription(self.foot[0])
            # It shows wherever no row has a tooltip of its own, since a foot is often cut short.
            self.viewport().setToolTip(plain.tooltip(self.foot[0]))
        return self.foot != before

    def _foot_now(self) -> tuple[str, theme.Tone]:
        """What a drop here would do; else what is wrong here; else what is true of the whole card."""
        if there := self._dragging.prospect(self._aim[0] if self._aim else self.data.target):
            if there.judge is None and not self._aim:
                return there.text, "muted"
            return there.text, "danger" if there.warning else "accent"
        if wrong := next((row for row in self.data.rows if row.alarm), None):
            return f"{wrong.title}: {wrong.alarm}", "danger"
        return self.data.foot, "muted"

    def paintEvent(self, event: QPaintEvent) -> None:
        colors, frame, height = theme.colors(), self.viewport().rect(), theme.row_height()
        if self._dragging.cargo and event.rect().bottom() >= frame.height() - height:
            self._take_foot()
        tone, slim = colors.named(self.foot[1]), frame.height() <= height
        with QPainter(self.viewport()) as painter:
            paint.panel(painter, frame, colors.card, tone if self._aim else colors.line, colors.window)
            if not slim:
                painter.fillRect(1, height - 1, frame.width() - 2, 1, colors.line)
        super().paintEvent(event)
        if not (self._aim or self._pointer or (self.foot[0] and event.rect().bottom() >= frame.height() - height)):
            return
        with QPainter(self.viewport()) as painter:
            foot = QRect(MARGIN, frame.bottom() - height + 1, frame.width() - 2 * MARGIN, height)
            if slim:
                foot.setLeft(MARGIN + theme.px(34) + theme.strong().width(self.data.rows[0].title))
            if event.rect().intersects(foot):
                paint.text(painter, foot, self.foot[0], theme.small(), tone, paint.RIGHT if slim else paint.LEFT)
            if self._aim and self._aim[1].height() > 2:
                paint.box(painter, self._aim[1], paint.faded(tone, 0.15), tone)
            elif self._aim and not self.data.empty:
                painter.fillRect(self._aim[1], tone)
            if self._pointer and not self._dragging.cargo and (stepper := self.stepper_at(self._pointer)):
                stepper.paint(painter)

    # Dragging.

    def startDrag(self, actions: Qt.DropAction) -> None:
        if ids := [item_id for item_id in self._grabbed if self._controller.party.find(item_id)]:
            self._board.select(ids)
            self._dragging.start(Cargo.of(self._controller.party, ids))

    def _aim_at(self, point: QPoint) -> tuple[Target, QRect]:
        """The middle of a container's row aims inside it; anywhere else aims between two rows."""
        rows, height, cargo = self.data.rows, theme.row_height(), self._dragging.cargo
        at, offset = divmod(max(0, point.y()), height)
        row = rows[at] if at < len(rows) else None

        def line(position: int, depth: int) -> QRect:
            return QRect(indent(depth), position * height - 1, self.width() - indent(depth) - MARGIN, 2)

        if row is None or row.item is None or at == 0:
            first = rows[1].item if at == 0 and len(rows) > 1 and not self.sorted else None
            return self.data.target._replace(before=first.id if first else None), line(1 if first else len(rows), 0)
        carried = cargo is not None and row.item.id in cargo.ids
        middle = offset > height * 0.25 and (offset <= height * 0.75 or row.folded is False)
        if middle and not carried and self._controller.ruleset.opens(row.item):
            inside = Spot(row.spot.carrier, row.spot.place, row.item.id)
            return Target(inside), QRect(3, at * height + 1, self.width() - 6, height - 2)
        hand = self.data.target.hand if row.depth == 0 else None
        if self.sorted:
            return Target(row.spot, hand=hand), QRect()
        if offset < height / 2:
            return Target(row.spot, row.item.id, hand), line(at, row.depth)
        siblings = [item.id for item in self._controller.party.by_id[row.spot.carrier].items_at(row.spot)]
        following = siblings[siblings.index(row.item.id) + 1 :]
        return Target(row.spot, following[0] if following else None, hand), line(at + 1, row.depth)

    def _set_aim(self, aim: tuple[Target, QRect] | None) -> None:
        if aim != self._aim:
            before, self._aim = self._aim, aim
            if before and aim:
                self.viewport().update(before[1])
                self.viewport().update(aim[1])
            tone = self.foot[1]
            self.update_foot()
            if not (before and aim) or tone != self.foot[1]:
                self.viewport().update()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        self._dragging.enter(event)

    def dragMoveEvent(self, event: QDragMoveEvent) -> None:
        point = event.position().toPoint()
        self._set_aim(aim := self._aim_at(point))
        self._dragging.hover(event, aim[0])
        self._board.keep_in_view(self, point)

    def dragLeaveEvent(self, event: QDragLeaveEvent) -> None:
        self._set_aim(None)
        self._dragging.leave()

    def dropEvent(self, event: QDropEvent) -> None:
        target = self._aim_at(event.position().toPoint())[0]
        self._dragging.drop(event, target)
        self._set_aim(None)

    # Mouse and keys.

    def stepper_at(self, point: QPoint) -> Stepper | None:
        """A shop's wares are not for using."""
        index, holder = self.indexAt(point), self._controller.party.by_id.get(self.data.target.spot.carrier)
        return Stepper.of(self.row_at(index), self.visualRect(index)) if holder and not holder.shop else None

    def _point_at(self, point: QPoint | None) -> None:
        before, self._pointer = self._pointer, point if point and self.stepper_at(point) else None
        for one in filter(None, (before, self._pointer)):
            self.viewport().update(self.visualRect(self.indexAt(one)))

    def _step_uses(self, event: QMouseEvent) -> bool:
        stepper = self.stepper_at(point := event.position().toPoint())
        if stepper is None or event.button() != Qt.MouseButton.LeftButton or not stepper.change_at(point):
            return False
        self._grabbed = []
        spend_uses(self._controller, [stepper.item], stepper.change_at(point))
        return True

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._point_at(None if event.buttons() else event.position().toPoint())
        super().mouseMoveEvent(event)

    def leaveEvent(self, event: QEvent) -> None:
        self._point_at(None)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self._step_uses(event):
            return
        point = event.position().toPoint()
        index = self.indexAt(point)
        row = self.row_at(index)
        if row and row.item and row.folded is not None and row.look.fold_handle(self.visualRect(index)).contains(point):
            self._board.fold(row.item.id, not row.folded)
            return
        # Ctrl and Shift also mean "copy" and "how many", so a drag does not take what they add to the selection.
        selected = self._board.selected_ids()
        self._grabbed = [] if not row or not row.item else selected if row.item.id in selected else [row.item.id]
        joining = event.modifiers() & Qt.KeyboardModifier.ControlModifier
        if not joining and not self.selectionModel().isSelected(index):
            self._board.clear_selection(self)
        super().mousePressEvent(event)
        if row is None:
            self.setCurrentIndex(self.source.index(0, 0))
            self.clearSelection()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if self._step_uses(event):
            return
        point = event.position().toPoint()
        row = self.row_at(self.indexAt(point))
        if row is None or row.item is None:
            self._board.add_custom(self.data.target)
            return
        keys, edge = [column.key for column in self.data.columns], self.width() - MARGIN
        for key, width in zip(keys[::-1], column_widths(len(keys), row.sheet.priced)[::-1], strict=True):
            if point.x() > (edge := edge - width):
                self.edit_row(row.item.id, key)
                return
        self.edit_row(row.item.id)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, at, row = event.key(), self.currentIndex().row(), self.row_at(self.currentIndex())
        plain_key = not event.modifiers() & ~Qt.KeyboardModifier.KeypadModifier
        if key in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and row and row.item:
            self.edit_row(row.item.id)
        elif key in (Qt.Key.Key_Left, Qt.Key.Key_Right):
            closing = key == Qt.Key.Key_Left
            if row and row.item and row.folded is (not closing):
                self._board.fold(row.item.id, closing)
            else:
                self._board.step(self, -1 if closing else 1, 0)
        elif plain_key and key == Qt.Key.Key_Up and at <= 0:
            self._board.step(self, -1, -1)
        elif plain_key and key == Qt.Key.Key_Down and at == len(self.data.rows) - 1:
            self._board.step(self, 1, 0)
        else:
            super().keyPressEvent(event)
            self._board.keep_in_view(self, self.visualRect(self.currentIndex()).center())

    # Editing in place.

    def edit_row(self, item_id: str, start: str = "name") -> None:
        item = self._controller.party.locate(item_id).item
        rect = QRect(3, self.index_of(item_id).row() * theme.row_height(), self.width() - 6, theme.row_height())
        RowEditor(self, rect, self.source.cells(item), partial(self.source.change, item), start)

    def selected_items(self) -> list[Item]:
        return [row.item for row in self.selected_rows() if row.item]
