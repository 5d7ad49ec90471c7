"""Counting Items, with stacks, trivia and containers (a fan supplement for Fantasy AGE)."""

from typing import Annotated, Literal, get_args

from models.carrier import Carrier
from models.categories import BODY_ARMOR, CONTAINERS
from models.frozen import with_facts
from models.item import Item
from models.numbers import Amount, Count, Exact, MaybeAmount, Numeric, divide, show
from rulesets.ledger.facts import Where
from rulesets.ledger.fields import BODIES, NOT_STASH, Column, Declared, Label, PulledShare
from rulesets.ledger.ledger import Ledger
from rulesets.ledger.meters import Ladder, Meter, Step
from rulesets.ledger.pools import Cap, Charge, Pool
from rulesets.ledger.posting import Entries
from rulesets.ledger.ruleset import Ruleset

Build = Literal["small", "medium", "large"]
BUILDS = tuple(build.title() for build in get_args(Build))
SPECIAL_STACKS = ("coin", "arrow", "bolt", "shot")
Lot = Annotated[int, Numeric(least=1, whole=True)]


class Stats(Declared):
    build: Annotated[Build, Label("Build", short="Build", kinds=NOT_STASH, replaces=("capacity",))]
    capacity: Annotated[
        MaybeAmount, Label("Capacity", "Replaces the build's", "Capacity", NOT_STASH, replaces=("build",))
    ] = None
    stamina_focus: Annotated[bool, Label("Constitution (Stamina) focus", kinds=BODIES)] = False
    might_focus: Annotated[bool, Label("Strength (Might) focus", kinds=BODIES)] = False


class Values(Declared):
    items: Annotated[Amount, Label("Items", "0 for something trivial")] = 1
    stack: Annotated[str, Label("Stacks as", "Things with the same word share a stack; “own” for its kind only")] = ""
    lot: Annotated[int | None, Numeric(least=1, whole=True, optional=True), Label("Units in a stack")] = None
    weightless: Annotated[Amount, Label("Weightless Items", "Carried inside for free", categories=CONTAINERS)] = 0
    armor_penalty: Annotated[Amount, Label("Armor penalty", categories=BODY_ARMOR)] = 0
    not_an_item: Annotated[bool, Label("Not an Item", "By the GM's ruling")] = False


class Options(Declared):
    capacities: Annotated[tuple[Amount, Amount, Amount], Label("Capacity by build", entries=BUILDS)]
    container_bonus: Annotated[Amount, Label("Capacity per container")]
    most_containers: Annotated[Count, Label("Containers that count")]
    most_extra: Annotated[Amount, Label("Most Items above capacity")]
    penalty: Annotated[Amount, Label("Encumbrance penalty")]
    stack_size: Annotated[Lot, Label("Units in a stack")]
    special_lots: Annotated[
        tuple[Lot, Lot, Lot, Lot],
        Label("Larger stacks", entries=("Coins", "Arrows", "Bolts", "Powder and shot")),
    ]
    rider_items: Annotated[Amount, Label("A rider's body, in Items", house=True)]
    pulled_share: PulledShare
    level_names: Annotated[tuple[str, str], Label("Level names", entries=("Within capacity", "Above it"))]

    def lot(self, values: Values) -> int | None:
        """How many units make one Item, for something that stacks."""
        if values.lot or not values.stack:
            return values.lot
        stack = values.stack.casefold()
        return self.special_lots[SPECIAL_STACKS.index(stack)] if stack in SPECIAL_STACKS else self.stack_size


