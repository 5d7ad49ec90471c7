"""`haversack provision`: add and pack the supplies that a journey lacks."""

import argparse

from app import DONE, UNMET
from app.cli.arguments import add_output, carrier_named, catalogue_of, number, write_party
from app.cli.check import table
from app.cli.journey import add_trip, read_trip
from app.cli.streams import warn
from app.journey import bill, supplies
from app.journey.provision import HELPERS, Order, provision, read_room, with_one_more
from app.trade import purse
from models.errors import BadInput
from models.numbers import Numeric
from models.units import MONEY, POUNDS, counted, listed
from rulesets import registry
from rulesets.judge import Judge


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_trip(parser)
    add_output(parser)
    parser.add_argument("--max-level", metavar="N", default="0", help="the highest level for anyone (default 0)")
    parser.add_argument("--room", metavar="LOAD", default="0", help="keep room for so much loot, in the game's unit")
    payer = parser.add_mutually_exclusive_group()
    payer.add_argument("--from", dest="payer", metavar="NAME", help="who pays (default: nothing is paid)")
    payer.add_argument("--share-cost", action="store_true", help="pay from the party's coins, then from all purses")


def run(options: argparse.Namespace) -> int:
    level = int(number("--max-level", options.max_level, Numeric(whole=True)))
    party, trip, days = read_trip(options)
    units = registry.units(party)
    try:
        room = read_room(options.room, registry.of(party), units)
    except BadInput as error:
        raise BadInput(f"--room: {error}") from None
    payer = None if options.payer is None else carrier_named(party, options.payer, options.file)
    plan = provision(party, order := Order(trip, days, level, room))
    members = [one.id for one in supplies.company(party, trip.group)]
    try:
        after = bill.paid(plan.party, plan.cost, bill.TOGETHER if options.share_cost else payer, members)
    except purse.TooLight as refusal:
        warn(f"{refusal}; nothing was written")
        return UNMET
    write_party(party, after, f"Provision for {counted(plan.reach, 'day')}", options.output)

    print(f"Supplies for {plan.reach} of {counted(plan.days, 'day')}, for {units.amount(plan.cost, MONEY)}.")
    for item, spot, source, _ in bill.lines(plan):
        carrier, verb = party.by_id[spot.carrier], "Move" if source else "Buy"
        print(f"  {verb} {item.title} → {carrier.name} › {registry.of(party).spot_title(carrier, spot)}")
    if plan.poured:
        print(f"  Fill their vessels with {units.amount(plan.poured, POUNDS)} of water")
    if plan.unsold:
        print(f"The catalogue has nothing that gives {listed(list(plan.unsold))}.")
    if plan.over:
        print(f"Illegal or above level {level} even so: {listed([party.by_id[key].name for key in plan.over])}")
    for name in HELPERS if plan.lacks_room else ():
        if (entry := catalogue_of(party).find(name)) and entry.carrier:
            print(f"With one more {name.lower()}: {counted(with_one_more(party, order, entry.carrier).reach, 'day')}.")
    print(f"\n{table(Judge(after))}\n\nWrote {options.output}" + ("" if plan.met else ", with the nearest plan"))
    return DONE if plan.met else UNMET
