"""Bulk against Load, with penalties that accumulate, and the stunts that change either."""

from collections.abc import Iterator
from math import prod
from typing import Annotated

from pydantic import AfterValidator

from models.carrier import Carrier
from models.categories import BODY_ARMOR
from models.frozen import with_facts
from models.item import Item
from models.numbers import Amount, Count, Exact, MaybeAmount, Number, divide, show
from rulesets.bulk_stunts import ENDINGS, LASTS, Stunt, having, known_ranks, stunts
from rulesets.ledger.facts import Action, Link, Where
from rulesets.ledger.fields import BODIES, NOT_STASH, Choice, Column, Declared, Label, PulledShare
from rulesets.ledger.ledger import Ledger
from rulesets.ledger.meters import Ladder, Meter, Step
from rulesets.ledger.pools import Cap, Charge, Pool, Remark
from rulesets.ledger.posting import Entries
from rulesets.ledger.ruleset import Ruleset

Ranks = Annotated[dict[str, Count], AfterValidator(known_ranks), Label("Stunts", kinds=BODIES)]


class Stats(Declared):
    might: Annotated[Number, Label("Might", short="Might", kinds=BODIES)]
    endurance: Annotated[Number, Label("Endurance", short="End", kinds=BODIES)]
    strength: Annotated[Number, Label("Strength", short="Str", kinds=BODIES)]
    size: Annotated[Number, Label("Size", short="Size", kinds=BODIES)] = 0
    size_multiplier: Annotated[MaybeAmount, Label("Size Multiplier", "If known", "Mult", BODIES)] = None
    movement: Annotated[MaybeAmount, Label("Movement", "Before penalties", kinds=BODIES)] = None
    load: Annotated[
        MaybeAmount,
        Label("Load", "Replaces the formula", "Load", NOT_STASH, replaces=("might", "endurance", "strength")),
    ] = None
    athletics: Annotated[Number, Label("Athletics", "For Athletic Frame", kinds=BODIES)] = 0
    fight: Annotated[Number, Label("Fight", "For Fighting Endurance", kinds=BODIES)] = 0
    armor: Annotated[Number, Label("Armor skill", "For Armor Stamina", kinds=BODIES)] = 0
    health: Annotated[Number, Label("Health skill", "For Healthy Power", kinds=BODIES)] = 0
    willpower: Annotated[Number, Label("Willpower skill", "For Willful Strength", kinds=BODIES)] = 0
    haul: Annotated[Number, Label("Haul skill", "For Heavy Horseshoes", kinds=("animal",))] = 0
    stunts: Ranks = {}  # noqa: RUF012


class Values(Declared):
    bulk: Annotated[Amount, Label("Bulk")]
    stunts: Ranks = {}  # noqa: RUF012


class Options(Declared):
    size_multiplier: Annotated[Amount, Label("Size Multiplier", "Where a carrier gives none", house=True)]
    person: Annotated[Amount, Label("A person's Bulk before Size and Might")]
    pulled_share: PulledShare
    penalties: Annotated[tuple[str, str, str], Label("Penalties", entries=("Over Load", "Over 2 ×", "Over 3 ×"))]
    move_skill_movement: Annotated[
        Amount, Label("Movement lost with the Move skill", "The Athletics penalty covers Move", house=True)
    ]


