"""The edits that forms make. A value of None goes back to the default."""

import re
from collections.abc import Mapping
from fractions import Fraction
from typing import Any

from models.carrier import Carrier
from models.edits import moves
from models.errors import BadInput
from models.frozen import Facts, with_facts
from models.item import Item
from models.party import Party
from rulesets import registry
from rulesets.checking import check_facts, validate
from rulesets.ledger.fields import labels
from rulesets.ledger.ledger import AnyRuleset


def _checked(field: str, facts: Facts, ruleset: AnyRuleset, changes: Mapping[str, Any]) -> Facts:
    # What no longer fits a party's own rules stays as it is.
    given = {} if ruleset.own else facts.get(ruleset.id, {})
    return with_facts(facts, ruleset.id, dict(changes) | check_facts(field, ruleset, {**given, **changes}))


def set_stats(party: Party, carrier_id: str, changes: Mapping[str, Any]) -> Party:
    settle = registry.of(party).settle
    carrier = settle(party.by_id[carrier_id])
    changed = carrier.evolve(stats=_checked("stats", carrier.stats, registry.of(party), changes))
    return party.with_carriers(settle(changed))


def set_options(party: Party, changes: Mapping[str, Any]) -> Party:
    """Keeps only what differs from the printed rules."""
    options = _checked("options", party.options, registry.of(party), changes)
    given = options.get(party.ruleset, {})
    # Only what is typed is held to this, so that any file that has such a word still opens.
    for key, label in labels(registry.of(party).options_model).items():
        if label.word and re.match(r"\W*\d", str(changes.get(key, ""))):
            raise BadInput(f"{label.title}: give a word, not a number")
    same = given.keys() - set(registry.of(party.evolve(options=options)).changed_options)
    return party.evolve(options=with_facts(options, party.ruleset, dict.fromkeys(same)))


def _own_fields(
    party: Party, part: Item | Carrier, changes: Mapping[str, Any]
) -> tuple[dict[str, Any], dict[str, Any]]:
    """The changes to the part's own fields, checked, and the rest. "uses.left" names a field of a field."""
    own: dict[str, Any] = {}
    rest = {key: value for key, value in changes.items() if key.partition(".")[0] not in part.FIELDS}
    for key in (key for key in changes if key not in rest):
        name, _, inner = key.partition(".")
        own[name] = _with_inner(party, part, name, inner, changes[key], own.get(name)) if inner else changes[key]
    checked = validate(
        type(part), {"name": part.name, **{key: value for key, value in own.items() if value is not None}}
    )
    return {key: getattr(checked, key) for key in own}, rest


def _with_inner(
    party: Party, part: Item | Carrier, name: str, key: str, value: Any, begun: dict[str, Any] | None
) -> Any:
    usual = dict(party.setting.needs_of(part.kind)) if isinstance(part, Carrier) else {}
    now = getattr(part, name)
    data = (begun or (usual if now is None else dict(now) if usual else now.given())) | {
        key: usual.get(key) if value is None else value
    }
    data = {key: entry for key, entry in data.items() if entry is not None}
    return None if data == usual or (name, key, value) == ("uses", "most", None) else data


def change_carrier(party: Party, carrier_id: str, changes: Mapping[str, Any]) -> Party:
    """`changes` may name the carrier's own fields and the selected ruleset's stats."""
    own, stats = _own_fields(party, party.by_id[carrier_id], changes)
    carrier = party.by_id[carrier_id].evolve(**own)
    if carrier.shop and carrier.kind != "stash":
        raise BadInput(f"{carrier.name} is a shop, and only a stash can be one")
    party = party.with_carriers(carrier)
    return set_stats(party, carrier_id, stats) if stats else party


