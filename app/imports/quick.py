"""One line of quick add: gear or coins to gain or to give up, or animals that join the party."""

import re
from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

from app.imports.typed import parse_list
from app.library.catalogue import Catalogue
from app.library.names import fold, name_key, needles, search_text
from app.session.drops import MOST_CONTAINERS_AT_ONCE, Cargo, Target, transfer, usual_target
from models.carrier import Carrier
from models.categories import ARMOR, WEAPONS
from models.edits import moves, roster
from models.edits.secrets import as_known
from models.errors import BadInput, Refused
from models.item import Item
from models.money import Coin, Money
from models.numbers import Exact, show
from models.party import Party
from models.units import Units
from rulesets import editing
from rulesets.checking import check_facts
from rulesets.judge import Judge
from rulesets.ledger.ledger import AnyRuleset

MOST_COMPLETIONS = 8
# In "+1 dagger" the number is part of the name.
_ENCHANTED = WEAPONS | ARMOR | {"shield", "ammunition"}
_BEFORE_NAME = re.compile(r"[+−-]?\s*(?:[\d.,/¼-¾]+\s*(?:[x×]\s+|[^\W\d]+\.? of\s+)?\s*)?", re.IGNORECASE)


class Order(NamedTuple):
    gained: tuple[Item, ...] = ()
    # Each stands for so many of its like.
    spent: tuple[Item, ...] = ()
    joining: tuple[Carrier, ...] = ()

    @property
    def title(self) -> str:
        """What the undo step is called."""
        if self.joining:
            return f"Add {self.joining[0].name}"
        if not self.gained and all(item.category == "coin" for item in self.spent):
            return "Spend coins"
        return f"Add {Cargo(self.gained).title}" if self.gained else f"Remove {Cargo(self.spent).title}"

    @property
    def summary(self) -> str:
        titles = [*(f"−{item.quantity:,} {item.name}" for item in self.spent), *(item.title for item in self.gained)]
        titles += [name if n == 1 else f"{name} ×{n}" for name, n in Counter(one.name for one in self.joining).items()]
        return ", ".join(titles) if len(titles) <= 3 else f"{len(titles)} items"

    def carry_out(self, judge: Judge, carrier_id: str, target: Target | None = None) -> Judge:
        """With no target, things go where they belong."""
        party = judge.party
        for item in self.spent:
            party = _spend(party, party.by_id[carrier_id], item)
        if self.joining:
            party = roster.add(party, self.joining)
        if not self.gained:
            return Judge(party)
        cargo = Cargo(self.gained)
        return transfer(Judge(party), cargo, target or usual_target(party.by_id[carrier_id]))


