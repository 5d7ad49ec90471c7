"""The catalogue: ready-made items, kits and carriers, ours and the user's own, and searching them."""

import json
from collections.abc import Callable, Iterable
from decimal import Decimal
from functools import cache, cached_property
from threading import Thread
from typing import Any

import resources
from app.library.figures import in_money, payable, refiguring
from app.library.names import NameIndex, fold
from models.carrier import PLACES, Carrier
from models.edits.secrets import as_known
from models.errors import BadInput
from models.item import Item
from models.money import Coin
from models.party import Party
from models.setting import Setting
from rulesets import registry
from rulesets.checking import validate
from rulesets.ledger.ledger import AnyRuleset
from rulesets.ledger.ruleset import Figures

# A larger catalogue is indexed in the background, so that the first keystroke need not wait for it.
INDEXED_AT_ONCE = 500
KIT, CARRIER = "kit", "carrier"

_Data = dict[str, Any]
# Changes to the user's entries, by folded name: the new data, or None to remove one.
Amendment = dict[str, _Data | None]


class Entry:
    """One line of the catalogue. It is checked and built on first use, so that the window need not wait.

    Its data is an item as in a party file; or a kit, with `items`; or a carrier, with `kind`. Any of them may
    have `aliases`, and any item in them may `use` another entry by name and change some of its keys.
    """

    def __init__(
        self, data: _Data, catalogue: "Catalogue", own: bool, refigure: Callable[[_Data], _Data] | None = None
    ) -> None:
        self._given, self.own, self._refigure = data, own, refigure
        self._catalogue = catalogue
        self.name: str = data["name"]
        self.category: str = KIT if "items" in data else CARRIER if "kind" in data else data.get("category", "gear")

    @cached_property
    def data(self) -> _Data:
        return self._refigure(self._given) if self._refigure else self._given

    @property
    def key(self) -> int:
        return id(self)

    @property
    def names(self) -> list[str]:
        return [self.name, *self._given.get("aliases", ())]

    @property
    def is_plain(self) -> bool:
        """One item that draws on no other, so that others may `use` it."""
        return self.data.keys().isdisjoint(("use", "items", "kind", "contents"))

    @property
    def written_out(self) -> _Data:
        """Its data with whatever it uses filled in, so that it can stand in any catalogue."""
        items = {"items": list(map(self._resolve, self.data["items"]))} if self.category == KIT else {}
        return self._resolve(self.data) | items | ({"aliases": self.names[1:]} if self.names[1:] else {})

    @cached_property
    def items(self) -> tuple[Item, ...]:
        """What adding it gives. These are templates: put fresh copies in a party."""
        if self.category == CARRIER:
            return ()
        return tuple(validate(Item, self._resolve(one)) for one in self.data.get("items", [self.data]))

    @cached_property
    def carrier(self) -> Carrier | None:
        if self.category != CARRIER:
            return None
        carrier: Carrier = validate(Carrier, {"like": [self.name[:100]]} | self._resolve(self.data))
        return carrier

    def check(self) -> None:
        try:
            _ = self.items, self.carrier, fold(" ".join(self.names))
        except (KeyError, TypeError, AttributeError, RecursionError):
            raise BadInput("an entry is malformed") from None

    def _resolve(self, data: _Data) -> _Data:
        if "use" in data:
            data = {**self._catalogue.data_to_use(data["use"], self), **data}
        plain = {key: value for key, value in data.items() if key not in ("use", "aliases")}
        lists = {key: [self._resolve(one) for one in plain[key]] for key in (*PLACES, "contents") if key in plain}
        return plain | lists