def change_item(party: Party, item_id: str, changes: Mapping[str, Any]) -> Party:
    """`changes` may name the item's own fields and the selected ruleset's values."""
    before, spot, _ = party.locate(item_id)
    ruleset = registry.of(party)
    own, values = _own_fields(party, before, _by_size(ruleset, changes))
    # What the user types is no longer our estimate, nor a cell that an import could not read.
    item = resized(before, ruleset, values).evolve(**own)
    item = item.evolve(estimated=tuple(key for key in item.estimated if key not in own))
    if own.keys() & {"weight", "value", "quantity"}:
        item = item.evolve(unread="")
    if changes.get("weight") is not None and not (before.weight and item.weight):
        item = _weighty(item, before) if item.weight else weightless(item)
    return moves.replace(party, ruleset.tailor(item, before, party.by_id[spot.carrier]))


def _by_size(ruleset: AnyRuleset, changes: Mapping[str, Any]) -> dict[str, Any]:
    """What is typed into a column is the item value that the column rests on."""
    sizes = {column.key: column.size for column in ruleset.columns}
    return {sizes.get(key, key): value for key, value in changes.items()}


def resized(item: Item, ruleset: AnyRuleset, values: Mapping[str, Any]) -> Item:
    """The item with these of the ruleset's values typed in."""
    if not values:
        return item
    values = _by_size(ruleset, values)
    sized = values.keys() & set(ruleset.size_keys)
    estimated = tuple(key for key in item.estimated if not sized or key != ruleset.id)
    return item.evolve(rules=_checked("rules", item.rules, ruleset, values), estimated=estimated)


def followed(before: Party, after: Party) -> Party:
    """`after`, with what the rules make of the gear that has moved. Every edit passes through here."""
    changed = []
    for carrier in after.carriers:
        if (old := before.by_id.get(carrier.id, carrier)) is not carrier:
            new = carrier
            for ruleset_id in carrier.stats.keys() & registry.ids():
                new = registry.of(after, ruleset_id).follow(old, new)
            changed += [new] if new is not carrier else []
    return after.with_carriers(*changed) if changed else after


def _lightest_sizes(item: Item) -> Facts:
    """For each ruleset that would take this item's weight of 0 for one not known, the size of the lightest things."""
    feather, nothing = item.evolve(weight=Fraction(1, 10**6)), item.evolve(weight=0)
    return {
        ruleset.id: check_facts("rules", ruleset, least)
        for ruleset in map(registry.get, registry.ids())
        if (least := ruleset.default_size(feather).values) != ruleset.default_size(nothing).values
    }


def weightless(item: Item) -> Item:
    """For an item whose weight was typed as 0."""
    sizes = {key: size for key, size in _lightest_sizes(item).items() if key not in item.rules}
    return item.evolve(rules=item.rules | sizes, estimated=(*item.estimated, *sizes))


def _weighty(item: Item, before: Item) -> Item:
    """Undoes `weightless`, so that the new weight sizes it."""
    if not any(key in before.rules for key in before.estimated):
        return item
    stale = [
        key for key, size in _lightest_sizes(item).items() if key in item.estimated and item.rules.get(key) == size
    ]
    rules = {key: facts for key, facts in item.rules.items() if key not in stale}
    return item.evolve(rules=rules, estimated=tuple(key for key in item.estimated if key not in stale))


def with_house_rules(party: Party, tables: Mapping[str, Any]) -> Party:
    """Each ruleset that has a table takes its options in place of the party's."""
    changed = party
    for ruleset_id, table in tables.items():
        if not isinstance(table, dict):
            raise BadInput(f"“{ruleset_id}” should stand under a ruleset's heading, such as [{party.ruleset}]")
        others = {key: given for key, given in changed.options.items() if key != ruleset_id}
        changed = set_options(changed.evolve(ruleset=ruleset_id, options=others), table)
    return changed.evolve(ruleset=party.ruleset)


def renamed(party: Party, old: str, new: str) -> Party:
    """With all that was said for one ruleset also said for another, unless that has been told otherwise."""

    def moved(facts: Facts) -> Facts:
        return (
            {new: facts[old]} | {key: given for key, given in facts.items() if key != old or old in registry.ids()}
            if old in facts
            else facts
        )

    carriers = (
        one.having(stats=moved(one.stats)).map_items(lambda item: item.having(rules=moved(item.rules)))
        for one in party.carriers
    )
    return party.evolve(options=moved(party.options), carriers=tuple(carriers))
