"""One carrier's cards, laid out in columns under headings that sort them."""

from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame, QScrollArea, QWidget

from app.session import finding
from models.carrier import Carrier
from ui.board.card import Card, Host
from ui.board.contents import BoardContents, CardData, Viewing
from ui.board.rows import Key
from ui.itemviews.sort_header import Order, SortHeader
from ui.style import theme

GAP = 8
# These are in the same column for every carrier; a bag begins in the shortest.
_HOME_COLUMNS: dict[Key, int] = {
    ("left",): 0, ("right",): 1, ("worn",): 0, ("rig",): 1, ("dragged",): 0, ("dropped",): 1,
}  # fmt: skip


def narrowest_card() -> int:
    return theme.px(310)


class CardArea(QScrollArea):
    selection_changed = Signal()
    # It should be shown again, since its order has changed.
    resorted = Signal()

    def __init__(self, board: Host) -> None:
        super().__init__()
        self._board = board
        self.cards: list[Card] = []
        self.headers: list[SortHeader] = []
        self.order: Order | None = None
        self._spare: list[Card] = []
        self._carrier_id = ""
        self._laid_for_drag = self._has_prospects = False
        self._shown: object = None
        # The column of each card, by carrier and number of columns.
        self._places: dict[tuple[str, int], dict[Key, int]] = {}
        self._sheet = QWidget()
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        theme.slim_scroll_bar(self)
        theme.clear_viewport(self)
        self.setWidget(self._sheet)
        self._sheet.setAutoFillBackground(False)
        self._sheet.setAttribute(Qt.WidgetAttribute.WA_StaticContents)
        board.dragging.changed.connect(self._show_prospects)

    def show_carrier(self, carrier: Carrier | None, folded: frozenset[str], query: str) -> None:
        controller = self._board.controller
        party, verdict = controller.party, controller.judge[carrier.id] if carrier else None
        found = {hit.item.id for hit in finding.matches(party, carrier, query)} if carrier and query else None
        viewing = Viewing(controller.units, any(one.value for one in party.carriers), self.order, folded, found)
        if (state := (verdict, viewing, [one.name for one in party.carriers], theme.edition())) == self._shown:
            return
        self._shown = state
        if carrier and carrier.id != self._carrier_id:
            self._carrier_id = carrier.id
            self.verticalScrollBar().setValue(0)
        self._fill(BoardContents(party, verdict, viewing).cards() if verdict else [], carrier.name if carrier else "")
        self._arrange()
        # Left until later, that costs a second paint.
        for card in self.cards:
            card.executeDelayedItemsLayout()

    def sort(self, order: Order | None) -> None:
        self.order = order
        self.resorted.emit()

    def _fill(self, cards: list[CardData], carrier_name: str) -> None:
        """Cards are reused, never deleted: one of them may be in the middle of a drag."""
        had_focus = any(card.hasFocus() for card in self.cards)
        old, keys = self.cards, {data.key for data in cards}
        kept = {card.data.key: card for card in old if card.data.key in keys}
        self._spare += [card for card in old if card.data.key not in keys]
        self.cards = [
            kept.get(data.key) or (self._spare.pop() if self._spare else self._new_card(data)) for data in cards
        ]
        for card, data in zip(self.cards, cards, strict=True):
            card.sorted = self.order is not None and self.order.key in ("name", *(one.key for one in data.columns))
            card.show_data(data, carrier_name)
        self._has_prospects = self._board.dragging.cargo is not None
        if self.cards != old:
            if had_focus and self.cards and not any(card.hasFocus() for card in self.cards):
                self.cards[0].setFocus()
            for card in self._spare:
                card.clearSelection()
                card.hide()
            for at, card in enumerate(self.cards):
                card.show()
                QWidget.setTabOrder(self.cards[at - 1] if at else self, card)

    def _new_card(self, data: CardData) -> Card:
        card = Card(self._board, data, self._sheet)
        card.selectionModel().selectionChanged.connect(self.selection_changed)
        return card

    def _show_prospects(self) -> None:
        """A drop has filled the cards afresh by the time that its drag ends."""
        dragging = self._board.dragging.cargo is not None
        for card in self.cards if dragging or self._has_prospects else ():
            card.update_foot()
        self._has_prospects = dragging
        if dragging != self._laid_for_drag:
            self._arrange()

    def _columns(self) -> list[list[Card]]:
        """A card keeps its column whatever comes and goes, so that the hand learns where it is."""
        count = len(self.cards)
        columns: list[list[Card]] = [
            [] for _ in range(max(1, min(max(3, count // 3), count, self.width() // narrowest_card())))
        ]
        places = self._places.setdefault((self._carrier_id, len(columns)), {})
        rows = [0] * len(columns)
        for card in self.cards:
            if (key := card.data.key) not in places:
                homes = _HOME_COLUMNS if count > 3 else {}
                places[key] = homes.get(key, rows.index(min(rows))) % len(columns)
            columns[places[key]].append(card)
            rows[places[key]] += len(card.data.rows) + 1
        return columns

    def _arrange(self) -> None:
        columns, dragging = self._columns(), self._board.dragging.cargo is not None
        self._laid_for_drag = dragging
        # Room is kept for a scroll bar, so that the cards do not narrow when one appears.
        width = (self.width() - self.verticalScrollBar().sizeHint().width()) // len(columns) - GAP
        bottom = 0
        for at, cards in enumerate(columns):
            top = 0
            for card in cards:
                # A drag opens only the last: opening another would move the cards that it is aiming for.
                # An empty bag's heading has figures, where a slim card would write its foot.
                bare = card.data.empty and not card.data.target.spot.container
                height = card.wanted_height(slim=bare and not (dragging and card is cards[-1]))
                card.setGeometry(GAP + at * (width + GAP), top, width, height)
                top += height + GAP
            bottom = max(bottom, top)
        self._sheet.resize(self.viewport().width(), max(bottom, self.viewport().height()))
        self._place_headers(columns, width)

    def _place_headers(self, columns: list[list[Card]], width: int) -> None:
        while len(self.headers) < len(columns):
            self.headers.append(header := SortHeader(self))
            header.chosen.connect(self.sort)
        height = self.headers[0].sizeHint().height()
        if height != self.viewportMargins().top():
            self.setViewportMargins(0, height, 0, 0)
        for at, header in enumerate(self.headers):
            cards = columns[at] if at < len(columns) else []
            if cards:
                header.show_for(cards[0].source, self.order)
                header.setGeometry(GAP + at * (width + GAP), 0, width, height)
            header.setVisible(not all(card.data.empty for card in cards))

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._arrange()

    def keep_in_view(self, card: Card, point: QPoint) -> None:
        self.ensureVisible(0, card.y() + point.y(), 0, theme.row_height() + GAP)
