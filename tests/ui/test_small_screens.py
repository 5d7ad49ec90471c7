"""Every dialog and page fits a small screen in a large font. Fonts are cached, so this takes its own process."""

import subprocess
import sys


def too_big():
    from PySide6.QtWidgets import QApplication

    application = QApplication([])
    font = application.font()
    font.setPointSize(20)
    application.setFont(font)

    from app.imports.source import Source
    from app.session.document import sample_party
    from app.storage.preferences import Preferences
    from ui.importing.dialog import ImportDialog
    from ui.money.basket import BasketDialog
    from ui.money.loot import SellLootDialog
    from ui.money.pay import PayDialog
    from ui.money.shop import ShopDialog
    from ui.money.split import SplitDialog
    from ui.npcs.dialog import NpcDialog
    from ui.npcs.role_editor import RoleEditor
    from ui.pages.index import PAGE_NAMES, build_page
    from ui.printing.dialog import PrintDialog
    from ui.setting.rules_editor import RulesEditor
    from ui.sharing.dialog import ShareDialog
    from ui.shell import help
    from ui.shell.window import Window
    from ui.starting.dialog import NewPartyDialog
    from ui.style import theme

    theme.install_style()
    theme.apply("light")
    window = Window(sample_party(), Preferences())
    controller = window.controller
    stack = next(found.item for found in controller.carrier.index.values() if found.item.quantity > 1)
    dialogs = [
        *(dialog(controller, window) for dialog in (NpcDialog, PrintDialog, NewPartyDialog, RulesEditor)),
        RoleEditor(controller, "", None, window),
        ImportDialog(controller, Source("Item,Qty,Weight\nTorch,3,x\n"), window),
        ShareDialog(controller, stack, window),
        PayDialog(controller, window, "hand_over", controller.carrier.id),
        BasketDialog(controller, window, None, controller.carrier.id),
        SellLootDialog(controller, window, controller.carrier.id),
        SplitDialog(controller, window),
        ShopDialog(controller, window),
        help.open_page(window, "players-guide.md"),
        help.open_shortcuts(window, window.commands.menus),
        help.open_about(window),
    ]
    pages = [
        build_page(name, controller, window.dragging, window.preferences) for name in PAGE_NAMES if name != "Board"
    ]
    found = []
    for widgets, width, height in ((dialogs, 950, 460), (pages, 600, 360)):
        for widget in widgets:
            widget.show()
            widget.resize(width, height)
            application.processEvents()
            if widget.width() > width or widget.height() > height:
                found.append((widget.windowTitle() or type(widget).__name__, widget.size().toTuple()))
    return found


def test_everything_fits_960_by_500_at_20_points():
    code = "import os, tests.ui.test_small_screens as this; print(this.too_big(), flush=True); os._exit(0)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True, timeout=100).strip() == "[]"
