"""Turning a verdict into the cards and rows that the board shows."""

from collections.abc import Collection, Iterable, Sequence
from itertools import repeat
from typing import NamedTuple

from app.session.drops import Target, by_hand
from app.session.lots import set_down
from app.trade.shops import bill
from models.carrier import PLACES, USUAL_PLACES, Place, Spot
from models.item import PARTY, Hand, Item, flatten, total_weight
from models.numbers import Exact, total
from models.party import Party
from models.units import POUNDS, Units
from rulesets.ledger.explain import Subtotals, problem_text
from rulesets.ledger.facts import Reach, Where
from rulesets.ledger.fields import Column
from rulesets.ledger.ledger import Verdict
from ui.board.rows import CardRow, Key, Sheet
from ui.itemviews.item_look import PRICE, VALUE
from ui.itemviews.sort_header import Order

_HINTS = {
    "hands": "Free",
    "worn": "Armor, clothes, packs and tack",
    "rig": "Drag gear here from the catalogue",
    "dragged": "Too heavy to lift? Drag it along",
    "dropped": "Counts for nothing here",
}
_STASH_HINT = "Drag a thing to see who could carry it"
_SHOP_HINT = "Figures are for one. Drag to buy or sell"


class CardData(NamedTuple):
    key: Key
    target: Target
    columns: list[Column]
    rows: list[CardRow]
    foot: str

    @property
    def empty(self) -> bool:
        return len(self.rows) == 1 and not self.rows[0].folded


class Viewing(NamedTuple):
    """What the user has asked of a board, besides whose it is."""

    units: Units
    priced: bool
    order: Order | None
    folded: frozenset[str]
    # The items that a search leaves undimmed.
    found: Collection[str] | None


class Said(NamedTuple):
    """What has been said of a whole bag, and so is not said again of its rows."""

    remarks: tuple[str, ...] = ()
    reach: Reach | None = None

    @property
    def words(self) -> list[str]:
        return [*self.remarks, *([f"to reach: {self.reach.words}"] if self.reach else [])]


def owner_words(party: Party, item: Item, carrier_id: str) -> str:
    """ "Jen's", where that is not what one would assume."""
    usual = carrier_id if party.by_id[carrier_id].kind == "character" else PARTY
    if item.owner is None or item.owner == usual:
        return ""
    return "the party's" if item.owner == PARTY else f"{party.by_id[item.owner].name}'s"


