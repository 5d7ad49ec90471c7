"""Making items of a source's rows, with the catalogue for what they leave out."""

import re
from collections.abc import Iterable, Sequence
from typing import Any

from app.imports import cells, food, words
from app.imports.matching import VALUABLES, Matcher
from app.imports.rows import Notice, SourceRow, holder_category, plain_text
from app.library.catalogue import Catalogue, Entry
from app.library.names import fold
from app.session.drops import MOST_CONTAINERS_AT_ONCE
from models import progress
from models.categories import BODY_ARMOR, CONTAINERS, MAY_HOLD, WEAPONS, WEARABLE, Category
from models.errors import BadInput
from models.frozen import LONGEST_NAME
from models.ids import new_id
from models.item import DEEPEST, Item, flatten, total_value, total_weight
from models.numbers import LARGEST, Exact, show
from models.party import MOST_ROWS, Party
from models.traits import Provides
from models.units import Units
from rulesets import registry
from rulesets.checking import check_facts

# A plate that is this many times lighter than the catalogue's is no suit of armor.
_FAR_LIGHTER = 5
# And what is this many times heavier than a coin is not one.
FAR_HEAVIER = 5
_BLANK = Item(name="Unnamed item")
_BUNDLE = re.compile(
    rf"(.+?)(?: ?[(\[][x×]? ?([1-9]\d{{0,2}}(?:,?\d{{3}})?)(?:[x×]| (?:{'|'.join(words.PORTIONS)}))?[)\]]"
    r"| [x×] ?([1-9]\d{0,4}))"
)


