"""Who has the rope, and in which bag?"""

from collections.abc import Iterable

from app.library.names import needles, search_text
from models.carrier import Carrier, Located
from models.item import PARTY
from models.party import Party
from models.units import Units
from rulesets import registry
from rulesets.ledger.ledger import AnyRuleset


def matches(party: Party, carrier: Carrier, query: str) -> list[Located]:
    """The rows whose name, notes or marked owner have every word of the query, forgiving case, accents and plurals."""
    if "texts" not in carrier.memo:
        owners = {found.item.owner for found in carrier.index.values()} - {None, PARTY}
        carrier.memo["texts"] = owners, " ".join(map(_text, carrier.index.values()))
    owners, everything = carrier.memo["texts"]
    shares = {key: search_text(f"{party.by_id[key].name}'s share") for key in owners if key in party.by_id}
    words = needles(query)
    if not words or not _has_all(" ".join([everything, *shares.values()]), words):
        return []
    known: tuple[object, list[Located]] | None = carrier.memo.get("found")
    if known is None or known[0] != (query, shares):
        rows = carrier.index.values()
        hits = [found for found in rows if _has_all(_text(found) + shares.get(found.item.owner, ""), words)]
        known = carrier.memo["found"] = (query, shares), hits
    return known[1]


def _has_all(text: str, words: Iterable[tuple[str, str]]) -> bool:
    for word, root in words:  # noqa: SIM110
        if word not in text and root not in text:
            return False
    return True


def _text(found: Located) -> str:
    item = found.item
    if "words" not in item.nature_memo:
        item.nature_memo["words"] = search_text(f"{item.name} {item.notes}")
    return str(item.nature_memo["words"])


def whereabouts(ruleset: AnyRuleset, carrier: Carrier, found: Located) -> str:
    """ "Rope: Rucksack › Pouch"."""
    return f"{found.item.title}: {ruleset.spot_title(carrier, found.spot)}"


def sum_up(party: Party, query: str, units: Units) -> str:
    """ "14 in all, 14 lb, 14 cp", for the matches throughout the party. What a shop has does not count."""
    from app.session import holdings

    carriers = [one for one in party.carriers if not one.shop and matches(party, one, query)]
    if not carriers:
        return "only for sale"
    found = {hit.item.id for carrier in carriers for hit in matches(party, carrier, query)}
    rows = [row for row in holdings.holdings(party, carriers) if row.item.id in found]
    return holdings.totals_text(rows, registry.of(party).columns, units)


def is_named(carrier: Carrier, query: str) -> bool:
    """Whether its name, with its group's, has every word of the query."""
    if "words" not in carrier.memo:
        carrier.memo["words"] = search_text(f"{carrier.name} {carrier.group}")
    return bool(words := needles(query)) and _has_all(carrier.memo["words"], words)
