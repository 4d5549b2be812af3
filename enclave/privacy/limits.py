"""The operator's limits on what leaves. No tool changes them."""

from typing import ClassVar, Literal

from pydantic import Field

from enclave.store import Document, Writer

Level = Literal["standard", "strict"]


class Limits(Document, frozen=True):
    key: ClassVar[str] = "privacy"

    level: Level = "standard"
    max_rows: int = Field(default=50, ge=1, le=10_000)
    max_bytes: int = Field(default=4096, ge=512, le=1_000_000)
    daily_bytes: int = Field(default=1_000_000, ge=0, le=1_000_000_000)
    group_size: int = Field(default=3, ge=1, le=50)

    @property
    def is_strict(self) -> bool:
        return self.level == "strict"


def set_level(db: Writer, level: Level) -> None:
    db.save(db.load(Limits).model_copy(update={"level": level}))
