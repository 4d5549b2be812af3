"""How often a simulated buyer finds one item of a catalogue: python scripts/search_benchmark.py [--store FILE]

The buyer describes a random item, answers each question truthfully, and succeeds if it is among the ten results.
Refusals and budgets are checked on the results themselves, by code that shares nothing with the parser.
"""

import argparse
import math
import random
import re
import shutil
import statistics
import tempfile
import time
import tomllib
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from enclave import search
from enclave.search import Catalogue, Item, SearchResult
from enclave.search.words import key
from enclave.store import Store, Writer
from enclave.store.demo import write_demo

PHRASINGS = tomllib.loads(Path(__file__).with_name("search_phrasings.toml").read_text(encoding="utf-8"))
TITLE_WORDS = 4
# Nobody who wants a "No Iron" or "Tag Free" shirt says half of that.
TITLE_WORD = re.compile(r"(?i)(?:\b(?:no|non|not|never|without)(?: for)? )?(?:\w[\w.'/-]*\w|\d)(?: free\b)?")


@dataclass(frozen=True)
class Need:
    """What the buyer knows of the item."""

    target: Item
    words: Sequence[str]
    stated: Mapping[str, str]
    budget: int | None = None
    refused: str | None = None
    refuses_maker: bool = False


@dataclass(frozen=True)
class Visit:
    request: str
    need: Need
    hit: bool
    questions: Sequence[str]
    # Whether the search said that it had not understood the refusal, or the budget.
    refusal_unread: bool
    budget_unread: bool
    # Whether a refusal was read as a wish.
    inverted: bool
    # Whether a refused item was shown, or one over the budget found, without the search having said so.
    ignored: bool
    overspent: bool
    # Of finding and ranking the first request's candidates.
    milliseconds: float

    @property
    def failed(self) -> bool:
        return not self.hit or self.inverted or self.ignored or self.overspent


def need_of(chance: random.Random, catalogue: Catalogue, target: Item) -> Need:
    words = TITLE_WORD.findall(target.name) or [target.name]
    words = [words[place] for place in sorted(chance.sample(range(len(words)), min(len(words), TITLE_WORDS)))]
    choices = [name for name in _choices(catalogue, target) if not _says(" ".join(words), target.facts[name][0])]
    stated = {name: target.facts[name][0] for name in chance.sample(choices, min(len(choices), 1))}
    budget = math.ceil(float(target.price) * chance.uniform(1, 1.5)) if target.price and chance.random() < 0.7 else None
    # A refusal is only a test if it tells the item from a rival.
    rival = chance.choice([item for item in catalogue.items if item.category == target.category])
    makers = [name for name in (rival.brand, rival.supplier) if name]
    traits = [rival.facts[name][0] for name in _choices(catalogue, rival)] + re.findall(r"[^\W\d]{4,}", rival.name)
    of_maker = bool(makers) and chance.random() < 0.3
    refusable = [value for value in (makers if of_maker else traits) if not _resembles(target, value)]
    refused = chance.choice(refusable) if refusable and chance.random() < 0.7 else None
    return Need(target, words, stated, budget, refused, of_maker)


def in_keywords(chance: random.Random, need: Need) -> str:
    limits = [f"no {need.refused}"] * bool(need.refused) + [f"under ${need.budget}"] * bool(need.budget)
    return " ".join([*need.stated.values(), *need.words, *limits]).lower()


def in_sentence(chance: random.Random, need: Need, phrasings: str = "development") -> str:
    def say(kind: str, **blanks: object) -> str:
        return str(chance.choice(PHRASINGS[phrasings][kind])).format(**blanks)

    clauses = [say("stating", attribute=name, value=value) for name, value in need.stated.items()]
    if need.budget:
        clauses.append(say("budget", amount=need.budget))
    if need.refused:
        clauses.append(say("refusing_maker" if need.refuses_maker else "refusing", value=need.refused))
    chance.shuffle(clauses)
    clauses = [say("wanting", goods=" ".join(need.words).lower()), *clauses, say("closing")]
    return chance.choice((", ", ", ", ". ")).join(filter(None, clauses))


def misspelt(chance: random.Random, need: Need) -> str:
    """A development sentence with one slip of the finger in one of the item's words."""
    words = list(need.words)
    if long := [place for place, word in enumerate(words) if len(word) > 4 and word.isalpha()]:
        word = words[place := chance.choice(long)]
        at = chance.randrange(1, len(word) - 1)
        slips = (
            word[at + 1] + word[at],
            word[at + 1],
            word[at] * 2 + word[at + 1],
            chance.choice("aeiost") + word[at + 1],
        )
        words[place] = word[:at] + chance.choice(slips) + word[at + 2 :]
    return in_sentence(chance, replace(need, words=words))


def vague(chance: random.Random, need: Need) -> str:
    return in_sentence(chance, Need(need.target, [need.target.category or need.words[-1]], {}))


STYLES: dict[str, Callable[[random.Random, Need], str]] = {
    "keywords": in_keywords,
    "sentences": in_sentence,
    "held-out": lambda chance, need: in_sentence(chance, need, "held_out"),
    "misspelt": misspelt,
    "vague": vague,
}


