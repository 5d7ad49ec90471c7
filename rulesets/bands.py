"""Four kinds of bulk and four load bands, with Cumbersome loads that two may share."""

from collections.abc import Iterator
from typing import Annotated, Self

from pydantic import model_validator

from models.categories import ARMOR, BODY_ARMOR, PACKS
from models.item import Item, flatten
from models.numbers import LARGEST, Amount, Count, Exact, MaybeAmount, Number, Numeric, Positive, divide, show
from rulesets.ledger.facts import Action, Gravity, Link, Where
from rulesets.ledger.fields import BODIES, NOT_STASH, Column, Declared, Label, PulledShare, require_rising
from rulesets.ledger.ledger import Ledger
from rulesets.ledger.meters import Ladder, Meter, Step
from rulesets.ledger.pools import Cap, Charge, Objection, Pool, Remark
from rulesets.ledger.posting import Entries
from rulesets.ledger.ruleset import Default, Ruleset

BANDS = ("Unladen", "Laden", "Overladen", "Pinned")
# The house values behind each band's name and effects. Only the two middle bands are printed, and not all of them.
UNPRINTED = (("band_names",), ("strenuous",), ("strenuous",), ("band_names", "strenuous", "travel"))


class Stats(Declared):
    might: Annotated[Number, Label("Might", short="Might", kinds=BODIES, replaces=("capacity",))]
    capacity: Annotated[
        MaybeAmount, Label("Capacity", "Replaces 10 + Might", "Capacity", NOT_STASH, replaces=("might",))
    ] = None
    stress: Annotated[Count, Label("Stress", kinds=BODIES, counter=True)] = 0
    bound: Annotated[bool, Label("Bound", "A bound prisoner is easier to carry", kinds=BODIES)] = False


class Values(Declared):
    slots: Annotated[MaybeAmount, Label("Bulk", "0 Negligible, 1 Ordinary, 2 Bulky, 3 or more Cumbersome")] = None
    full_harness: Annotated[bool, Label("Full harness", "Laden whenever worn", categories=BODY_ARMOR)] = False


class Options(Declared):
    unit: Annotated[str, Label("Load is counted in", "A word, such as slots, kilos or cargo", word=True)]
    capacity_base: Annotated[Amount, Label("Capacity before Might")]
    count_worn: Annotated[bool, Label("Worn gear counts")]
    thresholds: Annotated[
        tuple[Amount, Amount, Amount], Label("Band edges", "In capacities", house=True, entries=BANDS[1:])
    ]
    band_names: Annotated[tuple[str, str, str, str], Label("Band names", house=True, entries=BANDS)]
    strenuous: Annotated[tuple[str, str, str], Label("Effects on strenuous rolls", house=True, entries=BANDS[1:])]
    travel: Annotated[
        tuple[str, str, str],
        Label("Effects on travel", "Only the last is a house value", house=True, entries=BANDS[1:]),
    ]
    stress: Annotated[tuple[Count, Count, Count], Label("Stress per travel leg", entries=BANDS[1:])]
    bulky: Annotated[Positive, Label("Bulky from")]
    cumbersome: Annotated[Positive, Label("Cumbersome from")]
    coins_per_slot: Annotated[int, Numeric(least=1, whole=True), Label("Coins in a slot", house=True)]
    cumbersome_hoards: Annotated[bool, Label("A hoard of coins is one Cumbersome item")]
    pulled_share: PulledShare
    person: Annotated[Amount, Label("A carried person")]
    bound_person: Annotated[Amount, Label("A bound prisoner")]
    person_needs_hands: Annotated[bool, Label("A Cumbersome person takes both hands")]

    @model_validator(mode="after")
    def _in_order(self) -> Self:
        require_rising(self.thresholds, "The band edges")
        return self


