"""The sheet for a new party. Its options and columns are whatever the chosen ruleset declares."""

from functools import partial
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QPalette
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QFormLayout,
    QFrame,
    QGridLayout,
    QLabel,
    QLineEdit,
    QScrollArea,
    QSizePolicy,
    QVBoxLayout,
    QWidget,
)

from app.library.catalogue import Catalogue, Entry
from app.session import starting
from app.session.controller import Controller
from models.carrier import Carrier
from models.errors import BadInput, Refused
from models.party import Party
from models.units import Units, listed
from rulesets import editing, registry
from rulesets.judge import Judge
from rulesets.ledger.explain import problem_text
from rulesets.ledger.ledger import Verdict
from ui.forms.editors import Combo, Editor, FlagEditor, OptionEditor
from ui.forms.form import Field, editor_for, fields_of
from ui.starting.remembered import Remembered, Typed
from ui.starting.setting_choice import SettingChoice
from ui.style import theme
from ui.widgets import fitting, plain

FIRST_ROWS = 4


def _values(fields: list[Field], editors: dict[str, Editor]) -> dict[str, Any]:
    values = {}
    for field in fields:
        try:
            values[field.key] = editors[field.key].value()
        except BadInput as error:
            raise BadInput(f"{field.label.title}: {error}") from None
    return {key: value for key, value in values.items() if value is not None}


def _caption(text: str) -> QLabel:
    label = plain.label(text, theme.small())
    label.setForegroundRole(QPalette.ColorRole.PlaceholderText)
    return label


class SheetRow:
    """One character's fields."""

    def __init__(
        self, number: int, fields: list[Field], usual: dict[str, Any], kits: list[Entry], units: Units
    ) -> None:
        self._fields, self._kits, self._units = fields, kits, units
        self.name, self.kit, self.verdict = QLineEdit(maxLength=200), Combo(), plain.label(face=theme.small())
        # What of the kit starts on the ground, and why.
        self.left = _caption("")
        self.left.setWordWrap(True)
        self.name.setAccessibleName(f"Name of character {number}")
        self.kit.setAccessibleName(f"Kit of character {number}")
        self.kit.setMaxVisibleItems(20)
        self.kit.addItems(["None", *(kit.name for kit in kits)])
        self.stats = {field.key: editor_for(field, units, list) for field in fields}
        for key, editor in self.stats.items():
            editor.show_value(usual[key], isinstance(editor, OptionEditor))
        # A choice that is left as it stands is meant, where a number left empty is only not known yet.
        self._chosen = {key: usual[key] for key, one in self.stats.items() if isinstance(one, OptionEditor)}
        # A flag has a value before anyone has touched it.
        self._untouched = _values(fields, self.stats)
        self.remembered = Remembered(fields, self.stats, usual)
        # The kit that was asked for, though this game may not offer it.
        self.wanted_kit = ""
        self.kit.currentTextChanged.connect(self._want)
        for widget in self.widgets:
            widget.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def _want(self, kit: str) -> None:
        self.wanted_kit = kit

    @property
    def widgets(self) -> list[QWidget]:
        return [self.name, *self.stats.values(), self.kit, self.verdict]

    def recruit(self) -> starting.Recruit | None:
        """None while the row is empty."""
        typed, at = _values(self._fields, self.stats), self.kit.currentIndex()
        stats = {key: value for key, value in typed.items() if value != self._untouched.get(key)}
        recruit = starting.Recruit(self.name.text().strip(), stats, self._kits[at - 1] if at else None)
        return recruit._replace(stats=self._chosen | stats) if any(recruit) else None

    def enlist(self, party: Party, recruit: starting.Recruit) -> Party:
        """Shows how the character would set out."""
        after = starting.enlist(party, recruit)
        verdict = Judge(after)[after.carriers[-1].id]
        plain.tell(self.verdict, self._load(verdict), theme.colors().of(verdict))
        self.verdict.setToolTip(plain.tooltip(self.verdict.text()))
        if names := [item.title for item in verdict.carrier.dropped]:
            laden = starting.enlist(party, recruit, whole=True)
            whole = self._load(Judge(laden)[laden.carriers[-1].id])
            self.left.setText(f"Starts on the Ground: {listed(names, 5)}. With the whole kit: {whole}.")
            self.left.setToolTip(plain.tooltip(", ".join(names)))
        return after

    def _load(self, verdict: Verdict) -> str:
        if not verdict.legal:
            return problem_text(verdict.problems[0], self._units)
        return f"{verdict.label}, {verdict.telling_meter.reading(self._units)}"


