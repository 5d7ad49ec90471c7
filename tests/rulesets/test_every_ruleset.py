"""What holds under every ruleset, a new one included."""

import random
from contextlib import suppress
from fractions import Fraction
from itertools import product
from pathlib import Path

import pytest

from app.storage.party_file import dumps, loads
from models.carrier import KINDS, PLACES, Spot
from models.edits import moves
from models.errors import Refused
from models.numbers import exact
from models.units import KILOGRAM, Units
from rulesets import registry
from rulesets.judge import Judge
from rulesets.ledger.explain import caveats, explain, problem_text, shares
from rulesets.ledger.facts import Where
from rulesets.ledger.fields import labels
from rulesets.ledger.meters import Meter
from rulesets.ledger.pools import fixed
from tests.builders import OWN, RULESETS, party, rules_of, verdict
from tests.rulesets.odd_parties import odd_party

pytestmark = pytest.mark.parametrize("ruleset", RULESETS)
DOCS = Path(__file__).parents[2] / "docs" / "rulesets"
SEEDS = range(15)
HAIR = Fraction(1, 10**9)


class ExactUnits(Units):
    """Writes figures so that they can be read back."""

    def figure(self, value, unit):
        return str(value)

    amount = figure


def meters(ruleset):
    return [(one, meter) for seed in SEEDS for one in Judge(odd_party(ruleset, seed)).all() for meter in one.meters]


def test_names_and_weights_alone_get_a_sensible_estimate(ruleset):
    def judged(**pounds):
        return verdict(
            ruleset,
            rig=[
                {"name": name, "weight": weight, "category": "treasure" if weight == 20 else "gear"}
                for name, weight in pounds.items()
            ],
        )

    light, heavy = judged(Rope=10, Lantern=2, Chalk="0.01"), judged(**{f"Ingot {n}": 20 for n in range(25)})
    assert (light.level, light.legal, light.estimated) == (0, True, True)
    assert heavy.level > 0 or not heavy.legal
    assert caveats(light)


@pytest.mark.parametrize(("below", "above"), list(product(KINDS, KINDS)))
def test_any_carrier_bears_any_other_with_its_load(ruleset, below, above):
    def load(one):
        sizes = {column.key: column.size for column in one.ruleset.columns}
        return sum(meter.pool.value for meter in one.meters if sizes.get(meter.key) == sizes[one.meters[0].key])

    def borne(*rig):
        # The second, since a mount's limit may allow for its first rider.
        return load(verdict(ruleset, kind=below, riders=[{}, {"kind": above, "rig": list(rig)}])) - load(
            verdict(ruleset, kind=below, riders=[{}])
        )

    crate = {"name": "Crate", "category": "treasure", "weight": 20}
    assert borne(crate) - borne() == load(verdict(ruleset, kind=above, rig=[crate])) > 0
    assert (borne() > 0) == (above in ("character", "animal"))


def test_odd_parties_can_be_judged_explained_and_played(ruleset):
    for seed in SEEDS:
        odd = odd_party(ruleset, seed, extreme=True)
        judge = Judge(odd)
        for one in judge.all():
            texts = [one.label, *one.effects(), *caveats(one), *(problem_text(p, Units()) for p in one.problems)]
            for meter in one.meters:
                texts += [meter.rule, *(line.text for line in explain(meter, Units(KILOGRAM)))]
                texts += [meter.reading(Units()) + meter.headroom_text(Units())]
                edges = [edge for edge, _ in meter.ticks()]
                assert edges == sorted(edges)
            for item, spot, inside in one.carrier.index.values():
                if reach := one.reach(item, Where(spot.place, inside)):
                    texts.append(reach.words)
            assert all(isinstance(text, str) for text in texts)
            assert one.carrier.kind != "stash" or (one.level, one.legal) == (0, True)
            for action in one.actions():
                played = Judge(odd.with_carriers(action.carrier))[one.carrier.id]
                assert action.outcome
                assert played.level >= 0
                assert played.carrier.index.keys() == one.carrier.index.keys()


def test_the_explanation_adds_up_at_every_depth(ruleset):
    for _, meter in meters(ruleset):
        lines = explain(meter, ExactUnits())
        for at, line in enumerate(lines):
            end = next((n for n in range(at + 1, len(lines)) if lines[n].depth <= line.depth), len(lines))
            parts = [part for part in lines[at + 1 : end] if part.depth == line.depth + 1]
            # A line with no figure states a step that is no sum: a rounding, lots, or the largest few.
            if parts and all(part.figure for part in parts):
                assert sum(Fraction(part.figure) for part in parts) == Fraction(line.figure), line


def test_the_rows_shares_add_up_to_the_meter(ruleset):
    for seed in SEEDS:
        for carrier in odd_party(ruleset, seed).carriers:
            # Riders are no rows, and a stance or spell on the whole load belongs to none.
            stats = {key: value for key, value in carrier.stats.get(ruleset, {}).items() if key != "stunts"}
            alone = carrier.evolve(on=None, stats={ruleset: stats})
            for meter in Judge(party(ruleset=ruleset).evolve(carriers=(alone,))).all()[0].meters:
                if meter.pool.column:
                    counters = sum(posting.amount for posting in meter.pool.postings if posting.item is None)
                    assert sum(shares(meter).values()) + counters == meter.pool.value
                    assert shares(meter).keys() <= alone.index.keys()


