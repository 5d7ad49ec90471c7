"""Opening the dialogs. Each is loaded on first use, since the first window shows none of them."""

from pathlib import Path

from PySide6.QtWidgets import QWidget

from app.session.controller import Controller
from ui.shell.commands import Menus


def open_import(controller: Controller, parent: QWidget, source: Path | str | None = None) -> None:
    from ui.importing import dialog

    dialog.open_import(controller, parent, source)


def open_export(controller: Controller, parent: QWidget) -> None:
    from ui.printing import saving

    saving.export_party(controller, parent)


def open_print(controller: Controller, parent: QWidget, *only: str) -> None:
    from ui.printing import dialog

    dialog.open_print(controller, parent, *only)


def open_npcs(controller: Controller, parent: QWidget) -> None:
    from ui.npcs import dialog

    dialog.open_npcs(controller, parent)


def open_encounter(controller: Controller, parent: QWidget) -> None:
    from ui.npcs import dialog

    dialog.open_npcs(controller, parent, encounter=True)


def open_hoard(controller: Controller, parent: QWidget) -> None:
    from ui.npcs import dialog

    dialog.open_npcs(controller, parent, hoard=True)


def save_as_role(controller: Controller, parent: QWidget) -> None:
    from ui.npcs import roles

    roles.save_as_role(controller, parent)


def open_autopack(controller: Controller, parent: QWidget) -> None:
    from ui.autopack import dialog

    dialog.open_autopack(controller, parent)


def look_for_a_way(controller: Controller, parent: QWidget) -> None:
    from ui.autopack import dialog

    if controller.carrier:
        dialog.open_autopack(controller, parent).look_for_a_way(controller.carrier)


def open_rules_editor(controller: Controller, parent: QWidget) -> None:
    from ui.setting import rules_editor

    rules_editor.open_editor(controller, parent)


def load_setting(controller: Controller, parent: QWidget, path: Path) -> None:
    from ui.setting import files

    files.load(controller, parent, path)


def open_rules_page(controller: Controller, parent: QWidget) -> None:
    from ui.shell import help

    help.open_rules_page(parent, controller.party)


def open_manual(parent: QWidget, page: str) -> None:
    from ui.shell import help

    help.open_page(parent, page)


def open_shortcuts(parent: QWidget, menus: Menus) -> None:
    from ui.shell import help

    help.open_shortcuts(parent, menus)


def open_about(parent: QWidget) -> None:
    from ui.shell import help

    help.open_about(parent)
