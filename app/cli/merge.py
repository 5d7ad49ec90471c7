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
from rulesets.judge import Judge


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
    result, theirs = merge(party, back), set[str]()
    # An answer can raise another conflict.
    while options.theirs and (unsettled := {conflict.key for conflict in result.conflicts} - theirs):
        result = merge(party, back, theirs := theirs | unsettled)
    write_party(party, result.party, "Merge a players' copy", options.output)
    print("\n".join(words.changes(back, party, result, registry.units(party))) or "Nothing in it has changed.")
    for conflict in result.conflicts:
        subject, *sides = words.sides(conflict, result.party)
        stands = "Theirs" if options.theirs else "Yours"
        print(f"Conflict: {subject}. Yours: {sides[0]}. Theirs: {sides[1]}. {stands} stands.")
    for line in (illegal := words.illegal(Judge(party), Judge(result.party))):
        print(line)
    print(f"Wrote {options.output}")
    return UNMET if result.conflicts or illegal else DONE