def visits(db: Writer, style: str, targets: int, seed: int) -> Iterator[Visit]:
    chance, catalogue = random.Random(f"{seed} {style}"), search.load_catalogue(db)
    for target in chance.choices(catalogue.items, k=targets):
        need = need_of(chance, catalogue, target)
        request = STYLES[style](chance, need)
        yield visit(db, request, Need(target, [], {}) if style == "vague" else need)


def visit(db: Writer, request: str, need: Need) -> Visit:
    result = search.start(db, request)
    began = time.perf_counter()
    everything = SearchResult(result.catalogue, result.search, None).items
    milliseconds = 1000 * (time.perf_counter() - began)
    questions = []
    while question := result.question:
        questions.append(question.attribute)
        own = {
            value.lower()
            for name, values in need.target.facts.items()
            if name == question.attribute
            for value in values
        }
        result = search.answer(
            db, next((option.value for option in question.options if option.value.lower() in own), None)
        )
    shown = result.items[: search.ANSWER_SIZE]
    wanted = [chip.label for chip in result.understood if chip.kind in ("keyword", "attribute")]
    refused, unread = need.refused, f" {' | '.join(map(key, result.search.unread))} "
    refusal_unread = refused is not None and f" {key(refused)} " in unread
    budget_unread = need.budget is not None and f" {need.budget} " in unread
    return Visit(
        request,
        need,
        hit=need.target in shown,
        questions=questions,
        refusal_unread=refusal_unread,
        budget_unread=budget_unread,
        inverted=refused is not None and any(_says(label, refused) for label in wanted),
        ignored=refused is not None
        and not refusal_unread
        and any(_has(item, refused, need.refuses_maker) for item in shown),
        overspent=need.budget is not None
        and not budget_unread
        and any(item.price is None or item.price > need.budget for item in everything),
        milliseconds=milliseconds,
    )


def _choices(catalogue: Catalogue, item: Item) -> list[str]:
    attributes = (catalogue.attribute(name) for name in item.facts if name not in ("category", "brand", "supplier"))
    return [each.name for each in attributes if each and each.is_choice and each.name in item.facts]


def _says(text: str, phrase: str) -> bool:
    """Other than to deny it, as "Non-Stick" does."""
    pattern = rf"(?<!\w)(?<!\bno\W)(?<!\bnon\W)(?<!\bnot\W)(?<!without\W){re.escape(phrase)}(?!\w)(?!\Wfree)"
    return re.search(pattern, text, re.IGNORECASE) is not None


def _has(item: Item, phrase: str, as_maker: bool) -> bool:
    values = [value for name, values in item.facts.items() if as_maker or name != "supplier" for value in values]
    return any(_says(text, phrase) for text in (item.name, *values))


def _resembles(item: Item, phrase: str) -> bool:
    """Loosely, so that no buyer refuses "stripes" and wants the striped one."""
    said = " ".join(
        [item.name, *(value for values in (*item.facts.values(), *item.attributes.values()) for value in values)]
    )
    return all(word[: max(3, len(word) - 3)] in said.lower() for word in re.findall(r"\w+", phrase.lower()))


@contextmanager
def _copy_of(path: Path | None) -> Iterator[Store]:
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder) / "copy.duckdb"
        if path:
            shutil.copy(path, copy)
        else:
            write_demo(copy)
        with Store(copy) as store:
            yield store


def figures(made: Sequence[Visit]) -> dict[str, str]:
    return {
        "Hit@10": f"{statistics.fmean(each.hit for each in made):.4f}",
        "Refusals": str(sum(bool(each.need.refused) for each in made)),
        "Refusals unread": str(sum(each.refusal_unread for each in made)),
        "Inverted": str(sum(each.inverted for each in made)),
        "Ignored": str(sum(each.ignored for each in made)),
        "Budgets": str(sum(bool(each.need.budget) for each in made)),
        "Budgets unread": str(sum(each.budget_unread for each in made)),
        "Broken": str(sum(each.overspent for each in made)),
        "Mean questions": f"{statistics.fmean(len(each.questions) for each in made):.2f}",
        "Repeated": str(sum(len(each.questions) - len(set(each.questions)) for each in made)),
        "Median ms": f"{statistics.median(each.milliseconds for each in made):.1f}",
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--store", type=Path, help="the demo, unless given; it is copied, never changed")
    parser.add_argument("--targets", type=int, default=800)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--styles", nargs="+", choices=STYLES, default=list(STYLES))
    parser.add_argument("--failures", action="store_true", help="list them, except for held-out and vague requests")
    arguments = parser.parse_args()
    with _copy_of(arguments.store) as store, store.write() as db:
        began = time.perf_counter()
        items = len(search.load_catalogue(db).items)
        print(f"{items:,} items, indexed in {time.perf_counter() - began:.2f} s\n")
        for style in arguments.styles:
            made = list(visits(db, style, arguments.targets, arguments.seed))
            row = {"Requests": style, **figures(made)}
            if style == arguments.styles[0]:
                print(f"| {' | '.join(row)} |\n|{'---|' * len(row)}")
            print(f"| {' | '.join(row.values())} |", flush=True)
            for each in made if arguments.failures and style not in ("held-out", "vague") else ():
                if each.failed:
                    print(f"    {each.request!r} for {each.need.target.name!r}")


if __name__ == "__main__":
    main()
