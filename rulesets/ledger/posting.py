"""Entering rows in a ledger's pools, and noting what else the rules say of them."""

from collections.abc import Callable, Hashable, Iterator
from typing import Any

from models.item import Item
from rulesets.ledger.facts import Problem, Where
from rulesets.ledger.memory import Asides, Memory, Posted, shape
from rulesets.ledger.pools import Charge, Housed, Objection, Pool, Posting, Remark
from rulesets.ledger.ruleset import Ruleset

Entries = Iterator[Charge | Objection | Remark | Housed]


class Poster:
    def __init__(
        self,
        ruleset: Ruleset[Any, Any, Any],
        memory: Memory,
        quote: Callable[[Item, Where], Entries],
        open_container: Callable[[Item], object],
        options: dict[str, None],
    ) -> None:
        """The names of the options that take part are added to `options`."""
        self._ruleset, self._quote, self._open, self._options = ruleset, quote, open_container, options
        self._known = memory.lists
        self.lists: dict[Hashable, dict[str, Posted]] = {}
        self.remarks: dict[str, list[str]] = {}
        self.estimated_items: list[Item] = []
        self.objections: list[Problem] = []

    def post_list(self, items: tuple[Item, ...], where: Where) -> None:
        """The same as posting each, but a row that the last ledger had here is not quoted again."""
        if not items:
            return
        key = where.place, *[shape(self._ruleset, bag) for bag in where.inside]
        known, now = self._known.get(key, {}), self.lists.setdefault(key, {})
        # A route's pools in this ledger, and the other way round.
        targets: dict[object, list[list[Posting]]] = {}
        routes: dict[tuple[Pool, ...], object] = {}
        for item in items:
            posted = known.get(item.id)
            if posted and posted.item is not item:
                posted = posted.recounted(item)
            if posted and (lists := targets.get(posted.route)) is not None:
                for postings, posting in zip(lists, posted.postings):  # noqa: B905
                    postings.append(posting)
                if posted.asides:
                    self._note(item, posted.asides)
                now[item.id] = posted
            elif item.quantity:
                pools, postings, asides = self.post(item, item.quantity, where)
                if item.stacks:
                    route = routes.setdefault(pools, posted.route if posted else object())
                    targets[route] = targets[posted.route if posted else route] = [one.postings for one in pools]
                    now[item.id] = Posted(item, route, postings, asides)

    def post(self, item: Item, units: int, where: Where) -> tuple[tuple[Pool, ...], list[Posting], Asides | None]:
        pools, postings, remarks, problems = [], [], [], []
        options: dict[str, None] = {}
        for entry in self._quote(item, where):
            if isinstance(entry, Charge):
                pool, amount, why = entry
                pools.append(pool)
                postings.append(posting := Posting(amount, units, why, item))
                pool.postings.append(posting)
                if why:
                    remarks.append(why)
            elif isinstance(entry, Objection):
                problems.append(Problem(*entry, item.id, item.name, units))
            elif isinstance(entry, Remark):
                remarks.append(entry.text)
            else:
                options |= dict.fromkeys(entry.options)
        _, source, option = self._ruleset.size(item)
        if option:
            options[option] = None
        estimated = source in ("estimate", "house") or (
            bool(item.estimated) and any(self._ruleset.is_estimate(item, column) for column in self._ruleset.columns)
        )
        asides = Asides(remarks, problems, options, estimated) if estimated or remarks or problems or options else None
        if asides:
            self._note(item, asides)
        if not item.stacks:
            self._open(item)
            self.post_list(item.contents, Where(where.place, (*where.inside, item)))
        return tuple(pools), postings, asides

    def _note(self, item: Item, asides: Asides) -> None:
        remarks, problems, options, estimated = asides
        if remarks:
            # The list is shared with other ledgers, so it is never added to.
            self.remarks[item.id] = self.remarks[item.id] + remarks if item.id in self.remarks else remarks
        if problems:
            self.objections += problems
        if options:
            self._options |= options
        if estimated:
            self.estimated_items.append(item)
