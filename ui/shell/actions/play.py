"""Menus for play: rulesets, loadouts and upkeep."""

from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtGui import QAction, QActionGroup
from PySide6.QtWidgets import QWidget

from app.session import upkeep
from app.session.controller import Controller
from app.session.upkeep import PlannedEdit, loadout_edit, perform
from models.edits import loadouts
from rulesets import registry
from rulesets.judge import Judge
from rulesets.ledger.explain import full_label
from ui.shell import dialogs
from ui.shell.actions import journey
from ui.widgets import plain
from ui.widgets.previews import PreviewMenu

# A menu has time for the outcomes of so many rows, where judging a carrier is worth some of them.
_MOST_FORESEEN, _ROWS_TO_A_CARRIER = 1200, 20
_REST_MS = 50


def _foresee(menu: PreviewMenu, action: QAction, ruleset_id: str) -> None:
    """Reading a ruleset takes several frames the first time, so it is done between the pointing and the click."""
    controller = menu.controller
    if menu.activeAction() is action and (carrier := controller.carrier):
        verdict = Judge(controller.party, ruleset_id)[carrier.id]
        action.setToolTip(plain.tooltip(f"{carrier.name}: {full_label(verdict)}"))


def fill_rulesets(window: QWidget, menu: PreviewMenu) -> None:
    controller, group = menu.controller, QActionGroup(menu)
    for key, title in registry.titles(controller.party).items():
        action = group.addAction(menu.addAction(plain.menu_text(title), partial(controller.switch_ruleset, key)))
        action.setCheckable(True)
        action.setChecked(key == controller.party.ruleset)
        action.hovered.connect(partial(QTimer.singleShot, _REST_MS, action, partial(_foresee, menu, action, key)))
    menu.addSeparator()
    text = "Edit your rules…" if controller.party.setting.rules else "Write your own…"
    menu.addAction(text, lambda: dialogs.open_rules_editor(controller, window))


def fill_loadouts(menu: PreviewMenu) -> None:
    controller, party = menu.controller, menu.controller.party
    for loadout in party.loadouts:
        action = menu.offer_if_time(loadout.name, partial(loadout_edit, party, loadout.name))
        action.setCheckable(True)
        action.setChecked(loadout.name == party.loadout and loadouts.is_followed(party))
    menu.addSeparator()

    def save(name: str | None) -> None:
        if name and name.strip():
            controller.attempt(f"Save loadout {name}", lambda party: loadouts.save(party, name))

    menu.addAction(
        "Save this arrangement as…",
        lambda: save(plain.ask_text(menu.window(), "Save loadout", "Name, such as Town or Delve:")),
    )
    if party.loadout:
        menu.addAction(plain.menu_text(f"Update {party.loadout}"), partial(save, party.loadout))
        menu.addAction(
            plain.menu_text(f"Delete {party.loadout}"),
            lambda: controller.apply(f"Delete loadout {party.loadout}", loadouts.delete(party, party.loadout)),
        )


def _members(controller: Controller, everyone: bool) -> list[str]:
    if everyone:
        return upkeep.side_of(controller.party, controller.carrier)
    return [controller.carrier.id] if controller.carrier else []


def pack_edit(controller: Controller, *, everyone: bool = False) -> PlannedEdit | None:
    """Dropping, if there is anything to drop; else picking up."""
    return next(iter(upkeep.pack_edits(controller.party, _members(controller, everyone))), None)


def toggle_packs(controller: Controller, *, everyone: bool = False) -> None:
    if planned := pack_edit(controller, everyone=everyone):
        perform(controller, planned)
    else:
        controller.refuse("There is no backpack, rucksack, bag or saddlebags to drop or pick up")


def fill_upkeep(menu: PreviewMenu, *, everyone: bool) -> None:
    controller = menu.controller
    members = _members(controller, everyone)
    edits = upkeep.pack_edits(controller.party, members) + upkeep.play_edits(controller.judge, members)
    at_once = sum(len(controller.party.by_id[key].index) + _ROWS_TO_A_CARRIER for key in members) <= _MOST_FORESEEN
    for planned in edits:
        menu.offer_planned(planned, at_once=at_once)
    journey.offer_upkeep(menu, members, everyone=everyone, at_once=at_once)
    if menu.isEmpty():
        menu.addAction("Nothing to do under this ruleset").setEnabled(False)