class BoardContents:
    def __init__(self, party: Party, verdict: Verdict, viewing: Viewing) -> None:
        self._party, self._verdict, self._carrier, self._viewing = party, verdict, verdict.carrier, viewing
        self._units = units = viewing.units
        self._subtotals, self._shop = Subtotals(verdict), verdict.carrier.shop
        self._columns = [*self._subtotals.columns, *([PRICE if self._shop else VALUE] if viewing.priced else [])]
        endless = bool(self._shop and self._shop.endless)
        self._sheet = Sheet(verdict.ruleset, units, self._columns, viewing.priced, endless)
        self._fills = verdict.fills
        self._ground = set_down(party, verdict.carrier.dropped, self._subtotals.columns)
        self._estimated = {item.id for item in verdict.estimated_items}
        self._problems = {one.item: problem_text(one, units, subject=False) for one in reversed(verdict.problems)}

    def cards(self) -> list[CardData]:
        carrier = self._carrier
        places = [place for place in PLACES if place in USUAL_PLACES[carrier.kind] or carrier.at(place)]
        cards = self._hands() if "hands" in places else []
        bags: list[CardData] = []
        for place in places:
            if place in ("worn", "rig"):
                items = carrier.at(place)
                apart = {item.id for item in items if self._has_card(item)}
                cards.append(self._place(place, [item for item in items if item.id not in apart]))
                bags += [self._bag(item, place) for item in items if item.id in apart]
        return cards + bags + [self._place(one, carrier.at(one)) for one in places if one in ("dragged", "dropped")]

    def _has_card(self, item: Item) -> bool:
        """Sheaths, and the empty bags of a stash, would only fill the board."""
        if not item.is_container or item.category == "holder":
            return False
        return bool(item.contents) or self._carrier.kind != "stash"

    def _hands(self) -> list[CardData]:
        verdict, held = self._verdict, by_hand(self._carrier)
        # What takes a hand without a row of its own there: a person, another's load, or something in both hands.
        busy = [posting.why for posting in verdict.hands.postings if posting.item is None for _ in range(2)]
        busy += [f"one end of {item.name}" for item in verdict.shares if verdict.is_shared(item)]
        busy += [item.name for item in self._carrier.hands if verdict.hands_needed(item) * item.quantity > 1]
        return [
            self._place("hands", items, hand, f"Taken by {busy.pop()}" if busy and not items else "")
            for hand, items in held.items()
        ]

    def _place(self, place: Place, items: Sequence[Item], hand: Hand | None = None, hint: str = "") -> CardData:
        spot, reaches = Spot(self._carrier.id, place), {self._verdict.reach(item, Where(place)) for item in items}
        said = Said(self._true_of_all(items, Said()), reaches.pop() if len(reaches) == 1 else None)
        rows = self._rows(items, spot, Where(place), 0, said)
        tops = [row.amounts for row in rows if not row.depth]
        amounts = tuple([total(zip(column, repeat(1))) for column in zip(*tops, strict=True)])
        title = f"{hand.title()} hand" if hand else self._verdict.ruleset.place_title(self._carrier, place)
        title = "For sale" if self._shop and place == "rig" else title
        key, dim = (hand or place,), self._viewing.found is not None
        heading = CardRow(key, None, title, spot, self._sheet, amounts, -1, dim, size=len(tops))
        foot = _STASH_HINT if self._carrier.kind == "stash" else _sentence(said.words)
        foot = _SHOP_HINT if self._shop else foot
        foot = foot if rows else hint or _HINTS[place]
        return CardData(key, Target(spot, hand=hand), self._columns, [heading, *rows], foot)

    def _bag(self, bag: Item, place: Place) -> CardData:
        top, inside = Spot(self._carrier.id, place), Spot(self._carrier.id, place, bag.id)
        where = Where(place, (bag,))
        reach = self._verdict.reach(bag.contents[0], where) if bag.contents else None
        said = Said(self._true_of_all(bag.contents, Said()), reach)
        heading = self._row(bag, top, Where(place), -1, Said(reach=self._verdict.reach(bag, Where(place))))
        rows = [] if heading.folded else self._rows(bag.contents, inside, where, 0, said)
        foot = _sentence([*heading.load, *self._itself(bag), *said.words])
        return CardData(bag.id, Target(inside), self._columns, [heading, *rows], foot or "Empty" * (not bag.contents))

    def _itself(self, bag: Item) -> list[str]:
        """What its heading counts besides its rows."""
        own = zip(self._subtotals.own(bag), self._subtotals.columns, strict=True)
        words = ", ".join(self._units.amount(amount, column.unit) for amount, column in own if amount)
        return [f"itself {words}"] if words and bag.contents and not self._shop else []

    def _true_of_all(self, items: Sequence[Item], said: Said) -> tuple[str, ...]:
        """The remarks that hold for all these things. One that has no size to remark on does not count against."""
        remarks, ruleset = self._verdict.remarks, self._verdict.ruleset
        common: list[str] | None = None
        having = exempt = 0
        for item in flatten(items):
            if own := remarks.get(item.id):
                having += 1
                common = [one for one in (own if common is None else common) if one in own and one not in said.remarks]
                if not common:
                    return ()
            elif item.quantity and all(ruleset.nominal(item, column) for column in self._subtotals.columns):
                return ()
            else:
                exempt += 1
        return tuple(dict.fromkeys(common)) if common and (having > 1 or not exempt) else ()

    def _rows(self, items: Sequence[Item], spot: Spot, where: Where, depth: int, said: Said) -> list[CardRow]:
        rows: list[CardRow] = []
        for row in self._sorted([self._row(item, spot, where, depth, said) for item in items]):
            if row.folded is not False or (item := row.item) is None:
                rows.append(row)
                continue
            if shared := self._true_of_all(item.contents, said) if len(item.contents) > 1 else ():
                row = row._replace(notes=(*row.notes, f"inside: {', '.join(shared)}"))
            inside, inner = spot._replace(container=item.id), Where(where.place, (*where.inside, item))
            rows += [row, *self._rows(item.contents, inside, inner, depth + 1, Said(said.remarks + shared, said.reach))]
        return rows

    def _sorted(self, rows: list[CardRow]) -> list[CardRow]:
        order, keys = self._viewing.order, [column.key for column in self._columns]
        if order and order.key == "name":
            rows.sort(key=lambda row: row.title.casefold(), reverse=order.descending)
        elif order and order.key in keys:
            column = keys.index(order.key)
            rows.sort(key=lambda row: row.amounts[column], reverse=order.descending)
        return rows

    def _row(self, item: Item, spot: Spot, where: Where, depth: int, said: Said) -> CardRow:
        key, found, amounts = item.id, self._viewing.found, self._amounts(item, where.place)
        estimated = key in self._estimated
        # A missing weight is no cause for alarm where nothing rests on it.
        unread = item.unread if item.unread and (estimated or self._columns[0].key == "weight") else ""
        return CardRow(
            key,
            item,
            item.name,
            spot,
            self._sheet,
            amounts,
            depth,
            not item.quantity if found is None else key not in found,
            self._notes(item, where, depth, said),
            self._problems.get(key) or unread,
            "" if item.owner is None else owner_words(self._party, item, spot.carrier),
            # The ledger does not see what lies on the ground.
            estimated or where.place == "dropped",
            key in self._viewing.folded and found is None if item.contents else None,
            *(() if item.stacks else self._load(item, amounts)),
        )

    def _load(self, bag: Item, amounts: Sequence[Exact]) -> tuple[float | None, tuple[str, ...]]:
        """How full it is by its tightest limit, and its load in words: the true one, even if it is weightless."""
        units, caps = self._units, self._fills.get(bag.id, [])
        words = [f"{units.figure(cap.pool.value, cap.unit)} of {units.amount(cap.most, cap.unit)}" for cap in caps]
        unsaid = self._columns[0].unit == POUNDS and all(cap.unit != POUNDS for cap in caps)
        if unsaid and (weight := total_weight(bag.contents)) > amounts[0]:
            words.append(f"holds {units.amount(weight, POUNDS)}")
        shares = [float(cap.pool.value / cap.most) if cap.most else 2.0 * cap.broken for cap in caps]
        return max(shares, default=None), tuple(words)

    def _notes(self, item: Item, where: Where, depth: int, said: Said) -> tuple[str, ...]:
        verdict, remarks = self._verdict, self._verdict.remarks.get(item.id)
        notes = tuple([remark for remark in remarks if remark not in said.remarks]) if remarks else ()
        if depth < 0 and not notes and self._carrier.has_body:
            notes = (verdict.ruleset.place_title(self._carrier, where.place).lower(),)
        if (reach := verdict.reach(item, where)) and reach != said.reach:
            notes += (reach.words,)
        if item.shared_with and verdict.is_shared(item):
            notes += (f"with {self._party.by_id[item.shared_with].name}",)
        # An unknown weight is not worth a word where sizes count instead.
        return (*notes, item.unread) if item.unread and (item.weight or verdict.ruleset.counts_weight) else notes

    def _amounts(self, item: Item, place: Place) -> tuple[Exact, ...]:
        if self._shop:
            one = [item.having(quantity=1)]
            return (*self._subtotals.nominal(one), *[bill(self._party, self._shop, one)] * self._viewing.priced)
        if place == "dropped":
            sizes = zip(*[self._ground[one.id] for one in flatten([item])], strict=True)
            sums = [total([(size, 1) for size in column]) for column in sizes]
        else:
            sums = self._subtotals.together([item]) if item.contents else self._subtotals.own(item)
        return (*sums, item.worth) if self._viewing.priced else tuple(sums)


def _sentence(parts: Iterable[str]) -> str:
    return " · ".join(part[:1].upper() + part[1:] for part in parts)