class Catalogue:
    """The built-in entries, then the user's, then the setting's. Each stands in for an earlier one of its name."""

    def __init__(self, setting: Setting | None = None, figures: Figures | None = None) -> None:
        self.own: list[Entry] = []
        self._set_figures(figures or Figures())
        self.set_setting(setting or Setting())

    def _set_figures(self, figures: Figures) -> None:
        self._figures, self._refigure = figures, refiguring(figures)
        self._shipped = [Entry(data, self, False, self._refigure) for data in _read_shipped().values()]

    def set_setting(self, setting: Setting, game: AnyRuleset | None = None) -> None:
        """`game` may have money, gear, prices and weights of its own."""
        figures = in_money(game.figures if game else self._figures, setting.money)
        if (game or setting.money) and figures != self._figures:
            self._set_figures(figures)
        self.setting, money = setting, setting.money or (game.money if game else None)
        self._coins = [Entry(_coin_data(coin), self, False) for coin in money.coins] if money else []
        self._of_game = [Entry(payable(data, figures.coin), self, False) for data in (game.gear if game else ())]
        self.of_setting = [Entry(data, self, True) for data in setting.catalogue]
        self._setting_data = set(map(id, setting.catalogue))
        self._usable = {entry.name: entry.data for entry in self.of_setting if entry.is_plain}
        self.set_own(self.own)

    def set_own(self, own: list[Entry]) -> None:
        self.own = own
        usual = [*self._shipped, *own] if self.setting.fantasy else []
        if self._coins or not usual:
            usual = [entry for entry in usual if entry.category != "coin"] + (
                self._coins or [one for one in self._shipped if one.category == "coin"]
            )
        mine = {entry.name.casefold() for entry in own}
        ranked = usual + [one for one in self._of_game if one.name.casefold() not in mine] + self.of_setting
        by_name = {entry.name.casefold(): entry for entry in ranked}
        self.entries = [by_name[name] for name in sorted(by_name)]
        self._index = NameIndex(self.entries, ranked)
        if len(ranked) - len(self._shipped) > INDEXED_AT_ONCE:
            Thread(target=self._index.search, args=("a",), daemon=True).start()

    def without_setting(self) -> "Catalogue":
        """The built-in entries and the user's, as a party with no setting has them."""
        if self.setting.fantasy and not self._coins and not self.of_setting:
            return self
        plain = Catalogue(figures=self._figures)
        plain.set_own(self.own)
        return plain

    def shipped_alone(self) -> "Catalogue":
        """The built-in entries at the game's figures."""
        return _at(self._figures)

    def payable(self, data: _Data) -> _Data:
        """An item that is written out elsewhere, with its price rounded as the built-in ones are."""
        return payable(data, self._figures.coin)

    def data_to_use(self, name: str, user: Entry) -> _Data:
        """A setting's kits and carriers may use its plain items. Any other name is that of a built-in entry."""
        of_setting = id(user.data) in self._setting_data
        if of_setting and name in self._usable:
            return self._usable[name]
        if (data := _read_shipped().get(name)) is None:
            raise BadInput(f"the catalogue has no “{name}”")
        # What the user keeps is the same in every game.
        return data if user.own and not of_setting else self._refigure(data)

    def find(self, name: str) -> Entry | None:
        """The entry that is called this, forgiving case, accents, plurals and word order."""
        return self._index.find(name)

    @property
    def stems(self) -> frozenset[str]:
        return self._index.stems

    def search(self, query: str, categories: frozenset[str] | None = None, *, own: bool = False) -> list[Entry]:
        found = self._index.search(query)
        if categories or own:
            found = [one for one in found if (one.own or not own) and (not categories or one.category in categories)]
        return found


def built_in(party: Party | None = None) -> Catalogue:
    """At the prices and weights of the party's game, and in its coins."""
    return _at(in_money(registry.of(party).figures, party.setting.money) if party else Figures())


@cache
def _at(figures: Figures) -> Catalogue:
    return Catalogue(figures=figures)


def item_entries(items: Iterable[Item]) -> Amendment:
    return {item.name.casefold(): _template(item.evolve(quantity=1)) for item in items}


def kit_entry(name: str, items: Iterable[Item]) -> Amendment:
    return {name.casefold(): {"name": name, "items": [_template(item) for item in items]}}


def removal(entries: Iterable[Entry]) -> Amendment:
    return {entry.name.casefold(): None for entry in entries if entry.own}


def _coin_data(coin: Coin) -> _Data:
    return coin.item.given() | {"aliases": [coin.symbol]}


def _template(item: Item) -> _Data:
    data = as_known(item.evolve(pinned=False, contents=())).template().given()
    return data | ({"contents": [_template(inner) for inner in item.contents]} if item.contents else {})


@cache
def _read_shipped() -> dict[str, _Data]:
    paths = sorted((resources.FOLDER / "catalogue").glob("*.json"))
    entries = (data for path in paths for data in json.loads(path.read_bytes(), parse_float=Decimal)["entries"])
    return {data["name"]: data for data in entries}
