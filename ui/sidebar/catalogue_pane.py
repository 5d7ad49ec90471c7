"""The catalogue in the window: a search field, a filter, and a list to drag from."""

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QKeyEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QComboBox, QHBoxLayout, QLineEdit, QListView, QSizePolicy, QVBoxLayout, QWidget

from app.library.catalogue import CARRIER, KIT, Entry, removal
from app.session.controller import Controller
from app.session.delivery import deliver
from app.session.drops import usual_target
from models.categories import ARMOR, CONTAINERS, TACK, WEAPONS
from models.edits import roster
from ui.itemviews.dragging import Dragging
from ui.itemviews.item_look import VALUE
from ui.itemviews.row_list import RowList
from ui.itemviews.sort_header import Order, SortHeader
from ui.sidebar.catalogue_model import CatalogueModel, cargo_of
from ui.style import paint, theme
from ui.widgets import plain
from ui.widgets.menu import Menu
from ui.widgets.side_heading import SideHeading

OWN = "My own"
FILTERS: dict[str, frozenset[str]] = {
    "Everything": frozenset(),
    "Weapons": WEAPONS | {"ammunition"},
    "Armor": ARMOR | {"shield"},
    "Containers": CONTAINERS,
    "Gear and tools": frozenset({"gear", "tool", "light", "book", "instrument"}),
    "Food and potions": frozenset({"food", "potion"}),
    "Clothing": frozenset({"clothing", "jewellery"}),
    "Treasure and trade": frozenset({"coin", "treasure", "jewellery", "trade_good"}),
    "Tack": TACK,
    "Kits": frozenset({KIT}),
    "Mounts and carts": frozenset({CARRIER}),
    OWN: frozenset(),
}
# Qt lays out every row of a list, so a long one is shown this many at a time.
PAGE = 120


class EntryList(RowList[Entry]):
    source: CatalogueModel

    def __init__(self, controller: Controller, dragging: Dragging) -> None:
        super().__init__("Catalogue", CatalogueModel(controller))
        self._controller, self._dragging = controller, dragging
        self.found: list[Entry] = []
        self.setSelectionMode(QListView.SelectionMode.ExtendedSelection)
        theme.slim_scroll_bar(self)
        self.setDragEnabled(True)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.customContextMenuRequested.connect(self._menu)
        self.doubleClicked.connect(self.add_selected)
        self.verticalScrollBar().valueChanged.connect(self._show_more)

    def show_found(self, found: list[Entry]) -> None:
        self.found = found
        self.source.replace(found[:PAGE])
        self.executeDelayedItemsLayout()
        self.scrollToTop()

    def _show_more(self, position: int) -> None:
        shown = len(self.source.rows)
        if shown < len(self.found) and position > 0.7 * self.verticalScrollBar().maximum():
            self.source.show(self.found[: shown * 4])

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not self.found:
            with QPainter(self.viewport()) as painter:
                hint = "Nothing here by that name. Quick add (Ctrl+K) makes a custom item of it."
                paint.wrapped(painter, self.rect().adjusted(12, 8, -12, 0), hint, theme.small(), theme.colors().muted)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.add_selected()
        else:
            super().keyPressEvent(event)

    def startDrag(self, actions: Qt.DropAction) -> None:
        chosen, data = list(self.selected_rows()), self.source.mimeData(self.selectedIndexes())
        if (cargo := cargo_of(chosen)).items:
            self._dragging.start(cargo, data)
        elif chosen and (carrier := chosen[0].carrier):
            self._dragging.run(data, carrier.name, carrier.kind)

    def add_selected(self) -> None:
        controller, cargo = self._controller, cargo_of(self.selected_rows())
        if cargo.items and controller.carrier:
            deliver(controller, cargo, usual_target(controller.carrier))
        if carriers := [entry.carrier.fresh() for entry in self.selected_rows() if entry.carrier]:
            controller.apply(f"Add {carriers[0].name}", roster.add(controller.party, carriers))

    def _menu(self, point: QPoint) -> None:
        chosen, controller = list(self.selected_rows()), self._controller
        if not chosen:
            return
        menu = Menu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        receiver = controller.carrier.name if controller.carrier and chosen[0].items else "the party"
        menu.addAction(plain.menu_text(f"Add to {receiver}"), self.add_selected)
        if any(entry.own for entry in chosen):
            menu.addAction(
                "Remove from the setting"
                if chosen[0] in controller.catalogue.of_setting
                else "Remove from my catalogue",
                lambda: controller.change_catalogue("Remove from the catalogue", removal(chosen)),
            )
        menu.popup(self.viewport().mapToGlobal(point))


class CataloguePane(QWidget):
    def __init__(self, controller: Controller, dragging: Dragging) -> None:
        super().__init__()
        self._controller = controller
        self._drawn_for: object = None
        self.field = QLineEdit(placeholderText="Search, then drag (Ctrl+L)")
        self.field.setAccessibleName("Search the catalogue")
        self.field.setTextMargins(2, 2, 2, 2)
        self.filter = QComboBox()
        self.filter.setAccessibleName("Kind of item")
        self.filter.setMinimumWidth(theme.px(100))
        self.filter.addItems(list(FILTERS))
        self.filter.setMaxVisibleItems(len(FILTERS))
        self.entries = EntryList(controller, dragging)
        # The scroll bar is always there, so that the figures stand under their headings.
        self.entries.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        bar = self.entries.verticalScrollBar()
        bar.rangeChanged.connect(lambda _, most: bar.setEnabled(most > 0))
        self.header = SortHeader()
        self.header.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.header.chosen.connect(self.sort)
        self._order: Order | None = None
        heads = QHBoxLayout()
        heads.setContentsMargins(0, 0, bar.sizeHint().width(), 0)
        heads.addWidget(self.header)
        search = QHBoxLayout()
        search.setContentsMargins(10, 0, 6, 4)
        search.addWidget(self.field)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(0)
        column.addWidget(SideHeading("Catalogue", self.filter))
        column.addLayout(search)
        column.addLayout(heads)
        column.addWidget(self.entries)
        self.field.textChanged.connect(self._search)
        self.filter.currentIndexChanged.connect(self._search)
        controller.catalogue_changed.connect(self._start_afresh)
        controller.changed.connect(self._redraw)
        self._redraw()
        self._search()

    def sort(self, order: Order | None) -> None:
        self._order = order
        self._search()

    def _search(self) -> None:
        choice, model = self.filter.currentText(), self.entries.source
        found = self._controller.catalogue.search(self.field.text(), FILTERS[choice], own=choice == OWN)
        self.entries.show_found(model.in_order(found, self._order))
        self.header.show_for(model, self._order)
        if self.field.text():
            self.entries.setCurrentIndex(model.index(0, 0))

    def _start_afresh(self) -> None:
        self.entries.source.follow_party()
        self._search()

    def _redraw(self) -> None:
        if (state := (self._controller.ruleset, self._controller.units, theme.edition())) != self._drawn_for:
            self._drawn_for, model = state, self.entries.source
            model.follow_party()
            if self._order and self._order.key not in ("name", VALUE.key):
                self.sort(self._order._replace(key=model.headings[1].key))
            self.header.show_for(model, self._order)
            self.entries.viewport().update()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """The keys that the search field has no use for work the list."""
        if (
            event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_Return, Qt.Key.Key_Enter)
            and self.field.hasFocus()
        ):
            self.entries.keyPressEvent(event)
        else:
            super().keyPressEvent(event)
