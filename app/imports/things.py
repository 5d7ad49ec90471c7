"""One line of a typed list: its things, and their counts, weights, prices and sizes."""

import re
from fractions import Fraction
from functools import lru_cache

from app.imports import cells, words
from app.imports.builder import Builder
from app.imports.cells import NUMBER
from app.imports.purses import read_purse
from app.imports.rows import (
    Position,
    SourceRow,
)
from app.imports.sizes import size_key
from app.library.names import fold
from models.errors import BadInput
from models.frozen import LONGEST_NAME
from models.numbers import Exact, divide

_WORDS = ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve"]
_COUNTS = {word: at for at, word in enumerate(_WORDS, 1)} | {"a dozen": 12, "twenty": 20, "a": 1, "an": 1}
_UNITS = "|".join(word for word, unit in words.WEIGHTS.items() if unit != "cn" or word == unit)
_WEIGHT = rf"(?:{NUMBER}[ -]?(?=[^\Wx\d]|#)(?:{_UNITS})(?!\w)\.? ?){{1,2}}"
_EACH = r"each|ea\b\.?|apiece|per \w+|/ ?ea\w*"
_ALL = r"(?:in )?total|in all|altogether"
# A number before one of these is a size, not a quantity.
_SIZES = r"(?:ft|feet|foot|inch(?:es)?|yards?|yd|m|met(?:er|re)s?|cm|gallons?|pints?|lit(?:er|re)s?|person|man)\b"


def caseless(text: str) -> re.Pattern[str]:
    return re.compile(text, re.IGNORECASE)


@lru_cache(maxsize=8)
def figures_in(measures: cells.Measures) -> re.Pattern[str]:
    """A weight or a price, in the common units or the party's own."""
    coins = "|".join(["[pgesc]p|gold|silver|copper|coins?", *map(re.escape, measures.own_coins)])
    price = rf"(?:{NUMBER} ?(?:{coins})\b\.? ?){{1,3}}|[$€£]{NUMBER}"
    weight = _WEIGHT.replace(_UNITS, f"{_UNITS}|{re.escape(measures.usual_weight)}s?")
    return caseless(
        rf"(?<![\w.,/])(?=[\d¼-¾⅐-⅞~@:$€£.,−-]|w[eto]|va|co|pr|at|in|to|al| [\d¼-¾⅐-⅞~$€£.−-])"
        rf"(?:(?:weighs?|weighing|weight|wt|worth|value|costs?|price|at)\b[.:]? ?|@ ?)?(?P<before>{_ALL})?:? ?"
        rf"(?P<minus>(?<![^ (])[-−](?=\d))?~?(?:(?P<weight>{weight})|(?P<value>{price}))"
        rf"(?:(?P<each>{_EACH})|(?P<all>{_ALL}))?"
    )


_LEADING = caseless(
    rf"(?:[x×] ?(?=\d))?(?P<count>{NUMBER})(?: ?[x×*] | ?×|x(?=[^\W\d]{{3}})| (?!{_SIZES}))(?P<name>.+)"
)
_SPELT = caseless(rf"(?P<count>{'|'.join(_COUNTS)}) (?!{_SIZES}|handed)(?P<name>.+)")
_TRAILING = caseless(
    rf"(?P<name>.+?)(?:(?: [x*]|,? ?×|,? \(?(?:qty|quantity)[.:]?) ?|(?<=[^\d]), ?|, |: ?| [-–—=] )"
    rf"(?P<count>{NUMBER})\)?"
)
_TRAILING_TIMES = caseless(rf"(?P<name>.+?) \(?(?P<count>{NUMBER}) ?[x×]\)?")
_TRAILING_BARE = caseless(rf"(?P<name>.+?) (?P<count>{NUMBER})")
# A pint of water, ale or oil weighs a pound.
_POUNDS_IN: dict[str, Exact] = {"gallon": 8, "gal": 8, "quart": 2, "qt": 2, "pint": 1, "pt": 1}
_POUNDS_IN |= dict.fromkeys(("litre", "liter", "l"), 8 / Fraction("3.785411784"))
_MEASURED = caseless(
    rf"(?:(?P<weight>{_WEIGHT})|(?P<count>{NUMBER}|an?) ?(?P<volume>{'|'.join(_POUNDS_IN)})s?\b\.? )"
    r"(?P<of>of )?(?P<name>[^\W\d].*)"
)
_SEPARATORS = " ,;:|=-–—/@"
_DASHED = re.compile("[:–—-] ")
_DESCRIBED = caseless(r"(.+?)(?:: | [-–—] )([^\W\d]+ .+)")
_PUNCTUATED = re.compile(r"[()\[\],]")
_EMPTY_ASIDE = re.compile(r"[(\[][ ,;/|]*[)\]]")
_STRAY = re.compile(r"[ ,;]+(?=[)\],])|(?<=[(\[])[ ,;]+")
_OF = caseless(r"^(?:(?:(?:days?|pieces?|units?) )?of |days? (?=ration))")
_OF_FIRST = caseless("^of ")
_SAYS_HOW_MANY = caseless(r" (?:each|total)\b")
_PRICE_FIRST = caseless(r"\d ?[pgesc]p [^\W\d]")
_MADE_OF = caseless(r"(?:gold|silver|copper) [^\W\d]$")
_JOINED_COIN = caseless(r"([\d,]+)([pgesc]p)")
_LIST_COMMA = re.compile(r"[,;] (?:and )?(?![^()]*\))| and (?![^()]*\))")
_FILLED_PURSE = caseless(r"((?:\w+ ){0,2}(?:pouch|purse))(?: \(| with | containing )(\d[^()]*)\)?")
_BARE_WEIGHT = re.compile(rf"(.+?)(?:, | [-–—] )({NUMBER})")
_SIZE = caseless(rf"[,(\[-] ?({NUMBER}|l) ?(slots?|bulk)\b[)\]]?|[,(\[] ?(slots?|bulk):? ({NUMBER}|l)\b[)\]]?")


