"""A setting as one TOML file to hand round. A bare rules file is a setting too."""

from pathlib import Path
from typing import Any

import resources
from app.library import settings
from app.storage import files, migrations
from models import syntax
from models.carrier import KINDS
from models.edits.secrets import setting_as_known
from models.errors import BadInput
from models.frozen import with_facts
from models.numbers import Exact, divide, exact
from models.party import Party
from models.setting import MOST_ENTRIES, Setting
from models.units import KILOGRAM, POUND
from rulesets import editing, registry
from rulesets.checking import validate
from rulesets.language import measures
from rulesets.language.source import Mistake, Table

SUFFIX = ".toml"
FILE_TYPE = "Settings and rules (*.toml)"
EXAMPLE = resources.FOLDER / "settings" / "far-haul.toml"
_KEYS = "format title game rules house_rules money weight needs fantasy catalogue roles"


def load(party: Party, path: Path) -> Party:
    """The party in that setting, under its game."""
    data = files.read(path)
    try:
        return loads(party, syntax.text_of(data))
    except BadInput as error:
        raise BadInput(f"{path}: {error}") from None


def loads(party: Party, text: str) -> Party:
    text = text.replace("\r\n", "\n")
    if not (document := syntax.parse_toml(text)):
        raise BadInput("is empty")
    if not document.keys().isdisjoint(("meters", "levels", "stats")):
        return with_rules(party, text)
    try:
        return _read(party, document)
    except Mistake as mistake:
        raise mistake.in_text(text) from None


def with_rules(party: Party, rules: str) -> Party:
    """Selects these as the party's own ruleset. What it was told under an earlier id goes with it."""
    new, old = registry.own_id(rules), registry.own_id(party.setting.rules) if party.setting.rules else None
    party = party.evolve(setting=party.setting.evolve(rules=rules), ruleset=new)
    settings.check_figures(registry.get(new, None, rules).figures)
    return editing.renamed(party, old, new) if old and old != new else party


def rewritten(party: Party, old: str, new: str) -> Party:
    """Under the `new` rules. A house rule goes if they change the very option, which it would otherwise hide."""
    money, party = registry.units(with_rules(party, old)).money, with_rules(party, new)
    party = settings.recoined(party, money, registry.units(party).money)
    before, after = (dict(registry.get(registry.own_id(text), None, text).options) for text in (old, new))
    stale = [key for key in before.keys() & after.keys() if before[key] != after[key]]
    return party.evolve(options=with_facts(party.options, party.ruleset, dict.fromkeys(stale)))


def _read(party: Party, document: dict[str, Any]) -> Party:
    # A file of house rules alone has only rulesets' headings.
    if document.keys() <= set(registry.ids(party)):
        return editing.with_house_rules(party, document).evolve(
            ruleset=party.ruleset if party.ruleset in document else next(iter(document))
        )
    file = Table(document, (), _KEYS)
    version = migrations.version_of({"format": migrations.FORMAT} | document)
    weight, entries = measures.weight(file), [row.data for row in file.rows("catalogue", None, MOST_ENTRIES)]
    for at, entry in enumerate(entries):
        try:
            migrations.upgrade_entry(entry, version)
            _convert(entry, (weight or POUND).pounds)
        except (BadInput, RecursionError) as error:
            raise Mistake(("catalogue", at), f"weight: {error}") from None
    file.table("needs", " ".join(KINDS))
    given = {key: document[key] for key in ("title", "rules", "needs", "fantasy", "roles") if key in document}
    setting = validate(Setting, given | {"catalogue": entries}).evolve(money=measures.money(file), weight=weight)
    party = party.evolve(setting=setting, ruleset=party.ruleset if party.ruleset in registry.ids() else Party().ruleset)
    try:
        known = registry.ids(party)
    except BadInput as error:
        raise BadInput(f"in its rules, {error}") from None
    party = party.evolve(ruleset=file.text("game", known[-1] if setting.rules else party.ruleset, known))
    settings.check(party)
    with file.at("house_rules"):
        return editing.with_house_rules(party, file.table("house_rules").data)


def _convert(entry: dict[str, Any], times: Exact) -> None:
    """The file has its weights in the setting's own unit, and a party has them in pounds."""
    for row in (entry, *migrations.rows_in(entry)) if times != 1 else ():
        for part in (row, row.get("capacity")):
            if isinstance(part, dict) and "weight" in part:
                part["weight"] = exact(exact(part["weight"]) * times)


def dumps(party: Party) -> str:
    """Without any GM's note or secret, since it is made to be handed round."""
    setting = setting_as_known(party.setting)
    per_pound, data = divide(1, (setting.weight or POUND).pounds), syntax.kept(setting.stored())
    for entry in (*data.get("catalogue", ()), *data.get("money", ())):
        _convert(entry, per_pound)
    if setting.weight == KILOGRAM:
        del data["weight"]["pounds"]
    rest = {key: value for key, value in data.items() if key not in ("title", "rules", "roles")}
    house_rules = {key: given for key, given in party.options.items() if key in registry.ids(party)}
    parts = [
        syntax.to_toml({"format": migrations.FORMAT, "title": setting.title or party.name, "game": party.ruleset}),
        _long_text("rules", setting.rules) if setting.rules else "",
        syntax.to_toml(rest | ({"house_rules": house_rules} if house_rules else {})),
        "[roles]" if setting.roles else "",
        *(_long_text(key, text) for key, text in setting.roles.items()),
    ]
    return "\n".join(filter(None, parts))


def _long_text(key: str, text: str) -> str:
    """As it was written, so that it can be edited in the file; with escapes only if TOML needs them."""
    if "'''" in text or not text.replace("\n", "").replace("\t", "").isprintable():
        return syntax.to_toml({key: text})
    return syntax.to_toml({key: ""}).removesuffix('""\n') + f"'''\n{text}'''\n"


def save(party: Party, path: Path) -> None:
    files.write(path, dumps(party).encode())