class Load(Ledger[Stats, Values, Options]):
    def open(self) -> None:
        stats, options = self.stats, self.options
        self.items = self.pools["items"] = Pool("Items", "items")
        self.stacks: dict[tuple[Pool, str, int], Pool] = {}
        self.purses: dict[str, Pool] = {}
        # Why each container in use is not counted.
        self.free: dict[str, str] = {}
        capacity, given = Pool("Carrying capacity"), self.carrier.stats.get(self.ruleset.id, {})
        if stats.capacity is None or ("build" in given and "capacity" not in given):
            capacity.add(options.capacities[BUILDS.index(stats.build.title())], f"{stats.build.title()} build")
        else:
            capacity.add(stats.capacity, "Its own capacity")
        for container in self.carrier.in_use():
            if weightless := self.ruleset.size(container).values.weightless:
                self.free[container.id] = f"first {show(weightless)} Items inside are free"
                self.purses[container.id] = self.items.child(container.name, allowance=weightless, owner=container.id)
            elif container.category == "holder":
                self.free[container.id] = "in use: not counted"
            elif len(capacity.postings) <= options.most_containers:
                self.free[container.id] = f"+{show(options.container_bonus)} capacity"
                capacity.add(options.container_bonus, container.name)
        ladder = Ladder((Step(1, 1, options.level_names[1]),))
        most = capacity.value + options.most_extra
        rule = f"More Items than the capacity means {options.level_names[1]}. More than {show(most)} cannot be carried."
        rule += " What is held or worn is not counted."
        if len(capacity.postings) <= options.most_containers and self.carrier.has_body:
            rule += f" Another pack or pouch would add {show(options.container_bonus)} to the capacity."
        self.meters = [Meter("items", "Items", "Items", self.items, capacity, ladder, rule)]
        self.caps.append(Cap("overfull", self.items, most, "Items", f"Cannot carry more than {show(most)} Items"))

    def charge(self, item: Item, values: Values, where: Where) -> Entries:
        around = reversed(where.in_use) if self.purses else ()
        pool = next((self.purses[bag.id] for bag in around if bag.id in self.purses), self.items)
        if values.not_an_item:
            yield Charge(pool, 0, "not an Item")
        elif item.is_container and where.at_hand:
            why = self.free.get(item.id)
            yield Charge(pool, 0, why) if why else Charge(pool, values.items, "one container too many")
        elif where.held or where.worn:
            yield Charge(pool, 0, f"{'held' if where.held else 'worn'}: not counted")
        elif lot := self.options.lot(values):
            stack = (values.stack or self.ruleset.default_size(item).values.get("stack", "own")).casefold()
            name = item.name.casefold() if stack == "own" else stack
            if (pool, name, lot) not in self.stacks:
                self.stacks[pool, name, lot] = pool.child(f"Stacked as “{name}”", lot=lot)
            yield Charge(self.stacks[pool, name, lot], 1, f"{lot:,} to a stack")
        else:
            yield Charge(pool, values.items, "" if values.items else "trivial")

    def body(self, rider: "Load", column: str) -> tuple[Exact, str]:
        self.house("rider_items")
        return self.options.rider_items, "Body (house value)"

    def effects(self) -> list[str]:
        if not self.carrier.has_body:
            return []
        worn = (self.ruleset.size(item).values for item in self.carrier.worn if item.quantity)
        armor = max((values.armor_penalty for values in worn), default=0)
        load = max(0, self.options.penalty - self.stats.stamina_focus - self.stats.might_focus) if self.level else 0
        if not armor and not load:
            return []
        cause, other = ("the load", "armor") if load > armor else ("armor", "the load")
        both = f" (−{show(min(armor, load))} from {other} does not add)" if armor and load else ""
        return [f"Speed and Dexterity −{show(max(armor, load))} from {cause}{both}"]


class Rules(Ruleset[Stats, Values, Options]):
    stats_model, values_model, options_model, ledger = Stats, Values, Options, Load
    columns = (Column("items", "Items", "Items", "items"),)
    size_keys = ("items", "stack", "lot")

    def level_name(self, level: int) -> str:
        return self.options.level_names[min(level, 1)]

    def nominal(self, item: Item, column: Column) -> Exact:
        values = self.size(item).values
        lot = self.options.lot(values)
        return 0 if values.not_an_item else divide(1, lot) if lot else values.items

    def tailor(self, item: Item, before: Item | None, carrier: Carrier) -> Item:
        """A stack outranks a count of Items, so a count that was just typed has to clear it."""
        if before is None:
            return item
        old, new = before.rules.get(self.id, {}), item.rules.get(self.id, {})
        changed = {key for key in self.size_keys if old.get(key) != new.get(key)}
        if changed == {"items"} and "items" in new:
            return item.evolve(rules=with_facts(item.rules, self.id, {"stack": None, "lot": None}))
        return item
