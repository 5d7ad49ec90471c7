"""The drawer under the board, with the current carrier's stats or the selected item's details."""

from functools import partial

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QCheckBox, QFrame, QScrollArea, QSizePolicy, QVBoxLayout, QWidget

from app.session.controller import Controller
from models.carrier import Carrier
from models.item import Item
from rulesets.ledger.fields import Choice
from ui.board.board import Board
from ui.board.details import details, edit
from ui.forms.editors import Editor
from ui.forms.form import Form
from ui.style import theme
from ui.widgets import plain
from ui.widgets.bar_button import BarButton
from ui.widgets.side_heading import SideHeading


class Drawer(QFrame):
    def __init__(self, controller: Controller, board: Board) -> None:
        super().__init__()
        self._controller, self._board = controller, board
        self.stats = True
        self._built_for: object = None
        self.form: Form | None = None
        self.more = QCheckBox("More")
        self.more.setToolTip("Owner, capacity, uses, supplies, secrets and bearers")
        self.more.toggled.connect(self._refresh)
        self._heading = SideHeading("", self.more, BarButton.doing("x", "Close (Esc)", self.shut))
        self._heading.label.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self._scroll = QScrollArea(widgetResizable=True)
        theme.slim_scroll_bar(self._scroll)
        self._scroll.setFrameShape(QFrame.Shape.NoFrame)
        self._scroll.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._scroll.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        line = QFrame(frameShape=QFrame.Shape.HLine)
        line.setForegroundRole(line.palette().ColorRole.Mid)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(0)
        for widget in (line, self._heading, self._scroll):
            column.addWidget(widget)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        controller.changed.connect(self._refresh)
        board.selection_changed.connect(self._refresh)

    def sizeHint(self) -> QSize:
        content = widget.sizeHint().height() if (widget := self._scroll.widget()) else 0
        return QSize(300, min(content + self._heading.sizeHint().height() + 6, self.window().height() // 2))

    def open(self, *, stats: bool) -> None:
        self.stats = stats
        self.show()
        self._refresh()
        if self.form:
            next(iter(self.form.editors.values())).setFocus(Qt.FocusReason.TabFocusReason)

    def shut(self) -> None:
        self._board.take_focus()
        self.hide()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.shut()

    def _subject(self) -> Carrier | Item | None:
        if self.stats:
            return self._controller.carrier
        items = self._board.selected_items()
        found = self._controller.party.find(items[0].id) if len(items) == 1 else None
        return found.item if found else None

    def _choices(self) -> list[Choice]:
        subject = self._subject()
        return self._controller.ruleset.choices(subject) if subject else []

    def _refresh(self) -> None:
        if self.isHidden():
            return
        ruleset, subject = self._controller.ruleset, self._subject()
        shown = details(self._controller.party, subject, more=self.more.isChecked()) if subject else None
        fields = shown.fields if shown else []
        columns = max(2, min(6, self._board.width() // (theme.body().width("x") * 22)))
        if (shape := (subject and subject.id, fields, self._controller.units)) != self._built_for:
            self._built_for = shape
            self.form = (
                Form(self._controller, fields, partial(edit, subject), columns, self._choices) if subject else None
            )
            self._swap(self.form or plain.label("   Select one item on the board to see its details.\n"))
        self._heading.label.setText(f"{subject.name if subject else 'Item'} · {ruleset.title}".upper())
        if shown and self.form:
            self.form.show_values(shown.values, shown.given)
        self.updateGeometry()

    def _swap(self, content: QWidget) -> None:
        # The old form may be the one that is signalling.
        if old := self._scroll.takeWidget():
            for editor in old.findChildren(Editor):
                editor.blockSignals(True)
            old.setParent(self)
            old.hide()
            old.deleteLater()
        self._scroll.setWidget(content)
