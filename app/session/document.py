"""The file behind the party in a window."""

from pathlib import Path
from typing import NamedTuple

import resources
from app.session.controller import Controller
from app.storage import files, party_file
from models.carrier import Carrier
from models.party import Party
from models.setting import Setting


class Origin(NamedTuple):
    """A file, and its time and size when we last read or wrote it."""

    path: Path
    stamp: tuple[int, ...]

    @classmethod
    def of(cls, path: Path) -> "Origin":
        try:
            status = path.stat()
        except OSError:
            return cls(path.absolute(), ())
        return cls(path.absolute(), (status.st_mtime_ns, status.st_size))


def new_party(ruleset: str, setting: Setting | None = None) -> Party:
    return Party(ruleset=ruleset, setting=setting or Setting(), carriers=(Carrier(name="Adventurer"),))


def sample_party() -> Party:
    return party_file.load(resources.FOLDER / "sample.haversack")


class Document:
    def __init__(self, controller: Controller) -> None:
        self._controller = controller
        self.origin = None

    @property
    def origin(self) -> Origin | None:
        return self._origin

    @origin.setter
    def origin(self, origin: Origin | None) -> None:
        self._origin = origin
        self._controller.file_name = files.readable(origin.path.stem) if origin else ""

    @property
    def title(self) -> str:
        return self._controller.party.name or self._controller.file_name or "Untitled"

    @property
    def suggested_name(self) -> str:
        """For its first file. A nameless party of one goes by its character's."""
        people = [one.name for one in self._controller.party.carriers if one.kind == "character" and not one.hidden]
        return people[0] if len(people) == 1 and not self._controller.party.name else self.title

    def start(self, party: Party, origin: Origin | None = None) -> None:
        self.origin = origin
        self._controller.reset(party)

    def open(self, path: Path) -> None:
        origin = Origin.of(path)
        self.start(party_file.load(path), origin)

    def changed_on_disk(self) -> bool:
        return self.origin is not None and Origin.of(self.origin.path).stamp not in ((), self.origin.stamp)

    def save(self, path: Path) -> None:
        """The party counts as saved only once the file is whole."""
        party_file.save(self._controller.as_seen(), path)
        self.origin = Origin.of(path)
        self._controller.mark_saved()