class Reader(NamedTuple):
    catalogue: Catalogue
    units: Units
    ruleset: AnyRuleset
    carrier: Carrier

    def read(self, text: str) -> Order:
        orders = [self._read_one(part) for part in self._parts(" ".join(text.split()))]
        return Order(
            tuple(item for order in orders for item in order.gained),
            tuple(item for order in orders for item in order.spent),
            tuple(one for order in orders for one in order.joining),
        )

    def _parts(self, text: str) -> list[str]:
        """Each has a sign of its own, but for coins that follow coins. After a thing's name, money is its price."""
        first, *rest = re.split(r", (?![^(]*\))", text)
        parts, money = [first], self.units.money
        for piece in rest:
            last, is_cash = parts[-1], _coins(piece, money) is not None
            if piece.startswith(("+", "-", "−")) or self._carriers(piece) or self._carriers(last):
                parts.append(piece)
            elif _coins(last, money) is not None:
                parts[-1:] = [f"{last}, {piece}"] if is_cash else [last, piece]
            elif last.startswith(("-", "−")):
                parts.append(piece)
            else:
                if is_cash and len(rest) > 1:
                    self._check_price(last, piece, text)
                parts[-1] = f"{last}, {piece}"
        return parts

    def _check_price(self, before: str, amount: str, line: str) -> None:
        """In a list of things, money that is not the catalogue's price for the one before may well be money."""
        things, value = self._items(before), self.units.money.read(amount)
        if things and things[-1].value and len(self._items(line)) > 1:
            thing = things[-1]
            if value not in (thing.value, thing.value * thing.quantity):
                raise BadInput(
                    f"Write “+{amount}” if that is money, or “({amount} each)” for the price of {thing.name}"
                )

    def _read_one(self, text: str) -> Order:
        if (coins := _coins(text, self.units.money)) is not None:
            gained = (self._coin(coin, count) for coin, count in coins.items() if count > 0)
            return Order(tuple(gained), tuple(self._coin(coin, -count) for coin, count in coins.items() if count < 0))
        if joining := self._carriers(text):
            return Order(joining=joining)
        if text.startswith(("-", "−")):
            return Order(spent=self._items(text[1:].strip()))
        if signed := re.fullmatch(r"\+ ?((\d+).*)", text):
            items = self._items(signed[1])
            if int(signed[2][:2]) > 3 or not any(item.category in _ENCHANTED or item.unread for item in items):
                return Order(items)
        return Order(self._items(text))

    def is_unknown(self, item: Item) -> bool:
        """Whether nothing but its name is known of it."""
        return bool(item.unread) and not item.weight and self.catalogue.find(item.name) is None

    def completions(self, text: str) -> list[str]:
        """Whole lines that `text` may be the start of: by what the carrier has, then by the catalogue."""
        start = _BEFORE_NAME.match(text)
        lead, name = (start[0], text[start.end() :]) if start else ("", text)
        if len(name) < 2 or not (words := needles(name)):
            return []
        own = dict.fromkeys(found.item.name for found in self.carrier.index.values())
        names = [one for one in own if all(f" {word}" in f" {search_text(one)}" for word, _ in words)]
        if not lead.startswith(("-", "−")):
            names += [entry.name for entry in self.catalogue.search(name)[:MOST_COMPLETIONS]]
        names = list(dict.fromkeys(names))[:MOST_COMPLETIONS]
        if lead[-1:].isdigit():
            lead += " "
        return [] if [name_key(one) for one in names] == [name_key(name)] else [lead + one for one in names]

    def _coin(self, coin: Coin, count: int) -> Item:
        entry = self.catalogue.find(coin.name)
        listed = (
            item for item in (entry.items if entry else ()) if (item.category, item.value) == ("coin", coin.value)
        )
        return next(listed, coin.item).fresh().evolve(quantity=count)

    def _carriers(self, text: str) -> tuple[Carrier, ...]:
        found = re.fullmatch(r"(?i)(?:\+? ?(\d{1,12}) ?[x×]? |an? )?([^\W\d].*?)(?: ?[x×] ?(\d{1,12}))?", text)
        entry = self.catalogue.find(found[2]) if found else None
        if not found or not entry or not entry.carrier:
            return ()
        if not 0 < (count := int(found[1] or found[3] or 1)) <= MOST_CONTAINERS_AT_ONCE:
            raise BadInput(f"Carriers are added from 1 to {MOST_CONTAINERS_AT_ONCE} at a time")
        return tuple(entry.carrier.fresh().evolve(group=self.carrier.group) for _ in range(count))

    def _items(self, text: str) -> tuple[Item, ...]:
        """Beside a weight, the line may give a size in the ruleset's own unit: "crate, 7 bulk"."""
        sizes = {}
        for _, _, unit, key in self.ruleset.columns:
            size = re.search(rf"(?i)[,(]\s*([^,(]+?)\s*{re.escape(unit.rstrip('s'))}s?\b(?: each)?\)?", text)
            if size and key != "weight":
                sizes[key], text = size[1], text.replace(size[0], "", 1)
        sizes = check_facts("rules", self.ruleset, sizes)
        items = parse_list(text, self.catalogue, self.units, sized=bool(sizes))
        return tuple(self._sized(self._as_carried(item), sizes) for item in items)

    def _as_carried(self, item: Item) -> Item:
        """More of something that the catalogue lacks and the carrier has."""
        if self.is_unknown(item) and item.stacks and not item.value:
            key = name_key(item.name)
            for other, _, _ in self.carrier.index.values():
                if other.stacks and name_key(other.name) == key:
                    return as_known(other).template().evolve(quantity=item.quantity)
        return item

    def _sized(self, item: Item, sizes: dict[str, Exact]) -> Item:
        for column in self.ruleset.columns:
            # "Rucksack, size 4" has its size in its name.
            ending = f" {show(self.ruleset.nominal(item, column))}"
            if column.size in sizes and item.name.endswith(ending):
                name = f"{item.name.removesuffix(ending)} {show(sizes[column.size])}"
                if (entry := self.catalogue.find(name)) and len(entry.items) == 1:
                    return entry.items[0].fresh().evolve(quantity=item.quantity, contents=item.contents)
                item = item.evolve(name=name)
        return editing.resized(item, self.ruleset, sizes)


def _coins(text: str, money: Money) -> dict[Coin, int] | None:
    """How many of each coin are gained or, below 0, spent. None unless the line names coins and nothing else."""
    if not re.search(r"[^\d\s.,/+−-]", text):
        return None
    net: dict[Coin, int] = {}
    for sign, term in re.findall(r"([+−-]?)([^+−-]+)", text):
        try:
            counts = money.counts(term.strip(" ,"))
        except BadInput:
            return None
        for coin, count in counts:
            # 2.5 gp is 2 gp 5 sp.
            rest = money.made_up(count % 1 * coin.value) if count % 1 else []
            for one, number in ((coin, count // 1), *rest):
                if number % 1:
                    raise BadInput(f"{coin.amount(count)} cannot be made of whole coins")
                net[one] = net.get(one, 0) + int(number) * (1 if sign in ("", "+") else -1)
    return net or None


def _likeness(wanted: Item) -> Callable[[Item], bool]:
    if wanted.category == "coin":
        return lambda item: item.category == "coin" and (item.value == wanted.value or item.name == wanted.name)
    key = name_key(wanted.name)
    return lambda item: name_key(item.name) == key


def _spend(party: Party, carrier: Carrier, wanted: Item) -> Party:
    """From what is with the carrier before what is on the ground. A row stays at 0 to be restocked, unless of coins."""
    is_like = _likeness(wanted)
    rows = [found.item for found in carrier.index.values() if is_like(found.item)]
    # Whatever is another's is spent last.
    rows.sort(key=lambda item: (item.owner not in (None, carrier.id), fold(item.name) != fold(wanted.name)))
    if (have := sum(item.quantity for item in rows)) < wanted.quantity:
        raise Refused(
            f"{carrier.name} has only {have:,} × {wanted.name}, not {wanted.quantity:,}"
            if have
            else f"{carrier.name} has no {wanted.name}"
        )
    if not all(item.stacks for item in rows):
        if empty := [item.id for item in rows if not item.contents]:
            return moves.remove(party, empty[:1])
        raise Refused(f"Empty {wanted.name} first")
    left, changed = wanted.quantity, []
    for item in rows:
        if taken := min(left, item.quantity):
            changed.append(item.evolve(quantity=item.quantity - taken))
            left -= taken
    spent = [item.id for item in changed if item.category == "coin" and not item.quantity]
    return moves.remove(moves.replace(party, *changed), spent)
