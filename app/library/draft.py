"""The text of a ruleset, changed a key at a time. Every other key and every comment stays as it was."""

import re
from collections.abc import Mapping, MutableMapping
from typing import Any, Literal

import tomlkit
from tomlkit.exceptions import ParseError, TOMLKitError
from tomlkit.items import AoT, Table

from app.library.names import fold
from models.errors import BadInput
from models.syntax import parse_toml
from rulesets.language.source import Located, Path

# What is typed is kept as text; or read as a number, true or false where it is one; or split at its commas.
Reading = Literal["text", "value", "words"]
_GONE = "this heading is being removed"


def _value(typed: str) -> object:
    number = typed.replace("−", "-")
    if re.fullmatch(r"-?(0|[1-9][0-9]{0,17})(\.[0-9]{1,18})?|true|false", number):
        return tomlkit.value(number)
    return typed


def _shown(value: object) -> str:
    if isinstance(value, Mapping):
        return ", ".join(f"{key} {_shown(entry)}" for key, entry in value.items())
    if isinstance(value, list):
        return ", ".join(map(_shown, value))
    return "" if value is None else str(value).lower() if isinstance(value, bool) else str(value)


def _inline(**values: object) -> Any:
    return tomlkit.value(
        f"{{ {', '.join(f'{key} = {tomlkit.item(one).as_string()}' for key, one in values.items())} }}"
    )