class Load(Ledger[Stats, Values, Options]):
    def open(self) -> None:
        active = self.stats.stunts
        self.containers: dict[str, Pool] = {}
        self.holders: dict[str, Pool] = {}
        self.bows: dict[Pool, Pool] = {}
        self.quivers = [
            stunt for bag in self.carrier.in_use() for stunt, _ in having(self.ruleset.size(bag).values.stunts, "bow")
        ]
        self.spare_quivers = len(self.quivers)
        self.people = [link.rider for link in self.links if link.rider.carrier.has_body and link.how != "dragged"]
        self.bulk = top = self.pools["bulk"] = Pool("Borne", "bulk")
        # What talents take off, which a mount still bears.
        self.unaided = Pool("Not eased for a bearer")
        spells = [stunt for stunt, _ in having(active, "total_times") if stunt.ends != "stance"]
        self.real = Pool(
            "".join(f"With {stunt.title}" for stunt in spells),
            children=[self.bulk, self.unaided],
            scale=prod(stunt.amount for stunt in spells),
        )
        for stunt, _ in having(active, "rescue") if self.people else ():
            top = Pool(f"With {stunt.title}", "bulk", allowance=stunt.amount, children=[top])
        for stunt, _ in having(active, "total_times"):
            top = Pool(f"With {stunt.title}", "bulk", scale=stunt.amount, children=[top])
        if top is not self.bulk:
            # A meter's own pool goes unnamed in the explanation, and the last stunt should not.
            top = Pool("Bulk", "bulk", children=[top])
        load = self._load()
        reliefs = [stunt.amount for stunt, _ in having(active, "relief")]
        relief = int(sum(reliefs))
        steps = (
            Step(times, max(0, times - relief), "another penalty" if times > relief + 1 else "a penalty")
            for times in range(1, relief + 3)
        )
        ladder = Ladder() if 0 in reliefs else Ladder(tuple(steps), repeat=1)
        rule = "Up to Load is free. Each multiple of Load that is passed adds a penalty."
        rule += "".join(f" {stunt.title}: {stunt.help.lower()}." for stunt, _ in having(active, "relief"))
        self.meters = [Meter("bulk", "Bulk", "Bulk", top, load, ladder, rule)]

    def _load(self) -> Pool:
        stats, active = self.stats, self.stats.stunts
        whole = load = Pool("Load")
        for stunt, _ in having(active, "load_times"):
            load = load.child(f"With {stunt.title}", scale=stunt.amount)
        self.strength = stats.strength + sum(stunt.amount * rank for stunt, rank in having(active, "strength"))
        if stats.load is not None:
            load.add(stats.load, "Its own Load")
        else:
            if stats.size_multiplier is None and self.carrier.has_body:
                self.house("size_multiplier")
            multiplier = self.options.size_multiplier if stats.size_multiplier is None else stats.size_multiplier
            body = load.child("Stats × Size Multiplier", scale=multiplier)
            body.add(stats.might, "Might")
            body.add(stats.endurance, "Endurance")
            body.add(self.strength, "Strength" if self.strength == stats.strength else "Strength, straps tightened")
        # A Unique bonus counts once, whether the carrier or something worn has it.
        bonuses = {stunt.title: (stunt, rank) for stunt, rank in having(active, "load")}
        for item in self.carrier.worn:
            for stunt, rank in having(self.ruleset.size(item).values.stunts, "load"):
                if stunt.ranks == 1 and item.quantity:
                    bonuses[stunt.title] = stunt, rank
        for stunt, rank in bonuses.values():
            load.add(self._bonus(stunt) * rank, stunt.title)
        self.load = load
        return whole

    def _bonus(self, stunt: Stunt) -> Exact:
        if stunt.needs_armor and not any(item.category in BODY_ARMOR and item.quantity for item in self.carrier.worn):
            return 0
        stat: Exact = self.strength if stunt.stat == "strength" else getattr(self.stats, stunt.stat, 1)
        return stunt.amount * stat

    def close(self) -> None:
        # A quiver eases one bow, first any that no pack eases already.
        for _, relief in sorted(self.bows.items(), key=lambda pair: pair[0] is not self.bulk):
            relief.largest = self.spare_quivers
            self.spare_quivers = max(0, self.spare_quivers - sum(posting.units for posting in relief.postings))
        meter = self.meters[0]
        # Only a Load that no gear could raise is settled here; a plan is judged again anyway.
        if self.load.value <= 0:
            self.caps.append(Cap("no_load", meter.pool, 0, "Bulk", "Has no Load to carry anything with"))
            meter.ladder = Ladder((Step(0, 4, "the worst penalty"),))

    def charge(self, item: Item, values: Values, where: Where) -> Entries:
        bulk, why = values.bulk, list[str]()
        if values.stunts:
            bulk, why = _own_bulk(values)
            for stunt, rank in having(values.stunts, "load"):
                if stunt.ranks > 1 and where.place in ("worn", "rig") and not where.inside:
                    yield Charge(self.load, self._bonus(stunt) * rank, f"+{show(self._bonus(stunt) * rank)} Load")
            if where.at_hand and (
                free := sum(stunt.amount * rank for stunt, rank in having(values.stunts, "contents"))
            ):
                yield Remark(f"{show(free)} inside is free")
            if undefined := having(values.stunts, "none"):
                yield Remark(", ".join(f"{stunt.title} ×{rank}" for stunt, rank in undefined))
        if where.worn:
            for stunt, _ in having(self.stats.stunts, "worn"):
                if item.category in stunt.fits:
                    yield Charge(self.unaided, min(bulk, stunt.amount))
                    bulk = max(0, bulk - stunt.amount)
                    why.append(stunt.title)
        pool = self._contents(where)
        yield Charge(pool, bulk, ", ".join(why))
        if bulk and where.inside and where.in_use == where.inside:
            holder = where.inside[-1]
            helpers = having(self.ruleset.size(holder).values.stunts, "holder")
            if fitting := [stunt.amount for stunt, _ in helpers if not stunt.fits or item.is_a(stunt.fits)]:
                if holder.id not in self.holders:
                    self.holders[holder.id] = _relief(pool, holder.name, holder.id, sum(rank for _, rank in helpers))
                yield Charge(self.holders[holder.id], eased := min(bulk, max(fitting)))
                bulk -= eased
        if bulk and self.quivers and item.is_a((quiver := self.quivers[0]).fits):
            if pool not in self.bows:
                self.bows[pool] = _relief(pool, quiver.title, self._quiver_id(), self.spare_quivers)
            yield Charge(self.bows[pool], min(bulk, quiver.amount))

    def _quiver_id(self) -> str:
        return next(bag.id for bag in self.carrier.in_use() if having(self.ruleset.size(bag).values.stunts, "bow"))

    def _contents(self, where: Where) -> Pool:
        """The pool for what is at `where`: that of the innermost container that takes something off."""
        pool, in_use = self.bulk, where.in_use
        for bag in in_use or where.inside[:1]:
            if bag.id not in self.containers:
                cuts = having(self.ruleset.size(bag).values.stunts, "contents") if in_use else []
                allowance = sum(stunt.amount * rank for stunt, rank in cuts)
                scale = self._on_a_litter if bag.category == "litter" else 1
                own = (
                    pool.child(f"In {bag.name}", owner=bag.id, allowance=allowance, scale=scale)
                    if cuts or scale != 1
                    else pool
                )
                self.containers[bag.id] = self._aided(own, scale)
            pool = self.containers[bag.id]
        return pool

    @property
    def _on_a_litter(self) -> Exact:
        return prod(stunt.amount for stunt, _ in having(self.stats.stunts, "litter"))

    def _aided(self, pool: Pool, scale: Exact) -> Pool:
        if scale != 1:
            self.unaided.link(pool.label, pool, scale=divide(1, scale) - 1)
        return pool

    def real_load(self, column: str) -> Pool:
        return self.real

    def body(self, rider: "Load", column: str) -> tuple[Exact, str]:
        base, size, might = self.options.person, rider.stats.size, rider.stats.might
        return max(0, base + size + might), f"Body: {show(base)} + Size {show(size)} + Might {show(might)}"

    def easing(self, link: Link, column: str) -> tuple[Exact, str]:
        if link.how == "litter" and not link.lacks_litter:
            return self._on_a_litter, "on a litter"
        for item in self.carrier.worn if self.people[1:2] == [link.rider] else ():
            for stunt, _ in having(self.ruleset.size(item).values.stunts, "second_rider") if item.quantity else ():
                return stunt.amount, f"on a {stunt.title}"
        return super().easing(link, column)

    def bear(self, link: Link) -> dict[str, Pool]:
        loads = super().bear(link)
        if link.how == "litter" and not link.lacks_litter:
            self._aided(loads["bulk"], self._on_a_litter)
        return loads

    @property
    def house_values(self) -> list[str]:
        if self.level >= 2:
            self.house("move_skill_movement")
        return super().house_values

    def effects(self) -> list[str]:
        level, active = self.level, self.stats.stunts
        effects = [penalty for penalty in self.options.penalties[:level] if penalty]
        lost = max(0, level - 3) + sum(stunts()[key].movement for key, rank in active.items() if rank)
        skill = self.options.move_skill_movement if level >= 2 else 0
        if lost or skill:
            now = "" if self.stats.movement is None else f", leaving {show(max(0, self.stats.movement - lost - skill))}"
            through = f" ({f'{show(skill)} of it ' if lost else ''}from the lower Move skill)" if skill else ""
            effects.append(f"−{show(lost + skill)} Movement{now}{through}")
        timed = [stunts()[key].title for key, rank in active.items() if rank and stunts()[key].ends]
        return effects + (["Active: " + ", ".join(timed)] if timed else [])

    def actions(self) -> Iterator[Action]:
        for ending, (title, durations) in ENDINGS.items():
            carrier, ended = self._end(durations)
            if ended or ending in ("encounter", "rest"):
                yield Action(ending, title, carrier, "ends " + ", ".join(ended) if ended else "nothing ends")
        if not self.carrier.has_body:
            return
        lent = _lent(self.ruleset, self.carrier)
        for key, rank in (dict.fromkeys(lent, 0) | self.stats.stunts).items():
            if not (stunt := stunts()[key]).ends:
                continue
            if rank:
                yield Action(f"{key}:False", f"Stop {stunt.title}", self._switch_off({key}), "ends now")
            else:
                switched = self.restat(stunts={**self.stats.stunts, key: lent.get(key, 1)})
                yield Action(f"{key}:True", f"Use {stunt.title}", switched, f"lasts {LASTS[stunt.ends]}")

    def _switch_off(self, keys: set[str]) -> Carrier:
        """A carrier keeps its own stunts at rank 0, but not one that came from an item, which it may part with."""
        lent = keys.intersection(_lent(self.ruleset, self.carrier))
        kept = {key: 0 if key in keys else rank for key, rank in self.stats.stunts.items() if key not in lent}
        return self.restat(stunts=kept or None)

    def _end(self, endings: set[str]) -> tuple[Carrier, list[str]]:
        """Switches off the timed stunts that end then. On an item, only a spell is itself timed."""
        over = {key for key, stunt in stunts().items() if stunt.ends in endings}
        spells = {key for key in over if "carrier" not in stunts()[key].on}
        ended = [stunts()[key].title for key, rank in self.stats.stunts.items() if rank and key in over]
        carrier = self._switch_off(over) if ended else self.carrier

        def lapse(item: Item) -> Item:
            ranks = item.rules.get(self.ruleset.id, {}).get("stunts", {})
            if spells.isdisjoint(ranks):
                return item
            ended.extend(f"{stunts()[key].title} on {item.name}" for key in ranks if key in spells)
            rest = {key: rank for key, rank in ranks.items() if key not in spells}
            return item.evolve(rules=with_facts(item.rules, self.ruleset.id, {"stunts": rest or None}))

        return carrier.map_items(lapse) if spells else carrier, ended