def read_figure(what: str, cell: str, builder: Builder) -> Exact | None:
    measures = builder.measures
    if what == "weight":
        return measures.weight(cell, measures.usual_weight)
    return measures.price(cell) if what == "value" else cells.size(cell)


def names_things(text: str, builder: Builder) -> bool:
    return (
        len(text) <= LONGEST_NAME and re.search(r"[^\W\d]{2}", figures_in(builder.measures).sub("", text)) is not None
    )


def read_line(text: str, where: Position, builder: Builder) -> list[SourceRow]:
    """One thing, or several if commas part things that are each counted or known."""
    if len(text) > LONGEST_NAME:
        return [SourceRow(where, text)]
    if (filled := _FILLED_PURSE.fullmatch(text)) and (coins := read_purse(filled[2], where, builder)):
        # "Pouch (15 gp)" holds them, and "Pouch (5 sp)" costs them.
        purse = _read_thing(filled[1], where, builder)
        if sum((coin.value or 0) * coin.quantity for coin in coins) > (builder.usual(purse.name, "value") or 0):
            purse.contents, purse.likely = coins, "pouch"
            return [purse]
    described = _DESCRIBED.fullmatch(text) if _DASHED.search(text) else None
    if described and not figures_in(builder.measures).search(text) and not builder.match(text):
        # "Dagger - found in the crypt".
        row = _read_thing(described[1], where, builder)
        if builder.match(row.name) and not builder.match(split_count(described[2].partition(",")[0], builder)[1]):
            row.notes = described[2]
            return [row]
    parts = _LIST_COMMA.split(text) if "," in text or ";" in text or " and " in text else [text]
    if len(parts) > 1 and not builder.match(
        split_count(_tidy(figures_in(builder.measures).sub(" ", text)), builder)[1]
    ):
        pieces = parts[:1]
        for part in parts[1:]:
            joined = f"{pieces[-1]}, {part}"
            if not names_things(_SIZE.sub("", f", {part}"), builder) or builder.match(split_count(joined, builder)[1]):
                pieces[-1] = joined
            else:
                pieces.append(part)
        if len(pieces) > 1:
            rows = [_read_thing(piece, where, builder) for piece in pieces]
            counted = sum(row.quantity != 1 for row in rows[1:])
            plain = sum(row.quantity != 1 or builder.match(row.name) is not None for row in rows)
            if counted or plain > 2 or (plain == len(rows) and rows[-1].weight is None):
                return rows
    return [_read_thing(text, where, builder)]


def split_count(text: str, builder: Builder) -> tuple[str, str]:
    """The quantity as written, or "", and the name."""
    match = builder.match(text)
    # Names match in any word order, so "20 bags of caltrops" would pass for "Caltrops (bag of 20)".
    if not match or (_LEADING.fullmatch(text) and fold(text) != fold(match.entry.name)):
        for pattern in (_LEADING, _SPELT, _TRAILING, _TRAILING_TIMES):
            if found := pattern.fullmatch(text):
                return found["count"], found["name"]
        if (found := _TRAILING_BARE.fullmatch(text)) and builder.match(found["name"]):
            return found["count"], found["name"]
    return "", text


def _tidy(text: str) -> str:
    if _PUNCTUATED.search(text) and _PUNCTUATED.search(text := _EMPTY_ASIDE.sub("", text)):
        text = _STRAY.sub("", text)
    return " ".join(text.split()).strip(_SEPARATORS)


