"""A request as an integer program: the decisions, and the goals in their order."""

from functools import cached_property
from typing import NamedTuple

from app.autopack.essentials import essentials, purpose
from app.autopack.program import Linear, Point, Program, add_up, at_most, combine, constant
from app.autopack.quotes import Alike, Offer, Quote, Quotes
from app.autopack.request import GROUND, Request, site
from app.autopack.translate import Translator, influences
from app.autopack.watch import Watch
from models.carrier import Located
from models.numbers import Exact
from rulesets.judge import Judge
from rulesets.ledger.ledger import Verdict
from rulesets.ledger.pools import Pool


class Flow(NamedTuple):
    """Units leave rows of one quantity and arrive at offers. It is all one which of the rows goes where."""

    leaving: list[tuple[Located, Linear]]
    arriving: list[tuple[Offer, Linear]]

    @property
    def row(self) -> Located:
        return self.leaving[0][0]

    @property
    def variables(self) -> list[int]:
        return [one for side in (self.leaving, self.arriving) for _, units in side for one in units.terms]


class Goals(NamedTuple):
    """Each is to be made as small as those met before it allow."""

    illegal: Linear
    excess: Linear
    worst: Linear
    levels: Linear
    # The value left behind, less the value taken.
    loss: Linear
    # The same for things with no price, in units.
    unpriced: Linear
    # The personal gear that is put out of its owner's way, in units.
    intrusion: Linear
    # What is taken in hand that nobody would carry so, in units.
    clumsiness: Linear


