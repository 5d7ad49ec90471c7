"""The bar across the top: ruleset, loadout, the main actions, the pages, and Find."""

from collections.abc import Sequence

from PySide6.QtCore import QSize, Qt, QTimer, Signal
from PySide6.QtGui import QKeyEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QHBoxLayout, QLineEdit, QSizePolicy, QWidget

from app.session import finding
from app.session.controller import Controller
from models.edits import loadouts
from models.journal import Journal
from ui.shell.actions import journey, play
from ui.shell.commands import Commands
from ui.style import theme
from ui.widgets import plain
from ui.widgets.bar_button import BarButton
from ui.widgets.menu import Menu
from ui.widgets.previews import HoverPreview

# Each command with its icon.
_GROUPS = (
    {"ruleset": "scale", "loadout": "layers"},
    {"undo": "undo-2", "redo": "redo-2"},
    {"packs": "backpack", "everyone": "tent", "next_day": "sunrise", "autopack": "sparkles", "add": "user-plus"},
)
# The labels of these give way in this order, as the window narrows.
_SHORTENED = ("add", "everyone", "autopack", "packs", "next_day", "loadout", "ruleset")
# These pages have a tab. The others are under the dots.
_TABS = ("Board", "Items", "Journey", "Journal")


class FindField(QLineEdit):
    """Enter goes to each match in turn."""

    left = Signal()

    def __init__(self, controller: Controller) -> None:
        # No clear button: Qt takes 90 ms to find its icon. Esc clears.
        super().__init__(placeholderText="Who has… (Ctrl+F)")
        self._controller = controller
        self._turn = 0
        self.setAccessibleName("Find in the party")
        self._pause = QTimer(self, singleShot=True, interval=250)
        self._pause.timeout.connect(self._add_up)
        self.textChanged.connect(self._rewind)

    def sizeHint(self) -> QSize:
        return QSize(theme.body().width(self.placeholderText()) + 20, super().sizeHint().height())

    def start(self) -> None:
        self.setFocus()
        self.selectAll()

    def _rewind(self) -> None:
        self._turn = 0
        self._pause.start()

    def _add_up(self) -> None:
        controller, query = self._controller, self.text().strip()
        if not self._turn and any(
            finding.matches(controller.party, carrier, query) for carrier in controller.party.carriers
        ):
            controller.say(f"“{query}”: {finding.sum_up(controller.party, query, controller.units)}")

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.clear()
            self.left.emit()
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._go_to_next()
        else:
            super().keyPressEvent(event)

    def _go_to_next(self) -> None:
        controller, query = self._controller, self.text().strip()
        hits = [
            (carrier, hit)
            for carrier in controller.party.carriers
            for hit in finding.matches(controller.party, carrier, query)
        ]
        if not hits:
            self._go_to_named(query)
            return
        carrier, hit = hits[at := self._turn % len(hits)]
        self._turn += 1
        controller.reveal(hit.item.id)
        sums = f": {finding.sum_up(controller.party, query, controller.units)}" if len(hits) > 1 else ""
        where = finding.whereabouts(controller.ruleset, carrier, hit)
        controller.say(f"{carrier.name} has {where} ({at + 1} of {len(hits)}{sums})")

    def _go_to_named(self, query: str) -> None:
        controller = self._controller
        if named := [one for one in controller.party.carriers if finding.is_named(one, query)]:
            controller.select(named[self._turn % len(named)].id)
            self._turn += 1
        else:
            controller.say(f"Nobody has “{query}”")


class Toolbar(QWidget):
    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self._controller = controller
        self.find_field = FindField(controller)
        self.buttons: dict[str, BarButton] = {}
        self._fitted: object = None
        self._page, self._journal, self._keeps_books = "Board", Journal(), False
        # The buttons stay when the last leg ends, or others would slide under the pointer.
        self._has_travelled = False
        controller.started.connect(self._start_afresh)

    def _start_afresh(self) -> None:
        self._has_travelled = False

    def fill(self, commands: Commands, pages: Sequence[str]) -> None:
        self._commands, self._overflow = commands, [page for page in pages if page not in _TABS]
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        row = QHBoxLayout(self)
        row.setContentsMargins(4, 3, 4, 4)
        row.setSpacing(2)

        def add(key: str, button: BarButton) -> None:
            self.buttons[key] = button
            row.addWidget(button)

        add(
            "sidebar",
            BarButton.doing("panel-left", "Fold or show the party and catalogue", commands["sidebar"].trigger),
        )
        for group in _GROUPS:
            for key, icon in group.items():
                add(key, BarButton(icon, commands[key], labelled=key in _SHORTENED))
            row.addSpacing(6)
        row.addStretch()
        for page in pages:
            if page in _TABS:
                add(page, BarButton("", commands[page]))
        add("more", more := BarButton("ellipsis", labelled=False))
        more.setAccessibleName("More pages")
        more.setToolTip(", ".join(self._overflow))
        more.setCheckable(True)
        more.setMenu(menu := Menu(more))
        menu.addActions([commands[page] for page in self._overflow])
        row.addSpacing(6)
        self.find_field.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Fixed)
        row.addWidget(self.find_field)
        add("meters", BarButton.doing("panel-right", "Fold or show the meters", commands["meters"].trigger))
        HoverPreview(self._controller, self.buttons["packs"], lambda: play.pack_edit(self._controller))
        HoverPreview(self._controller, self.buttons["next_day"], lambda: journey.planned_day(self._controller))
        commands["next_day"].setIconText("Next day")
        self._controller.changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        controller, commands = self._controller, self._commands
        loadout, packs = controller.party.loadout, play.pack_edit(controller)
        commands["ruleset"].setIconText(plain.menu_text(controller.ruleset.title, 30))
        title = loadout[:16] if loadouts.is_followed(controller.party) else f"{loadout[:16]}, changed"
        commands["loadout"].setIconText(plain.menu_text(title) if loadout else "Loadouts")
        commands["packs"].setText(packs.title if packs else "Drop pack")
        if (journal := controller.party.journal) is not self._journal:
            entries = journal if self._keeps_books else journal.since(self._journal)
            self._journal, self._keeps_books = journal, any(entry.is_bookkeeping for entry in entries)
        self._fit()

    def show_page(self, name: str) -> None:
        """The dots take the name of a page that is under them."""
        more, under = self.buttons["more"], name in self._overflow
        self._page = name
        more.setText(name if under else "")
        more.setChecked(under)
        more.set_labelled(under)
        self._fit()

    def _fit(self) -> None:
        travelling = self._has_travelled = self._has_travelled or bool(self._controller.party.journey)
        wanted = {"Journal": self._keeps_books, "Journey": travelling}
        wanted["next_day"] = travelling and self._commands["next_day"].isVisible()
        for key, has_use in wanted.items():
            self.buttons[key].setVisible(has_use or self._page == key)
        shown = {key: button for key, button in self.buttons.items() if key not in wanted or not button.isHidden()}
        if (state := (self.width(), theme.edition(), [one.text() for one in shown.values()])) == self._fitted:
            return
        self._fitted = state
        room = self.width() - self.find_field.sizeHint().width() - 2 * len(shown) - 44
        for key, button in shown.items():
            room -= button.width_if(labelled=True) if key in _SHORTENED else button.sizeHint().width()
        for button in (shown[key] for key in _SHORTENED if key in shown):
            button.set_labelled(room >= 0)
            room += button.width_if(labelled=True) - button.sizeHint().width()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(0, self.height() - 1, self.width(), 1, theme.colors().line)
