"""A row of gear: one thing, a stack of like things, or a container with its contents."""

from collections.abc import Container, Iterable, Iterator
from functools import cached_property
from operator import itemgetter
from typing import Any, Literal, Self

from pydantic import Field, model_validator

from models.categories import CONTAINERS, MAY_HOLD, TITLES, Category
from models.errors import BadInput
from models.frozen import CheckedFacts, Frozen, Name, Text, Word
from models.ids import Id, new_id
from models.numbers import Amount, Count, Exact, times, total
from models.traits import Capacity, Provides, Secret, Uses

DEEPEST = 32
Hand = Literal["left", "right"]

# As an owner: the party's, even on a character's back.
PARTY = ""

# What a thing is. The other fields say whose it is, how many there are, and where.
NATURE = (
    "name", "category", "weight", "value", "tags", "capacity", "provides", "uses", "secret", "rules", "estimated",
    "notes", "gm_notes", "unread",
)  # fmt: skip
_NATURE = frozenset(NATURE)
# What must agree for two stacks to merge.
_likeness = itemgetter(*NATURE, "owner", "personal", "pinned")


class Home(Frozen):
    """Where a dropped pack goes back to."""

    place: Literal["worn", "rig", "dragged"]
    position: Count


class Item(Frozen):
    id: Id = Field(default_factory=new_id)
    name: Name
    category: Category = "gear"
    quantity: Count = 1
    weight: Amount = 0
    value: Amount = 0
    # A carrier's id, or PARTY. With none, it is its bearer's if that is a character, else the party's.
    owner: Text | None = None
    # Whether auto-pack leaves it with its owner. With None, the category decides.
    personal: bool | None = None
    pinned: bool = False
    tags: tuple[Word, ...] = ()
    capacity: Capacity | None = None
    provides: Provides | None = None
    uses: Uses | None = None
    # Ammunition that has been used since any was last recovered.
    spent: Count = 0
    secret: Secret | None = None
    rules: CheckedFacts = Field(default_factory=dict)
    # Which of "weight", "value" and the rulesets in `rules` hold an estimate rather than a printed figure.
    estimated: tuple[Text, ...] = ()
    notes: Text = ""
    gm_notes: Text = ""
    # What an import could not read of this row.
    unread: Text = ""
    hand: Hand | None = None
    # The id of the carrier who holds the other end.
    shared_with: Id | None = None
    home: Home | None = None
    # The ids that loadouts know some of its units by, where stacks have split or merged since they were saved.
    stands_for: tuple[Id, ...] = ()
    contents: tuple["Item", ...] = ()

    @model_validator(mode="after")
    def _check_container(self) -> Self:
        if self.contents and self.category not in MAY_HOLD:
            raise BadInput(f"has contents, but its category ({TITLES[self.category]}) is not a container")
        if self.quantity != 1 and not self.stacks:
            raise BadInput("is a container, so its quantity must be 1")
        return self

    @property
    def is_container(self) -> bool:
        return self.category in CONTAINERS

    @property
    def stacks(self) -> bool:
        return not self.contents and self.category not in CONTAINERS

    @cached_property
    def nature_memo(self) -> dict[str, Any]:
        """Like `memo`, for results that rest on its NATURE alone. A copy of the same nature shares it."""
        return {}

    def evolve(self, **changes: Any) -> Self:
        copy = super().evolve(**changes)
        if changes.keys().isdisjoint(_NATURE):
            copy.__dict__["nature_memo"] = self.nature_memo
        return copy

    @cached_property
    def worth(self) -> Exact:
        """The value of the whole row, contents and all."""
        own = times(self.value, self.quantity)
        return total([(own, 1), *[(inner.worth, 1) for inner in self.contents]]) if self.contents else own

    @property
    def title(self) -> str:
        return self.name + self.count_mark

    @property
    def count_mark(self) -> str:
        return "" if self.quantity == 1 else f" ×{self.quantity:,}"

    @property
    def depth(self) -> int:
        """How many containers deep its contents go."""
        return 1 + max(inner.depth for inner in self.contents) if self.contents else 0

    def is_a(self, words: Container[str]) -> bool:
        """Whether its category or one of its tags is among them."""
        return self.category in words or any(tag in words for tag in self.tags)

    def is_like(self, other: "Item") -> bool:
        """Whether the two would merge into one stack."""
        return _likeness(self.__dict__) == _likeness(other.__dict__) and self.stacks and other.stacks

    def fresh(self, **changes: Any) -> "Item":
        """An independent copy, contents and all."""
        contents = tuple([inner.fresh() for inner in self.contents])
        return self.evolve(id=new_id(), stands_for=(), spent=0, shared_with=None, contents=contents, **changes)

    def template(self) -> "Item":
        """A copy that refers to nothing in its party, for the catalogue or a role."""
        contents = tuple(inner.template() for inner in self.contents)
        return self.evolve(contents=()).fresh().evolve(owner=None, hand=None, home=None, contents=contents)

    def times(self, count: int) -> tuple["Item", ...]:
        """Fresh copies for `count` units: one stack, or that many containers."""
        if self.stacks:
            return (self.fresh(quantity=count),)
        return tuple(self.fresh() for _ in range(count))


def flatten(items: Iterable[Item]) -> Iterator[Item]:
    """The items and all that is inside them, each container before its contents."""
    for item in items:
        yield item
        if item.contents:
            yield from flatten(item.contents)


def total_value(items: Iterable[Item]) -> Exact:
    return total([(item.worth, 1) for item in items])


def total_weight(items: Iterable[Item]) -> Exact:
    return total((item.weight, item.quantity) for item in flatten(items))
