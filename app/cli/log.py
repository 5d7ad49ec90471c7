"""`haversack log`: the journal, as the players may read it."""

import argparse
import json
from pathlib import Path

from app import DONE
from app.cli.arguments import add_ruleset, meant, read_party
from app.cli.check import as_number
from app.trade import purse, reading
from models.edits.secrets import for_players


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", type=Path, help="a party file")
    add_ruleset(parser)
    parser.add_argument("--json", action="store_true", help="print JSON")
    parser.add_argument("--carrier", metavar="NAME", help="only what concerns this one")
    parser.add_argument("--find", metavar="TEXT", default="", help="only things, titles and notes with this in them")
    parser.add_argument("--money", action="store_true", help="only cash")
    parser.add_argument("--gm-notes", action="store_true", help="include hidden carriers and the GM's private notes")


def run(options: argparse.Namespace) -> int:
    party = read_party(options)
    party = party if options.gm_notes else for_players(party)
    person = ""
    if options.carrier is not None:
        names = dict.fromkeys([*party.by_name, *(name for entry in party.journal for name in sorted(entry.names))])
        person = meant(options.carrier, names, "carrier", options.file)
    wanted = reading.Filter(person, options.find, options.money)
    if options.json:
        entries = [
            {"at": entry.minute, "kind": entry.kind, "title": entry.title, "events": [one._asdict() for one in events]}
            for entry in party.journal
            if (events := wanted.events(entry)) is not None
        ]
        print(json.dumps({"entries": entries}, default=as_number))
    else:
        text = "\n".join(reading.lines(party.journal, purse.money_of(party), wanted))
        print(text or ("Nothing in the journal matches." if party.journal else "The journal is empty."))
    return DONE
