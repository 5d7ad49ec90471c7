"""A party in town, for the tests of money and of loot."""

from PySide6.QtWidgets import QApplication

from tests.builders import item, party

HEROES = ("Ada", "Bo", "Cy", "Di")


def gold(count):
    return item("Gold coin", "coin", quantity=count, value=1, weight="1/50")


def town():
    return party(
        {"name": "Ada", "rig": [gold(20), item("Lute", value=35, weight=2)]},
        *({"name": name} for name in HEROES[1:]),
        {"name": "Fund", "kind": "stash", "rig": [gold(150)]},
        {
            "name": "Smith",
            "kind": "stash",
            "shop": {"markup": "6/5"},
            "rig": [item("Mace", "weapon_1h", quantity=3, value=5, weight=4), item("Anvil", value=50, weight=60)],
        },
        {
            "name": "Camp",
            "kind": "stash",
            "rig": [item("Spear", quantity=4, value=1), item("Ruby", "treasure", value=50), gold(147)],
        },
        ruleset="srd5",
    )


def who(user, name):
    return user.controller.party.by_name[name]


def cash(user, *names):
    return [who(user, name).cash for name in names]


def opened(user, key):
    user.window.commands.refresh()
    user.window.commands[key].trigger()
    user.settle()
    dialog = QApplication.activeModalWidget()
    dialog.activateWindow()
    user.settle()
    return dialog


def at_the_smith(user):
    user.controller.show_beside(who(user, "Smith").id)
    user.settle()


def last_title(user):
    return user.controller.party.journal[-1].title
