"""A new party from one sheet: the game, its main options, and each character's name, stats and kit."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from app.library.catalogue import KIT, Catalogue, Entry
from app.placing import Piece, place
from app.session.lightening import lightened
from models.carrier import Carrier
from models.edits import roster
from models.frozen import LONGEST_NAME
from models.party import Party
from rulesets import editing, registry
from rulesets.ledger.fields import labels
from rulesets.ledger.ledger import AnyRuleset

NAMELESS = "Adventurer"


class Recruit(NamedTuple):
    name: str
    stats: Mapping[str, Any]
    kit: Entry | None = None


def main_stats(ruleset: AnyRuleset) -> list[str]:
    """The stats that a character's load depends on, without those that only stand in for others."""
    needed = ruleset.assumed_stats(Carrier(name=NAMELESS))
    return [
        key
        for key, label in labels(ruleset.stats_model).items()
        if "character" in label.kinds and not label.hidden and (key in needed or (label.short and not label.replaces))
    ]


def kits(catalogue: Catalogue, ruleset: AnyRuleset) -> list[Entry]:
    """Those that outfit a whole character come first. A game's own stand in for the built-in ones."""
    own = [entry for name in ruleset.kits if (entry := catalogue.find(name)) and entry.items]
    others = [kit for kit in catalogue.search("", frozenset({KIT})) if kit not in own]
    whole = [kit for kit in others if "starting" in kit.name.casefold()]
    return own + [kit for kit in whole if kit.own or not own] + [kit for kit in others if kit not in whole]


def enlist(party: Party, recruit: Recruit, *, whole: bool = False) -> Party:
    """The party with this character as its last carrier. Unless the kit is to be `whole`, some may be on the ground."""
    party = roster.add(party, [Carrier(name=recruit.name[:LONGEST_NAME].strip() or NAMELESS)])
    carrier_id = party.carriers[-1].id
    party = editing.set_stats(party, carrier_id, recruit.stats)
    if not recruit.kit or not (gear := recruit.kit.items):
        return party
    ruleset, carrier = registry.of(party), party.by_id[carrier_id]
    # The sheet enlists everyone again at each key.
    known, key = gear[0].memo.setdefault("outfits", {}), (ruleset, repr(carrier.stats))
    if key not in known:
        packed = place(party, carrier_id, (Piece(ruleset.tailor(item.fresh(), None, carrier)) for item in gear))
        known[key] = lightened(packed, carrier_id).by_id[carrier_id], packed.by_id[carrier_id]
    return party.with_carriers(known[key][whole].fresh().evolve(id=carrier_id, name=carrier.name))


def world_of(party: Party) -> Party:
    """Its setting, game and house rules, with nobody in it."""
    return Party().evolve(ruleset=party.ruleset, options=party.options, setting=party.setting)


def found(ruleset_id: str, options: Mapping[str, Any], world: Party | None = None) -> Party:
    """A party with nobody in it yet."""
    return editing.set_options((world or Party()).evolve(ruleset=ruleset_id), options)


def is_blank(party: Party) -> bool:
    return not party.options and [carrier.given() for carrier in party.carriers] == [{"name": NAMELESS}]
