"""The preferences that belong to no single shop."""

from typing import ClassVar, Self

from pydantic import BaseModel, ValidationError

from enclave.base.home import folder, set_aside_damaged, write_privately


class Preferences(BaseModel, frozen=True, defer_build=True):
    """One JSON file in the user's folder. Give each field a default, so that older files keep loading."""

    file_name: ClassVar[str]

    @classmethod
    def load(cls) -> Self:
        path = folder() / cls.file_name
        try:
            return cls.model_validate_json(path.read_bytes())
        except FileNotFoundError:
            return cls()
        except ValidationError:
            set_aside_damaged(path)
            return cls()

    def save(self) -> None:
        write_privately(folder() / self.file_name, self.model_dump_json(indent=2))
