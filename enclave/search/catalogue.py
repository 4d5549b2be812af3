"""The items, indexed in memory. All that the search knows about goods comes from here."""

import gc
import re
import threading
from collections import defaultdict
from collections.abc import Iterable, Sequence, Set
from dataclasses import dataclass, field
from functools import cached_property

from enclave.search.items import Item, all_items, fingerprint, wording
from enclave.search.words import key, split, stem
from enclave.store import Reader

# A set of items, each given by its index (its "place") in `Catalogue.items`.
Pool = Set[int]
NOTHING: Pool = frozenset()

_GROUPING = re.compile(r"\b(?:category|subcategory|type|tag|collection|department|keyword|class|group|family|kind)\b")


@dataclass
class Attribute:
    """One attribute over the whole catalogue. "Colour: Grey" and "color: gray" are one value of one attribute."""

    name: str
    # By the key of each value: the items that have it, and how the first of them spells it.
    holders: dict[str, set[int]] = field(default_factory=lambda: defaultdict(set))
    spellings: dict[str, str] = field(default_factory=dict)

    @cached_property
    def recorded(self) -> Pool:
        """The items that have any value of it."""
        return set().union(*self.holders.values())

    @cached_property
    def groups(self) -> bool:
        """Whether it says what an item is, like a category or a tag, rather than what it is like."""
        return _GROUPING.search(key(self.name)) is not None

    @cached_property
    def is_choice(self) -> bool:
        """Whether a buyer could choose by it. That is not so if nearly every item has its own value, like a serial."""
        return len(self.holders) <= max(12, 0.9 * len(self.recorded))

    def holding(self, value: str) -> Pool:
        return self.holders.get(key(value), NOTHING)

    def beginning_with(self, phrase: str) -> list[str]:
        return [value for value in self.holders if value.startswith(f"{key(phrase)} ")]

    def counts(self, pool: Pool) -> list[tuple[str, int]]:
        """The values among `pool`, commonest first."""
        counts = ((self.spellings[value], len(holders & pool)) for value, holders in self.holders.items())
        return sorted(((value, count) for value, count in counts if count), key=lambda pair: (-pair[1], pair[0]))


class Catalogue:
    def __init__(self, items: Sequence[Item]) -> None:
        self.items = items
        self.everything: Pool = frozenset(range(len(items)))
        self._attributes: dict[str, Attribute] = {}
        self._values: dict[str, list[Attribute]] = defaultdict(list)
        # The items that have each word: in a title or a fact, and in an id, a supplier's name or a description.
        self._main_words: dict[str, set[int]] = defaultdict(set)
        self._other_words: dict[str, set[int]] = defaultdict(set)
        facts: dict[tuple[str, str], list[int]] = defaultdict(list)
        for place, item in enumerate(items):
            for word in item.title.split():
                self._main_words[word].add(place)
            for word in {*key(item.product_id).split(), *item.prose.split()}:
                self._other_words[word].add(place)
            for name, values in item.facts.items():
                for value in values:
                    facts[name, value].append(place)
        for (name, value), places in facts.items():
            self._add_fact(name, value, places)

    @property
    def attributes(self) -> Iterable[Attribute]:
        return self._attributes.values()

    def attribute(self, name: str) -> Attribute | None:
        return self._attributes.get(key(name))

    def attributes_with(self, value: str) -> Sequence[Attribute]:
        return self._values.get(key(value), ())

    def knows(self, word: str) -> bool:
        return any(key(word) in known for known in (self._main_words, self._other_words, self._attributes))

    def mentioning(self, phrase: str) -> Pool:
        """The items whose title or facts have these words, side by side."""
        words = key(phrase).split()
        places = self.with_words(phrase)
        wanted = f" {key(phrase)} "
        return places if len(words) == 1 else {place for place in places if wanted in self.items[place].text}

    def with_words(self, phrase: str) -> Pool:
        """The items whose title or facts have all these words, in any order."""
        return common(self._main_words.get(word, NOTHING) for word in key(phrase).split())

    def hinting_at(self, phrase: str) -> Pool:
        """Like `with_words`, but counts ids, suppliers' names, descriptions and other forms of a word too."""
        return common(
            set().union(
                *(found.get(form, NOTHING) for found in (self._main_words, self._other_words) for form in forms)
            )
            for forms in map(self.forms, key(phrase).split())
        )

    def forms(self, word: str) -> list[str]:
        """The word and its -ed and -ing forms that this catalogue has, such as "stripe" and "striped"."""
        alike = (other for other in self._by_prefix.get(word[:3], ()) if other != word and word.isalpha())
        participles = (other for other in alike if other.endswith(("ed", "ing")) or word.endswith(("ed", "ing")))
        return [word, *(other for other in participles if stem(other) == stem(word))]

    @cached_property
    def vocabulary(self) -> list[str]:
        """The words of titles and facts as they are spelt, for mending typos."""
        values = (value for attribute in self.attributes for value in (attribute.name, *attribute.spellings.values()))
        words = split(" ".join((*(item.name for item in self.items), *values)))
        return sorted(word for word in set(words) if word.isalpha())

    @cached_property
    def attribute_words(self) -> frozenset[str]:
        return frozenset(word for name in self._attributes for word in name.split())

    @cached_property
    def places(self) -> dict[str, int]:
        return {item.id: place for place, item in enumerate(self.items)}

    @cached_property
    def title_length(self) -> float:
        """The mean number of words in a title."""
        return max(1.0, sum(item.title.count(" ") - 1 for item in self.items) / max(1, len(self.items)))

    @cached_property
    def has_ratings(self) -> bool:
        return any(item.rating is not None for item in self.items)

    @cached_property
    def _by_prefix(self) -> dict[str, list[str]]:
        words = defaultdict(list)
        for word in sorted(filter(str.isalpha, self._main_words)):
            words[word[:3]].append(word)
        return words

    def _add_fact(self, name: str, value: str, places: list[int]) -> None:
        if not key(name) or not key(value):
            return
        attribute = self._attributes.setdefault(key(name), Attribute(name))
        if key(value) not in attribute.spellings:
            attribute.spellings[key(value)] = value
            self._values[key(value)].append(attribute)
        attribute.holders[key(value)].update(places)
        for word in wording(name, value).split():
            (self._other_words if name == "supplier" else self._main_words)[word].update(places)


def common(pools: Iterable[Pool]) -> Pool:
    """The items that are in all of the pools."""
    smallest, *others = sorted(pools, key=len) or [NOTHING]
    for other in others:
        smallest = smallest & other
    return smallest


_building = threading.Lock()
_built: dict[tuple[object, ...], Catalogue] = {}


def load_catalogue(db: Reader) -> Catalogue:
    """The index is cached until the items change, even if the store is closed and opened again."""
    state = fingerprint(db)
    with _building:
        if state not in _built:
            _built.clear()
            # Building makes many objects and frees none, so the garbage collector would only add nearly half the time.
            gc.disable()
            try:
                _built[state] = Catalogue(all_items(db))
            finally:
                gc.enable()
        return _built[state]
