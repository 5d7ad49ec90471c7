"""How a ruleset declares its stats, item values and options. Forms and file checks are built from these."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise
from typing import Annotated, NamedTuple

from pydantic import BaseModel, ConfigDict

from models.carrier import KINDS, Kind
from models.errors import BadInput
from models.numbers import Amount, Exact

BODIES: tuple[Kind, ...] = ("character", "animal")
NOT_STASH: tuple[Kind, ...] = (*BODIES, "vehicle")


class Declared(BaseModel):
    # Schemas are built on first use, so a ruleset that is not used costs little at start-up.
    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)


@dataclass(frozen=True)
class Label:
    """Goes in a field's `Annotated[...]`."""

    title: str
    help: str = ""
    # A stat with a short name stands beside the carrier's name.
    short: str = ""
    # The carriers that a stat is asked of.
    kinds: tuple[Kind, ...] = KINDS
    # The categories that an item value is asked of; all if empty.
    categories: frozenset[str] = frozenset()
    # Stats that no longer matter once this one is given.
    replaces: tuple[str, ...] = ()
    # A stat that goes up and down in play, and gets − and + buttons.
    counter: bool = False
    # Kept by play actions, and in no form.
    hidden: bool = False
    # Text that needs a whole line of a form.
    long: bool = False
    # Text that is printed after a figure, and so must not begin with one.
    word: bool = False
    # An option whose default no source prints.
    house: bool = False
    unit: str = ""
    # What each entry of a list option is called, or each rank of a whole number, from 0.
    entries: tuple[str, ...] = ()


_labels: dict[type[Declared], dict[str, Label]] = {}


def labels(model: type[Declared]) -> dict[str, Label]:
    if model not in _labels:
        fields = model.model_fields.items()
        _labels[model] = {name: next(one for one in info.metadata if isinstance(one, Label)) for name, info in fields}
    return _labels[model]


class Choice(NamedTuple):
    """One entry of a picker, for a field that maps names to ranks."""

    key: str
    title: str
    help: str
    most: int = 1
    # A timed choice can be had but switched off, which is rank 0.
    timed: bool = False


class Column(NamedTuple):
    """A figure shown on each row. `key` names its meter."""

    key: str
    title: str
    unit: str
    # The item value that it rests on: "weight", or one of the ruleset's own.
    size: str


def require_rising(values: Iterable[Exact], what: str) -> None:
    if any(low > high for low, high in pairwise(values)):
        raise BadInput(f"{what} must not fall from one to the next")


# An option that every ruleset has.
PulledShare = Annotated[Amount, Label("Share of a pulled vehicle that its team bears", house=True)]