class NewPartyDialog(QDialog):
    def __init__(self, controller: Controller, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self._controller = controller
        self._kits: list[Entry] = []
        # None while something on the sheet is wrong.
        self.party: Party | None = None
        self.rows: list[SheetRow] = []
        self.options: dict[str, Editor] = {}
        self._remembered = Remembered([], {}, {})
        self.setWindowTitle("New party")
        self.game, self.problem = QComboBox(), plain.label(wrap=True)
        self.game.setAccessibleName("Game")
        self.game.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.game.setMaxVisibleItems(20)
        self.setting = SettingChoice(controller.party)
        self._scroll = QScrollArea(widgetResizable=True)
        self._scroll.setFrameShape(QFrame.Shape.NoFrame)
        self._scroll.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        theme.slim_scroll_bar(self._scroll)
        self._buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        self.create_button = self._buttons.addButton("Create", QDialogButtonBox.ButtonRole.AcceptRole)
        top = QFormLayout()
        top.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.FieldsStayAtSizeHint)
        self._game_label = plain.label("&Game")
        self._game_label.setBuddy(self.game)
        self._setting_label = plain.label("&Setting")
        self._setting_label.setBuddy(self.setting)
        top.addRow(self._setting_label, self.setting)
        top.addRow(self._game_label, self.game)
        column = QVBoxLayout(self)
        column.setContentsMargins(16, 14, 16, 12)
        column.addLayout(top)
        for widget in (self._scroll, self.problem, self._buttons):
            column.addWidget(widget, int(widget is self._scroll))
        self.create_button.setDefault(True)
        self._buttons.accepted.connect(self.accept)
        self._buttons.rejected.connect(self.reject)
        self.game.currentIndexChanged.connect(self._build_sheet)
        self.setting.chosen.connect(self._offer_games)
        self.setTabOrder(self.setting, self.game)
        self._offer_games()
        fitting.fit(self, 940, 410)
        self.game.setFocus()

    def _offer_games(self) -> None:
        world = self.setting.world
        self.game.blockSignals(True)
        self.game.clear()
        for key, title in registry.titles(world).items():
            self.game.addItem(f"{title} ({game})" if (game := registry.game_of(key)) else title, key)
        self.game.setCurrentIndex(self.game.findData(world.ruleset))
        self.game.blockSignals(False)
        self._build_sheet()

    def _build_sheet(self) -> None:
        """What was typed outlives a change of game."""
        world = self.setting.world.evolve(ruleset=self.game.currentData())
        ruleset, options_typed = registry.of(world), self._remembered.typed()
        kept = [(row.name.text(), row.wanted_kit, row.remembered.typed()) for row in self.rows]
        catalogue = Catalogue(world.setting, ruleset.figures)
        catalogue.set_setting(world.setting, ruleset)
        catalogue.set_own(self._controller.catalogue.own)
        self._units, self._kits = (
            registry.units(world, metric=self._controller.metric),
            starting.kits(catalogue, ruleset),
        )
        stats, options = starting.main_stats(ruleset), {field.key: field for field in fields_of(ruleset.options_model)}
        self._stats = [field for field in fields_of(ruleset.stats_model) if field.key in stats]
        self._options = [options[key] for key in ruleset.main_options]
        self._usual = dict(ruleset.stats(Carrier(name=starting.NAMELESS)))
        sheet, form, self._grid = QWidget(), QFormLayout(), QGridLayout()
        column = QVBoxLayout(sheet)
        column.setContentsMargins(0, 4, 2, 0)
        column.addLayout(form)
        column.addSpacing(8)
        column.addLayout(self._grid)
        column.addStretch()
        self._scroll.setWidget(sheet)
        self._last: QWidget = self.game
        captions = [self._setting_label, self._game_label]
        self.options = {field.key: editor_for(field, self._units, list) for field in self._options}
        for field, editor in zip(self._options, self.options.values(), strict=True):
            editor.show_value(getattr(ruleset.options, field.key), False)
            editor.setToolTip(plain.tooltip(field.label.help))
            if isinstance(editor, FlagEditor):
                captions.append(plain.label())
            else:
                editor.setMaximumWidth(theme.px(400 if editor.wide else 160))
                unit = f", {self._units.name(field.label.unit)}" if field.label.unit else ""
                captions.append(plain.label(field.label.title + unit))
            form.addRow(captions[-1], editor)
            self._watch(editor)
        self._remembered = Remembered(self._options, self.options, dict(ruleset.options))
        self._remembered.restore(options_typed, partial(editing.set_options, world))
        widest = max(theme.body().width(caption.text()) for caption in captions)
        for caption in captions:
            caption.setFixedWidth(widest + 4)
        titles = ["Name", *(field.label.title for field in self._stats), "Starting kit", "Load"]
        shares = [7 if field.label.entries else 5 for field in self._stats]
        form.setRowWrapPolicy(QFormLayout.RowWrapPolicy.WrapLongRows)
        narrowest = theme.body().width("10 (default)") + theme.px(10)
        for at, (title, share) in enumerate(zip(titles, (5, *shares, 8, 8), strict=True)):
            self._grid.addWidget(_caption(title), 0, at)
            self._grid.setColumnStretch(at, share)
            self._grid.setColumnMinimumWidth(at, max(share * theme.body().width("xx"), narrowest))
        longest = max((theme.body().width(kit.name) for kit in self._kits), default=0)
        self._grid.setColumnMinimumWidth(len(titles) - 2, min(longest + theme.px(40), theme.px(240)))
        self.rows, trial = [], starting.enlist(world, starting.Recruit("", {}))
        for name, kit, typed in kept or [("", "", Typed())] * FIRST_ROWS:
            row = self._add_row(name, kit)
            row.remembered.restore(typed, partial(editing.set_stats, trial, trial.carriers[-1].id))
        self._look_ahead()

    def _add_row(self, name: str = "", kit: str = "") -> SheetRow:
        self.rows.append(row := SheetRow(len(self.rows) + 1, self._stats, self._usual, self._kits, self._units))
        row.name.setText(name)
        row.kit.setCurrentText(kit)
        row.wanted_kit = kit
        for at, widget in enumerate(row.widgets):
            self._grid.addWidget(widget, 2 * len(self.rows), at)
        self._grid.addWidget(row.left, 2 * len(self.rows) + 1, 0, 1, len(row.widgets))
        row.left.hide()
        for widget in row.widgets[:-1]:
            self._watch(widget)
        row.name.textEdited.connect(self._look_ahead)
        row.kit.currentIndexChanged.connect(self._look_ahead)
        return row

    def _watch(self, widget: QWidget) -> None:
        """Takes a field into the order of Tab, after the last one."""
        # Qt would show it a moment later, and a quick Tab would pass it by.
        widget.show()
        inner = [one for one in widget.findChildren(QWidget) if isinstance(one, QLineEdit | QComboBox | QCheckBox)]
        for field in inner if isinstance(widget, Editor) else [widget]:
            self.setTabOrder(self._last, field)
            self._last = field
        if isinstance(widget, Editor):
            widget.typed.connect(self._look_ahead)
            widget.entered.connect(self._look_ahead)

    def _look_ahead(self) -> None:
        self.party, problem, where = None, "", ""
        try:
            party = starting.found(self.game.currentData(), _values(self._options, self.options), self.setting.world)
            for number, row in enumerate(self.rows, 1):
                row.verdict.clear()
                row.left.clear()
                where = f"{row.name.text().strip() or f'Row {number}'}: "
                if recruit := row.recruit():
                    party = row.enlist(party, recruit)
            self.party = party if party.carriers else starting.enlist(party, starting.Recruit("", {}))
        except (BadInput, Refused) as error:
            problem = f"{where}{error}"
        for row in self.rows:
            row.left.setVisible(bool(row.left.text()))
        plain.tell(self.problem, problem, theme.colors().danger)
        self.problem.setVisible(bool(problem))
        self.create_button.setEnabled(not problem)
        if self.rows[-1].verdict.text():
            self._add_row()

    def accept(self) -> None:
        self._look_ahead()
        if self.party:
            super().accept()


def ask_party(controller: Controller, parent: QWidget) -> Party | None:
    dialog = NewPartyDialog(controller, parent)
    dialog.exec()
    dialog.deleteLater()
    return dialog.party if dialog.result() == QDialog.DialogCode.Accepted else None
