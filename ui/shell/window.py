"""The main window: it puts the panes together, and remembers their layout."""

from pathlib import Path
from typing import ClassVar

from PySide6.QtCore import QEvent, QPoint, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QKeyEvent
from PySide6.QtWidgets import QAbstractItemView, QMainWindow, QSplitter, QStackedWidget, QVBoxLayout, QWidget

from app.library import settings
from app.session.controller import Controller
from app.session.document import Document, Origin, new_party
from app.session.mirror import Mirror
from app.storage import party_file
from app.storage.preferences import Preferences
from models.edits.secrets import for_players
from models.party import Party
from models.units import KILOGRAM, POUND
from ui.board.page import BoardPage
from ui.itemviews import mime
from ui.itemviews.dragging import Dragging
from ui.meters.panel import LoadPanel
from ui.pages.index import PAGE_NAMES, build_page
from ui.shell import dialogs, placement, showing
from ui.shell.actions import table
from ui.shell.actions.carriers import CarrierActions
from ui.shell.actions.files import FileActions
from ui.shell.actions.groups import GroupActions
from ui.shell.actions.items import ItemActions
from ui.shell.actions.money import MoneyActions
from ui.shell.collecting import IdleCollector
from ui.shell.commands import Commands, Menus
from ui.shell.panes import Panes
from ui.shell.toolbar import Toolbar
from ui.sidebar.catalogue_pane import CataloguePane
from ui.sidebar.party_pane import PartyPane
from ui.style import theme
from ui.widgets.banner import Banner
from ui.widgets.toast import Toast

_ITEM_MENU = (
    "edit details - move_menu give together - more fewer use unuse split share split_selection"
    " - cut copy paste duplicate - custom pin identify history keep remove"
)
# What the keys 1 to 8 give without Shift on French and Belgian keyboards, and on Czech and Slovak ones.
_DIGIT_ROW = ("&+", "ÉĚĽ", '"Š', "'Č", "(ŘŤ", "-§Ž", "ÈÝ", "_!Á")
_MONEY_MENU = "pay receive hand_over debts - trade sell_loot split_loot - Journal"


