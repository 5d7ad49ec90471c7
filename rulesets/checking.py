"""Checking what a file or form tells the rulesets, and saying in plain words what is wrong and where."""

from collections.abc import Sequence
from typing import Any

from pydantic import BaseModel, ValidationError

from models.carrier import Carrier
from models.errors import BadInput, suggestion
from models.frozen import Facts
from models.item import Item
from models.party import Party
from models.syntax import kept
from models.traits import Capacity, Provides, Uses
from rulesets import registry
from rulesets.ledger.ledger import AnyRuleset

_EXPECTED = {
    "string_type": "should be text",
    "string_unicode": "holds a broken character",
    "string_too_long": "is too long",
    "string_too_short": "must not be empty",
    "string_pattern_mismatch": "is damaged",
    "bool_type": "should be true or false",
    "bool_parsing": "should be true or false",
    "tuple_type": "should be a list",
    "dict_type": "should be a set of keys and values",
    "model_type": "should be a set of keys and values",
    "recursion_loop": "is nested too deep",
}


class FactChecker:
    """The validation context for party data. It turns each ruleset's facts into their exact, typed values."""

    def __init__(self) -> None:
        self._checked: dict[tuple[str, str], Facts] = {}

    def __call__(self, field: str, facts: Facts) -> Facts:
        # Most rows of a big party say the same few things.
        key = (field, repr(facts))
        if key not in self._checked:
            checked = {
                kept(ruleset_id): check_facts(field, registry.get(ruleset_id), given)
                if ruleset_id in registry.ids()
                else kept(given)
                for ruleset_id, given in facts.items()
            }
            self._checked[key] = {ruleset_id: given for ruleset_id, given in checked.items() if given}
        return self._checked[key]


def unknown_rulesets(party: Party) -> str:
    """A sentence that names the rulesets whose data is kept unread, in case an id is misspelt; or nothing."""
    items = [found.item for carrier in party.carriers for found in carrier.index.values()]
    named = {
        *party.options,
        *(key for one in party.carriers for key in one.stats),
        *(key for item in items for key in item.rules),
    }
    known = registry.ids(party)
    unknown = [f"ruleset “{key[:40]}”{suggestion(key.lower(), known)}" for key in sorted(named - set(known))]
    if len(known) > len(registry.ids()):
        own = registry.of(party, known[-1])
        unread = {
            key for one in party.carriers for key in one.stats.get(own.id, {}).keys() - own.given_stats(one).keys()
        }
        unread.update(
            key for item in items for key in item.rules.get(own.id, {}).keys() - own.given_values(item).keys()
        )
        unknown += [f"use for “{key[:40]}”, as it is given, in {own.title}" for key in sorted(unread)]
    return f"There is no {', and no '.join(unknown[:12])}. What the party says of that is kept." if unknown else ""


def check_facts(field: str, ruleset: AnyRuleset, given: dict[str, Any]) -> dict[str, Any]:
    """`field` is "stats", "rules" or "options"."""
    if field == "rules":
        model, rest = (
            ruleset.values_model,
            {key: 0 for key in ruleset.size_keys[:1] if ruleset.values_model.model_fields[key].is_required()},
        )
    elif field == "stats":
        model, rest = ruleset.stats_model, ruleset.data["stats"]["character"]
    else:
        model, rest = ruleset.options_model, ruleset.data["options"]
    given = {key: value for key, value in given.items() if value is not None}
    try:
        checked = model.model_validate({**rest, **given})
        if field == "options":
            ruleset.require(checked)
    except ValidationError as error:
        raise BadInput(f"{ruleset.id}: {describe(error, given, list(model.model_fields))}") from None
    return ruleset.storable({key: getattr(checked, key) for key in given})


def validate(model: type[BaseModel], data: object, facts: FactChecker | None = None) -> Any:
    """Party data from a file, checked through and through."""
    try:
        return model.model_validate(data, context=facts or FactChecker())
    except ValidationError as error:
        keys = [name.rstrip("_") for part in (Party, Carrier, Item, Capacity, Provides, Uses) for name in part.FIELDS]
        raise BadInput(describe(error, data, keys)) from None


def describe(error: ValidationError, data: object, keys: Sequence[str]) -> str:
    """The first thing wrong, with its place given by names: "Brenna › worn › Rucksack › weight: …"."""
    details = error.errors()
    # A misspelt key also makes its right spelling missing, and the misspelling is the cause.
    detail = next((one for one in details if one["type"] == "extra_forbidden"), details[0])
    kind, place = detail["type"], _place(detail["loc"], data)
    if kind == "extra_forbidden":
        key = place.pop()
        cause = f"“{key}” is not a known key{suggestion(key.lower(), keys)}"
    elif kind == "missing":
        cause = f"“{place.pop()}” is missing"
    elif kind == "literal_error":
        cause = f"“{str(detail['input'])[:40]}” should be {detail['ctx']['expected']}"
    else:
        cause = _EXPECTED.get(kind) or detail["msg"].removeprefix("Value error, ")
    return " › ".join(place) + (": " if place else "") + cause


def _place(path: Sequence[int | str], data: object) -> list[str]:
    steps = []
    for step in path:
        if isinstance(step, int):
            data = data[step] if isinstance(data, list | tuple) and step < len(data) else None
            name = data.get("name") if isinstance(data, dict) else None
            steps.append(name[:60] if isinstance(name, str) and name.strip() else f"entry {step + 1}")
        else:
            data = data.get(step) if isinstance(data, dict) else None
            if step not in ("carriers", "contents") or len(steps) + 1 == len(path):
                steps.append(step[:60])
    return steps
