"""What PyInstaller cannot find by itself: our data, and a library of the solver."""

import sys
from base64 import b64decode
from collections.abc import Iterator
from compileall import compile_dir
from importlib import import_module, metadata
from io import BytesIO
from pathlib import Path
from zipfile import ZipFile

from bundle import Entry


def tree(folder: Path) -> Iterator[Entry]:
    for path in sorted(folder.rglob("*")):
        if path.is_file() and path.suffix not in (".py", ".pyc"):
            yield str(path.relative_to(folder.parent)), str(path), "DATA"


def data(top: Path) -> list[Entry]:
    return [*tree(top / "resources"), *tree(top / "docs")]


def solver_libraries() -> list[Entry]:
    """On Windows numpy has a library of the same name. PyInstaller takes only that one, where highspy never looks."""
    own = [file for file in metadata.files("highspy") or () if file.parts[0] == "highspy.libs"]
    return [(str(Path(file)), str(file.locate()), "BINARY") for file in own]


def compiled_pyside_support(work: Path) -> list[Entry]:
    """PySide holds some of its Python as source, and compiles it at every start unless it finds it in files.dir."""
    import_module("PySide6.QtCore")
    packed = b64decode("".join(sys.modules["signature_bootstrap"].zipstring_sequence))
    folder = work / "shiboken6"
    with ZipFile(BytesIO(packed)) as archive:
        archive.extractall(folder / "files.dir")
    # Its writer of type stubs is imported with the rest, and takes 10 ms that nobody needs.
    next(folder.rglob("pyi_generator.py")).write_text("")
    # Its parser of signatures compiles a huge pattern, which only an error's message needs.
    parser = next(folder.rglob("signature/parser.py"))
    lazy = parser.read_text().replace("arglistParser = ArglistParser()", "")
    parser.write_text(lazy.replace("arglistParser.parse(", "ArglistParser().parse("))
    compile_dir(folder, legacy=True, quiet=1, ddir="shiboken6")
    return [(str(path.relative_to(work)), str(path), "DATA") for path in sorted(folder.rglob("*.pyc"))]
