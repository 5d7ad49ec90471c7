"""Making Qt's actions and menus from the table of commands, and keeping them up to date."""

from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple

from PySide6.QtCore import QObject, QPoint, Qt
from PySide6.QtGui import QAction, QKeySequence, QShortcut
from PySide6.QtWidgets import QMainWindow, QMenu, QWidget

from app.session.controller import Controller
from ui.widgets import plain
from ui.widgets.field_keys import FieldKeys
from ui.widgets.menu import Menu
from ui.widgets.previews import PreviewMenu
from ui.widgets.row_editor import finish_typing


class Command(NamedTuple):
    key: str
    text: str
    run: Callable[[], object] | None = None
    # Separated by spaces.
    shortcuts: str = ""
    when: Callable[[], object] | None = None
    # Where the focus must be for its shortcuts to work: "board", "party", or anywhere.
    scope: str = ""
    # In place of `run`, for a submenu.
    fill: Callable[[PreviewMenu], None] | None = None
    checked: Callable[[], bool] | None = None
    # Whether it leaves its menu when it cannot be used, since many parties never have a use for it.
    rare: bool = False
    # Its text, where that depends on the game.
    named: Callable[[], str] | None = None


# None is a separator.
Menus = dict[str, list[Command | None]]


class Commands(QObject):
    def __init__(
        self, window: QMainWindow, controller: Controller, menus: Menus, scopes: Mapping[str, QWidget]
    ) -> None:
        super().__init__(window)
        self._window, self._controller, self._scopes = window, controller, scopes
        self.menus = menus
        FieldKeys(window)
        self._met: dict[Callable[[], object], bool] = {}
        self._actions: dict[str, QAction] = {}
        self._changing: list[Command] = []
        # Many commands share one condition.
        self._conditions: dict[Callable[[], object], list[Command]] = {}
        self._bar = {title: Menu(title, window) for title in menus}
        self._declared = {one.key: (one, self._bar[title]) for title in menus for one in menus[title] if one}
        for menu in self._bar.values():
            window.menuBar().addMenu(menu)
            menu.aboutToShow.connect(self._name_steps)

    def __getitem__(self, key: str) -> QAction:
        return self._actions.get(key) or self._make(*self._declared[key])

    def fill_menus(self) -> None:
        """Once. Until then there are only the actions that have been asked for, such as the toolbar's."""
        for title, commands in self.menus.items():
            for command in commands:
                if command is None:
                    self._bar[title].addSeparator()
                else:
                    self._bar[title].addAction(self[command.key])
        self.refresh()

    def _make(self, command: Command, menu: QMenu) -> QAction:
        if command.fill:
            action = PreviewMenu(self._controller, command.text, command.fill, menu).menuAction()
        else:
            action = QAction(command.text, self)
            action.triggered.connect(lambda: self._run(command))
            action.setCheckable(command.checked is not None)
            keys = [QKeySequence(one) for one in command.shortcuts.split()]
            if command.scope and keys:
                # As the action's own, its keys would also work wherever its menu has the focus; on macOS, anywhere.
                shortcut = QShortcut(self._scopes[command.scope])
                shortcut.setKeys(keys)
                shortcut.setContext(Qt.ShortcutContext.WidgetWithChildrenShortcut)
                shortcut.activated.connect(lambda: self._run(command))
                action.setText(f"{command.text}\t{keys[0].toString(QKeySequence.SequenceFormat.NativeText)}")
            else:
                action.setShortcuts(keys)
                action.setShortcutVisibleInContextMenu(True)
        # By its first word, macOS would take the Setting page for the program's preferences, and move it.
        action.setMenuRole(QAction.MenuRole.AboutRole if command.key == "about" else QAction.MenuRole.NoRole)
        self._actions[command.key] = action
        if command.checked or command.named:
            self._changing.append(command)
        if command.when:
            self._conditions.setdefault(command.when, []).append(command)
            self._met.pop(command.when, None)
        return action

    def _run(self, command: Command) -> None:
        finish_typing()
        if command.run and (command.when is None or command.when()):
            command.run()
        if command.checked:
            self.refresh()

    def refresh(self) -> None:
        met = {when: bool(when()) for when in list(self._conditions)}
        for when in met:
            for command in self._conditions[when] if met[when] != self._met.get(when) else ():
                self._actions[command.key].setEnabled(met[when])
                if command.rare:
                    self._actions[command.key].setVisible(met[when])
        self._met = met
        for command in self._changing:
            action = self._actions[command.key]
            if command.checked:
                action.setChecked(command.checked())
            if command.named:
                action.setText(plain.menu_text(command.named()) + "".join(action.text().partition("\t")[1:]))

    def _name_steps(self) -> None:
        # Only as a menu opens: a new text makes the whole toolbar lay itself out again.
        stack = self._controller.stack
        for key, step in (("undo", stack.undoText()), ("redo", stack.redoText())):
            self[key].setText(f"&{key.title()} {plain.menu_text(step)}")
            self[key].setToolTip(plain.tooltip(f"{key.title()} {step}"))

    def pop_up(self, keys: Iterable[str], point: QPoint) -> None:
        """A context menu of those of the commands that are enabled; "-" is a separator."""
        menu = Menu(self._window)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        for key in keys:
            if key == "-":
                menu.addSeparator()
            elif self[key].isEnabled():
                menu.addAction(self[key])
        menu.popup(point)
