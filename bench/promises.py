"""How often slices, a triage, groups and calibration truly miss 99%: ours and MAPIE's.

Prints a table for docs/methods.md, and fails if one of ours misses more often than it promises.
"""

import argparse
import subprocess
import sys
import warnings
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from guarantee import LEVEL, Floats, print_row
from mapie.risk_control import BinaryClassificationController
from numpy.typing import NDArray
from scipy.special import expit, logit
from scipy.stats import binom

Integers = NDArray[np.int32]
Sample = tuple[Floats, Integers, Integers]  # Scores, labels, and slices or groups.

TARGET, ROWS, SLICES, COPIES = 0.99, 4000, 4, 10

# Equally likely kinds of row, from the lowest score up, and each kind's chance to be positive.
RANK = (np.arange(100_000) + 0.5) / 100_000
SCORES = expit(4 * logit(RANK))
JUST_SHORT = 0.9899


@dataclass
class Case:
    flags: str
    population: str
    chances: Floats
    copies: int = 1
    guaranteed: bool = True  # False where the flags do not claim what is judged.

    def has(self, flag: str) -> bool:
        return f"--{flag}" in self.flags.split()

    def draw(self, random: np.random.Generator) -> Sample:
        rows = 3 * ROWS if self.has("by") else ROWS // 2 if self.copies > 1 else ROWS
        kinds = random.integers(len(SCORES), size=rows)
        labels = random.random(rows) < self.chances[kinds]
        keys = random.integers(SLICES, size=rows) if self.has("by") else np.arange(rows)
        copied = np.repeat(np.arange(rows), self.copies)
        return SCORES[kinds][copied], labels[copied].astype(np.int32), keys[copied].astype(np.int32)

    def judge(self, thresholds: Floats) -> tuple[NDArray[np.bool_], Floats]:
        """For [samples, rules, high and low]: whether a promise fails, and the share decided."""
        positives = np.concatenate([[0], np.cumsum(self.chances)])
        high = np.searchsorted(SCORES, np.nan_to_num(thresholds[..., 0], nan=2))
        low_scores = np.nan_to_num(thresholds[..., 1], nan=-1)
        low = np.searchsorted(SCORES, low_scores, side="right" if self.has("npv") else "left")
        accepted = len(SCORES) - high
        missed = positives[low] > (1 - TARGET) * (low if self.has("npv") else positives[-1])
        if not self.has("precision"):
            return np.asarray(missed.any(1)), low.mean(1) / len(SCORES)
        missed |= positives[-1] - positives[high] < TARGET * accepted
        return np.asarray(missed.any(1)), np.minimum(1, (accepted + low) / len(SCORES)).mean(1)


def cases() -> list[Case]:
    flat = np.full_like(RANK, JUST_SHORT)
    two_flats = np.where(RANK > 0.5, flat, 1 - flat)
    flats = {
        "--precision --by": flat,
        "--recall --by": flat,
        "--npv": 1 - flat,
        "--precision --npv": two_flats,
        "--precision --recall": flat,
        "--precision --npv --by": two_flats,
        "--precision --group": flat,
        "--precision --calibrate": flat,
    }
    return [
        *(
            Case(flags, name, chances, COPIES if "--group" in flags else 1)
            for flags, worst in flats.items()
            for name, chances in (("flat", worst), ("smooth", SCORES))
        ),
        Case("--precision --by --each", "flat", flat, guaranteed=False),
        Case("--precision --independent", "flat, in groups", flat, COPIES, guaranteed=False),
    ]


def our_thresholds(program: Path, case: Case, samples: list[Sample]) -> Floats:
    words = case.flags.replace("--", "").split()
    done = subprocess.run(
        [str(program), str(len(samples[0][0])), str(TARGET), *words],
        input=b"".join(column.tobytes() for sample in samples for column in sample),
        stdout=subprocess.PIPE,
        check=True,
    )
    return np.array(done.stdout.split(), dtype=float).reshape(len(samples), -1, 2)


def mapie_threshold(scores: Floats, labels: Integers, risk: str, delta: float) -> float:
    """On 50 thresholds evenly spaced in logit, on the side where the answer lies."""
    grid = expit(np.linspace(0, logit(0.9999), 50))
    if risk == "recall":
        grid = expit(np.linspace(logit(1e-9), 0, 50))
    controller = BinaryClassificationController(
        predict_function=lambda scores: np.column_stack([1 - scores, scores]),
        risk=risk,
        target_level=TARGET,
        confidence_level=1 - delta,
        list_predict_params=grid,
    )
    with warnings.catch_warnings(action="ignore"):  # It warns whenever it finds no threshold.
        valid = controller.calibrate(scores, labels).valid_predict_params
    return float((max if risk == "recall" else min)(valid, default=np.nan))


def mapie_thresholds(case: Case, sample: Sample) -> list[list[float]]:
    """MAPIE knows no slices, sides or groups: it gets an equal share of the risk, and one copy."""
    step = case.copies if case.has("group") else 1
    scores, labels, keys = sample[0][::step], sample[1][::step], sample[2][::step]
    parts = [keys == key for key in range(SLICES)] if case.has("by") else [keys >= 0]
    sides = sum(map(case.has, ("precision", "npv", "recall")))
    delta = (1 - LEVEL) / sides / (1 if case.has("each") else len(parts))
    rules = []
    for part in parts:
        high = low = np.nan
        if case.has("precision"):
            high = mapie_threshold(scores[part], labels[part], "precision", delta)
        if case.has("recall"):
            low = mapie_threshold(scores[part], labels[part], "recall", delta)
        if case.has("npv"):
            low = 1 - mapie_threshold(1 - scores[part], 1 - labels[part], "precision", delta)
        rules.append([high, low])
    return rules


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", type=Path, default=Path("build/bench/bench_promises"))
    parser.add_argument("--draws", type=int, default=200, help="samples that both methods get")
    parser.add_argument("--our-draws", type=int, default=2000, help="for the last column")
    arguments = parser.parse_args()
    draws = max(arguments.draws, arguments.our_draws)

    print_row("flags", "population", "neural", "MAPIE", f"neural, {draws:,} draws")
    print_row(*["---"] * 5)
    kept = True
    for index, case in enumerate(cases()):
        random = np.random.default_rng(index)
        samples = [case.draw(random) for _ in range(draws)]
        ours = our_thresholds(arguments.program, case, samples)
        theirs = np.array([mapie_thresholds(case, one) for one in samples[: arguments.draws]])
        judged = (case.judge(ours[: arguments.draws]), case.judge(theirs))
        misses = case.judge(ours)[0].sum()
        cells = (f"{missed.mean():.1%} / {decided.mean():.0%}" for missed, decided in judged)
        print_row(f"`{case.flags}`", case.population, *cells, f"{misses / draws:.1%}")
        kept &= not case.guaranteed or bool(binom.sf(misses - 1, draws, 1 - LEVEL) > 0.001)
    if not kept:
        sys.exit("A guarantee missed more often than its level allows.")


if __name__ == "__main__":
    main()