class Load(Ledger[Stats, Values, Options]):
    def open(self) -> None:
        stats, options = self.stats, self.options
        self.slots = self.pools["slots"] = Pool("Borne", "slots")
        self.coins = self.slots.child("Coins", lot=options.coins_per_slot, round_up=False)
        # The coins that are neither in the hands nor dragged.
        self.pocketed = Pool("Coins", lot=options.coins_per_slot, round_up=False)
        if options.cumbersome_hoards and self.carrier.kind == "character":
            text = "A hoard of coins is Cumbersome: it takes both hands, two carriers or dragging"
            self.caps.append(Cap("hoard", self.pocketed, options.cumbersome, "", text, strict=True))
        self.awkward_riders: list[str] = []
        capacity, given = Pool("Capacity"), self.carrier.stats.get(self.ruleset.id, {})
        if stats.capacity is None or ("might" in given and "capacity" not in given):
            capacity.add(
                max(0, options.capacity_base + stats.might),
                f"{show(options.capacity_base)} + Might {show(stats.might)}",
            )
        else:
            capacity.add(stats.capacity, "Its own capacity")
        harness = options.count_worn and any(
            item.quantity and self.ruleset.size(item).values.full_harness for item in self.carrier.worn
        )
        steps = (Step(edge, band, options.band_names[band]) for band, edge in enumerate(options.thresholds, 1))
        edges = ", ".join(show(edge) for edge in options.thresholds)
        rule = f"The bands begin above {edges} times the capacity (house values)."
        rule += f" Full harness is {options.band_names[1]} at least." if harness else ""
        rule += " Strenuous means fighting, climbing, running, swimming, forcing things and sneaking."
        ladder = Ladder(tuple(steps), base=int(harness))
        self.meters = [Meter("slots", "Load", options.unit, self.slots, capacity, ladder, rule)]

    @property
    def house_values(self) -> list[str]:
        if self.carrier.kind != "stash":
            self.house("thresholds", *UNPRINTED[self.level])
        return super().house_values

    def can_share(self, item: Item) -> bool:
        return item.category == "litter" or self._is_cumbersome(item)

    def _is_cumbersome(self, item: Item) -> bool:
        return (self.ruleset.size(item).values.slots or 0) >= self.options.cumbersome and item.category != "coin"

    def is_shared(self, item: Item) -> bool:
        return bool(item.shared_with) and self.can_share(item)

    def hands_needed(self, item: Item) -> int:
        return 1 if self.is_shared(item) else 2 if self._is_cumbersome(item) else super().hands_needed(item)

    def charge(self, item: Item, values: Values, where: Where) -> Entries:
        options = self.options
        shared = where.place == "hands" and self.is_shared(where.inside[0] if where.inside else item)
        part = divide(1, 2) if shared else 1
        if values.slots is None or (not values.slots and item.category == "treasure"):
            yield Charge(self.coins, part, f"every full {options.coins_per_slot:,} count as 1")
            if options.cumbersome_hoards and where.place in ("worn", "rig"):
                yield Charge(self.pocketed, 1)
        elif where.worn and not options.count_worn:
            yield Charge(self.slots, 0, "worn: not counted")
        else:
            yield Charge(self.slots, values.slots * part, "shared: half each" if shared else "")
        if self.carrier.kind != "character":
            return
        if self._is_cumbersome(item) and not (where.worn and item.category in ARMOR):
            yield Remark("Cumbersome")
            if where.place != "dragged" and (
                where.place != "hands" or (where.inside and not self.can_share(where.inside[0]))
            ):
                yield Objection("cumbersome", "is Cumbersome: it takes both hands, two carriers or dragging")
        elif (values.slots or 0) >= options.bulky and any(bag.category in PACKS for bag in where.inside):
            yield Remark("Bulky: wants a hand or a strap")

    def close(self) -> None:
        if self.coins.postings:
            self.house("coins_per_slot")

    def body(self, rider: "Load", column: str) -> tuple[Exact, str]:
        return (self.options.bound_person, "Body, bound") if rider.stats.bound else (self.options.person, "Body")

    def bear(self, link: Link) -> dict[str, Pool]:
        rider, carrier, options = link.rider, self.carrier, self.options
        if rider.carrier.has_body and carrier.kind == "character" and self.body(rider, "")[0] >= options.cumbersome:
            self.awkward_riders.append(rider.carrier.name)
            # The hands that hold a litter, or drag it, are all that someone on it takes.
            gripped = link.how == "litter" and any(
                one.category == "litter" for one in (*carrier.hands, *self.shares, *carrier.dragged)
            )
            if options.person_needs_hands and link.how != "dragged" and not gripped:
                self.hands.add(2 if link.bearers == 1 else 1, rider.carrier.name)
        return super().bear(link)

    @property
    def travel_band(self) -> int:
        """That of whoever is at the bottom. A pulled vehicle stands on the ground too."""
        own = [self.level] if not self.bearers or self.carrier.how == "pulled" else []
        return max(own + [bearer.travel_band for bearer in self.bearers])

    def _cumbersome_loads(self) -> list[str]:
        carrier = self.carrier
        armor = {item.id for item in carrier.worn if item.category in ARMOR}
        borne = flatten((*carrier.hands, *self.shares, *carrier.worn, *carrier.rig, *carrier.dragged))
        names = [item.name for item in borne if item.quantity and self._is_cumbersome(item) and item.id not in armor]
        hoard = self.options.cumbersome_hoards and self.coins.value >= self.options.cumbersome
        return self.awkward_riders + names + ["a hoard of coins"] * hoard

    def effects(self) -> list[str]:
        effects, options, band = [], self.options, self.travel_band
        if self.level and self.carrier.has_body and options.strenuous[self.level - 1]:
            effects.append(f"Strenuous rolls: {options.strenuous[self.level - 1]}")
        stress = f"{self._stress} stress a leg" if self._stress else ""
        if band and (travel := ", ".join(filter(None, (options.travel[band - 1], stress)))):
            effects.append(
                f"Travel: {travel}" if band == self.level else f"Travel, as {self.ruleset.level_name(band)}: {travel}"
            )
        if self.carrier.kind == "character" and (loads := self._cumbersome_loads()):
            effects.append(f"Cannot fight or climb while bearing {loads[0]}")
        return effects

    @property
    def _stress(self) -> int:
        return self.options.stress[self.travel_band - 1] if self.travel_band and self.carrier.has_body else 0

    def actions(self) -> Iterator[Action]:
        if self.carrier.kind != "stash":
            yield self.end_leg()

    def end_leg(self) -> Action:
        now, band = self.stats.stress, self.travel_band
        after = min(now + self._stress, LARGEST)
        outcome, gravity = (f"stress {now} → {after}", Gravity.WORSE) if self._stress else ("no stress", Gravity.NONE)
        if band == len(BANDS) - 1:
            stop = f"cannot travel ({self.ruleset.level_name(band)})"
            outcome, gravity = f"{stop}, {outcome}" if self._stress else stop, Gravity.STOP
        carrier = self.restat(stress=after) if self._stress else self.carrier
        return Action("travel", "Travel a leg", carrier, outcome, gravity, outcome)


class Rules(Ruleset[Stats, Values, Options]):
    stats_model, values_model, options_model, ledger = Stats, Values, Options, Load
    size_keys = ("slots",)
    drops_haul = True

    @property
    def columns(self) -> tuple[Column, ...]:  # type: ignore[override]
        return (Column("slots", "Bulk", self.options.unit, "slots"),)

    def level_name(self, level: int) -> str:
        return self.options.band_names[min(level, 3)]

    def default_size(self, item: Item) -> Default:
        default = super().default_size(item)
        # Plain gear may be a suit of armor that nobody has called one, and a guess should not make that illegal.
        if item.category == "gear" and item.weight <= self.data["by_weight"]["heaviest_armor"]:
            return default._replace(values={"slots": min(default.values["slots"], self.options.bulky)})
        return default