def _read_measured(text: str, where: Position, builder: Builder) -> SourceRow | None:
    """ "200 lb of salt" is 200 of the catalogue's pound, and "48 gallons of water" 48 of its gallon."""
    if not (found := _MEASURED.fullmatch(text)) or builder.match(text):
        return None
    match = builder.match(name := found["name"].removesuffix("."))
    goods = match.entry.items[0] if match and not match.loose and len(match.entry.items) == 1 else None
    # Without "of", a "50 lb anvil" and a "5 gallon keg" are one thing of that size.
    if not found["of"] and not (goods and (goods.category in ("trade_good", "food") or goods.provides)):
        return None
    try:
        if found["weight"]:
            pounds = builder.measures.weight(found["weight"].replace("-", " ")) or 0
        else:
            count = _COUNTS.get(found["count"].lower()) or cells.number(found["count"])
            pounds = cells.storable(count * _POUNDS_IN[found["volume"].lower()])
        if not (goods and goods.stacks and goods.weight and pounds):
            return None if found["weight"] else SourceRow(where, name[0].upper() + name[1:], weight=pounds)
        # Where it does not come out even, each unit is a little more or less, so that the total is exact.
        units = divide(pounds, goods.weight)
        row = SourceRow(where, goods.name, max(1, round(units)))
        if (portion := divide(units, row.quantity)) != 1:
            row.weight, row.value = cells.storable(goods.weight * portion), cells.storable(goods.value * portion)
            row.portion = cells.storable(portion)
    except BadInput:
        return None
    return row


def _counts_things(price: re.Match[str]) -> bool:
    """As in "50 gold coins" and "box of 3 silver rings, 9 gp", but not "50 gp gem"."""
    # With the letter that follows it.
    seen = price.string[price.start() : price.end() + 1]
    if not price.start():
        return not _PRICE_FIRST.search(seen)
    later = (found["value"] for found in price.re.finditer(price.string, price.end()))
    return bool(_MADE_OF.search(seen)) and any(later)


def _read_thing(text: str, where: Position, builder: Builder) -> SourceRow:
    if measured := _read_measured(text, where, builder):
        return measured
    figures: dict[str, re.Match[str]] = {}

    def take(found: re.Match[str]) -> str:
        what = "weight" if found["weight"] else "value"
        if what in figures or (what == "value" and _counts_things(found)):
            return found[0]
        figures[what] = found
        return " "

    name = text.removesuffix(".")
    sized = _SIZE.search(name) if "slot" in name.lower() or "bulk" in name.lower() else None
    if sized and (key := size_key((sized[2] or sized[3]).lower(), builder)):
        name = _tidy(name.replace(sized[0], "", 1))
    # A figure may be part of an entry's name, but not with "each" or "total" after it.
    written, counted = ("", "") if _SAYS_HOW_MANY.search(name) else split_count(name, builder)
    if not (counted and builder.match(counted)):
        bare_name = _OF_FIRST.sub("", _tidy(figures_in(builder.measures).sub(take, name)))
        if joined := _JOINED_COIN.fullmatch(bare_name):
            bare_name = f"{joined[1]} {joined[2]}"
        written, counted = (written, counted) if counted and bare_name == name else split_count(bare_name, builder)
    name = counted
    row = SourceRow(where, _tidy(_OF.sub("", name)))
    if written:
        quantity = _COUNTS.get(written.lower()) or row.read("quantity", cells.count, written, instead=1)
        row.quantity = 1 if quantity is None else quantity
    for what, found in figures.items():
        cell = (found["minus"] or "") + found[what].replace("-", " ")
        setattr(row, what, row.read(what, read_figure, what, cell, builder))
    if written and not figures and (bare := _BARE_WEIGHT.fullmatch(row.name)):
        # With the quantity given already, a second number can only be the weight.
        row.name, row.weight = bare[1], row.read("weight", read_figure, "weight", bare[2], builder)
    if sized and key:
        row.size, row.size_key = row.read("size", cells.size, sized[1] or sized[4]), key
    count = row.quantity
    builder.unbundle(row)
    match = builder.match(row.name)
    for what, found in figures.items():
        if found["each"] and count != row.quantity:
            setattr(row, what, row.read(what, cells.storable, getattr(row, what) * row.quantity / (count or 1)))
        elif count > 1 and not found["each"]:
            _share_out(row, what, count, bool(found["all"] or found["before"]), builder)
    if match and not match.loose and not builder.is_own(row):
        row.name = match.entry.name
    elif row.name.islower():
        row.name = row.name[0].upper() + row.name[1:]
    return row


def _share_out(row: SourceRow, what: str, count: Exact, for_all: bool, builder: Builder) -> None:
    """Settles whether a figure is for one or for all. Unless the line says, the catalogue may; else it is for one."""
    figure, usual = getattr(row, what), builder.usual(row.name, what)
    if for_all or (usual and figure == usual * count):
        row.lots[what] = count
    elif figure and figure != usual:
        row.doubted[what] = count
