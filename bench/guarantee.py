"""How often a threshold for 99% precision truly misses it: ours, the empirical one and MAPIE's.

Prints a table for docs/methods.md, and fails if ours misses more often than it promises.
"""

import argparse
import subprocess
import sys
import warnings
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from mapie.risk_control import BinaryClassificationController
from numpy.typing import NDArray
from scipy.special import expit, logit
from scipy.stats import binom

Floats = NDArray[np.float64]
Sample = tuple[Floats, NDArray[np.bool_]]

PRECISION = 0.99
LEVEL = 0.95
SAMPLE_SIZES = (1000, 5000)

# MAPIE's default grid ends at 0.99, below most scores here, so it also gets one made for them.
MAPIE_GRIDS = (np.linspace(0, 0.99, 100), expit(np.linspace(0, logit(0.9999), 50)))
METHODS = ("guaranteed", "empirical", "MAPIE", "MAPIE, logit grid")


@dataclass
class Population:
    """Equally likely kinds of row, from the highest score down, so that the truth is known."""

    name: str
    scores: Floats
    error_rates: Floats

    def draw(self, rows: int, random: np.random.Generator) -> Sample:
        kinds = random.integers(len(self.scores), size=rows)
        return self.scores[kinds], random.random(rows) >= self.error_rates[kinds]

    def judge(self, thresholds: Floats) -> tuple[NDArray[np.bool_], Floats]:
        """Whether each threshold truly misses, and its true coverage. NaN accepts nothing."""
        accepted = np.searchsorted(-self.scores, -np.nan_to_num(thresholds, nan=2), side="right")
        errors = np.concatenate([[0], np.cumsum(self.error_rates)])[accepted]
        return errors > (1 - PRECISION) * accepted, accepted / len(self.scores)

    def best_coverage(self) -> float:
        missed, coverage = self.judge(self.scores)
        return float(coverage[~missed].max(initial=0))


def populations() -> list[Population]:
    rank = (np.arange(100_000) + 0.5) / 100_000
    strong = 0.5 * expit(1.5 * logit(rank) - 5)
    weak = 0.5 * expit(2 * logit(rank) - 2.5)
    tied = rank < 2 / 3
    return [
        Population("strong model", 1 - strong, strong),
        Population("weak model", 1 - weak, weak),
        Population("ties", np.where(tied, 1, np.round(1 - weak, 1)), np.where(tied, 0.003, weak)),
        Population("not monotone", 1 - strong, np.where(rank < 0.02, 0.05, strong)),
        Population("flat at 98.99%", 1 - strong, np.full_like(rank, 0.0101)),
    ]


def our_thresholds(program: Path, samples: list[Sample]) -> Floats:
    """A row a sample: the guaranteed threshold and the empirical one."""
    done = subprocess.run(
        [str(program), str(PRECISION), str(len(samples[0][0]))],
        input=b"".join(scores.tobytes() + right.tobytes() for scores, right in samples),
        stdout=subprocess.PIPE,
        check=True,
    )
    return np.array(done.stdout.split(), dtype=float).reshape(len(samples), 2)


def mapie_threshold(sample: Sample, grid: Floats) -> float:
    controller = BinaryClassificationController(
        predict_function=lambda scores: np.column_stack([1 - scores, scores]),
        risk="precision",
        target_level=PRECISION,
        confidence_level=LEVEL,
        list_predict_params=grid,
    )
    with warnings.catch_warnings(action="ignore"):  # It warns whenever it finds no threshold.
        chosen = controller.calibrate(*sample).best_predict_param
    return np.nan if chosen is None else float(chosen)


def print_row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def simulate(population: Population, samples: list[Sample], program: Path, shared: int) -> bool:
    """Prints one row of the table. False if our misses are too many to be sampling error."""
    ours = our_thresholds(program, samples)
    peers = [[mapie_threshold(sample, grid) for grid in MAPIE_GRIDS] for sample in samples[:shared]]
    missed, coverage = population.judge(np.hstack([ours[:shared], peers]))
    misses_in_all = population.judge(ours[:, 0])[0].sum()
    print_row(
        population.name,
        f"{len(samples[0][0]):,}",
        f"{population.best_coverage():.0%}",
        *(f"{m:.1%} / {c:.0%}" for m, c in zip(missed.mean(0), coverage.mean(0), strict=True)),
        f"{misses_in_all / len(samples):.1%}",
    )
    return bool(binom.sf(misses_in_all - 1, len(samples), 1 - LEVEL) > 0.001)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", type=Path, default=Path("build/bench/bench_guarantee"))
    parser.add_argument("--draws", type=int, default=500, help="samples that every method gets")
    parser.add_argument("--our-draws", type=int, default=4000, help="for the last column")
    arguments = parser.parse_args()
    draws = max(arguments.draws, arguments.our_draws)

    headings = ("population", "rows", "best", *METHODS, f"guaranteed, {draws:,} draws")
    print_row(*headings)
    print_row(*["---"] * len(headings))
    kept = True
    for index, population in enumerate(populations()):
        for rows in SAMPLE_SIZES:
            random = np.random.default_rng([index, rows])
            samples = [population.draw(rows, random) for _ in range(draws)]
            kept &= simulate(population, samples, arguments.program, arguments.draws)
    if not kept:
        sys.exit("The guaranteed threshold missed more often than its level allows.")


if __name__ == "__main__":
    main()