def _relief(pool: Pool, name: str, owner: str, units: int) -> Pool:
    return pool.child(f"Eased by {name}", column="", owner=owner, largest=units, scale=-1)


def _lent(ruleset: Ruleset[Stats, Values, Options], carrier: Carrier) -> dict[str, int]:
    """The stunts that the items in use let their bearer switch on, each at its best rank."""
    lent: dict[str, int] = {}
    for item in (*carrier.hands, *carrier.worn, *carrier.rig, *carrier.in_use()):
        for key, rank in ruleset.size(item).values.stunts.items():
            if rank and item.quantity and stunts()[key].effect == "strength":
                lent[key] = max(rank, lent.get(key, 0))
    return lent


def _own_bulk(values: Values) -> tuple[Exact, list[str]]:
    """A unit's Bulk after its own stunts, and their names."""
    changes, factors = having(values.stunts, "item"), having(values.stunts, "item_times")
    bulk = max(0, values.bulk + sum(stunt.amount for stunt, _ in changes))
    return bulk * prod(stunt.amount for stunt, _ in factors), [stunt.title for stunt, _ in changes + factors]


class Rules(Ruleset[Stats, Values, Options]):
    stats_model, values_model, options_model, ledger = Stats, Values, Options, Load
    columns = (Column("bulk", "Bulk", "Bulk", "bulk"),)
    size_keys = ("bulk",)

    def level_name(self, level: int) -> str:
        return "1 penalty" if level == 1 else f"{level} penalties"

    def follow(self, before: Carrier, after: Carrier) -> Carrier:
        """A stunt that an item lent ends when the last such item goes out of use."""
        active = after.stats.get(self.id, {}).get("stunts", {})
        if not any(rank and stunts()[key].effect == "strength" for key, rank in active.items()):
            return after
        ended = _lent(self, before).keys() - _lent(self, after).keys()
        kept = {key: rank for key, rank in active.items() if key not in ended}
        return after.having(stats=with_facts(after.stats, self.id, {"stunts": kept or None}))

    def opens(self, item: Item) -> bool:
        pockets = item.category == "armor_light" and item.quantity == 1
        return super().opens(item) or (pockets and bool(having(self.size(item).values.stunts, "contents")))

    def choices(self, subject: Item | Carrier) -> list[Choice]:
        on_item = isinstance(subject, Item)
        kinds = {subject.category, "any"} if isinstance(subject, Item) else {"carrier"}
        has = self.size(subject).values.stunts if isinstance(subject, Item) else self.stats(subject).stunts
        return [
            Choice(
                key,
                stunt.title,
                stunt.help + (f" (lasts {LASTS[stunt.ends]})" if stunt.ends else ""),
                stunt.ranks,
                timed=bool(stunt.ends) and not on_item,
            )
            for key, stunt in sorted(stunts().items())
            if key in has or not kinds.isdisjoint(stunt.on)
        ]
