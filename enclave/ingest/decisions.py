"""What the operator decides about a batch, and the questions that ask for it."""

import re
import shlex
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from pydantic import BaseModel

from enclave.base.errors import EnclaveError

Overlap = Literal["replace", "add"]

# The command-line flag for each choice. A choice that is not listed has a flag of its own name.
_FLAGS = {"columns": "--map", "kinds": "--as", "statuses": "--status"}


class Decisions(BaseModel, frozen=True):
    """The operator's answers about a batch. None means that the question has not been answered."""

    # Whether orders that might already be in the store replace the stored ones, or are added beside them.
    overlap: Overlap | None = None
    # Whether the batch overwrites figures that were edited in Enclave. By default it does not.
    overwrite_edits: bool | None = None
    # The same for prices alone.
    overwrite_prices: bool = False
    # Whether stock that was received or corrected in Enclave is kept despite a newer count. By default it is not.
    keep_stock: bool | None = None
    # Which of the batch's locations is the main one. It applies only while the main location has no name.
    main_location: str | None = None


@dataclass(frozen=True)
class Answer:
    """A change of the operator's choices. The wizard shows it as a button, and the command as flags."""

    label: str
    changes: Mapping[str, object]
    # The totals that would result from this answer, for display.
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
    """A message for the operator, with the choices that would lead to another result."""

    text: str
    remedies: tuple[Answer, ...] = ()

    def __str__(self) -> str:
        return self.text + _listed(self.remedies)


class Unsettled(EnclaveError):
    """A question that the operator must answer before the import can go on.

    If `change_totals` is true, the importer tries each answer, and shows the totals that it would give.
    """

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
    """Quotes text for a shell.

    Double quotes also work on Windows, but Unix shells expand $, ` and the like inside them. Text with those characters
    gets single quotes.
    """
    text = "".join(character if character.isprintable() else " " for character in text)
    return text if re.fullmatch(r"[\w-]+", text) else shlex.quote(text) if re.search(r'["$`!\\]', text) else f'"{text}"'
