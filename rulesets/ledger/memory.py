"""What rows came to in the last ledger of a carrier, so that the next one asks the rules only of those that are new.

That is sound because a charge rests on nothing but the thing, the containers around it, and the carrier's `terms`.
"""

from collections.abc import Hashable, Iterable
from typing import Any, NamedTuple
from weakref import WeakValueDictionary

from models.carrier import Carrier
from models.item import Item
from rulesets.ledger.facts import Link, Problem
from rulesets.ledger.pools import Posting
from rulesets.ledger.ruleset import Ruleset


class Asides(NamedTuple):
    remarks: list[str]
    problems: list[Problem]
    # The options that took part.
    options: dict[str, None]
    estimated: bool


class Posted(NamedTuple):
    item: Item
    # Stands for the pools that the postings went to. Each ledger has pools of its own, and learns which they are
    # from the first row of a route, so that pools which rows bring into being are made as they would be.
    route: object
    postings: list[Posting]
    asides: Asides | None

    def recounted(self, item: Item) -> "Posted | None":
        """For a changed row, if its units are still charged the same. A problem names how many they are."""
        was, route, postings, asides = self
        alike = item.nature_memo is was.nature_memo and item.shared_with == was.shared_with and not item.contents
        if not alike or not (units := item.quantity) or (asides and asides.problems):
            return None
        return Posted(item, route, [Posting(one.amount, units, one.why, item) for one in postings], asides)


class Memory:
    """For one set of terms. It lasts as long as any ledger that was made on them."""

    def __init__(self) -> None:
        # By place and the shapes of the containers around them, and then by id.
        self.lists: dict[Hashable, dict[str, Posted]] = {}
        # For `Ledger.from_stats`.
        self.made: object = None


_memories: WeakValueDictionary[Hashable, Memory] = WeakValueDictionary()


def shape(ruleset: Ruleset[Any, Any, Any], item: Item) -> Hashable:
    """All that a rule may read of worn gear or a container, its contents aside."""
    capacity = item.capacity and (item.capacity.weight, item.capacity.units, item.capacity.only)
    return item.id, item.name, item.quantity, item.tags, item.shared_with, capacity, id(ruleset.size(item))


def memory_of(ruleset: Ruleset[Any, Any, Any], carrier: Carrier, stats: object, links: Iterable[Link]) -> Memory:
    gear = tuple([shape(ruleset, item) for item in carrier.worn]), *[shape(ruleset, one) for one in carrier.in_use()]
    terms = ruleset, carrier.id, carrier.kind, id(stats), gear, *[(link.how, link.rider.carrier.kind) for link in links]
    if (memory := _memories.get(terms)) is None:
        memory = _memories[terms] = Memory()
    return memory
