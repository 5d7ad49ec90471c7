"""Asking for files. Every dialog starts in the folder that was last used."""

import re
from collections.abc import Mapping
from pathlib import Path

from PySide6 import QtCore, QtWidgets
from PySide6.QtWidgets import QWidget

from app.storage import files
from ui.widgets import plain

_last: Path | None = None


def remember(path: Path) -> Path:
    global _last
    _last = path.absolute().parent
    return path


def _folder() -> Path:
    paths = QtCore.QStandardPaths
    documents = Path(paths.writableLocation(paths.StandardLocation.DocumentsLocation))
    return _last or (documents if documents.is_dir() else Path.home())


def to_open(parent: QWidget | None, title: str, kinds: str) -> Path | None:
    name = QtWidgets.QFileDialog.getOpenFileName(parent, title, str(_folder()), f"{kinds};;All files (*)")[0]
    return remember(Path(name)) if name else None


def several_to_open(parent: QWidget | None, title: str, kinds: str) -> list[Path]:
    return [
        remember(Path(name)) for name in QtWidgets.QFileDialog.getOpenFileNames(parent, title, str(_folder()), kinds)[0]
    ]


def to_save(parent: QWidget | None, title: str, name: str, formats: Mapping[str, str]) -> Path | None:
    """`formats` has titles by suffix. A suffix that is typed wins over the chosen type, which any other name gets."""
    filters, first = {f"{kind} (*{suffix})": suffix for suffix, kind in formats.items()}, next(iter(formats))
    stem = " ".join(re.sub(r'[\x00-\x1f<>:"/\\|?*]', " ", name).split())[:60].strip(". ") or "Party"
    # Not every desktop changes a proposed suffix when another file type is chosen.
    proposed = _folder() / (stem + first if len(formats) == 1 else stem)
    chosen, chosen_filter = QtWidgets.QFileDialog.getSaveFileName(parent, title, str(proposed), ";;".join(filters))
    if not chosen:
        return None
    if (path := remember(Path(chosen))).suffix.lower() in formats:
        return path
    path = path.with_name(path.name + filters.get(chosen_filter, first))
    # The dialog has asked only about the name as it was typed.
    return None if files.exists(path) and not plain.ask(parent, f"{path.name} already exists.", "Replace") else path
