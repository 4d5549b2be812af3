"""What the operator decides about a batch, and the questions that ask for it."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from pydantic import BaseModel

from enclave.base.errors import EnclaveError

Overlap = Literal["replace", "add"]


class Decisions(BaseModel, frozen=True):
    """None is not decided yet."""

    # For orders that may or may not be ones that the store has.
    overlap: Overlap | None = None
    # Whether the batch replaces figures that were typed here. Undecided, it does not.
    overwrite_edits: bool | None = None
    # The same for prices alone.
    overwrite_prices: bool = False
    # Whether stock that was received or corrected here outlasts a newer count in the batch. Undecided, it does not.
    keep_stock: bool | None = None
    # What the batch's counts call the main location, while that has no name.
    main_location: str | None = None


@dataclass(frozen=True)
class Answer:
    label: str
    flag: str
    changes: Mapping[str, object]


class Unsettled(EnclaveError):
    """The wizard shows the answers as buttons. On the command line each is a flag."""

    def __init__(self, question: str, *answers: Answer) -> None:
        flags = "".join(f"\n  {answer.flag}  ({answer.label})" for answer in answers)
        super().__init__(f"{question}\nNothing was changed. Import again with:{flags}", "ambiguous")
        self.question = question
        self.answers = answers


def overlap_answers(*, replace: str, add: str) -> tuple[Answer, ...]:
    labels = {"replace": replace, "add": add}
    return tuple(Answer(label, f"--overlap {way}", {"overlap": way}) for way, label in labels.items())
