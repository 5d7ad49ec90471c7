"""What the readers of other tools' characters share. Nothing in such a file is trusted to have its usual type."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from functools import lru_cache
from typing import Any

import resources
from app.imports import cells
from app.imports.builder import Builder
from app.imports.rows import (
    NOWHERE,
    TOO_MANY,
    Notice,
    Position,
    Reading,
    SourceRow,
    adopt,
    clean_title,
    coin_row,
    holder_category,
)
from models.carrier import Kind
from models.categories import CONTAINERS
from models.errors import BadInput
from models.frozen import Facts, with_facts
from models.numbers import Exact
from models.party import MOST_ROWS
from models.traits import Secret
from models.units import WeightUnit
from rulesets import registry
from rulesets.checking import check_facts

GAMES: dict[str, Any] = resources.table("imports/games")
SIZES: tuple[str, ...] = tuple(GAMES["size"])
FOUNDRY_SIZES = dict(zip(("tiny", "sm", "med", "lg", "huge", "grg"), SIZES, strict=True))
COINS = ("pp", "gp", "ep", "sp", "cp")


@dataclass
class Actor:
    name: str
    ruleset: str
    kind: Kind = "character"
    stats: Facts = field(default_factory=dict)
    # The ruleset's options and the unit of weight, for a party that is made from it.
    options: dict[str, Any] = field(default_factory=dict)
    weight_unit: WeightUnit | None = None
    reading: Reading = field(default_factory=Reading)

    def say(self, text: str, *, grave: bool = False) -> None:
        self.reading.notices.append(Notice(NOWHERE, "", text, grave=grave))

    def set(self, **stats: object) -> None:
        for key, value in stats.items():
            try:
                self.stats = with_facts(
                    self.stats, self.ruleset, check_facts("stats", registry.get(self.ruleset), {key: value})
                )
            except BadInput as error:
                self.say(f"The usual {key} is assumed, since the file’s cannot be used ({error})", grave=True)

    def set_strength(self, strength: Exact | None) -> None:
        if strength is None:
            self.say("It has no Strength that can be read, so the usual one is assumed")
        self.set(strength=strength)

    def set_size(self, size: str | None) -> None:
        for ruleset_id, stats in GAMES["size"].get(size, {}).items():
            self.stats = with_facts(self.stats, ruleset_id, stats)

    def build_powerfully(self, size: str) -> str:
        self.set(size=(size := SIZES[min(SIZES.index(size) + 1, len(SIZES) - 1)]))
        self.say(f"With Powerful Build it carries as if {size}, and is given that size")
        return size

    def nest(self, rows: Iterable[tuple[SourceRow, object]], holders: Mapping[str, SourceRow]) -> None:
        """Each row comes with the id of its container. One that points at nothing is at the top."""
        parents: dict[int, SourceRow] = {}
        for row, key in rows:
            self.reading.rows.append(row)
            if not ((holder := holders.get(str(key or ""))) and adopt(holder, row, parents)):
                self.reading.top.append(row)

    def skipped(self, count: int) -> None:
        if count:
            self.say(f"Left out, as not gear: {count:,} of its spells, feats and the like")


def at(data: Any, *path: str) -> Any:
    for key in path:
        if not isinstance(data, dict):
            return None
        data = data.get(key)
    return data


def body_of(document: Any) -> dict[str, Any]:
    """Of a Foundry actor or item."""
    body = at(document, "system") or at(document, "data")
    return body if isinstance(body, dict) else {}


def listed(data: Any, *path: str) -> list[Any]:
    found = at(data, *path)
    if isinstance(found, list) and len(found) > MOST_ROWS:
        raise BadInput(TOO_MANY)
    return found if isinstance(found, list) else []


def values(data: Any, *path: str) -> list[Any]:
    return list(found.values()) if isinstance(found := at(data, *path), dict) else []


def text(data: Any, *path: str) -> str:
    found = at(data, *path)
    if isinstance(found, str):
        return found
    return "" if found is None or not isinstance(found, (int, Decimal)) else str(found).removesuffix(".0")


def number(value: object) -> Exact | None:
    return None if value is None else _parsed(str(value))


@lru_cache(maxsize=4096)
def _parsed(text: str) -> Exact | None:
    return cells.measure(text, {})


def signed(value: object) -> Exact | None:
    """For a score or a bonus: None if it is no number."""
    if value is None:
        return None
    given = str(value).strip()
    try:
        found = number(given.lstrip("+-"))
    except BadInput:
        return None
    return -found if found and given.startswith("-") else found


def scaled(value: object, factor: Exact) -> Exact | None:
    figure = number(value)
    return figure if factor == 1 else figure and cells.storable(figure * factor)


def new_row(where: Position, name: str, quantity: object) -> SourceRow:
    row = SourceRow(where, name)
    count = row.read("quantity", number, quantity, instead=1)
    row.quantity = 1 if count is None else count
    return row


def coins(where: Position, purse: Any, builder: Builder) -> list[SourceRow]:
    rows = [coin_row(where, builder.measures.coins[symbol], 0) for symbol in COINS]
    for row, symbol in zip(rows, COINS, strict=True):
        row.quantity = row.read("quantity", number, at(purse, symbol)) or 0
    return [row for row in rows if row.quantity or row.unread]


def as_container(row: SourceRow, builder: Builder) -> None:
    """What the tool lets it hold, it holds, whatever the catalogue says of its like."""
    match = builder.match(row.name)
    if not match or match.entry.category not in CONTAINERS:
        row.category = holder_category(row.name) or "bag"
    row.extras["capacity"] = None


def count_weeks(row: SourceRow, builder: Builder) -> None:
    """For a game in which one of "Rations" lasts a week."""
    if row.name == "Rations":
        row.portion = 7
        builder.notices.append(Notice(row.where, row.name, "each is taken as 7 days of food"))


def conceal(row: SourceRow, known_as: str) -> None:
    """Keeps an unidentified thing's name and price from the players."""
    row.extras["secret"] = Secret(name=clean_title(row.name) or None, value=row.value)
    row.name, row.value = clean_title(known_as) or "Unidentified item", 0
