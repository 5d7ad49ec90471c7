"""`haversack merge`: bring in what changed in a players' copy since it was handed out."""

import argparse
from pathlib import Path

from app import DONE, UNMET
from app.cli.arguments import add_output, add_ruleset, read_party, write_party
from app.copies import words
from app.copies.handing_out import take_back
from app.copies.merging import merge
from app.storage import files, party_file
from models.errors import BadInput
from rulesets import registry


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", type=Path, help="the GM's party file")
    parser.add_argument("copy", metavar="COPY", type=Path, help="a players' copy of it")
    add_output(parser)
    add_ruleset(parser)
    parser.add_argument("--theirs", action="store_true", help="settle conflicts for the player (default: for the GM)")


def run(options: argparse.Namespace) -> int:
    party, copy = read_party(options), party_file.load(options.copy)
    if files.same(options.output, options.copy):
        raise BadInput(f"{options.output}: is the players' copy, and would get the GM's secrets; choose another name")
    try:
        back = take_back(party, copy)
    except BadInput as error:
        raise BadInput(f"{options.copy}: {error}") from None
    result = merge(party, back)
    if options.theirs:
        result = merge(party, back, {conflict.key for conflict in result.conflicts})
    write_party(party, result.party, "Merge a players' copy", options.output)
    print("\n".join(words.changes(back, party, registry.units(party))) or "Nothing in it has changed.")
    for conflict in result.conflicts:
        subject, ours, theirs = words.sides(conflict, result.party)
        print(
            f"Conflict: {subject}. Yours: {ours}. Theirs: {theirs}. {'Theirs' if options.theirs else 'Yours'} stands."
        )
    print(f"Wrote {options.output}")
    return UNMET if result.conflicts else DONE
