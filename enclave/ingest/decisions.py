"""What the operator decides about a batch, and the questions that ask for it."""

import re
import shlex
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from pydantic import BaseModel

from enclave.base.errors import EnclaveError

Overlap = Literal["replace", "add"]

# Every other flag has the name of its choice.
_FLAGS = {"columns": "--map", "kinds": "--as", "statuses": "--status"}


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
    """A change of the operator's choices. The wizard shows it as a button, and the command as flags."""

    label: str
    changes: Mapping[str, object]
    # What the totals come to with it.
    outcome: str = ""

    @property
    def flags(self) -> str:
        given = []
        for name, value in self.changes.items():
            flag = _FLAGS.get(name, f"--{name.replace('_', '-')}")
            if isinstance(value, dict):
                given += [f"{flag} {_quoted(each if of == '*' else f'{of}={each}')}" for of, each in value.items()]
            elif value:
                given.append(flag if value is True else f"{flag} {_quoted(str(value))}")
        return " ".join(given)


@dataclass(frozen=True)
class Note:
    """What the operator should know, and what would change it."""

    text: str
    remedies: tuple[Answer, ...] = ()

    def __str__(self) -> str:
        return self.text + _listed(self.remedies)


class Unsettled(EnclaveError):
    """Where the answers `change_totals`, each is tried, so that the operator can see what it comes to."""

    def __init__(self, question: str, *answers: Answer, change_totals: bool = False) -> None:
        super().__init__(f"{question}\nNothing was changed. Import again with:{_listed(answers)}", "ambiguous")
        self.question, self.answers, self.change_totals = question, answers, change_totals


def overlap_answers(*, replace: str, add: str) -> tuple[Answer, ...]:
    return Answer(replace, {"overlap": "replace"}), Answer(add, {"overlap": "add"})


def _listed(answers: Sequence[Answer]) -> str:
    return "".join(
        f"\n  {answer.flags}  ({answer.label}{': ' * bool(answer.outcome)}{answer.outcome})" for answer in answers
    )


def _quoted(text: str) -> str:
    """For a shell. Double quotes are understood on Windows too, but leave some characters their powers elsewhere."""
    text = "".join(character if character.isprintable() else " " for character in text)
    return text if re.fullmatch(r"[\w-]+", text) else shlex.quote(text) if re.search(r'["$`!\\]', text) else f'"{text}"'
