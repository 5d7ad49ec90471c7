"""The common shape of a ruleset as a form. Each field is one key of the text."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit, QWidget

from app.library import renaming
from app.library.draft import Draft, Reading
from models.errors import BadInput
from models.units import KILOGRAM, POUND
from rulesets.language import declarations
from rulesets.language.source import Path
from ui.forms.editors import Combo
from ui.setting.sheet import Holder, Sheet, button, in_a_row, note
from ui.style import theme
from ui.widgets import plain

_EDGES = {"above": "above", "at": "from"}


class RulesForm(Holder):
    # The draft's text has changed.
    edited = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.draft = Draft("")
        self.fields: dict[Path, QLineEdit] = {}
        self._marked: QLineEdit | None = None

    def present(self, text: str) -> None:
        try:
            self.draft = Draft(text)
        except BadInput:
            self.fields, self._marked = {}, None
            self.hold(note("\n   The form is back once the mistake in the text is mended."))
        else:
            self._build()

    def field_at(self, path: Path) -> QLineEdit | None:
        return self.fields.get(path) or self.fields.get((*path[:-1], "above"))

    def mark(self, path: Path) -> None:
        """Outlines the field that has a mistake."""
        field = self.field_at(path)
        if field is not self._marked:
            if self._marked:
                self._marked.setStyleSheet("")
            if field:
                field.setStyleSheet(f"QLineEdit {{ border: 2px solid {theme.colors().danger.name()}; }}")
            self._marked = field

    def _build(self) -> None:
        self.fields, self._marked, self._sheet = {}, None, Sheet()
        for part in (self._name, self._stats, self._capacity, self._sizes, self._levels):
            part()
        self._sheet.column.addStretch()
        self.hold(self._sheet)

    def _field(self, path: Path, reading: Reading = "value", hint: str = "", *, optional: bool = True) -> QLineEdit:
        self.fields[path] = field = QLineEdit(self.draft.shown(path), placeholderText=hint)
        field.setCursorPosition(0)
        field.textEdited.connect(lambda typed: self._change(self.draft.put, path, typed, reading, optional=optional))
        return field

    def _change(self, edit: Callable[..., object], *arguments: object, **more: object) -> None:
        edit(*arguments, **more)
        self.edited.emit()

    def _reshape(self, edit: Callable[[], object]) -> None:
        """The first field that it brings gets the keyboard."""
        before = {(path, field.text()) for path, field in self.fields.items()}
        count = len(before)
        self._change(edit)
        self._build()
        if len(self.fields) > count:
            field = next(field for path, field in self.fields.items() if (path, field.text()) not in before)
            field.setFocus()
            field.selectAll()

    def _add_button(self, text: str, edit: Callable[[], object]) -> None:
        self._sheet.column.addLayout(in_a_row(button(text, partial(self._reshape, edit))))

    def _remover(self, path: Path) -> Callable[[], None]:
        return partial(self._reshape, partial(self.draft.remove, path))

    def _name(self) -> None:
        self.unit, now = Combo(), self.draft.shown(("weight", "unit")) or POUND.unit
        self.unit.addItems(list(dict.fromkeys((POUND.unit, KILOGRAM.unit, now))))
        self.unit.setCurrentText(now)
        # Any other unit has its rate beside it, which only the text shows.
        self.unit.setEnabled("pounds" not in self.draft.keys("weight"))
        self.unit.currentTextChanged.connect(
            lambda unit: self._reshape(partial(self.draft.put, ("weight", "unit"), unit, "text"))
        )
        self._sheet.column.addSpacing(6)
        self._sheet.columns({"Title": 3, "Weights below are in": 1})
        self._sheet.row("", [self._field(("title",), "text", optional=False), self.unit])

    def _stats(self) -> None:
        self._sheet.heading("Stats", "What is asked of a carrier. Formulas may use the name or the short name.")
        self._sheet.columns({"Name": 3, "Short name": 2, "If not given": 4, "Least": 1, "For": 4})
        for key in self.draft.keys("stats"):
            path = ("stats", key)
            fields = [
                self._stat_name(key, "title"),
                self._stat_name(key, "short"),
                self._field((*path, "default")),
                self._field((*path, "least"), hint="0"),
                self._field((*path, "kinds"), "words", "Everyone"),
            ]
            self._sheet.row(key, fields, self._remover(path))
        self._add_button("Add a stat…", self._add_stat)

    def _stat_name(self, key: str, part: str) -> QLineEdit:
        """The stat keeps its key, under which carriers have their figures. Formulas follow the new name."""
        path = ("stats", key, part)
        called = self.draft.shown(path) or (declarations.title_of(key) if part == "title" else "")
        self.fields[path] = field = QLineEdit(called)
        field.setCursorPosition(0)

        def put(typed: str) -> None:
            nonlocal called
            self.draft.put(path, typed, "text")
            called = renaming.follow(self.draft, key, called, typed)
            self._show_formulas()

        field.textEdited.connect(partial(self._change, put))
        return field

    def _show_formulas(self) -> None:
        for path, field in self.fields.items():
            # A step's field is under “above”, whichever key it has.
            text = self.draft.shown(path) or (self.draft.shown((*path[:-1], "at")) if path[-1] == "above" else "")
            text = self.draft.capacity if path == (*self.draft.meter, "limit") else text
            if text and path[0] != "stats" and text != field.text():
                field.setText(text)
                field.setCursorPosition(0)

    def _add_stat(self) -> None:
        if name := plain.ask_text(self, "Add a stat", "Name, such as Endurance:"):
            try:
                self.draft.add_stat(name)
            except BadInput as error:
                plain.warn(self, str(error))

    def _capacity(self) -> None:
        meter = self.draft.meter
        self._sheet.heading(
            "Capacity", "A formula, with + − * / ^, floor, ceil, min and max. Below, it is called limit."
        )
        self.fields[*meter, "limit"] = capacity = QLineEdit(self.draft.capacity)
        capacity.setCursorPosition(0)
        capacity.textEdited.connect(partial(self._change, self.draft.put_capacity))
        self._sheet.columns({"Capacity": 2, "Too much, above": 1, "A carried person": 1})
        fields = [
            capacity,
            self._illegal((*meter, "illegal")),
            self._field((*meter, "body")),
        ]
        self._sheet.row("", fields)

    def _illegal(self, table: Path) -> QLineEdit:
        path = (*table, "at" if "at" in self.draft.keys(*table) else "above")
        self.fields[path] = field = QLineEdit(self.draft.shown(path), placeholderText="Never")

        def put(typed: str) -> None:
            self.draft.put(path, typed)
            if not self.draft.keys(*table):
                self.draft.remove(table)

        field.textEdited.connect(partial(self._change, put))
        return field

    def _sizes(self) -> None:
        if (size := self.draft.size) is None:
            return
        about = f"The first row that matches gives the {size}, unless an item has its own. Weight is in "
        self._sheet.heading("What things take", f"{about}{self.unit.currentText()}.")
        self._sheet.columns({"Categories or things": 4, "When": 3, "Takes": 3})
        for number, at in enumerate(self.draft.sizes(), 1):
            things = self.draft.singled_out(at)
            fields = [
                self._things(things) if things else self._field(("sizes", at, "category"), "words", "Any"),
                self._field(("sizes", at, "when"), "text", "Always"),
                self._field(("sizes", at, size), optional=False),
            ]
            self._sheet.row(f"size {number}", fields, self._remover(("sizes", at)))
        if all({"category", "when", "name", "tag"} & set(self.draft.keys("sizes", at)) for at in self.draft.sizes()):
            usual = self._field(("values", size, "default"))
            self._sheet.row("Anything else", [plain.label("Anything else"), QWidget(), usual])
        self._add_button("Add a size", self.draft.add_size)

    def _things(self, things: str) -> QLineEdit:
        """A name may have a comma in it, so the list is changed in the text."""
        field = QLineEdit(things, readOnly=True)
        field.setToolTip(plain.tooltip(f"{things}. The list can be changed under Text."))
        field.setCursorPosition(0)
        return field

    def _levels(self) -> None:
        self._sheet.heading("States", "Each begins at a load. Put ; between effects, and figures in braces: {STR + 5}.")
        self._sheet.columns({"State": 3, "Begins": 2, "Load": 3, "Effects": 5})
        for level in self.draft.rows("levels"):
            name, step = self._field(("levels", level, "name"), "text", optional=False), self.draft.step(level)
            begins = self._edge(step) if step else [QWidget(), note("See the text" if level else "")]
            effects = self._field(("levels", level, "effects"), "text", "None")
            remove = partial(self._reshape, partial(self.draft.remove_level, level)) if level else None
            self._sheet.row(f"state {level + 1}", [name, *begins, effects], remove)
        self._add_button("Add a state", self.draft.add_level)

    def _edge(self, step: Path) -> list[QWidget]:
        edge = Combo()
        for key, word in _EDGES.items():
            edge.addItem(word, key)
        edge.setCurrentIndex("at" in self.draft.keys(*step))
        self.fields[*step, "above"] = field = QLineEdit(self.draft.shown((*step, edge.currentData())))
        field.setCursorPosition(0)

        def put() -> None:
            self.draft.rename(step, edge.itemData(1 - edge.currentIndex()), edge.currentData())
            self._change(self.draft.put, (*step, edge.currentData()), field.text(), optional=False)

        edge.currentIndexChanged.connect(put)
        field.textEdited.connect(put)
        return [edge, field]