class Model:
    def __init__(self, request: Request, watch: Watch, *, by_row: bool, highest: Exact | None = None) -> None:
        """`by_row` follows each row to each place, which counts moves exactly but suits only small requests.

        No plan worth having takes anyone above the level `highest`.
        """
        self.request, self.by_row = request, by_row
        self.quotes = quotes = Quotes(request, watch)
        self.program = program = Program()
        self.translator = Translator(program, quotes.influences, highest)
        self._misplaced = {carrier_id: [constant(units)] for carrier_id, units in quotes.stuck.items()}
        self.flows: list[Flow] = []
        for kind in quotes.kinds:
            watch.check()
            self.flows += map(self._flow, self._divide(kind))
            self._stock(kind)
        faults, self.levels = [], dict[str, Linear]()
        for ledger in quotes.ledgers:
            watch.check()
            faults.append(self._faults(ledger))
            self.levels[ledger.carrier.id] = self.translator.level(ledger)
        # By how many levels each carrier is above the one asked for.
        self.over = {key: program.positive_part(one.plus(-(request.level or 0))) for key, one in self.levels.items()}
        self._heed_advisories()
        self._count_lots()
        broken = [[program.is_positive(fault) for fault in own] for own in faults]
        illegal = add_up(map(program.largest, broken))
        # The variables that give each carrier's verdict: the steps passed, and the rules broken.
        self.verdicts = {
            *self.translator.rungs,
            *illegal.terms,
            *(one for own in broken for flag in own for one in flag.terms),
        }
        arrivals = [(flow.row, offer, units) for flow in self.flows for offer, units in flow.arriving]
        lost = [(row.item, 1, units) for row, offer, units in arrivals if site(offer.spot) == GROUND]
        lost += [(row.item, -1, units) for flow in self.flows for row, units in flow.leaving if request.is_loot(row)]
        self.goals = Goals(
            illegal,
            add_up(fault for own in faults for fault in own),
            program.largest(list(self.over.values())),
            add_up(self.over.values()),
            combine((sign * item.value, units) for item, sign, units in lost),
            combine((sign, units) for item, sign, units in lost if not item.value),
            add_up(units for _, offer, units in arrivals if offer.intrusive),
            add_up(units for _, offer, units in arrivals if offer.clumsy),
        )

    def _divide(self, kind: Alike) -> list[Alike]:
        request, staying, no_worse = self.request, self.quotes.staying, self.quotes.no_worse
        may_be_left = any(site(offer.spot) == GROUND for offer in kind.offers)
        groups: dict[object, list[Located]] = {}
        for row in kind.rows:
            key = (
                row.item.quantity,
                request.is_loot(row),
                may_be_left and (row.item.value, purpose(row.item)),
            )
            groups.setdefault(row.item.id if self.by_row else key, []).append(row)
        divided = []
        for rows in groups.values():
            offers = kind.offers
            if len(rows) == 1 and not request.is_loot(rows[0]):
                offers = [offer for offer in offers if not no_worse(staying[rows[0].item.id], offer.quote)]
            divided.append(Alike(rows, offers))
        return divided

    def _flow(self, kind: Alike) -> Flow:
        program, flow = self.program, Flow([], [])
        for row in kind.rows:
            units = program.variable(0, row.item.quantity if kind.offers else 0)
            flow.leaving.append((row, units))
            quote, staying = self.quotes.staying[row.item.id], constant(row.item.quantity).minus(units)
            self._charge(quote, staying)
            if quote.objections:
                self._misplaced[row.spot.carrier].append(staying.times(quote.objections))
        stock = sum(row.item.quantity for row in kind.rows)
        for offer in kind.offers:
            units = program.variable(0, min(stock, self.quotes.room_in_hands(offer) or stock))
            flow.arriving.append((offer, units))
            self._charge(offer.quote, units)
        if kind.offers:
            gone, come = (add_up(units for _, units in side) for side in (flow.leaving, flow.arriving))
            program.require_zero(gone.minus(come))
        return flow

    def _charge(self, quote: Quote, units: Linear) -> None:
        for pool, amount in quote.charges.items():
            self.translator.charges[pool].append((amount, units))

    def _stock(self, kind: Alike) -> None:
        """Says how much this kind could bring to each pool that counts in lots."""
        quotes = [*(offer.quote for offer in kind.offers), *(self.quotes.staying[row.item.id] for row in kind.rows)]
        most: dict[Pool, Exact] = {}
        for pool, amount in (charge for quote in quotes for charge in quote.charges.items() if charge[0].lot):
            most[pool] = max(most.get(pool, 0), amount)
        for pool, amount in most.items():
            self.translator.fullest[pool] += amount * sum(row.item.quantity for row in kind.rows)

    def _count_lots(self) -> None:
        """However a stock is shared out, its last lot counts whole. In fractions it would not, so a row says so."""
        lots = self.translator.lots
        groups: dict[frozenset[Pool], list[Flow]] = {}
        for flow in self.flows if lots else ():
            if pools := frozenset(pool for offer, _ in flow.arriving for pool in offer.quote.charges if pool in lots):
                groups.setdefault(pools, []).append(flow)
        for flows in groups.values():
            own = [(row, units) for flow in flows for row, units in flow.leaving if not self.request.is_loot(row)]
            places = [(offer.quote, units) for flow in flows for offer, units in flow.arriving]
            places += [(self.quotes.staying[row.item.id], constant(row.item.quantity).minus(gone)) for row, gone in own]
            counters = dict.fromkeys(pool for quote, _ in places for pool in quote.charges if pool in lots)
            sizes = {pool.lot for pool in counters}
            if own and len(sizes) == 1 and (size := sizes.pop()):
                whole, last = divmod(sum(row.item.quantity for row, _ in own) - 1, size)
                elsewhere = add_up(units for quote, units in places if counters.keys().isdisjoint(quote.charges))
                counted = add_up(lots[pool] for pool in counters)
                short = constant(whole + 1).minus(counted).times(last + 1)
                self.program.implied.append(at_most(short.minus(elsewhere), 0))

    def _faults(self, ledger: Verdict) -> list[Linear]:
        """The amounts, each 0 in a legal plan, by which this carrier breaks the rules."""
        # Past the last hand the ledger no longer counts a thing as held, so no plan may go there.
        hands = self.translator.value(ledger.hands)
        self.program.require(hands, self.program.bounds.least(hands) + self.quotes.free_hands(ledger.carrier.id))
        faults = [add_up(self._misplaced[ledger.carrier.id])]
        for cap in ledger.caps:
            over = self.translator.value(cap.pool).plus(-cap.most)
            # Reaching a strict cap is already wrong, by 1.
            if cap.strict and over.denominator > 1:
                faults += [self.program.positive_part(over), self.program.is_positive(over, or_zero=True)]
            else:
                faults.append(self.program.positive_part(over.plus(int(cap.strict))))
        return faults

    def _heed_advisories(self) -> None:
        """Passing such a limit is allowed, but is never a plan's doing."""
        loads = [(self.translator.value(cap.pool), cap.most) for one in self.quotes.ledgers for cap in one.advisories]
        start = self.program.complete([])
        for load, most in loads:
            self.program.require(load, max(most, load.at(start)))

    def spare_the_overloaded(self) -> tuple[Linear, Linear]:
        """No loot comes to rest on anyone above the level. Gives the units of others' gear that do, as two goals.

        The first is for those already past their last threshold, on whom any amount more would cost no level.
        """
        program, party, burdens = self.program, self.request.party, {}
        under = {key: {key, *(one.id for one in party.bearers(party.by_id[key]))} for key in self.over}
        for ledger in self.quotes.ledgers:
            key, felt = ledger.carrier.id, influences([ledger])
            above = program.is_positive(self.over[key])
            self.verdicts.update(above.terms)
            arrivals = [
                (flow, units)
                for flow in self.flows
                for (spot, _, quote, *_), units in flow.arriving
                if spot.carrier == key or (key in under[spot.carrier] and not felt.keys().isdisjoint(quote.charges))
            ]
            loot = add_up(units for flow, units in arrivals if self.request.is_loot(flow.row))
            most = program.bounds.most(loot)
            program.require(loot.minus(above, -most), most)
            gear = add_up(
                units
                for flow, units in arrivals
                if not self.request.is_loot(flow.row) and any(row.spot.carrier != key for row, _ in flow.leaving)
            )
            most = program.bounds.most(gear)
            burdens[key] = program.positive_part(gear.minus(above, -most).plus(-most))
        now = Judge(party)
        past = [key for key in burdens if any(meter.passed and not meter.headroom for meter in now[key].meters)]
        return add_up(burdens[key] for key in past), add_up(burdens.values())

    def essentials(self) -> tuple[Linear, Linear]:
        """In lightening: the oil and arrows kept without a lamp or bow, and how much the last of things are missed."""
        left = [
            (flow.row.item, units)
            for flow in self.flows
            for offer, units in flow.arriving
            if site(offer.spot) == GROUND
        ]
        if not left:
            return constant(0), constant(0)
        return essentials(self.program, self.request.party.by_id[self.request.judged[0]], left)

    def levels_gained(self) -> Linear:
        """As a goal, it keeps a level that is allowed from being spent for nothing."""
        start = self.program.complete([])
        return add_up(self.program.positive_part(level.plus(-level.at(start))) for level in self.levels.values())

    def settle(self, point: Point) -> Point:
        """Makes as many units leave as arrive, where a huge stack was solved in fractions and rounded."""
        for leaving, arriving in self.flows:
            gone, come = ([one for _, units in side for one in units.terms] for side in (leaving, arriving))
            if surplus := sum(point[one] for one in gone) - sum(point[one] for one in come):
                point[max(gone if surplus > 0 else come, key=point.__getitem__)] -= abs(surplus)
        return point

    def all_left(self) -> Point:
        """Everything that may be left behind is."""
        point = [0] * len(self.program.bounds.upper)
        for leaving, arriving in self.flows:
            for ground in (one for offer, units in arriving if site(offer.spot) == GROUND for one in units.terms):
                for row, units in leaving:
                    [variable] = units.terms
                    point[variable] = row.item.quantity
                    point[ground] += row.item.quantity
        return point

    @cached_property
    def effort(self) -> dict[int, float]:
        """A stand-in for the number of moves that needs no more variables: a stack counts by the share that goes."""
        costs: dict[int, float] = {}
        for flow in self.flows:
            share = 1 / flow.row.item.quantity
            for row, units in flow.leaving:
                costs |= dict.fromkeys(units.terms, 0 if self.request.is_loot(row) else share)
            for offer, units in flow.arriving:
                costs |= dict.fromkeys(
                    units.terms, share * (0.01 + offer.awkwardness / 200 + 3 * (offer.intrusive + offer.clumsy))
                )
        return costs

    def tidiness(self) -> tuple[Linear, Linear]:
        """By row: few moves and then whole stacks; and natural places. Taking loot is no trouble, but dividing it is.

        These add variables that would only slow the earlier goals, so ask once those are met.
        """
        program, moves, splits, places = self.program, [], [], list[tuple[Exact, Linear]]()
        for [(row, gone)], arriving in self.flows:
            several = row.item.quantity > 1
            used = [program.is_positive(units) if several else units for _, units in arriving]
            places += [(1 + offer.awkwardness, flag) for (offer, _), flag in zip(arriving, used, strict=True)]
            if not self.request.is_loot(row):
                moves += used
            elif several:
                moves.append(program.positive_part(add_up(used).plus(-1)))
            if several and used:
                remains = program.is_positive(constant(row.item.quantity).minus(gone))
                splits.append(program.positive_part(add_up([remains, *used]).plus(-1)))
        return add_up(splits).minus(add_up(moves), -1 - len(splits)), combine(places)