class Draft:
    def __init__(self, text: str) -> None:
        """Raises BadInput unless it is TOML. It need not be a ruleset yet."""
        try:
            parse_toml(text)
        except BadInput as error:
            raise Located(f"The text {error}", _failing_line(text)) from None
        try:
            self._document = tomlkit.parse(text)
        except (TOMLKitError, RecursionError) as error:
            raise BadInput(f"The text cannot be edited here: {error}") from None

    @property
    def text(self) -> str:
        return self._document.as_string()

    def get(self, *path: str | int) -> Any:
        found: Any = self._document
        for step in path:
            if isinstance(step, int):
                found = found[step] if isinstance(found, list) and step < len(found) else None
            else:
                found = found.get(step) if isinstance(found, Mapping) else None
        return found

    def keys(self, *path: str | int) -> list[str]:
        return list(found) if isinstance(found := self.get(*path), Mapping) else []

    def rows(self, *path: str | int) -> list[int]:
        """The positions of the tables in this list."""
        found = self.get(*path)
        return [at for at, row in enumerate(found) if isinstance(row, Mapping)] if isinstance(found, list) else []

    def shown(self, path: Path) -> str:
        bare = len(path) == 3 and path[0] in ("stats", "values") and not isinstance(self.get(*path[:2]), Mapping)
        return _shown(self.get(*path[:2]) if bare and path[2] == "default" else self.get(*path))

    def put(self, path: Path, typed: str, reading: Reading = "value", *, optional: bool = True) -> None:
        """An optional key that is emptied goes."""
        typed, table = " ".join(typed.split()), self._table(path[:-1])
        value: object = typed if reading == "text" else _value(typed)
        if reading == "words":
            words = [word.strip() for word in typed.split(",") if word.strip()]
            value = words if len(words) > 1 else "".join(words)
        elif path[-1] == "default" and (pairs := re.findall(r"(character|animal|vehicle|stash) +([^,\s]+)", typed)):
            value = _inline(**{kind: _value(one) for kind, one in pairs})
        if typed or not optional:
            table[path[-1]] = value
        else:
            table.pop(path[-1], None)

    def _table(self, path: Path) -> Any:
        """The table there, which is made if need be. A bare value is that of its `default`."""
        if not isinstance(found := self.get(*path), MutableMapping):
            parent = self.get(*path[:-1]) if isinstance(path[-1], int) else self._table(path[:-1])
            if found is not None and len(path) == 2:
                parent[path[-1]] = _inline(default=found)
                if path[0] == "stats" and not isinstance(found, bool):
                    self.get(*path)["short"] = str(path[-1]).replace("_", " ").capitalize()
            else:
                heading = path[0] != "weight" and len(path) <= 1 + (path[0] == "meters")
                parent[path[-1]] = tomlkit.table() if heading else tomlkit.inline_table()
        return self.get(*path)

    def rename(self, table: Path, old: str, new: str) -> None:
        if old != new and old in self.keys(*table):
            self.get(*table)[new] = self.get(*table).pop(old)

    def remove(self, path: Path) -> None:
        row = self.get(*path)
        if not isinstance(row, Table) or not isinstance(path[-1], int):
            del self.get(*path[:-1])[path[-1]]
            return
        # To tomlkit a table includes the comments after it, which are about the next one.
        row.clear()
        row.comment(_GONE)
        self._document = tomlkit.parse(re.sub(rf"(?m)^.*# {_GONE}\n\n?", "", self.text))

    def _insert(self, path: Path, at: int, **values: object) -> None:
        if not isinstance(self.get(*path), list):
            self._table(path[:-1])[path[-1]] = tomlkit.aot() if len(path) == 1 else tomlkit.array()
        rows = self.get(*path)
        if isinstance(rows, AoT):
            rows.insert(at, tomlkit.item(values))
            rows[at].add(tomlkit.nl())
        else:
            rows.insert(at, _inline(**values))

    # The common shape.

    @property
    def meter(self) -> Path:
        return ("meters", next(iter(self.keys("meters")), "weight"))

    def _limit(self) -> tuple[str, str]:
        """A character's, and the rest of the formula if that sets a cart's apart."""
        limit = self.shown((*self.meter, "limit"))
        parts = re.fullmatch(r"(.*?) ?(if kind == 'character' else .*)", limit)
        return (parts[1], f" {parts[2]}") if parts else (limit, "")

    @property
    def capacity(self) -> str:
        return self._limit()[0]

    def put_capacity(self, typed: str) -> None:
        rest = self._limit()[1]
        whole = f"({typed})" if rest and " if " in typed and not re.fullmatch(r"\([^()]*\)", typed) else typed
        self.put((*self.meter, "limit"), whole + rest, optional=False)

    @property
    def size(self) -> str | None:
        """The item value that the main meter counts, unless that is weight."""
        size = str(self.get(*self.meter, "size") or self.meter[1])
        return size if size in self.keys("values") else None

    def sizes(self) -> list[int]:
        return [at for at in self.rows("sizes") if self.size in self.keys("sizes", at)]

    def singled_out(self, at: int) -> str:
        """The things that a size goes by, if it has names or tags."""
        name, tag, category = (self.shown(("sizes", at, key)) for key in ("name", "tag", "category"))
        return (name or tag) and "; ".join(filter(None, (name, tag and f"tagged {tag}", category)))

    def add_size(self) -> None:
        """Ahead of the others by weight, since the first that matches wins."""
        by_weight = (at for at in self.sizes() if not {"category", "name", "tag"} & set(self.keys("sizes", at)))
        self._insert(("sizes",), next(by_weight, len(self.rows("sizes"))), when="weight >= 30", **{str(self.size): 3})

    def add_stat(self, name: str) -> None:
        key = "_".join(re.findall(r"[a-z0-9]+", fold(name)))[:40]
        if not key[:1].isalpha() or key in self.keys("stats"):
            raise BadInput(f"“{name[:40]}” cannot be added: a stat needs a new name that begins with a letter")
        shorts = {self.shown(("stats", one, "short")).upper() for one in self.keys("stats")}
        short = key[:3].upper() if key[:3].upper() not in shorts else key.capitalize()
        self._table(("stats",))[key] = _inline(short=short, default=0, kinds="character")

    def _steps(self, meter: Path) -> dict[int, int]:
        """The level that each of its steps leads to, by the step's position."""
        levels = {at: self.get(*meter, "steps", at, "level") for at in self.rows(*meter, "steps")}
        return {at: level if isinstance(level, int) else at + 1 for at, level in levels.items()}

    def step(self, level: int) -> Path | None:
        """The main meter's first step to this level."""
        return next(((*self.meter, "steps", at) for at, one in self._steps(self.meter).items() if one == level), None)

    def add_level(self) -> None:
        level, steps = len(self.rows("levels")), (*self.meter, "steps")
        self._insert(("levels",), level, name=f"Level {level}")
        if level:
            at = len(self.rows(*steps))
            self._insert(steps, at, above=f"{level} * limit", **({} if at + 1 == level else {"level": level}))

    def remove_level(self, level: int) -> None:
        """With the steps to it. Those to higher levels still lead to the same ones."""
        self.remove(("levels", level))
        for meter in (("meters", key) for key in self.keys("meters")):
            steps = self._steps(meter)
            for at in reversed([at for at, one in steps.items() if one == level]):
                self.remove((*meter, "steps", at))
            for at, one in enumerate(one - (one > level) for one in steps.values() if one != level):
                if one != at + 1 or "level" in self.keys(*meter, "steps", at):
                    self.put((*meter, "steps", at, "level"), str(one))


def _failing_line(text: str) -> int:
    """tomllib has it only in a sentence."""
    try:
        tomlkit.parse(text)
    except ParseError as error:
        return error.line
    except (TOMLKitError, RecursionError, ValueError):
        pass
    return 0
