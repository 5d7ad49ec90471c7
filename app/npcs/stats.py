"""A role's stats, for every ruleset at once: fixed values, dice, or lists to pick from, over a shared build."""

from contextlib import suppress
from functools import cache
from random import Random
from typing import Any

import resources
from app.npcs import dice
from app.npcs.dice import Dice
from models.carrier import Carrier
from models.errors import BadInput
from models.frozen import Facts, with_facts
from models.syntax import kept
from rulesets import registry
from rulesets.checking import check_facts
from rulesets.ledger.fields import labels
from rulesets.ledger.ledger import AnyRuleset

# By ruleset and stat, what to pick from. Each is a checked value, or dice.
Ranges = dict[str, dict[str, tuple[Any, ...]]]


def shared_table(name: str) -> dict[str, Any]:
    """A data file that all roles draw on."""
    return resources.table(f"roles/shared/{name}")


def read_ranges(stats: Facts) -> Ranges:
    return {
        ruleset_id: {key: _read_range(ruleset_id, key, value) for key, value in given.items()}
        for ruleset_id, given in stats.items()
    }


def _checked(ruleset_id: str, key: str, value: object) -> Any:
    """Stats for a ruleset that does not ship may be for a setting's own, and are kept as they are."""
    if ruleset_id not in registry.ids():
        return kept(value)
    return check_facts("stats", registry.get(ruleset_id), {key: value})[key]


def _read_range(ruleset_id: str, key: str, given: object) -> tuple[Any, ...]:
    if given == []:
        raise BadInput(f"{ruleset_id}: {key}: the list to pick from is empty")
    found: list[Any] = []
    for value in _choices(given):
        if not dice.looks_like_dice(value):
            found.append(_checked(ruleset_id, key, value))
            continue
        try:
            found.append(rolled := dice.parse(value))
        except BadInput as error:
            raise BadInput(f"{ruleset_id}: {key}: {error}") from None
        for extreme in (rolled.least, rolled.most):
            try:
                _checked(ruleset_id, key, extreme)
            except BadInput as error:
                raise BadInput(f"{error}, and “{value}” can roll {extreme}") from None
    return tuple(found)


@cache
def shared_build(name: str) -> Ranges:
    builds = shared_table("builds")
    if name not in builds:
        raise BadInput(f"there is no build “{name[:60]}” (there are {', '.join(builds)})")
    # A test checks them. Doing so here would load every ruleset.
    return {
        ruleset_id: {key: tuple(map(_unchecked, _choices(given))) for key, given in stats.items()}
        for ruleset_id, stats in builds[name].items()
    }


def _choices(given: object) -> list[Any]:
    return given if isinstance(given, list) else [given]


def _unchecked(value: object) -> object:
    return dice.parse(value) if dice.looks_like_dice(value) else value


def roll(base: Facts, layers: list[Ranges], rng: Random, *, best: bool = False) -> Facts:
    """`base` with each layer rolled over it. With `best`, all dice show their highest."""
    stats = {ruleset_id: dict(given) for ruleset_id, given in base.items()}
    for layer in layers:
        for ruleset_id, ranges in layer.items():
            for key, values in ranges.items():
                value = values[0] if len(values) == 1 else rng.choice(values)
                if isinstance(value, Dice):
                    value = value.most if best else value.roll(rng)
                stats.setdefault(ruleset_id, {})[key] = value
    return stats


def borrowed(body: Carrier, ruleset: AnyRuleset) -> Carrier:
    """A role that knows nothing of a party's own rules lends them the stats that it has for other games.

    Each comes from the game whose average person is nearest to its default, and is as far above or below that.
    """
    if not ruleset.own or body.kind != "character":
        return body
    given, average, found = ruleset.given_stats(body), shared_build("average"), dict[str, Any]()
    for key, label in labels(ruleset.stats_model).items():
        usual = ruleset.stats_model.model_fields[key].default
        names = {key, label.title.casefold(), label.short.casefold()}
        if key in given or not given.keys().isdisjoint(label.replaces) or label.counter or label.unit:
            continue
        # A role may call it as the board does: STR.
        for name, value in body.stats.get(ruleset.id, {}).items():
            if name.casefold() in names and name not in given:
                found[key] = value
        offers = [
            (scale.least, rolled)
            for game, ranges in average.items()
            for name, (scale, *_) in ranges.items()
            if names & {name, name[:3]} and isinstance(scale, Dice)
            if isinstance(rolled := body.stats.get(game, {}).get(name), int)
        ]
        if offers and key not in found and type(usual) is int and body.kind in label.kinds:
            least, rolled = min(offers, key=lambda offer: abs(offer[0] - usual))
            found[key] = _allowed(ruleset, key, usual + rolled - least, usual)
    return body.having(stats=with_facts(body.stats, ruleset.id, found))


def _allowed(ruleset: AnyRuleset, key: str, wanted: int, usual: int) -> int:
    """As near to `wanted` as the stat may go."""
    for value in range(wanted, usual, 1 if wanted < usual else -1):
        with suppress(BadInput):
            check_facts("stats", ruleset, {key: value})
            return value
    return usual
