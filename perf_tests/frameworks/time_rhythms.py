#!/usr/bin/env python3
"""Times PETSc with and without the plug-in, on a matrix that changes after every few products.

Writes a table of speed-ups, with a column for each number of products between two changes.
`tables.py counters` reads it. A run fails if the two sides' results differ.
"""

import argparse
import csv
import itertools
import math
import subprocess
import sys
from pathlib import Path
from statistics import median

from time_frameworks import plug_in_options, run

CALLS = ("MatMult", "KSPSolve")
CHANGES = ("values", "pattern")


def speed_up(arguments: argparse.Namespace, case: tuple[int, str, str], rhythm: int) -> float:
    program = f"{arguments.build}/bin/rowfold_time_rhythm"
    command = ["mpiexec", "-n", str(arguments.ranks), program]
    command += [*map(str, (*case, rhythm, arguments.products)), *plug_in_options(arguments.build)]
    rounds = [run(tuple(command), turn) for turn in range(arguments.rounds)]
    if not all(math.isclose(*lines["norm"], rel_tol=1e-10) for lines in rounds):
        sys.exit(f"time_rhythms.py: the plug-in changes the result of {' '.join(command)}")
    return median(lines["stock"][0] / lines["rowfold"][0] for lines in rounds)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sides", nargs="+", type=int, metavar="SIDE", help="of a square grid")
    parser.add_argument("--build", type=Path, default=Path("build"), metavar="FOLDER")
    parser.add_argument("--calls", nargs="+", choices=CALLS, default=CALLS)
    parser.add_argument("--changes", nargs="+", choices=CHANGES, default=CHANGES)
    parser.add_argument("--rhythms", nargs="+", type=int, default=[1, 2, 5, 14, 26, 50, 100, 500])
    parser.add_argument("--products", type=int, default=3000, help="in each run")
    parser.add_argument("--ranks", type=int, default=1)
    parser.add_argument("--rounds", type=int, default=3, help="runs, whose median counts")
    parser.add_argument("--csv", type=Path, required=True, metavar="FILE")
    arguments = parser.parse_args()
    counts = (arguments.products, arguments.ranks, arguments.rounds)
    if min(*counts, *arguments.sides, *arguments.rhythms) < 1:
        parser.error("every number must be at least 1")

    table = [["call", "what changes", "rows", *map(str, arguments.rhythms)]]
    try:
        for case in itertools.product(arguments.sides, arguments.calls, arguments.changes):
            side, call, change = case
            gains = [f"{speed_up(arguments, case, rhythm):.2f}" for rhythm in arguments.rhythms]
            table.append([call, change, str(side * side), *gains])
            print(*table[-1], flush=True)
    except (subprocess.CalledProcessError, OSError) as error:
        sys.exit(f"time_rhythms.py: {error}")
    finally:  # What was measured before a failure is kept.
        if len(table) > 1:
            with arguments.csv.open("w", newline="", encoding="utf-8") as file:
                csv.writer(file, lineterminator="\n").writerows(table)


if __name__ == "__main__":
    main()