class Window(QMainWindow):
    # Nothing else holds on to a window.
    opened: ClassVar[list["Window"]] = []
    controller_kind: ClassVar[type[Controller]] = Controller

    def __init__(
        self, party: Party, preferences: Preferences, origin: Origin | None = None, *, menus_later: bool = False
    ) -> None:
        super().__init__()
        self.opened.append(self)
        self.preferences = preferences
        self.players_view: Window | None = None
        self.controller = controller = self.controller_kind(party, self)
        controller.prefer_metric(preferences.metric)
        self.document = Document(controller)
        self.document.origin = origin
        self.dragging = Dragging(controller, self)
        self._build_panes()
        self.files = FileActions(controller, self.document, preferences, self, self.open_another)
        self.items = ItemActions(controller, self.page.board)
        self.carriers = CarrierActions(controller, self.party_list)
        self.groups = GroupActions(controller, self.party_list, self._others)
        self.money = MoneyActions(controller, self.page.board)
        self.commands = Commands(self, controller, self._menus(), {"board": self.page.board, "party": self.party_list})
        self.toolbar.fill(self.commands, PAGE_NAMES)
        self._party_pane.add_button.setDefaultAction(self.commands["add"])
        self._connect()
        placement.restore(self, self._splitters, preferences.layout)
        self.setAcceptDrops(True)
        # What is dropped on a field is meant for the window.
        for field in (self.toolbar.find_field, self.catalogue.field, self.page.quick_add):
            field.setAcceptDrops(False)
        if not menus_later:
            self.commands.fill_menus()
        self._refresh()
        self.page.board.take_focus()

    def _menus(self) -> Menus:
        return table.menus(self)

    def _make_banner(self) -> Banner:
        return Banner("users", "Players' copy", "Save it and send it back, and your GM can merge what you changed.")

    def _build_panes(self) -> None:
        controller, dragging = self.controller, self.dragging
        self.toolbar = Toolbar(controller)
        self._party_pane, self.catalogue = PartyPane(controller, dragging), CataloguePane(controller, dragging)
        self.party_list = self._party_pane.members
        self.page, self.page_name = BoardPage(controller, dragging), "Board"
        self.pages: dict[str, QWidget] = {"Board": self.page}
        self._stack = QStackedWidget()
        self._stack.addWidget(self.page)
        self.load = LoadPanel(controller)
        self.toast = Toast(self._stack)
        side = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False, handleWidth=1)
        for position, pane in enumerate((self._party_pane, self.catalogue)):
            side.addWidget(pane)
            side.setStretchFactor(position, 1)
        self.panes = Panes(side, self._stack, self.load)
        self._splitters = {"side": side, "across": self.panes}
        self.setMinimumSize(640, 400)
        self.setCentralWidget(centre := QWidget())
        column = QVBoxLayout(centre)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(0)
        self.banner = self._make_banner()
        column.addWidget(self.toolbar)
        column.addWidget(self.banner)
        column.addWidget(self.panes, 1)

    def _connect(self) -> None:
        controller, board, find = self.controller, self.page.board, self.toolbar.find_field
        # Several signals come for one gesture, and one refresh does for them all.
        self._soon = QTimer(self, singleShot=True, interval=0)
        self._soon.timeout.connect(self._refresh)
        for signal in (
            controller.changed,
            controller.stack.indexChanged,
            controller.saved,
            board.selection_changed,
            self.party_list.selection_changed,
        ):
            signal.connect(self._refresh_soon)
        controller.changed.connect(self.toast.hide)
        controller.changed.connect(IdleCollector(self).start)
        controller.announced.connect(self.toast.say)
        controller.offered.connect(self.toast.offer)
        self._stack.currentChanged.connect(self.toast.come_forward)
        self.page.quick_add.textEdited.connect(self.toast.hide)
        controller.revealed.connect(self._show_board)
        controller.switching.connect(self.panes.draw_sidebar_next)
        controller.started.connect(self._show_board)
        controller.started.connect(self.page.quick_add.clear)
        self._dragged_from = ""
        self.party_list.sprung.connect(self._visit_board)
        self.dragging.changed.connect(self._end_visit)
        find.textChanged.connect(board.search)
        find.textChanged.connect(self.party_list.search)
        find.left.connect(board.take_focus)
        board.customContextMenuRequested.connect(self._item_menu)
        self.party_list.customContextMenuRequested.connect(self._carrier_menu)
        self.party_list.offered.connect(self.toast.offer)
        board.money_wanted.connect(self.money.pop_up)
        self._party_pane.cash_button.clicked.connect(self._money_menu)
        self.load.supplies.chosen.connect(lambda: self.show_page("Journey"))
        self.load.why.autopack_wanted.connect(self._look_for_a_way)
        board.divided.connect(self._make_room)
        self.panes.folded.connect(self._follow_panes)
        theme.hints().colorSchemeChanged.connect(self._apply_theme)
        theme.hints().accessibility().contrastPreferenceChanged.connect(self._apply_theme)

    def _look_for_a_way(self) -> None:
        if self.commands["autopack"].isEnabled():
            dialogs.look_for_a_way(self.controller, self)

    def _make_room(self) -> None:
        """A table needs the width of two boards."""
        wide = self.controller.beside if self.page_name == "Board" else self.page_name != "House rules"
        self.panes.make_room(2 if wide else 1)

    def _follow_panes(self) -> None:
        self.page.board.set_meters_elsewhere(self.panes.shows("meters"))
        self._refresh_soon()

    def _refresh_soon(self) -> None:
        self._soon.start()

    def _refresh(self) -> None:
        self.commands.refresh()
        self._show_title()

    def _show_title(self) -> None:
        self.banner.setVisible(bool(self.controller.party.handed_out))
        unsaved = "• " if self.controller.unsaved else ""
        # Qt reads [*] in a title as its own placeholder.
        self.setWindowTitle(f"{unsaved}{self.document.title.replace('[*]', '[*][*]')} – Haversack")

    def _item_menu(self, point: QPoint) -> None:
        self._refresh()
        self.commands.pop_up(_ITEM_MENU.split(), self.page.board.mapToGlobal(point))

    def _carrier_menu(self, point: QPoint) -> None:
        self._refresh()
        self.commands.pop_up(self.groups.menu_keys(), self.party_list.viewport().mapToGlobal(point))

    def _money_menu(self) -> None:
        self._refresh()
        button = self._party_pane.cash_button
        self.commands.pop_up(_MONEY_MENU.split(), button.mapToGlobal(button.rect().bottomLeft()))

    # Going places.

    def show_page(self, name: str) -> None:
        if name not in self.pages:
            self.pages[name] = build_page(name, self.controller, self.dragging, self.preferences)
            self._stack.addWidget(self.pages[name])
        if name != self.page_name:
            self.page_name = name
            self.party_list.setFocus()
            self._stack.setCurrentWidget(self.pages[name])
            self.toolbar.show_page(name)
            self._make_room()
            if name == "Board":
                self.page.board.take_focus()
        self._refresh_soon()

    def _show_board(self) -> None:
        self.show_page("Board")

    def _visit_board(self) -> None:
        """For as long as a drag from another page lasts."""
        if self.page_name != "Board":
            self._dragged_from = self.page_name
            self._show_board()

    def _end_visit(self) -> None:
        if self._dragged_from and self.dragging.cargo is None:
            self.show_page(self._dragged_from)
            self._dragged_from = ""

    def open_drawer(self, *, stats: bool) -> None:
        self._show_board()
        self.page.open_drawer(stats=stats)

    def show_history(self) -> None:
        from ui.pages.journal import JournalPage

        item = self.items.single()
        self.show_page("Journal")
        if isinstance(page := self.pages["Journal"], JournalPage):
            page.show_history(item)

    def start_quick_add(self) -> None:
        self._show_board()
        self.page.quick_add.setFocus()
        self.page.quick_add.selectAll()

    def start_find(self) -> None:
        self.toolbar.find_field.start()

    def start_catalogue_search(self) -> None:
        if not self.panes.shows("sidebar"):
            self.panes.toggle("sidebar")
        self.catalogue.field.setFocus()
        self.catalogue.field.selectAll()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self._show_board()
            self.page.board.take_focus()
        elif event.modifiers() == Qt.KeyboardModifier.ControlModifier:
            for name, keys in zip(PAGE_NAMES, _DIGIT_ROW, strict=False):
                if event.key() in map(ord, keys):
                    self.show_page(name)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.ActivationChange and self.isActiveWindow():
            self.controller.refresh_catalogue()
        elif event.type() == QEvent.Type.FontChange:
            QTimer.singleShot(0, self, self._follow_font)

    def _follow_font(self) -> None:
        theme.follow_font()
        self.controller.changed.emit()
        self.panes.fit()
        for view in self.findChildren(QAbstractItemView):
            view.doItemsLayout()
        self._apply_theme()

    def _others(self) -> list["Window"]:
        return [window for window in self.opened if window is not self and window.controller_kind is Controller]

    def open_another(self) -> FileActions:
        window = Window(new_party(self.controller.party.ruleset, self.controller.party.setting), self.preferences)
        window.show()
        return window.files

    def show_players_view(self) -> None:
        if self.players_view:
            self.players_view.close()
            return
        self.players_view = PlayersView(self)
        self.players_view.show()
        self.players_view.activateWindow()

    # Preferences.

    def set_theme(self, choice: str) -> None:
        self.preferences.change(theme=choice)
        for window in self.opened:
            window._apply_theme()

    def _apply_theme(self) -> None:
        theme.apply(self.preferences.theme)
        for widget in self.findChildren(QWidget):
            widget.update()

    def toggle_metric(self) -> None:
        """For this party, and for all later ones that do not say."""
        unit = POUND if self.controller.units.weight.unit == KILOGRAM.unit else KILOGRAM
        self.controller.apply(f"Weigh in {unit.unit}", settings.weighed_in(self.controller.party, unit))
        self.preferences.change(metric=unit == KILOGRAM)
        for window in self.opened:
            window.controller.prefer_metric(self.preferences.metric)

    def closeEvent(self, event: QCloseEvent) -> None:
        if not self.files.may_leave():
            event.ignore()
            return
        self.preferences.change(layout=placement.saved(self, self._splitters))
        self._let_go()

    def _let_go(self) -> None:
        if self.players_view:
            self.players_view.close()
        self.files.recovery.close()
        if self in self.opened:
            self.opened.remove(self)
            self.deleteLater()

    # Files and text dropped on the window.

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        data = event.mimeData()
        if self.dragging.cargo is None and not data.hasFormat(mime.ITEMS) and (data.hasUrls() or data.hasText()):
            event.setDropAction(Qt.DropAction.CopyAction)
            event.accept()

    def dropEvent(self, event: QDropEvent) -> None:
        data = event.mimeData()
        paths = [Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile()]
        source = paths[0] if paths else data.text()
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()
        # The program that it came from waits until this returns.
        QTimer.singleShot(0, self, lambda: self.take(source))

    def take(self, source: Path | str) -> None:
        """Opens a party file, loads a setting, and imports anything else."""
        if isinstance(source, Path) and source.suffix.lower() == party_file.SUFFIX:
            self.files.open(source, dropped=True)
        elif isinstance(source, Path) and source.suffix.lower() == ".toml":
            dialogs.load_setting(self.controller, self, source)
        else:
            dialogs.open_import(self.controller, self, source)


class PlayersView(Window):
    """A second window for the table, which follows the GM's and is given only what the players know."""

    controller_kind = Mirror

    def __init__(self, gm: Window) -> None:
        super().__init__(for_players(gm.controller.party), gm.preferences)
        self._gm = gm
        showing.strip(self.commands, self.menuBar(), self.toolbar)
        # The GM's own catalogue is no part of the party.
        self.catalogue.hide()
        self.page.quick_add.hide()
        self._party_pane.add_button.hide()
        self.load.upkeep.hide()
        self.setAcceptDrops(False)
        assert isinstance(self.controller, Mirror)
        self.controller.follow(gm.controller)

    def _menus(self) -> Menus:
        return showing.menus(table.menus(self))

    def show_players_view(self) -> None:
        self.close()

    def _make_banner(self) -> Banner:
        return Banner("eye", "Players' view", "Only what the players know. It follows the GM's window.", loud=True)

    def _show_title(self) -> None:
        self.setWindowTitle("Players' view – Haversack")

    def show_page(self, name: str) -> None:
        if name in showing.COMMANDS:
            super().show_page(name)

    def closeEvent(self, event: QCloseEvent) -> None:
        self._gm.players_view = None
        self._let_go()
