"""The licences folder: ours, and that of everything that really is in the bundle."""

import os
import platform
import re
import shutil
import sys
import sysconfig
import warnings
from collections.abc import Iterable, Iterator
from importlib import metadata
from pathlib import Path
from typing import NamedTuple

from bundle import Entry
from bundle.pruning import is_from_system
from rulesets import registry

# Qt's wheels carry no licence text. Debian and Ubuntu have one here; elsewhere the variable names a copy.
_COMMON = Path(os.environ.get("HAVERSACK_LICENCE_TEXTS", "/usr/share/common-licenses"))
_QT_PACKAGES = ("pyside6_essentials", "shiboken6")
_QT_NOTICE = """Qt {0}, PySide6 and Shiboken are copyright The Qt Company Ltd. and other contributors.
Haversack uses them under version 3 of the GNU Lesser General Public License. LICENCE.txt holds that licence,
and the GNU General Public License that it extends.

Qt's and PySide6's own libraries are unchanged. Two things that come with them are not:
  Shiboken's embedded Python is also supplied compiled, in shiboken6/files.dir. In that copy pyi_generator,
  which writes type stubs, is empty, and the parser of signatures compiles its pattern at first use.
  Delete that folder, and Shiboken uses its original.
  On Linux, ICU's libraries have no debugging symbols, and the tables that Qt never reads are zeros.
Haversack's source makes both changes, in .ci/bundle/.

All are shared libraries, in the PySide6 and shiboken6 folders of the folder build. You may replace them with
your own, or build Haversack again around yours.

Their source:
  https://download.qt.io/official_releases/qt/
  https://download.qt.io/official_releases/QtForPython/

Qt holds work by others, among them ICU, PCRE2, HarfBuzz, FreeType, libpng and zlib. Their notices:
  https://doc.qt.io/qt-6/licenses-used-in-qt.html
"""


class Part(NamedTuple):
    name: str
    version: str
    texts: list[Path]


def _python() -> Part:
    places = (Path(sysconfig.get_path("stdlib")), Path(sys.base_prefix))
    return Part("Python", platform.python_version(), [path for one in places for path in one.glob("LICENSE*.txt")])


def _packages(entries: list[Entry]) -> Iterator[Part]:
    owners = metadata.packages_distributions()
    # PyInstaller's loader is in every executable.
    names = {"pyinstaller"} | {owner for name, _, _ in entries for owner in owners.get(re.split(r"\W", name)[0], ())}
    for name in sorted(names, key=str.lower):
        if name.lower() not in ("haversack", *_QT_PACKAGES):
            files = [one for one in metadata.files(name) or () if one.parts[0].endswith(".dist-info")]
            texts = [Path(one.locate()) for one in files if re.search("licen[cs]e|copying", str(one), re.IGNORECASE)]
            yield Part(name, metadata.version(name), texts)


def _system_libraries(entries: list[Entry]) -> Iterator[Part]:
    """By the lists that Debian's package manager keeps."""
    bundled = {Path(source).name for _, source, _ in entries if is_from_system(source or "")}
    for listing in sorted(Path("/var/lib/dpkg/info").glob("lib*.list")) if bundled else ():
        if bundled.intersection(line.rpartition("/")[2] for line in listing.read_text("utf-8").splitlines()):
            package = listing.stem.partition(":")[0]
            yield Part(package, "", [Path("/usr/share/doc", package, "copyright")])


def gather(top: Path, entries: Iterable[Entry], folder: Path) -> Path:
    entries = list(entries)
    qt = Part("Qt", metadata.version(_QT_PACKAGES[0]), [_COMMON / "LGPL-3", _COMMON / "GPL-3"])
    icons = Part("lucide", "", [top / "resources" / "icons" / "LICENCE.txt"])
    parts = [
        Part("Haversack", "", [top / "LICENSE"]),
        qt,
        _python(),
        icons,
        Part("rulesets", "", [top / "docs" / "open-game-license.md"]),
        *_packages(entries),
        *_system_libraries(entries),
    ]
    shutil.rmtree(folder, ignore_errors=True)
    for name, version, texts in parts:
        (folder / name).mkdir(parents=True)
        present = [text for text in texts if text.exists()]
        if not present:
            warnings.warn(f"no licence text for {name}, so this build is not fit to hand out", stacklevel=1)
            continue
        with (folder / name / "LICENCE.txt").open("wb") as file:
            file.write(f"{name} {version}".strip().encode() + b"\n")
            for text in present:
                file.write(f"\n{'=' * 20} {text.name} {'=' * 20}\n\n".encode() + text.read_bytes())
    (folder / "Qt" / "NOTICE.txt").write_text(_QT_NOTICE.format(qt.version), "utf-8")
    credits = (f"{title}: {source}.\n\n{licence}".strip() for title, source, licence in registry.notices())
    (folder / "rulesets" / "NOTICE.txt").write_text("\n\n\n".join(credits) + "\n", "utf-8")
    return folder
