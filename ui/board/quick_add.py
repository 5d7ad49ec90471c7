"""Quick add: type "7 torches", see where they would go and what they would cost, and press Enter."""

from contextlib import suppress
from functools import cached_property, partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QPoint, Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent, QKeySequence, QPainter, QPaintEvent
from PySide6.QtWidgets import QLineEdit, QListWidget

from app.session.controller import Controller
from app.session.delivery import Prospect
from app.session.drops import Target, arrivals, usual_target
from models.carrier import USUAL_PLACES, Carrier, Place, Spot
from models.changes import diff
from models.errors import BadInput, Refused
from models.item import Item
from rulesets.judge import Judge
from ui.style import paint, theme

if TYPE_CHECKING:
    from app.imports.quick import Order, Reader

PROMPT = "Add gear: “7 torches”, “anvil, 50 lb” or “-2 rations”, then Enter (Ctrl+K)"
# For what has no place on the carrier.
_WAYS_ON: dict[Place, str] = {"dropped": "Set it on the ground", "dragged": "Drag it along"}


class QuickAdd(QLineEdit):
    left = Signal()

    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self._controller = controller
        # What Enter would do, and whether that is bad news.
        self.outlook, self._warning = "", False
        self.completions: list[str] = []
        self.setAccessibleName("Quick add")
        self.setPlaceholderText(PROMPT)
        self.setMaxLength(500)
        self.setTextMargins(4, 3, 4, 3)
        self.textEdited.connect(self._complete)

    def _reader(self, carrier: Carrier) -> "Reader":
        from app.imports.quick import Reader

        return Reader(self._controller.catalogue, self._controller.units, self._controller.ruleset, carrier)

    # Completing.

    @cached_property
    def _list(self) -> QListWidget:
        """It lies over the board. QCompleter's popup would take the keyboard, and every shortcut with it."""
        offered = QListWidget(self.window())
        offered.setAccessibleName("Completions")
        offered.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        offered.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        offered.setSpacing(2)
        offered.itemClicked.connect(lambda line: self._replace(line.text()))
        return offered

    def _complete(self) -> None:
        carrier = self._controller.carrier
        self._offer(self._reader(carrier).completions(self.text()) if carrier else [])
        self._look_ahead()

    def _offer(self, lines: list[str]) -> None:
        if lines or self.completions:
            self.completions, offered = lines, self._list
            offered.clear()
            offered.addItems(lines)
            corner = self.mapTo(self.window(), QPoint())
            width = min(self.width(), max(240, offered.sizeHintForColumn(0) + 30))
            height = min(corner.y(), (offered.sizeHintForRow(0) + 4) * len(lines) + 6)
            offered.setGeometry(corner.x(), corner.y() - height - 2, width, height)
            offered.setVisible(bool(lines))
            offered.raise_()

    def _step(self, steps: int) -> None:
        at = self._list.currentRow()
        self._list.setCurrentRow(at := (at + steps if at >= 0 else min(0, steps)) % len(self.completions))
        self._write(self.completions[at])

    def _replace(self, text: str) -> None:
        self._offer([])
        self._write(text)

    def _write(self, text: str) -> None:
        # Unlike `clear`, this leaves nothing for the field's own undo.
        self.setText(text)
        self._look_ahead()

    # Looking ahead.

    def _look_ahead(self) -> None:
        controller, carrier = self._controller, self._controller.carrier
        self.outlook, self._warning, ghost = "", False, None
        try:
            if carrier and any(order := self._reader(carrier).read(self.text())):
                ghost = order.carry_out(controller.judge, carrier.id)
                self.outlook, self._warning = self._describe(order, ghost, carrier)
        except (BadInput, Refused) as error:
            self.outlook, self._warning = str(error), True
        self.setAccessibleDescription(self.outlook)
        self.update()
        controller.preview(ghost)

    def _describe(self, order: "Order", after: Judge, carrier: Carrier) -> tuple[str, bool]:
        if order.joining:
            return f"{order.summary}: joins the party", False
        weighs = after.ruleset.counts_weight
        unknown = next(filter(self._reader(carrier).is_unknown, order.gained), None)
        if unknown and (weighs or self.completions):
            advice = "Tab completes" if self.completions else "give its weight after a comma"
            return f"“{unknown.name}” is not in the catalogue: {advice}", not self.completions
        if unread := next((item.unread for item in order.gained if item.unread and (weighs or item.weight)), ""):
            return unread, True
        _, outcome, warning, _ = Prospect.of(self._controller, after, carrier.id)
        now = after.party.by_id[carrier.id]
        rows = arrivals(diff(self._controller.party, after.party), usual_target(carrier)) if order.gained else []
        spots = dict.fromkeys(after.ruleset.spot_title(now, now.index[key].spot) for key in rows)
        summary = order.summary + " (size estimated)" * any(
            item.unread and self._lacks_load(item) for item in order.gained
        )
        return f"{summary}{' → ' if spots else ''}{', '.join(spots)}: {outcome}", warning

    def _lacks_load(self, item: Item) -> bool:
        """Of a thing with no weight: a size that was typed will do, where weight does not count."""
        ruleset = self._controller.ruleset
        return ruleset.counts_weight or ruleset.id not in item.rules

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        colors = theme.colors()
        room = self.rect().adjusted(theme.body().width(self.text()) + 30, 0, -8, 0)
        with QPainter(self) as painter:
            color = colors.danger if self._warning else colors.accent
            paint.text(painter, room, self.outlook, theme.small(), color, paint.RIGHT)

    # Keys.

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent):
            keys = QKeySequence.StandardKey
            if not self.text() and (event.matches(keys.Undo) or event.matches(keys.Redo)):
                # With nothing typed these are the party's.
                event.ignore()
                return False
            if event.type() == QEvent.Type.KeyPress and event.key() == Qt.Key.Key_Tab and self.completions:
                self._replace(self.text() if self.text() in self.completions else self.completions[0])
                event.accept()
                return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self._replace("")
            self.left.emit()
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._add()
        elif event.key() in (Qt.Key.Key_Down, Qt.Key.Key_Up) and self.completions:
            self._step(1 if event.key() == Qt.Key.Key_Down else -1)
        else:
            super().keyPressEvent(event)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        self._offer([])
        self._controller.preview(None)

    def _add(self, target: Target | None = None) -> None:
        controller, carrier, order = self._controller, self._controller.carrier, None
        if carrier is None:
            return
        reader = self._reader(carrier)
        try:
            order = reader.read(self.text())
            after = order.carry_out(controller.judge, carrier.id, target)
        except (BadInput, Refused) as error:
            # The line can still be mended, but the next one is typed over it.
            self._offer([])
            self.selectAll()
            controller.refuse(str(error))
            if order and order.gained:
                self._offer_ways_on(order, carrier)
            return
        unknown = ", ".join(item.name for item in order.gained if reader.is_unknown(item) and self._lacks_load(item))
        lack = "without a weight" if after.ruleset.counts_weight else "with an estimated size"
        news = unknown and f"Not in the catalogue, so added {lack}: {unknown}"
        if any(order) and (change := controller.apply(order.title, after.party, news=news)) is not None:
            self._replace("")
            if order.gained:
                controller.delivered.emit(arrivals(change, target or usual_target(carrier)))

    def _offer_ways_on(self, order: "Order", carrier: Carrier) -> None:
        def add(line: str, target: Target) -> None:
            self.setText(line)
            self._add(target)

        ways = []
        for place in filter(USUAL_PLACES[carrier.kind].__contains__, _WAYS_ON):
            with suppress(BadInput, Refused):
                order.carry_out(self._controller.judge, carrier.id, target := Target(Spot(carrier.id, place)))
                ways.append((_WAYS_ON[place], partial(add, self.text(), target)))
        self._controller.offered.emit(ways)
