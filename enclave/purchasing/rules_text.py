"""The part of the stored purchasing rules that can be loaded without importing the search, which is slow."""

from typing import ClassVar

from enclave.store import Document, Topic


class RulesText(Document, frozen=True):
    """Only load it. `Rules` extends it with how the text was read, and is what gets saved."""

    key: ClassVar[str] = "purchasing_rules"
    topic: ClassVar[Topic] = Topic.DESK

    # The operator's own words, which never reach an agent.
    text: str = ""
    # The changes that the operator has granted since writing the text, each in a few words.
    granted: tuple[str, ...] = ()
    # False if the first release read the text. It could enforce a rule without its exception or its period.
    is_read_whole: bool = False
