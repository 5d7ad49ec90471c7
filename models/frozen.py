"""The base of all party data, and the field types that its parts share."""

from collections.abc import Callable, Mapping
from functools import cache, cached_property
from operator import itemgetter
from typing import Annotated, Any, ClassVar, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationInfo

from models.errors import BadInput

LONGEST_NAME = 1000


def clean_name(text: str) -> str:
    if not (name := " ".join(text.split())):
        raise BadInput("must not be empty")
    return name


def _check_facts(facts: "Facts", info: ValidationInfo) -> "Facts":
    # Only the rulesets know their keys, and they stand above us: whoever reads a file passes their check in.
    checked: Facts = info.context(info.field_name, facts) if info.context else facts
    return checked


# What each ruleset is told, by ruleset id: {"degrees": {"slots": 4}}.
Facts = dict[str, dict[str, Any]]
CheckedFacts = Annotated[Facts, AfterValidator(_check_facts), Field(default_factory=dict)]
# A constraint makes pydantic refuse lone surrogates, which could never be saved as UTF-8.
Text = Annotated[str, Field(max_length=1_000_000)]
Name = Annotated[str, Field(max_length=LONGEST_NAME), AfterValidator(clean_name)]
Word = Annotated[str, Field(max_length=100), AfterValidator(lambda text: clean_name(text).casefold())]


def with_facts(facts: Facts, ruleset: str, changes: Mapping[str, Any]) -> Facts:
    """`facts` with one ruleset's keys changed; None removes a key."""
    merged = {key: value for key, value in {**facts.get(ruleset, {}), **changes}.items() if value is not None}
    return {key: value for key, value in {**facts, ruleset: merged}.items() if value}


class Frozen(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)
    FIELDS: ClassVar[tuple[str, ...]] = ()
    _NAMES: ClassVar[frozenset[str]] = frozenset()
    _CACHED: ClassVar[frozenset[str]] = frozenset()

    @classmethod
    def __pydantic_init_subclass__(cls, **_: Any) -> None:
        cls.FIELDS, cls._NAMES = tuple(cls.model_fields), frozenset(cls.model_fields)
        members = (member for base in cls.__mro__ for member in vars(base).items())
        cls._CACHED = frozenset(name for name, member in members if isinstance(member, cached_property))

    def evolve(self, **changes: Any) -> Self:
        """A changed copy that shares everything else, and keeps nothing cached. The gate checks its values."""
        if not self._NAMES.issuperset(changes):
            raise TypeError(f"{type(self).__name__} has no field {min(changes.keys() - self._NAMES)}")
        copy = self.model_copy()
        # Nothing asks which fields were given, and their set is a third of a row's memory.
        copy.model_fields_set.clear()
        values = vars(copy)
        values |= changes
        for name in self._CACHED:
            values.pop(name, None)
        return copy

    def given(self) -> dict[str, Any]:
        """The fields that differ from their defaults, by their keys in a file, less the id."""
        values = self.__dict__
        return {key: values[name] for name, key, default in _defaults(type(self)) if values[name] != default}

    def having(self, **values: Any) -> Self:
        """Like `evolve`, but the very same object, with all that is cached on it, if it has these values already."""
        mine = self.__dict__
        for name, value in values.items():
            if mine[name] is not value and mine[name] != value:
                return self.evolve(**values)
        return self

    @cached_property
    def memo(self) -> dict[str, Any]:
        """Where results about this very object are cached. It never changes, so they never go stale."""
        return {}

    def __eq__(self, other: object) -> bool:
        if self is other:
            return True
        if type(other) is not type(self):
            return False
        mine, theirs = self.__dict__, other.__dict__
        return _fields_of(type(self))(mine) == _fields_of(type(self))(theirs)


@cache
def _fields_of(model: type[Frozen]) -> Callable[[dict[str, Any]], object]:
    return itemgetter(*model.FIELDS)


@cache
def _defaults(model: type[Frozen]) -> list[tuple[str, str, Any]]:
    fields = [(name, info) for name, info in model.model_fields.items() if name != "id"]
    return [(name, info.alias or name, info.get_default(call_default_factory=True)) for name, info in fields]
