"""Degrees of encumbrance from weight, carry slots, fatigue and exhaustion (Legends of Lur-Asko)."""

import re
from collections.abc import Iterator
from functools import partial
from math import floor

from models.carrier import Carrier
from models.categories import ARMOR, PACKS
from models.frozen import with_facts
from models.item import Item
from models.numbers import LARGEST, Exact, divide, show
from models.units import POUNDS, counted
from rulesets import degrees_play, degrees_tiring
from rulesets.degrees_sheet import Options, Stats, Values
from rulesets.degrees_tiring import factor_pool
from rulesets.ledger.facts import Action, Link, Reach, Where
from rulesets.ledger.fields import Column
from rulesets.ledger.ledger import Ledger
from rulesets.ledger.meters import Ladder, Meter, Step, multiples
from rulesets.ledger.pools import Cap, Charge, Objection, Pool, fixed
from rulesets.ledger.posting import Entries
from rulesets.ledger.ruleset import Default, Ruleset

RUCKSACKS = frozenset({"rucksack", "saddlebags"})
RIG = frozenset({"backpack", "pouch", "bandolier", "holder"})
_PACKED, _ON_THE_BACK = Reach(1, "major action"), Reach(2, "pack off, major action")


class Load(Ledger[Stats, Values, Options]):
    arms_are_rig = True

    def open(self) -> None:
        stats, options = self.stats, self.options
        self.awgt = options.awgt(stats.wgt)
        self.weight = self.pools["weight"] = Pool("Weight", "weight")
        self.slots = self.pools["slots"] = Pool("Slots", "slots")
        self.untracked_rig = self.carrier.kind == "character" and stats.has_rig and not options.count_rig
        self.exhaustion: Exact = 0
        self.lethal: Exact = 0
        # What each load that is dragged by hand counts for, by its id.
        self.untied: dict[str, Pool] = {}
        worn = {item.category for item in self.carrier.worn if item.quantity}
        self.howdah = "howdah" in worn
        self.saddled = self.howdah or "saddle" in worn or stats.automount
        self.seated = [link.rider for link in self.links if link.rider.carrier.has_body and link.how == "carried"]
        if self.carrier.kind == "vehicle":
            most = fixed(stats.max_weight, "Maximum weight")
            rule = "A vehicle has no degrees and no slots, only a maximum weight."
            self.meters = [Meter("weight", "Weight", POUNDS, self.weight, most, Ladder(), rule, "down")]
            self.caps.append(
                Cap("overfull", self.meters[0].rounded, stats.max_weight, POUNDS, "Over its maximum weight")
            )
        else:
            meters, caps, self.exhaustion, self.lethal = self.from_stats(partial(degrees_tiring.tiring, stats, options))
            self.meters = [self._weight_meter(), self._slot_meter(), *meters]
            self.caps += caps

    def _weight_meter(self) -> Meter:
        per, strength = self.options.pounds_per_strength, self.stats.strength
        formula = f"{show(per)} lb × STR {show(strength)}"
        factor = factor_pool("Weight factor", self.stats.weight_factor, per * strength, formula)
        degrees = 1 if self.stats.has_rig else self.options.no_rig_degrees
        cost = "a degree" if degrees == 1 else f"{degrees} degrees"
        rule = f"Each multiple of the weight factor that is reached costs {cost}"
        rule += "." if self.stats.has_rig else ", for lack of a rig."
        return Meter("weight", "Weight", POUNDS, self.weight, factor, multiples(degrees, cost), rule, "down")

    def _slot_meter(self) -> Meter:
        options = self.options
        derived = floor(options.carry_base + self.awgt * options.carry_per_awgt)
        formula = f"{show(options.carry_base)} + {show(options.carry_per_awgt)} × AWGT {self.awgt}, rounded down"
        factor = factor_pool("Carry factor", self.stats.carry_factor, derived, formula)
        full = self.carry_factor = factor.postings[0].amount
        self.most_held = options.hold_limit * full
        if not self.stats.has_rig:
            self.carry_factor = max(1, floor(full * options.no_rig_carry))
            factor.add(self.carry_factor - full, "No rig")
        most = options.pack_limit * self.carry_factor
        rule = f"Reaching the carry factor costs one degree, never more. {show(most)} slots cannot be packed at all."
        ladder = Ladder((Step(1, 1, "a degree", closed=True),))
        meter = Meter("slots", "Slots", "slots", self.slots, factor, ladder, rule, "down")
        self.caps.append(
            Cap("overfull", meter.rounded, most, "slots", f"Cannot pack {show(most)} slots or more", strict=True)
        )
        return meter

    def hands_needed(self, item: Item) -> int:
        return 1

    def charge(self, item: Item, values: Values, where: Where) -> Entries:
        rucksack = next((bag for bag in reversed(where.inside) if bag.category in RUCKSACKS), None)
        size = self.ruleset.size(rucksack).values.slots if rucksack else 0
        if rucksack and values.slots > size:
            bag = "saddlebags" if rucksack.category == "saddlebags" else "a rucksack"
            yield Objection(
                "too_big_for_bag", f"({counted(values.slots, 'slot')}) is too big for {bag} of size {show(size)}"
            )
        if where.place == "dragged":
            yield from self._drag(item, where)
            return
        if self.untracked_rig and item.category in RIG and where.at_hand and where.place != "hands":
            yield Charge(self.weight, 0, "not counted")
            return
        yield Charge(self.weight, self.ruleset.weight(item))
        if item.category == "howdah" and where.worn and self.awgt < self.options.howdah_awgt:
            yield Objection("howdah", f"needs AWGT {show(self.options.howdah_awgt)}, not {self.awgt}")
        if not values.slots:
            return
        limited = self.carrier.kind != "vehicle"
        if where.held:
            yield Charge(self.slots, 0, "held: slots free")
            if limited and values.slots > self.most_held:
                yield Objection("too_big_to_hold", f"is too big to pick up: over {show(self.most_held)} slots")
        elif where.worn and (item.category in ARMOR or item.category == "clothing"):
            yield Charge(self.slots, 0, "worn: slots free")
        elif rucksack and values.slots <= size:
            yield Charge(self.slots, 0, "packed: slots free")
        else:
            yield Charge(self.slots, values.slots)
            if limited and values.slots >= self.carry_factor:
                yield Objection(
                    "too_big_to_pack",
                    f"({counted(values.slots, 'slot')}) is too big to pack"
                    f" with a carry factor of {show(self.carry_factor)}",
                )

    def _drag(self, item: Item, where: Where) -> Entries:
        outer = where.inside[0] if where.inside else item
        load = self.ruleset.size(outer).values
        percent = self.options.drag_percent if load.drag_percent is None else load.drag_percent
        weight = divide(self.ruleset.weight(item) * percent, 100)
        yield Charge(self.weight, weight, f"dragged: {show(percent)}% of its weight")
        if self.carrier.hand_count and not load.tied:
            yield Charge(self.untied.setdefault(outer.id, Pool(outer.name)), weight)

    def close(self) -> None:
        loads, hands = len(self.untied), self.carrier.hand_count
        for key, load in self.untied.items():
            label, owner = (
                f"{load.label} again, for dragging it without both hands",
                key if key in self.carrier.index else None,
            )
            if 2 * loads + self.hands.value > hands:
                self.weight.link(label, load, owner=owner)
                self.remarks[key] = [*self.remarks.get(key, ()), "doubled without both hands"]
            else:
                # Only if auto-pack puts something in a hand.
                self.weight.link(label, self.hands, flat=load.value, owner=owner)
        if loads:
            self.caps.append(
                Cap(
                    "dragging",
                    self.hands,
                    hands - loads,
                    "",
                    "Each dragged load needs a free hand, unless it is tied on",
                )
            )

    def body(self, rider: "Load", column: str) -> tuple[Exact, str]:
        if column == "weight":
            self.house("body_pounds_per_wgt")
            return (
                self.options.body_pounds_per_wgt * rider.stats.wgt,
                f"Body: WGT {show(rider.stats.wgt)} (house value)",
            )
        self.house("body_slots_per_awgt")
        return self.options.body_slots_per_awgt * rider.awgt, f"Body: AWGT {rider.awgt} (house value)"

    def easing(self, link: Link, column: str) -> tuple[Exact, str]:
        if link.how == "dragged":
            return divide(self.options.drag_percent, 100) if column == "weight" else 0, "dragged"
        if column == "slots" and self.saddled and link.rider in self.seated[: None if self.howdah else 1]:
            return divide(self.options.saddle_percent, 100), f"in the {'howdah' if self.howdah else 'saddle'}"
        return super().easing(link, column)

    def bear(self, link: Link) -> dict[str, Pool]:
        loads, rider = super().bear(link), link.rider.carrier
        if link.how == "dragged" and self.carrier.hand_count and not link.rider.stats.tied:
            self.untied[rider.id] = Pool(rider.name, children=list(loads.values()))
        return loads

    @property
    def _mount(self) -> "Load | None":
        ridden = self.carrier.has_body and self.carrier.how == "carried"
        return next((bearer for bearer in self.bearers if ridden and bearer.carrier.kind == "animal"), None)

    @property
    def bareback(self) -> bool:
        return self._mount is not None and not self._mount.saddled

    @property
    def reins_to_take(self) -> int:
        """What this rider's `reins` must be to make them the primary rider; 0 if they are, or cannot be."""
        primary = self._primary_rider
        return (
            min(primary.stats.reins + 1, LARGEST)
            if primary and primary.carrier.id != self.carrier.id and self.carrier.hand_count
            else 0
        )

    @property
    def _primary_rider(self) -> "Load | None":
        people: list[Load] = [rider for rider in self._mount.seated if rider.carrier.hand_count] if self._mount else []
        return max(people, key=lambda rider: rider.stats.reins, default=None)

    def level_of(self, carrier: Carrier) -> int:
        return Load(self.ruleset, carrier, self.links).level

    @property
    def in_force(self) -> int:
        return self.level - self.pending

    @property
    def pending(self) -> int:
        """Degrees gained this turn, whose effects wait for its end."""
        return 0 if self.stats.turn_degrees is None else max(0, self.level - self.stats.turn_degrees)

    @property
    def standing(self) -> tuple[int, ...]:
        return self.level, self.pending

    def describe_level(self) -> str:
        return super().describe_level() + (f" ({self.pending} pending)" if self.pending else "")

    def effects(self) -> list[str]:
        level = self.in_force
        effects = self.options.effects[min(level, 5) - 1].split("; ") if level else []
        # The printed table names it only where it begins.
        if degrees_play.NO_RUSH < level < degrees_play.DOWN:
            effects.append("Cannot rush")
        if self.pending:
            effects.append(f"{counted(self.pending, 'more degree')} when this turn ends")
        dragging = any(item.quantity for item in self.carrier.dragged) or any(
            link.how == "dragged" for link in self.links
        )
        if self.carrier.has_body and dragging:
            effects.append("Dragging: SPD cut to 25%; in combat a major action and 2 degrees of melee disadvantage")
        effects.insert(0, self._resulting_stats(dragging))
        if self.bareback:
            effects.append("Riding bareback: d6 on DEX to mount, no Mounted Competency, 1 exhaustion per 30 minutes")
        if (primary := self._primary_rider) and primary.carrier.id == self.carrier.id:
            full = ", and neither is free" if self.hands.value >= self.carrier.hand_count else ""
            effects.append(f"Primary rider: the reins take a hand{full}")
        if tired := next((meter.level for meter in self.meters if meter.key == "exhaustion"), 0):
            effects.append(f"{counted(tired, 'degree')} of exhaustion")
        if self.stats.core_injury:
            effects.append(f"{counted(self.stats.core_injury, 'degree')} of Core Injury")
        return [effect for effect in effects if effect]

    def _resulting_stats(self, dragging: bool) -> str:
        """ "SPD 15 of 30, DEX 3 of 6": those that are given, and lowered."""
        stats, options, level = self.stats, self.options, min(self.in_force, 5)
        speed = divide((stats.speed or 0) * (100, *options.speed_percents, 0)[level], 400 if dragging else 100)
        dexterity = 1 if level == 5 else divide((stats.dexterity or 0) * (100, *options.dexterity_percents)[level], 100)
        pairs = (("SPD", speed, stats.speed), ("DEX", dexterity, stats.dexterity))
        return ", ".join(f"{name} {show(now)} of {show(base)}" for name, now, base in pairs if base and now < base)

    def reach(self, item: Item, where: Where) -> Reach | None:
        for bag in where.inside:
            if bag.category in PACKS:
                return _ON_THE_BACK if self.carrier.kind == "character" and where.place in ("worn", "rig") else _PACKED
        return None

    def tables(self) -> list[tuple[str, list[str]]]:
        if not self.carrier.has_body:
            return []
        return [("Fatigue multiples", [show(self.stats.fatigue_factor * times) for times in range(1, 6)])]

    def actions(self) -> Iterator[Action]:
        return degrees_play.actions(self)


