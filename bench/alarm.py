"""How soon the audit notices a broken promise of 99%, and how often it rings falsely.

Prints a table for docs/methods.md, with MAPIE's monitor and a repeated test on the same streams,
and fails if the audit rings falsely more often than it promises.
"""

import argparse
import subprocess
import sys
from collections.abc import Callable
from functools import cache
from pathlib import Path

import harness
import numpy as np
from mapie.exchangeability_testing import RiskMonitoring
from mapie.exchangeability_testing.bounds import GammaExponentialMixtureBound
from numpy.typing import NDArray
from scipy.stats import binom

Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]

PRECISION = 0.99
RISK = 0.05
LOOK_EVERY = 10
MOST_LABELS = 200_000

# Labels before the fall and their precision; the precision after it; labels enough to notice it.
FALLS = [
    (0, PRECISION, 0.97, 10_000),
    (0, PRECISION, 0.95, 5_000),
    (20_000, 0.99, 0.97, 20_000),
    (20_000, 0.99, 0.95, 10_000),
    (100_000, 0.995, 0.97, 60_000),
    (100_000, 0.995, 0.95, 30_000),
]


def first_look(rings: Flags) -> float:
    """The labels at the first look at which `rings`, which has an entry a label, has been true."""
    return float(-(-(rings.argmax() + 1) // LOOK_EVERY) * LOOK_EVERY) if rings.any() else np.inf


def our_alarms(program: Path, streams: Flags) -> Floats:
    command = [str(word) for word in (program, PRECISION, streams.shape[1], LOOK_EVERY)]
    return np.array(subprocess.check_output(command, input=streams.tobytes()).split(), float)


def mapie_alarm(stream: Flags) -> float:
    """MAPIE's monitor itself. It solves an equation for every label, which takes seconds."""
    monitor = RiskMonitoring("accuracy", RISK, threshold=1 - PRECISION, warn=False)
    monitor.update(np.ones(len(stream), int), (~stream).astype(int))
    return first_look(monitor.online_risk_lower_bound_sequence_history > 1 - PRECISION)


@cache
def mapie_boundary() -> tuple[Floats, Floats]:
    """MAPIE's own solutions of that equation, on a fine grid of its one argument."""
    bound = GammaExponentialMixtureBound(v_opt=1, c=1, alpha_opt=RISK / 4)
    variances = np.geomspace(0.25, MOST_LABELS, 4000)
    return variances, np.array([bound(v=variance, alpha=RISK / 4) for variance in variances])


def tabled_mapie_alarm(stream: Flags) -> float:
    labels, wrong = np.arange(1, len(stream) + 1), stream.cumsum()
    variance = np.cumsum((stream - np.append(0.5, (wrong / labels)[:-1])) ** 2)
    return first_look(wrong - np.interp(variance, *mapie_boundary()) > (1 - PRECISION) * labels)


@cache
def tolerated_errors() -> Floats:
    looks = np.arange(LOOK_EVERY, MOST_LABELS + 1, LOOK_EVERY)
    return np.asarray(binom.isf(RISK, looks, 1 - PRECISION))


def repeated_test_alarm(stream: Flags) -> float:
    """An exact one-sided test of all labels so far, at every look."""
    wrong = stream.reshape(-1, LOOK_EVERY).sum(axis=1).cumsum()
    return first_look(np.repeat(wrong > tolerated_errors()[: len(wrong)], LOOK_EVERY))


def alarms_of_all(program: Path, streams: Flags, verified: int) -> list[Floats]:
    peers: list[Callable[[Flags], float]] = [tabled_mapie_alarm, repeated_test_alarm]
    tabled, repeated = (np.array([peer(stream) for stream in streams]) for peer in peers)
    for stream, alarm in zip(streams[:verified], tabled, strict=False):
        if mapie_alarm(stream[: int(min(alarm, len(stream)))]) != alarm:
            sys.exit("The table of MAPIE's boundary gives another alarm than its monitor.")
    return [our_alarms(program, streams), tabled, repeated]


def draw_streams(runs: int, error_rates: Floats, seed: int) -> Flags:
    random = np.random.default_rng(seed)
    return np.array([random.random(len(error_rates)) < error_rates for _ in range(runs)])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", type=Path, default=Path("build/bench/bench_alarm"))
    parser.add_argument("--runs", type=int, default=400, help="of a fall; 5 times as many without")
    parser.add_argument("--verify", type=int, default=1, help="runs through MAPIE's slow monitor")
    arguments = parser.parse_args()

    steady = draw_streams(5 * arguments.runs, np.full(100_000, 1 - PRECISION), 0)
    rang = np.isfinite(alarms_of_all(arguments.program, steady, arguments.verify))
    rows = [["False alarms in 100,000 labels at 99%", *(f"{s:.1%}" for s in rang.mean(axis=1))]]
    for seed, (before, good, bad, after) in enumerate(FALLS, start=1):
        streams = draw_streams(arguments.runs, 1 - np.repeat([good, bad], [before, after]), seed)
        # A run that rang before the fall says nothing of the delay.
        delays = [
            np.median(alarms[alarms > before]) - before
            for alarms in alarms_of_all(arguments.program, streams, arguments.verify)
        ]
        start = f"after {before:,} labels at {good:.1%}" if before else "from the start"
        rows.append([f"Labels to notice {bad:.0%}, {start}", *(f"{d:,.0f}" for d in delays)])
    print(harness.markdown_table(["", "`neural audit`", "MAPIE", "A test at every look"], rows))
    if binom.sf(rang[0].sum() - 1, len(steady), RISK) < 0.001:
        sys.exit("The audit rang falsely more often than its level allows.")


if __name__ == "__main__":
    main()
