"""Plants incidents in made-up shops, and prints how often explain_change and find_anomalies name exactly them."""

import argparse
import tempfile
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from random import Random

from planted_shop import Shape, made_up_store, month, plant

from enclave.analysis.anomalies import survey
from enclave.analysis.explanation import explain
from enclave.analysis.metrics import METRICS
from enclave.analysis.slices import Lens
from enclave.store import Reader, Store

BROAD = ("region", "channel", "category", "supplier")


@dataclass(frozen=True)
class Case:
    shape: Shape = field(default_factory=Shape)
    dimensions: tuple[str, ...] = BROAD
    # Whether every other incident is in a pair of dimensions.
    pairs: bool = True
    # An incident multiplies the number of its lines by a factor in this range, and their prices by `price`.
    volume: tuple[float, float] = (0, 0.4)
    price: float = 1
    at_once: int = 1


CASES = {
    "Loses 60 to 100% of its lines": Case(),
    "Loses 30 to 40%, one dimension": Case(pairs=False, volume=(0.6, 0.7)),
    "Lines double": Case(volume=(2, 2)),
    "Price falls 60%": Case(volume=(1, 1), price=0.4),
    "Price rises 20%": Case(volume=(1, 1), price=1.2),
    "Two causes at once": Case(at_once=2),
    "One product, country or segment": Case(dimensions=("product_id", "country", "segment"), pairs=False),
    "600 products, up to 12 lines an order": Case(Shape(800, products=600, most_lines=12)),
    "Growth, a December peak, a summer category": Case(Shape(1500, growth=0.025, peak=1, category_peak=1)),
    "Every product swings each month": Case(Shape(4000, swing=0.5)),
    "Small shop, 200 orders a month, one dimension": Case(Shape(200), pairs=False),
}


def trial(case: Case, seed: int) -> Counter[str]:
    """Scores one shop. Every third month has incidents, and the month before each should have no cause named."""
    with tempfile.TemporaryDirectory() as folder, made_up_store(Path(folder, "s.duckdb"), case.shape, seed) as store:
        with store.read() as db:
            false_anomalies = len(survey(db, Lens.of_operator(db), METRICS["revenue"]).anomalies)
        planted = {index: _plant(store, case, index, Random(f"{seed} {index}")) for index in range(2, 24, 3)}
        with store.read() as db:
            anomalies = survey(db, Lens.of_operator(db), METRICS["revenue"]).anomalies
            score = Counter(shops=1, false_anomalies=false_anomalies, months=len(planted))
            for index, parts in planted.items():
                flagged = [dict(each.part) for each in anomalies if each.period == month(index)]
                score["flagged"] += all(part in flagged for part in parts)
                # The start and the end of the summer category's season are true causes too, and count as no mistake.
                seasonal = [{"category": "Category 0"}] if case.shape.category_peak and index % 12 in (7, 8) else []
                named, quiet = (
                    [c for c in _causes(db, n) if c not in seasonal or c in parts] for n in (index, index - 1)
                )
                score["exact"] += all(part in named[: len(parts)] for part in parts)
                score["alarms"] += bool(quiet)
    return score


def _plant(store: Store, case: Case, index: int, rng: Random) -> list[dict[str, str]]:
    parts = []
    dimensions = rng.sample(case.dimensions, len(case.dimensions))
    with store.write() as db:
        for _ in range(case.at_once):
            part = {}
            for name in [dimensions.pop() for _ in range(1 + (case.pairs and index % 2))]:
                table = "customers" if name == "segment" else "orders"
                part[name] = rng.choice(db.values(f"SELECT DISTINCT {name} FROM {table} ORDER BY 1"))
            plant(db, month(index), part, volume=rng.uniform(*case.volume), price=case.price)
            parts.append(part)
    return parts


def _causes(db: Reader, index: int) -> list[dict[str, str | None]]:
    found = explain(db, Lens.of_operator(db), METRICS["revenue"], month(index))
    return [dict(part) for part in (*(cause.part for cause in found.causes), *found.left_behind)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shops", type=int, default=5, help="how many shops for each case")
    parser.add_argument("--first-seed", type=int, default=100)
    parser.add_argument("--only", default="", help="a part of the name of the cases to run")
    options = parser.parse_args()
    print("| Incident | Exact cause | Causes in quiet months | Flagged as an anomaly | Anomalies in untouched shops |")
    print("|---|--:|--:|--:|--:|")
    for number, (name, case) in enumerate(CASES.items()):
        if options.only in name:
            seeds = (1000 * number + options.first_seed + n for n in range(options.shops))
            score = sum((trial(case, seed) for seed in seeds), Counter[str]())
            shares = " | ".join(f"{score[key]} of {score['months']}" for key in ("exact", "alarms", "flagged"))
            print(f"| {name} | {shares} | {score['false_anomalies']} in {score['shops']} |", flush=True)


if __name__ == "__main__":
    main()
