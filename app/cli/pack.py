"""`haversack pack`: balance the party, haul from a stash, or lighten one carrier."""

import argparse
import sys
from functools import partial
from pathlib import Path

from app import DONE, UNMET, autopack
from app.autopack.job import Job
from app.autopack.watch import USUAL_SECONDS
from app.cli.arguments import add_output, add_ruleset, carrier_named, meant, number, read_party
from app.cli.check import table
from app.storage import party_file
from models.errors import BadInput
from models.numbers import Numeric
from models.units import Units, listed
from rulesets import registry
from rulesets.judge import Judge

_LINE = 40


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", type=Path, help="a party file")
    add_output(parser)
    add_ruleset(parser)
    question = parser.add_mutually_exclusive_group()
    question.add_argument("--carrier", metavar="NAME", help="repack only this carrier's own gear")
    question.add_argument("--haul", metavar="STASH", help="take the most value from this stash")
    question.add_argument("--lighten", metavar="CARRIER", help="put the least value on the ground to reach the level")
    parser.add_argument("--group", metavar="NAME", help="who balances or hauls (default: those outside any group)")
    parser.add_argument("--max-level", metavar="N", help="the highest level for --haul or --lighten (default 0)")
    parser.add_argument("--all-gear", action="store_true", help="let personal gear change hands, or be left behind")
    parser.add_argument("--leave-armor", action="store_true", help="let --lighten leave worn armor, if it has to")
    parser.add_argument("--self-propelled", action="store_true", help="load vehicles with no team too, such as boats")
    parser.add_argument("--seconds", metavar="N", help=f"the longest that it may take (default {USUAL_SECONDS})")
    parser.epilog = "With none of --carrier, --haul and --lighten, the whole party is balanced."


def run(options: argparse.Namespace) -> int:
    level, seconds = _level(options), _seconds(options)
    party = read_party(options)
    group = party.usual_group if options.group is None else meant(options.group, party.groups, "group", options.file)
    if options.haul is not None:
        stash = carrier_named(party, options.haul, options.file, stash=True)
        question = partial(autopack.haul, party, stash, level, group=group)
    elif options.lighten is not None:
        question = partial(
            autopack.lighten, party, carrier_named(party, options.lighten, options.file, stash=False), level
        )
    else:
        carrier = None if options.carrier is None else carrier_named(party, options.carrier, options.file, stash=False)
        question = partial(autopack.balance, party, carrier, group=group)
    wishes = autopack.Wishes(options.all_gear, self_propelled=options.self_propelled, armor=options.leave_armor)
    plan = _wait_for(Job(partial(question, wishes=wishes), seconds))
    party_file.save(plan.party, options.output)
    print(_report(plan, registry.units(party)))
    print(f"\nWrote {options.output}" + ("" if plan.met else ", with the nearest plan"))
    return DONE if plan.met and all(verdict.legal for verdict in Judge(plan.party).all()) else UNMET


def _wait_for(job: Job[autopack.Plan]) -> autopack.Plan:
    """On a terminal, shows the progress on one line, which is wiped at the end."""
    # The usual stream would not let a carriage return through.
    terminal = sys.__stderr__ if sys.__stderr__ and sys.__stderr__.isatty() else None
    try:
        while True:
            job.thread.join(0.25)
            if not job.thread.is_alive():
                break
            if terminal:
                text, done = job.progress
                print(f"\r{done:4.0%} {text}".ljust(_LINE), end="", file=terminal, flush=True)
    finally:
        job.cancel()
        if terminal:
            print("\r".ljust(_LINE), end="\r", file=terminal, flush=True)
    if job.error:
        raise job.error
    assert job.plan
    return job.plan


def _seconds(options: argparse.Namespace) -> float:
    if options.seconds is None:
        return USUAL_SECONDS
    if not (seconds := float(number("--seconds", options.seconds, Numeric()))):
        raise BadInput("--seconds must be above 0")
    return seconds


def _level(options: argparse.Namespace) -> int:
    if options.max_level is None:
        return 0
    if options.haul is None and options.lighten is None:
        raise BadInput("--max-level goes with --haul or --lighten: a balance makes the levels as low as they go")
    return int(number("--max-level", options.max_level, Numeric(whole=True)))


def _report(plan: autopack.Plan, units: Units) -> str:
    lines = [f"{plan.headline(units)}. {plan.quality(units)}"]
    lines += [f"  {plan.what(move)}: {plan.where(move.source)} → {plan.where(move.target)}" for move in plan.moves]
    if plan.left:
        lines += ["", f"Left behind: {listed([item.title for item in plan.left])}"]
    if plan.obstacles:
        lines += ["", "In the way:", *(f"  {obstacle.text(units)}" for obstacle in plan.obstacles)]
    if notes := plan.notes():
        lines += ["", *notes, *["Add --all-gear to allow that."] * bool(plan.all_gear)]
        lines += ["Add --self-propelled for vehicles that move by themselves."] * bool(plan.idle)
    if plan.armor:
        lines += ["", f"{plan.armor.name} is worn, so it stays on. Add --leave-armor to let it go."]
    return "\n".join([*lines, "", table(Judge(plan.party))])
