"""Files that cannot be imported are told by name."""

import json

import pytest

from app.imports.source import Source
from models.errors import BadInput
from tests.app.import_actors import CATALOGUE, with_effect
from tests.workbooks import archive


@pytest.mark.parametrize(
    ("data", "name"),
    [
        (json.dumps(with_effect() | {"_stats": {"systemId": "pf1"}}), "the system “pf1”"),
        (json.dumps(with_effect() | {"type": "hero"}), "another system"),
        (json.dumps([with_effect(), with_effect()]), "several Foundry actors"),
        ('{"character": {"attribs": []}}', "Roll20"),
        ("<!DOCTYPE html><html></html>", "HTML"),
        ("<gear><item>Torch</item></gear>", "XML"),
        (b"\x89PNG\r\n", "a picture"),
        (archive({"word/document.xml": ""}), "a document"),
    ],
    ids=lambda value: value if len(value) < 25 else "",
)
def test_other_formats_are_refused_by_name(tmp_path, data, name):
    (path := tmp_path / "gear").write_bytes(data if isinstance(data, bytes) else data.encode())
    with pytest.raises(BadInput, match=name):
        Source(path).read(CATALOGUE)
