"""Where the GM and a player disagree, and settling the fields that both may have changed."""

from collections.abc import Callable, Container, Iterator
from typing import Any, Literal, NamedTuple

from models.carrier import Carrier
from models.edits.secrets import GMS_ALONE
from models.frozen import Frozen
from models.item import Item
from models.numbers import Exact


class Refund(NamedTuple):
    """What undoing one side of a conflict does to the purses."""

    # What each is better off by, by name, in coins and debts together.
    amounts: tuple[tuple[str, Exact], ...] = ()
    # Where no entry has the price, it is by the shop's `terms`, or `unknown`.
    basis: Literal["journal", "terms", "unknown"] = "journal"


class Conflict(NamedTuple):
    """`lost` and `handed` units are not there to go; both sides `altered` a field; carriers `left` or are `absent`."""

    kind: Literal["lost", "handed", "overspent", "altered", "left", "absent"]
    # The same in every merge of these two files, for choosing the player's side.
    key: str
    # A thing's or a carrier's name.
    subject: str
    # What the GM's party has, and what the copy has: values, or the names of carriers.
    ours: Any = ""
    theirs: Any = ""
    units: int = 0
    field: str = ""
    # If the GM's side stands, and if the player's does.
    refunds: tuple[Refund, Refund] = (Refund(), Refund())
    # In the copy: who bought it, if anyone did, and whether it ended by being sold.
    buyer: str = ""
    is_sold: bool = False


class Referee:
    """Notes each conflict. The GM's side stands, unless its key is among `theirs`."""

    def __init__(self, theirs: Container[str]) -> None:
        self.conflicts, self.theirs = dict[str, Conflict](), theirs

    def prefers_theirs(self, conflict: Conflict) -> bool:
        self.conflicts[conflict.key] = conflict
        return conflict.key in self.theirs

    def fields(self, ours: Item | Carrier, base: Frozen, theirs: Frozen, names: tuple[str, ...]) -> dict[str, Any]:
        def settle(path: str, mine: Any, new: Any) -> Any:
            conflict = Conflict("altered", f"altered {vars(base)['id']} {path}", ours.name, mine, new, field=path)
            return new if self.prefers_theirs(conflict) else mine

        own = (name for name in names if name not in GMS_ALONE)
        return {
            name: _three_way(name, getattr(ours, name), getattr(base, name), getattr(theirs, name), settle)
            for name in own
        }


def _three_way(path: str, ours: Any, base: Any, theirs: Any, settle: Callable[[str, Any, Any], Any]) -> Any:
    """Tables, such as stats, are merged key by key."""
    if theirs in (base, ours):
        return ours
    if ours == base:
        return theirs
    if not all(isinstance(one or {}, dict) for one in (ours, base, theirs)) or not isinstance(ours or theirs, dict):
        return settle(path, ours, theirs)

    def entries() -> Iterator[tuple[str, Any]]:
        tables = [one or {} for one in (ours, base, theirs)]
        for key in tables[0] | tables[2]:
            mine, was, new = (table.get(key) for table in tables)
            yield key, _three_way(f"{path} › {key}", mine, was, new, settle)

    return {key: value for key, value in entries() if value is not None}
