"""What is typed on the sheet for a new party outlives a change of game."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any

from models.errors import BadInput
from ui.forms.editors import Editor
from ui.forms.form import Field

# What was typed, by its field's title and default: a Strength that is usually 2 is not one that is usually 10.
Typed = dict[tuple[str, str], Any]


class Remembered:
    """Fields that take up what was typed under another game, and pass on what they have no use for."""

    def __init__(self, fields: list[Field], editors: dict[str, Editor], usual: Mapping[str, Any]) -> None:
        self._fields = {
            (field.label.title, repr(usual[field.key])): (field.key, editors[field.key]) for field in fields
        }
        self._earlier: Typed = {}
        self._shown = self._now()

    def _now(self) -> Typed:
        values: Typed = {}
        for name, (_, editor) in self._fields.items():
            with suppress(BadInput):
                values[name] = editor.value()
        return values

    def restore(self, typed: Typed, check: Callable[[dict[str, Any]], object]) -> None:
        """`check` raises BadInput for a value that this game does not allow."""
        for name, (key, editor) in self._fields.items():
            if typed.get(name) is not None:
                with suppress(BadInput):
                    check({key: typed[name]})
                    editor.show_value(typed[name], True)
        self._earlier, self._shown = typed, self._now()

    def typed(self) -> Typed:
        return self._earlier | {name: value for name, value in self._now().items() if value != self._shown[name]}
