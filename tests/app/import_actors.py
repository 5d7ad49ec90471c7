"""What the tests of imported characters share."""

import json

from app.imports.source import Source
from app.library.catalogue import Catalogue
from app.storage import party_file

CATALOGUE = Catalogue()


def read(document):
    imported = Source(json.dumps(document)).read(CATALOGUE)
    assert party_file.loads(party_file.dumps(imported.party).encode()) == imported.party
    return imported


def stats(imported):
    return imported.party.carriers[0].stats[imported.party.ruleset]


def with_effect(mode=4, value="21", effect=(), **keys):
    change = {"key": "system.abilities.str.value", "mode": mode, "value": value}
    girdle = {"name": "Girdle", "type": "equipment", "system": {"equipped": True, "weight": 1, **keys}}
    girdle["effects"] = [{"transfer": True, "changes": [change], **dict(effect)}]
    return {"name": "Pip", "type": "character", "system": {"abilities": {"str": {"value": 10}}}, "items": [girdle]}
