"""What the window remembers from one day, and one shop, to the next."""

from typing import ClassVar

from enclave.base.preferences import Preferences
from enclave.ui.theme import APPEARANCE_FILE, Look
from enclave.ui.window import STATE_FILE


class Appearance(Preferences, frozen=True):
    file_name: ClassVar[str] = APPEARANCE_FILE

    look: Look = "system"


class WindowState(Preferences, frozen=True):
    file_name: ClassVar[str] = STATE_FILE

    geometry: str = ""
    rail_width: int = 340
    rail_shown: bool = True
    # Whether `rail_shown` was the operator's choice. Files without this field have it true by default.
    rail_chosen: bool = False

    @property
    def rail_choice(self) -> bool | None:
        """Whether the operator wants the rail, or None if they have never shown or hidden it."""
        return self.rail_shown if self.rail_chosen or not self.rail_shown else None

    @classmethod
    def remember(cls, **fields: object) -> None:
        cls.load().model_copy(update=fields).save()
