#!/usr/bin/env python3
"""Times the fused steps beside their unfused forms, and both solvers beside Kokkos Kernels.

The results have the form of rowfold-bench's, so tables.py reads them. A solver's sample is a whole
solve, set-up included. The libraries take turns, so that a busy machine slows all alike.
"""

import argparse
import itertools
import json
import shlex
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from typing import Any

Record = dict[str, Any]
WAYS: dict[str, list[str]] = {
    "rowfold": [],
    "packed": ["--plan-for", "1000000"],
    "kk": ["--kokkos-kernels"],
}
# Where rowfold may pack a transpose, Kokkos Kernels may store one.
PAGERANK_WAYS = WAYS | {"kk-transposed": ["--kokkos-kernels", "--stored-transpose"]}


def run(*command: str | Path) -> dict[str, str]:
    """Each line that the command prints, by its first word."""
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        sys.exit(done.stderr.strip())
    return dict(line.split(" ", 1) for line in (done.stdout + done.stderr).splitlines())


def case(programs: Path, matrix: str) -> Record:
    shape = json.loads(subprocess.check_output([programs / "rowfold", "info", matrix, "--json"]))
    name = Path(matrix).name.split(".")[0] if Path(matrix).exists() else matrix
    fixed = {"group": "other", "scalar": "double", "mode": "N", "vectors": 1, "ok": True}
    sizes = {key: shape[key] for key in ("rows", "cols", "nnz")}
    return {"matrix": name, **fixed, **sizes, "setup_us": 0, "extra_bytes": None}


def time_steps(programs: Path, matrix: str) -> Iterator[Record]:
    about = case(programs, matrix)
    lines = run(programs / "rowfold-time-steps", matrix)
    samples = {form: [round(float(us), 2) for us in line.split()] for form, line in lines.items()}
    for form, times in samples.items():
        yield about | {"contender": form, "samples_us": times}
        if form.endswith("/fused"):
            gain = median(samples[form.replace("/fused", "/unfused")]) / median(times)
            print(f"{about['matrix']}: {form} is {gain:.2f} times as fast as unfused")


def time_solver(programs: Path, solver: str, matrix: str, rounds: int) -> Iterator[Record]:
    about = case(programs, matrix)
    command: list[str | Path] = [programs / f"rowfold-{solver}", matrix]
    command += ["--top", "1"] if solver == "pagerank" else []
    ways = PAGERANK_WAYS if solver == "pagerank" else WAYS
    # A process's first solve also loads the code, so each solves three times.
    runs = [
        {way: run(*command, "--repeat", "3", *flags) for way, flags in ways.items()}
        for _ in range(rounds)
    ]

    def microseconds(way: str, part: str) -> list[int]:
        return [round(1e6 * float(each[way][part].split()[0])) for each in runs]

    def iteration_us(way: str) -> float:
        return median(microseconds(way, "solve")) / int(runs[0][way]["iterations"])

    for way in ways:
        setup_us, total_us = median(microseconds(way, "set-up")), microseconds(way, "total")
        iterations, kernel = int(runs[0][way]["iterations"]), runs[0][way]["kernel"]
        yield about | {
            "contender": f"{solver}/{way}",
            "kernel": kernel,
            "iterations": iterations,
            "setup_us": setup_us,
            "samples_us": total_us,
        }

    peers = [way for way in ways if way.startswith("kk")]
    for way, peer in itertools.product(("rowfold", "packed"), peers):
        first = runs[0][way]
        solve_gain = median(microseconds(peer, "total")) / median(microseconds(way, "total"))
        extra_us = median(microseconds(way, "set-up")) - median(microseconds(peer, "set-up"))
        saving = iteration_us(peer) - iteration_us(way)
        print(
            f"{about['matrix']}: {solver}/{way} ({first['kernel']}),",
            f"{first['iterations']} iterations: the solve {solve_gain:.2f} and an iteration",
            f"{iteration_us(peer) / iteration_us(way):.2f} times as fast as {peer};",
            f"even after {max(extra_us, 0) / saving:.0f} iterations"
            if saving > 0
            else "it gains nothing by iterating",
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--programs", type=Path, default=Path("build/bin"), metavar="FOLDER")
    for name in ("steps", "cg", "pagerank"):
        parser.add_argument(f"--{name}", nargs="+", default=[], metavar="MATRIX")
    parser.add_argument("--rounds", type=int, default=7, help="samples of each solve")
    parser.add_argument("--device", required=True, help="in words, with the number of threads")
    parser.add_argument("--json", type=Path, required=True, metavar="FILE")
    arguments = parser.parse_args()
    if arguments.json.suffix != ".json":  # A slip must not overwrite a matrix.
        parser.error("--json must name a .json file")

    programs = arguments.programs
    smallest = subprocess.check_output([programs / "rowfold", "info", "diagonal:rows=1", "--json"])
    results: list[Record] = []
    report = {
        "device": arguments.device,
        "backend": json.loads(smallest)["backend"],
        "command": shlex.join(["time_solvers.py", *sys.argv[1:]]),
        "results": results,
    }
    try:
        for matrix in arguments.steps:
            results += time_steps(programs, matrix)
        for solver in ("cg", "pagerank"):
            for matrix in getattr(arguments, solver):
                results += time_solver(programs, solver, matrix, arguments.rounds)
    finally:  # What was measured before a failure is kept.
        if results:
            text = json.dumps(report, separators=(",", ":"))
            arguments.json.write_text(text.replace('{"matrix"', '\n{"matrix"') + "\n")


if __name__ == "__main__":
    main()
