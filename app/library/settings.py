"""A party's setting, layered over the built-in one."""

from typing import Any

from app.library.catalogue import Amendment, Catalogue, Entry, built_in
from models.carrier import Kind
from models.errors import BadInput, suggestion
from models.item import Item
from models.money import WEIGHTLESS, Money
from models.numbers import Exact
from models.party import Party
from models.setting import Setting
from models.syntax import kept
from models.traits import usual_needs
from models.units import WeightUnit
from rulesets import registry
from rulesets.checking import validate
from rulesets.ledger.ruleset import Figures


def check(party: Party) -> None:
    """Raises BadInput if its rules or its catalogue have a mistake, or the selected ruleset is not there."""
    try:
        registry.ids(party)
    except BadInput as error:
        raise BadInput(f"setting › rules: {error}") from None
    registry.of(party)
    catalogue(party.setting)


def check_figures(figures: Figures) -> None:
    """The rules cannot tell for themselves what the catalogue has."""
    known = [entry.name.casefold() for entry in built_in().entries if entry.is_plain or "kind" in entry.data]
    for key, table in (("prices", figures.prices), ("weights", figures.weights)):
        if wrong := next((name for name, _ in table or () if name not in known), None):
            raise BadInput(f"{key}: the catalogue has no “{wrong[:60]}”{suggestion(wrong, known)}")


def catalogue(setting: Setting) -> Catalogue:
    """Its own entries, checked, without the user's."""
    if "catalogue" not in setting.memo:
        found = Catalogue(setting)
        for entry in found.of_setting:
            try:
                entry.check()
            except BadInput as error:
                raise BadInput(f"setting › catalogue › {entry.name[:60]}: {error}") from None
        setting.memo["catalogue"] = found
    known: Catalogue = setting.memo["catalogue"]
    return known


def amended(party: Party, changes: Amendment) -> Party:
    entries = {entry["name"].casefold(): entry for entry in party.setting.catalogue} | changes
    return party.evolve(
        setting=party.setting.evolve(catalogue=tuple(kept(entry) for entry in entries.values() if entry))
    )


def with_role(party: Party, key: str, text: str | None) -> Party:
    """With None, without it."""
    roles = {name: one for name, one in (party.setting.roles | {key: text}).items() if one is not None}
    return party.evolve(setting=party.setting.evolve(roles=roles))


def weighed_in(party: Party, unit: WeightUnit) -> Party:
    return party.evolve(setting=party.setting.evolve(weight=unit))


def changed(party: Party, **fields: Any) -> Party:
    """With these of the setting's fields checked and put in. None is the default."""
    checked = validate(Setting, {key: value for key, value in fields.items() if value is not None})
    after = party.evolve(setting=party.setting.evolve(**{key: getattr(checked, key) for key in fields}))
    return recoined(after, registry.units(party).money, registry.units(after).money) if "money" in fields else after


def recoined(party: Party, old: Money, new: Money) -> Party:
    """Each of the old coins takes the name and weight of the new one of its value. No value changes."""
    heirs = {was: now for was in old.coins for now in new.coins if was.value == now.value and was != now}

    def follow(item: Item) -> Item:
        was = old.coin(item.name) if item.category == "coin" else None
        if was is None or was not in heirs or item.value != was.value:
            return item
        now = heirs[was]
        if item.weight == was.weight != now.weight:
            item = item.evolve(
                weight=now.weight, tags=(*(tag for tag in item.tags if tag != WEIGHTLESS), *now.item.tags)
            )
        return item if was.name == now.name else item.evolve(name=now.item.name)

    return party.with_carriers(*(one.map_items(follow) for one in party.carriers)) if heirs else party


def with_need(party: Party, kind: Kind, supply: str, days: Exact | None) -> Party:
    usual = usual_needs(kind)
    needs = dict(party.setting.needs_of(kind)) | {supply: getattr(usual, supply) if days is None else days}
    others = {key: dict(one) for key, one in party.setting.needs.items() if key != kind}
    return changed(party, needs=others | ({} if needs == dict(usual) else {kind: needs}))


def with_entry(party: Party, old: Entry, data: dict[str, Any]) -> Party:
    """In the old one's place. Kits and carriers that use it follow a new name."""
    name, others = data["name"], [entry for entry in party.setting.catalogue if entry is not old.data]
    if any(entry["name"].casefold() == name.casefold() for entry in others):
        raise BadInput(f"The setting already has an entry called {name}")

    def following(part: Any) -> Any:
        if isinstance(part, dict):
            return {key: name if (key, one) == ("use", old.name) else following(one) for key, one in part.items()}
        return list(map(following, part)) if isinstance(part, list) else part

    follow = following if name != old.name and old.is_plain else lambda entry: entry
    entries = (kept(data) if entry is old.data else follow(entry) for entry in party.setting.catalogue)
    return party.evolve(setting=party.setting.evolve(catalogue=tuple(entries)))


def without_rules(party: Party) -> Party:
    """Its stats and sizes for them are kept, as for any ruleset that is not there."""
    ruleset = party.ruleset if party.ruleset in registry.ids() else Party().ruleset
    return changed(party.evolve(ruleset=ruleset), rules=None)