class Rules(Ruleset[Stats, Values, Options]):
    stats_model, values_model, options_model, ledger = Stats, Values, Options, Load
    columns = (Column("weight", "Weight", POUNDS, "weight"), Column("slots", "Slots", "slots", "slots"))
    size_keys = ("slots",)

    def level_name(self, level: int) -> str:
        return counted(level, "degree")

    def default_size(self, item: Item) -> Default:
        if item.category in RUCKSACKS and item.weight:
            return Default({"slots": item.weight}, "printed")
        return super().default_size(item)

    def weight(self, item: Item) -> Exact:
        sized = not item.weight and item.category in RUCKSACKS and "slots" in item.rules.get(self.id, ())
        return self.size(item).values.slots if sized else item.weight

    def tailor(self, item: Item, before: Item | None, carrier: Carrier) -> Item:
        if item.category == "howdah" and before is None and carrier.kind == "animal":
            awgt = self.options.awgt(self.stats(carrier).wgt)
            estimated = tuple(key for key in item.estimated if key not in ("weight", "value"))
            return item.evolve(weight=awgt, value=divide(awgt, 3), estimated=estimated)
        if item.category not in RUCKSACKS:
            return item
        # A rucksack weighs and costs its size, unless its owner has said otherwise.
        size = self.size(item).values.slots
        if before is None:
            follow = {"weight": item.weight in (0, item.value), "value": item.value <= max(size, item.weight)}
        else:
            old = self.size(before).values.slots
            follow = {key: getattr(item, key) == getattr(before, key) == old for key in ("weight", "value")}
        name = re.sub(r"(?<=, size )\d+$", show(size), item.name)
        return item.having(name=name, **{key: size for key, follows in follow.items() if follows})

    def settle(self, carrier: Carrier) -> Carrier:
        stats = self.stats(carrier)
        least = stats.least_exhaustion
        if stats.organic and stats.exhaustion < least:
            return carrier.evolve(stats=with_facts(carrier.stats, self.id, {"exhaustion": least}))
        return carrier