class Builder(Matcher):
    """Makes items of rows, and keeps the notices."""

    def __init__(self, catalogue: Catalogue, units: Units, party: Party | None = None) -> None:
        """`party` is the one that the gear is meant for, if there is one yet."""
        super().__init__(catalogue, units)
        self.party = party
        self.notices: list[Notice] = []
        # By item id, the figures that its source did not state.
        self.unstated: dict[str, tuple[str, ...]] = {}
        # By item id, the rulesets for which its source gave its size.
        self.sized: dict[str, tuple[str, ...]] = {}
        # Whether all that is read has been given a size, apart from its text.
        self.all_sized = False
        self._made = 0
        self._usual: dict[Entry, dict[str, Exact]] = {}
        self._sizes: dict[object, dict[str, Any]] = {}

    def is_own(self, row: SourceRow) -> bool:
        """Whether it describes a thing of its own, with a name that is only short for an entry's: "statue, 30 lb"."""
        if not (match := self.match(row.name)) or not match.vague or len(match.entry.items) != 1:
            return False
        [known] = match.entry.items
        if known.category in VALUABLES and "value" in known.estimated:
            return match.loose or row.value is not None or self._is_measured(row)
        return 0 < (row.weight or 0) * _FAR_LIGHTER < known.weight

    def _is_measured(self, row: SourceRow) -> bool:
        return row.weight is not None or row.size is not None or bool(row.rules) or self.all_sized

    def _own(self, row: SourceRow, known: Item) -> Item | None:
        """What a thing of its own may borrow: never the value, and a load only if it states none."""
        if not self._is_measured(row):
            return known.evolve(value=0, notes="")
        row.likely = known.category if known.category in VALUABLES else row.likely
        return None

    def holds(self, name: str) -> bool:
        """Whether things listed under this name go inside it."""
        match = self.match(name)
        return match.entry.category in CONTAINERS if match else holder_category(name) is not None

    def is_gear(self, row: SourceRow) -> bool:
        """Whether there is more than its place in a list to say so."""
        weighed = (row.weight is not None or row.size is not None) and len(row.name.split()) < 7
        return row.category == "coin" or weighed or self.match(row.name) is not None

    def usual(self, name: str, what: str) -> Exact | None:
        """The catalogue's weight or value for one of these."""
        if not (match := self.match(name)):
            return None
        if (entry := match.entry) not in self._usual:
            self._usual[entry] = {"weight": total_weight(entry.items), "value": total_value(entry.items)}
        return self._usual[entry].get(what)

    def category(self, row: SourceRow) -> Category:
        match = self.match(row.name)
        return row.category or (match.entry.items[0].category if match else row.likely)

    def unbundle(self, row: SourceRow) -> None:
        """Makes "Arrows (20)" twenty arrows, which share the row's figures."""
        ends_so = row.name[-1:] in ")]0123456789"
        if not (ends_so and (found := _BUNDLE.fullmatch(row.name[:LONGEST_NAME]))) or self.match(row.name):
            return
        size = int((found[2] or found[3]).replace(",", ""))
        row.name = found[1]
        # "Arrows (20)" with a quantity of 20 says the same thing twice.
        if row.quantity != size:
            row.quantity *= size
            row.weight = row.weight and row.read("weight", cells.share, row.weight, size)
            row.value = row.value and row.read("value", cells.share, row.value, size)
            row.size = row.size and row.read("size", cells.share, row.size, size)

    def equip(self, rows: Iterable[SourceRow]) -> None:
        """Sources call any number of things worn. What two hands and one suit of armor leave over is carried."""
        rows = list(rows)
        hands, armored = 0 if any(row.place == "hands" for row in rows) else 2, False
        for row in sorted((row for row in rows if row.place == "worn"), key=lambda row: self.category(row) != "shield"):
            if row.likely == "gear" and not words.GARMENTS.isdisjoint(fold(row.name).split()):
                row.likely = "clothing"
            category = self.category(row)
            needed = 2 if category == "weapon_2h" else 1
            if category in (*WEAPONS, "shield") and needed <= hands and row.quantity == 1:
                row.place, hands = "hands", hands - needed
            elif category in BODY_ARMOR and not armored and row.quantity == 1:
                armored = True
            elif category in BODY_ARMOR or not (category in WEARABLE or row.contents):
                row.place = "rig"

    def places(self, rows: Sequence[SourceRow]) -> dict[str, tuple[Item, ...]]:
        """A carrier's lists of items, by place."""
        found: dict[str, list[Item]] = {}
        for row in progress.each(rows, "Looking up the gear"):
            found.setdefault(row.place, []).extend(self.items(row))
        return {place: tuple(items) for place, items in found.items()}

    def items(self, row: SourceRow, depth: int = 0) -> list[Item]:
        """One stack, a row for each container, or a kit's items."""
        if depth > DEEPEST:
            raise BadInput(f"{row.where}: {cells.quoted(row.name)} is more than {DEEPEST} containers deep")
        self._mend(row)
        match = self.match(row.name)
        known = match.entry.items if match else ()
        if match and len(known) == 1 and known[0].category == "coin":
            _mint(row, known[0], match.loose)
        elif not match and self.is_metal(row.name):
            row.likely = "treasure"
        elif not match and row.value and row.likely == "gear":
            row.likely = self.valuable(row.name) or row.likely
        count = int(row.quantity) if row.quantity.denominator == 1 else 1
        packed = len(known) > 1 or (match and "items" in match.entry.data) or any(one.contents for one in known)
        said = row.unread or row.notes or row.contents or row.rules or row.extras
        if packed and row.weight is None and row.value is None and row.size is None and not said:
            if count > MOST_CONTAINERS_AT_ONCE:
                raise BadInput(f"{row.where}: kits are added {MOST_CONTAINERS_AT_ONCE} at a time at most")
            if count and depth + max(one.depth for one in known) <= DEEPEST:
                self._count(row, count * len(list(flatten(known))))
                return [one.fresh() for _ in range(count) for one in known]
        template = _as_one(known) if packed else known[0] if known else None
        own = self.is_own(row)
        item = self._item(row, count, self._own(row, known[0]) if own else template, own or bool(match and match.loose))
        item = self._fed(row, item) if not match or match.loose else item
        contents = tuple(inner for one in row.contents for inner in self.items(one, depth + 1))
        if contents and item.category not in MAY_HOLD:
            item = item.evolve(category=holder_category(row.name) or "bag")
        if item.stacks and not contents:
            self._count(row, 1)
            return [item]
        if not 0 < count <= MOST_CONTAINERS_AT_ONCE:
            # Containers do not stack, so none at all or a cartload of them is plain gear.
            self._count(row, 1)
            return [item.evolve(category="gear", rules={}, capacity=None), *contents]
        self._count(row, count)
        item = item.having(quantity=1)
        return (
            [item.evolve(contents=contents), *item.times(count - 1)] if count > 1 else [item.evolve(contents=contents)]
        )

    def _mend(self, row: SourceRow) -> None:
        """Brings the name and quantity within what an item may have, and each figure to that of one unit."""
        while row.lots:
            what, units = row.lots.popitem()
            if figure := getattr(row, what):
                setattr(row, what, row.read(what, cells.share, figure, units))
        row.name = " ".join(plain_text(row.name).split())
        if not row.name:
            row.name = _BLANK.name
            row.unread.append("it has no name")
        elif len(row.name) > LONGEST_NAME:
            row.notes, row.name = f"{row.name}\n{row.notes}".strip(), row.name[:80].rstrip() + "…"
            row.unread.append("its name is too long, and is kept in the notes")
        if row.quantity > LARGEST:
            row.unread.append(f"quantity {show(row.quantity)} is too large")
            row.quantity = 1
        elif row.quantity.denominator != 1:
            row.unread.append(f"quantity {show(row.quantity)} is not whole, so it is one lot of that size")

    def _item(self, row: SourceRow, count: int, known: Item | None, loose: bool) -> Item:
        stated = {what: figure for what in ("weight", "value") if (figure := getattr(row, what)) is not None}
        base = known or _BLANK
        if base.provides and (portion := row.portion * _lot(row)) != 1:
            shares = {
                what: row.read(what, cells.storable, each * portion) for what, each in base.provides.given().items()
            }
            base = base.evolve(provides=base.provides.evolve(**shares))
        if row.weight and base.weight and not base.weight < 2 * row.weight < 4 * base.weight:
            # The catalogue's guesses at its size were for a much lighter or heavier one.
            rules = {key: facts for key, facts in base.rules.items() if key not in base.estimated}
            base = base.evolve(rules=rules, estimated=tuple(one for one in base.estimated if one not in base.rules))
        guessed = [*base.estimated, *(("weight", "value") if loose and known else ())]
        if row.weight is None and row.size is None and not row.rules and (known is None or known.unread):
            row.unread.append("no weight is given or in the catalogue")
        figures = {"weight": base.weight, "value": base.value} | stated
        if row.quantity.denominator != 1:
            # One lot of that size keeps the totals right.
            figures = {what: row.read(what, cells.storable, each * row.quantity) or 0 for what, each in figures.items()}
        rules = self._rules(row, base) if row.rules or row.size is not None else base.rules
        stated.update(dict.fromkeys(row.rules, 0))
        self.notices += [Notice(row.where, row.name, text, True) for text in row.unread]
        unread, key = plain_text("; ".join(row.unread)), new_id()
        if row.weight is None or row.value is None:
            self.unstated[key] = tuple(what for what in ("weight", "value") if what not in stated)
        if row.rules:
            self.sized[key] = tuple(row.rules)
        return base.evolve(
            id=key,
            name=row.name,
            category=row.category or (known.category if known else row.likely),
            quantity=count,
            rules=rules,
            estimated=tuple(what for what in dict.fromkeys(guessed) if what not in stated),
            notes=plain_text(row.notes)[:1_000_000] or base.notes,
            unread=unread[:1].upper() + unread[1:],
            **figures,
            **row.extras,
        )

    def _fed(self, row: SourceRow, item: Item) -> Item:
        """Food that the catalogue does not know by this name. The guess is told, and stays in its notes."""
        if item.category == "gear" and food.is_rations(item.name):
            item = item.evolve(category="food")
        if item.category != "food" or row.contents:
            return item
        days, said = food.guess(item, _lot(row))
        if said:
            self.notices.append(Notice(row.where, row.name, said))
        if not (said and days):
            return item
        provides = Provides(food=row.read("food", cells.storable, days) or 0)
        return item.evolve(provides=provides, notes=f"{item.notes}\n{said.capitalize()}.".strip())

    def _rules(self, row: SourceRow, base: Item) -> dict[str, dict[str, Any]]:
        """The catalogue's values for each ruleset, under the source's own, which are checked."""
        if row.size is not None and row.size_key:
            row.rules = row.rules | {row.size_key[0]: {row.size_key[1]: row.size}}
        rules = dict(base.rules)
        for ruleset_id, given in row.rules.items():
            if (key := (ruleset_id, repr(given), repr(rules.get(ruleset_id)))) not in self._sizes:
                ruleset = registry.of(self.party or Party(), ruleset_id)
                sizing = set(ruleset.size_keys)
                kept = rules.get(ruleset_id, {})
                if not sizing.isdisjoint(given):
                    kept = {name: value for name, value in kept.items() if name not in sizing}
                try:
                    self._sizes[key] = check_facts("rules", ruleset, kept | given)
                except BadInput as error:
                    row.unread.append(f"size {error}")
                    continue
            rules[ruleset_id] = self._sizes[key]
        return {ruleset_id: facts for ruleset_id, facts in rules.items() if facts}

    def _count(self, row: SourceRow, made: int) -> None:
        self._made += made
        if self._made > MOST_ROWS:
            raise BadInput(f"{row.where}: that makes more than the limit of {MOST_ROWS:,} rows")


def _mint(row: SourceRow, coin: Item, loose: bool) -> None:
    """Coins take their usual name, so that they stack. "Gold, 1 lb, 50 gp" is metal."""
    if row.value not in (None, coin.value) and (row.weight or 0) > FAR_HEAVIER * coin.weight:
        row.category = row.category or "treasure"
    elif not row.value or row.value == coin.value:
        row.name, row.value, row.category = row.name if loose else coin.name, row.value or None, "coin"


def _lot(row: SourceRow) -> Exact:
    """How many units one of the item is: a quantity that is not whole becomes one lot."""
    return 1 if row.quantity.denominator == 1 else row.quantity


def _as_one(kit: tuple[Item, ...]) -> Item:
    """A kit as one row, for a source that gives it figures of its own."""
    guessed = tuple(what for what in ("weight", "value") if any(what in one.estimated for one in flatten(kit)))
    return _BLANK.evolve(weight=total_weight(kit), value=total_value(kit), estimated=guessed)
