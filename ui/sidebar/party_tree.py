"""The party list apart from dragging: groups that fold, choosing one carrier or several, and renaming."""

from PySide6.QtCore import QItemSelectionModel, QModelIndex, Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent, QMouseEvent

from app.session import finding
from app.session.controller import Controller
from models.carrier import Carrier
from models.edits import groups, roster
from models.party import Party
from ui.itemviews.row_list import RowList
from ui.itemviews.row_model import Index
from ui.sidebar.party_model import Note, PartyModel, PartyRow
from ui.style import gauge, theme
from ui.widgets.row_editor import Cell, RowEditor

# A file with more carriers than this opens with all its groups folded; any other, with those that are wholly hidden.
MOST_UNFOLDED = 20
_ADDING = Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.ShiftModifier
_PASSING = (Qt.FocusReason.PopupFocusReason, Qt.FocusReason.MenuBarFocusReason, Qt.FocusReason.ActiveWindowFocusReason)


class PartyTree(RowList[PartyRow]):
    source: PartyModel
    # `chosen` may have changed.
    selection_changed = Signal()

    def __init__(self, controller: Controller) -> None:
        super().__init__("Party", PartyModel(controller, self.note), uniform=False)
        self._controller = controller
        self._refreshing = False
        # The id and the group of the carrier on the board, when the selection last followed it.
        self._followed = ("", "")
        self._pressed: PartyRow | None = None
        self.setSelectionMode(self.SelectionMode.ExtendedSelection)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        theme.slim_scroll_bar(self)
        self.selectionModel().selectionChanged.connect(self._choose)
        self.doubleClicked.connect(self._double_clicked)
        controller.started.connect(self._start)
        controller.changed.connect(self.refresh)
        controller.previewed.connect(self.refresh)
        self._start(controller.party)
        self.refresh()

    def _start(self, party: Party) -> None:
        seen = {one.group for one in party.carriers if not one.hidden and len(party.carriers) <= MOST_UNFOLDED}
        self.source.folded = set(party.groups) - seen
        self._followed, self._known = ("", ""), party

    def _fold_arrivals(self) -> list[str]:
        """An encounter arrives as it opens, folded, so that the party stays in sight."""
        party, known, self._known = self._controller.party, self._known, self._controller.party
        if party is known:
            return []
        others = {one.group for one in party.carriers if not one.hidden or one.id in known.by_id}
        arrived = [group for group in party.groups if group not in others]
        self.source.folded.update(arrived)
        return arrived

    def refresh(self) -> None:
        carrier = self._controller.carrier
        has_turned = carrier is not None and self._followed != (carrier.id, carrier.group)
        if carrier and has_turned:
            self.source.folded.discard(carrier.group)
        arrived = self._fold_arrivals()
        self._refreshing = True
        had = {row.key for row in self.selected_rows()}
        were = {row.key for row in self.source.rows}
        self.source.refresh()
        # Rows of several heights are laid out again at every change. Left until later, that costs a second paint.
        self.setUniformItemSizes(not self._controller.party.groups)
        self.executeDelayedItemsLayout()
        self._refreshing = False
        if has_turned or not had or had != {row.key for row in self.selected_rows()}:
            self._follow_board()
        if arrived:
            self.scrollTo(self.index_of((arrived[-1],)))
        elif carrier and carrier.group and has_turned and (carrier.group,) not in were:
            # A new group is brought into view whole, as far as it fits.
            self.scrollTo(self.index_of((carrier.group,)), self.ScrollHint.PositionAtTop)
            self.scrollTo(self.currentIndex())

    def row_height(self, row: PartyRow) -> int:
        return gauge.summary_height() if row.carrier else theme.row_height() + 4

    def note(self, row: PartyRow) -> Note:
        if row.carrier is None:
            return Note()
        carrier = row.carrier
        if not (query := self.source.query):
            is_spent = carrier.kind == "stash" and carrier.hidden and not carrier.rig and not carrier.shop
            return Note("Empty: right-click to remove" if is_spent else "")
        if hits := finding.matches(self._controller.party, carrier, query):
            where = finding.whereabouts(self._controller.ruleset, carrier, hits[0])
            return Note(where + (f" (+{len(hits) - 1})" if len(hits) > 1 else ""))
        return Note(dim=not finding.is_named(carrier, query))

    def search(self, query: str) -> None:
        self.source.query = query.strip()
        self.refresh()
        self.viewport().update()

    # Choosing.

    def chosen(self) -> list[Carrier]:
        """Those selected, a heading standing for its whole group; else the one on the board."""
        keys, controller = {row.key for row in self.selected_rows()}, self._controller
        found = [one for one in controller.party.carriers if one.id in keys or (one.group,) in keys]
        return found or ([controller.carrier] if controller.carrier else [])

    def chosen_group(self) -> str:
        """The group whose heading is all that is selected, if any."""
        rows = list(self.selected_rows())
        return rows[0].group if len(rows) == 1 and rows[0].heading else ""

    def choose_group(self, group: str) -> None:
        self._select(self.index_of((group,)))

    def _select(self, index: QModelIndex) -> None:
        self._refreshing = True
        self.selectionModel().setCurrentIndex(index, QItemSelectionModel.SelectionFlag.ClearAndSelect)
        self._refreshing = False
        self.selection_changed.emit()

    def _follow_board(self) -> None:
        """Never a heading: a command would then act on more than the user has chosen."""
        if carrier := self._controller.carrier:
            self._followed = carrier.id, carrier.group
            self._select(self.index_of(carrier.id))

    def _choose(self) -> None:
        """One carrier alone comes to the board. Several leave it as it is."""
        if self._refreshing:
            return
        rows = list(self.selected_rows())
        if len(rows) == 1 and (carrier := rows[0].carrier):
            self._followed = carrier.id, carrier.group
            self._controller.select(carrier.id)
        self.selection_changed.emit()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        """Whoever goes back to the board means its carrier again."""
        has_left = event.reason() not in _PASSING and not self.isAncestorOf(self.window().focusWidget())
        if has_left and self.chosen() != [self._controller.carrier]:
            scrolled = self.verticalScrollBar().value()
            self._follow_board()
            self.verticalScrollBar().setValue(scrolled)
        super().focusOutEvent(event)

    def carrier_at(self, index: Index) -> str | None:
        row = self.row_at(index)
        return row.carrier.id if row and row.carrier else None

    def mousePressEvent(self, event: QMouseEvent) -> None:
        """The middle button opens someone beside."""
        index = self.indexAt(event.position().toPoint())
        is_plain = event.button() == Qt.MouseButton.LeftButton and not event.modifiers() & _ADDING
        self._pressed = self.row_at(index) if is_plain else None
        if event.button() != Qt.MouseButton.MiddleButton:
            super().mousePressEvent(event)
        elif carrier_id := self.carrier_at(index):
            self._controller.show_beside(carrier_id)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if not event.buttons() & Qt.MouseButton.MiddleButton:
            super().mouseMoveEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() != Qt.MouseButton.MiddleButton:
            super().mouseReleaseEvent(event)
        row, pressed, self._pressed = self.row_at(self.indexAt(event.position().toPoint())), self._pressed, None
        if row and row.heading and pressed and pressed.key == row.key:
            self.fold(row.group, not row.heading.folded)
        elif not self.selectionModel().hasSelection():
            self._follow_board()

    def _double_clicked(self, index: QModelIndex) -> None:
        if self.carrier_at(index):
            self.rename()

    # Folding.

    def fold(self, group: str, folded: bool) -> None:
        (self.source.folded.add if folded else self.source.folded.discard)(group)
        self.choose_group(group)
        self.refresh()

    def fold_all(self) -> None:
        """Or unfolds them, if all are folded."""
        every = set(self._controller.party.groups)
        self.source.folded = set() if every <= self.source.folded else every
        self.refresh()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        row, key = self.row_at(self.currentIndex()), event.key()
        if row and row.group and key == Qt.Key.Key_Left:
            self.fold(row.group, True)
        elif row and row.heading and key in (Qt.Key.Key_Right, Qt.Key.Key_Space, Qt.Key.Key_Return):
            self.fold(row.group, key != Qt.Key.Key_Right and not row.heading.folded)
        else:
            super().keyPressEvent(event)

    # Renaming.

    def rename(self) -> None:
        controller, group, carrier = self._controller, self.chosen_group(), self._controller.carrier
        if carrier is None:
            return

        def keep(texts: dict[str, str]) -> bool:
            if not group:
                return controller.attempt(
                    f"Rename {carrier.name}", lambda party: roster.rename(party, carrier.id, texts["name"])
                )
            name, is_folded = " ".join(texts["name"].split()), group in self.source.folded
            if is_renamed := controller.attempt(f"Rename {group}", lambda party: groups.rename(party, group, name)):
                self.fold(name, is_folded)
            return is_renamed

        if not group and not self.index_of(carrier.id).isValid():
            self.fold(carrier.group, False)
        self.doItemsLayout()
        self.scrollTo(index := self.index_of((group,) if group else carrier.id))
        rect = self.visualRect(index).adjusted(6, 2 if group else 3, -6, 0)
        rect.setHeight(theme.row_height())
        RowEditor(self, rect, [Cell("name", "Name", group or carrier.name)], keep, "name")
