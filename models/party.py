"""The whole document: carriers, the selected ruleset, house rules and loadouts."""

from functools import cached_property
from typing import Annotated

from pydantic import Field

from models.carrier import Carrier, Located
from models.errors import Refused
from models.frozen import CheckedFacts, Frozen, Text
from models.ids import Id
from models.item import PARTY, Item
from models.journal import Journal
from models.journey import Leg
from models.loadout import Loadout
from models.setting import Setting

MOST_ROWS = 100_000


Packed = Annotated[str, Field(pattern=r"^[A-Za-z0-9+/=]*$")]


class Returned(Frozen):
    # A digest of the copy's `handed_out`.
    source: Id
    # The ids of the journal entries that were made in it, and its carriers.
    entries: tuple[Id, ...] = ()
    party: Packed


class Party(Frozen):
    name: Text = ""
    ruleset: Text = "degrees"
    options: CheckedFacts = Field(default_factory=dict)
    setting: Setting = Field(default_factory=Setting)
    carriers: tuple[Carrier, ...] = ()
    loadouts: tuple[Loadout, ...] = ()
    # The loadout last applied or saved.
    loadout: Text = ""
    # What is left of the road ahead.
    journey: tuple[Leg, ...] = ()
    journal: Journal = Field(default_factory=Journal)
    # In a players' copy: the party as it was handed out, packed.
    handed_out: Packed = ""
    # The copies that have come back, as they were then.
    merged: tuple[Returned, ...] = ()

    @cached_property
    def by_name(self) -> dict[str, Carrier]:
        return {carrier.name: carrier for carrier in self.carriers}

    @cached_property
    def by_id(self) -> dict[str, Carrier]:
        return {carrier.id: carrier for carrier in self.carriers}

    @cached_property
    def riders(self) -> dict[str, list[Carrier]]:
        """Those directly on each bearer, by its id, in file order."""
        found: dict[str, list[Carrier]] = {}
        for carrier in self.carriers:
            for bearer in carrier.bearer_ids:
                found.setdefault(bearer, []).append(carrier)
        return found

    @cached_property
    def shares(self) -> dict[str, list[Item]]:
        """What others hold of which each carrier has the other end, by its id."""
        found: dict[str, list[Item]] = {}
        for item in (item for carrier in self.carriers for item in carrier.hands):
            if item.shared_with:
                found.setdefault(item.shared_with, []).append(item)
        return found

    @property
    def row_count(self) -> int:
        return sum(len(carrier.index) for carrier in self.carriers)

    @property
    def groups(self) -> list[str]:
        return list(dict.fromkeys(carrier.group for carrier in self.carriers if carrier.group))

    @cached_property
    def usual_group(self) -> str | None:
        """Who "the party" is: those outside any group (""), or everyone (None) if all the characters are in groups."""
        return "" if any(carrier.kind == "character" and not carrier.group for carrier in self.carriers) else None

    def company(self, group: str | None) -> list[Carrier]:
        """The members of a group, or with None everyone. A stash is nobody's."""
        return [one for one in self.carriers if one.kind != "stash" and group in (None, one.group)]

    def is_ours(self, carrier: Carrier) -> bool:
        """Whether the players count it as the party's: no NPC, no shop, and nothing hidden."""
        return not carrier.hidden and not carrier.shop and (not carrier.group or self.usual_group is None)

    def bearers(self, carrier: Carrier) -> list[Carrier]:
        """Everyone under `carrier`, nearest first."""
        found, level = dict[str, Carrier](), [carrier]
        while level:
            below = {key: self.by_id[key] for one in level for key in one.bearer_ids if key not in found}
            found |= below
            level = list(below.values())
        return list(found.values())

    def owner_of(self, found: Located) -> Carrier | None:
        """None for what is the party's."""
        if found.item.owner is not None:
            return None if found.item.owner == PARTY else self.by_id[found.item.owner]
        bearer = self.by_id[found.spot.carrier]
        return bearer if bearer.kind == "character" else None

    def lineage(self, item: Item) -> tuple[str, ...]:
        """The ids by which loadouts know this row's units."""
        known = any(item.id in loadout.by_item for loadout in self.loadouts)
        return (*item.stands_for, item.id) if known else item.stands_for

    def find(self, item_id: str) -> Located | None:
        """A command on many rows finds them on the same carrier, one after another."""
        last: dict[str, Located] | None = self.memo.get("found on")
        if last and (known := last.get(item_id)):
            return known
        for carrier in self.carriers:
            if found := carrier.index.get(item_id):
                self.memo["found on"] = carrier.index
                return found
        return None

    def locate(self, item_id: str) -> Located:
        if found := self.find(item_id):
            return found
        raise Refused("That item is no longer there")

    def with_carriers(self, *changed: Carrier) -> "Party":
        """Replaces the carriers that have these ids."""
        new = {carrier.id: carrier for carrier in changed}
        return self.evolve(carriers=tuple([new.get(carrier.id, carrier) for carrier in self.carriers]))