def test_headroom_is_exact(ruleset):
    def level(meter, more):
        pool = fixed(meter.pool.value + more, "")
        return Meter("", "", "", pool, meter.limit_pool, meter.ladder, "", meter.rounding).level

    for _, meter in meters(ruleset):
        if meter.headroom is None:
            assert level(meter, exact("1e6")) == meter.level
        else:
            amount, closed, _ = meter.headroom
            last_free, first_past = (amount - HAIR, amount) if closed else (amount, amount + HAIR)
            assert level(meter, last_free) == meter.level < level(meter, first_past)


def test_the_docs_page_gives_every_key_and_the_licence(ruleset):
    if ruleset == OWN:
        pytest.skip("a user's rules need no page")
    rules, page = registry.get(ruleset), (DOCS / f"{ruleset}.md").read_text("utf-8")
    keys = [key for model in (rules.stats_model, rules.values_model, rules.options_model) for key in labels(model)]
    assert [key for key in keys if f"`{key}`" not in page] == []
    assert " ".join(rules.data.get("licence", "").split()) in " ".join(page.replace("\n>", "\n").split())


def test_a_capacity_holds_at_any_depth_by_true_weight(ruleset):
    def bag(pounds, place="worn", **capacity):
        inner = {"name": "Tin", "category": "bag", "weight": 1, "contents": [{"name": "Pea", "weight": pounds}]}
        return verdict(
            ruleset, **{place: [{"name": "Bag", "category": "bag", "capacity": capacity, "contents": [inner]}]}
        )

    assert [bag(pounds, weight=2).legal for pounds in (1, "1.001")] == [True, False]
    assert [bag(0, units=units).legal for units in (2, 1)] == [True, False]
    assert [bag(0, only=only).legal for only in (["bag", "gear"], ["bag"])] == [True, False]
    grounded = bag(5, "dropped", weight=2)
    assert (grounded.legal, [cap.pool.value for caps in grounded.fills.values() for cap in caps]) == (True, [6])


def test_bearers_share_equally_and_a_litter_must_be_there(ruleset):
    def bearers(how, *others, **first):
        return Judge(party(first, {}, {"on": "A", "with": others, "how": how}, ruleset=ruleset)).all()[:2]

    whole = bearers("carried")[0].meters[0].pool.value
    assert [one.meters[0].pool.value * 2 for one in bearers("carried", "B")] == [whole, whole]
    assert [problem.code for problem in bearers("litter")[0].problems if problem.code == "no_litter"] == ["no_litter"]
    laid = bearers("litter", "B", dragged=[{"name": "Litter", "category": "litter"}])
    assert not any(problem.code == "no_litter" for one in laid for problem in one.problems)


def test_a_vehicles_own_weight_is_for_those_who_move_it(ruleset):
    def judged(weight, how):
        return Judge(
            party({"kind": "animal"}, {"kind": "vehicle", "weight": weight, "on": "A", "how": how}, ruleset=ruleset)
        ).all()

    mule, cart = (one.meters[0].pool.value for one in judged(200, "carried"))
    assert (mule > 0, cart, judged(200, "pulled")[0].meters[0].pool.value < mule) == (True, 0, True)


def test_every_option_stands_under_one_heading(ruleset):
    rules = rules_of(ruleset)
    assert sorted(key for heading in rules.headings for key in heading.options) == sorted(labels(rules.options_model))
    assert labels(rules.options_model).keys() >= set(rules.main_options)


def test_a_verdict_after_any_edits_is_that_of_the_same_party_newly_opened(ruleset):
    def told(party):
        return [
            (
                [explain(meter, ExactUnits()) for meter in one.meters],
                [problem_text(problem, ExactUnits()) for problem in one.problems],
                {key: [cap.pool.value for cap in caps] for key, caps in one.fills.items()},
                (one.remarks, one.house_values, [item.id for item in one.estimated_items]),
            )
            for one in Judge(party).all()
        ]

    def somewhere(carrier):
        bags = (spot._replace(container=bag.id) for bag, spot, _ in carrier.index.values() if bag.is_container)
        return rng.choice([*(Spot(carrier.id, place) for place in PLACES), *bags])

    for seed in range(6):
        rng, now = random.Random(seed), odd_party(ruleset, seed)
        rows = [row.item for one in now.carriers for row in one.index.values() if row.item.stacks]
        for _ in range(25):
            told(now)
            moved = [key for key in rng.choice(now.carriers).index if rng.random() < 0.1]
            with suppress(Refused):
                now = moves.move(now, moved, somewhere(rng.choice(now.carriers[:2])))
            told(now)
            with suppress(Refused):
                counted = [key for key in rng.choice(now.carriers[:2]).index if rng.random() < 0.3]
                now = moves.adjust_quantity(now, counted, rng.choice((-2, -1, 1, 7)))
            more = [rng.choice(rows).fresh().evolve(name=rng.choice("pqrs"), notes=str(at)) for at in range(4)]
            before, now = now, moves.put(now, more, somewhere(rng.choice(now.carriers[:2])))
            if rng.random() < 0.3:
                told(before)
                assert told(now) == told(loads(dumps(now)))
