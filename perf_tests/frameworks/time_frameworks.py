#!/usr/bin/env python3
"""Times conjugate gradients under PETSc, Trilinos or plain Kokkos, stock and with rowfold.

A system is diffusion:SIDE, elasticity:SIDE or a matrix file. For the solvers `v-cycle*` it is a
folder that pyamg_levels.py has written. `tables.py solves` reads the results.
A run fails if a true residual misses the tolerance, or the iterations differ by more than one.
"""

import argparse
import functools
import itertools
import json
import shlex
import shutil
import statistics
import subprocess
import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

Record = dict[str, Any]
Run = dict[str, list[float]]  # What a program printed, by each line's first word.
SOLVERS = ("gamg", "gamg-single", "muelu", "chebyshev")
CYCLES = ("v-cycle", "v-cycle-single")
SIDES = ("stock", "rowfold")
TOLERANCE = 1e-8
USUAL_SOLVES = 10


def plug_in_options(build: Path) -> list[str]:
    return ["-dll_append", f"{build}/lib/librowfoldpetsc.so", "-rowfold"]


def command_for(build: Path, solver: str, system: str, solves: int, side: str) -> list[str]:
    single = solver.endswith("-single") and side == "rowfold"
    if solver in CYCLES:
        way = "single" if single else side
        return [f"{build}/bin/rowfold_time_multigrid", system, str(solves), way]
    if not solver.startswith("gamg"):
        return [f"{build}/bin/rowfold_time_trilinos", system, str(solves), solver, side]
    command = [f"{build}/bin/rowfold_time_petsc", system, str(solves)]
    command += ["-ksp_type", "cg", "-pc_type", "gamg"] + ["-rowfold_single_precision"] * single
    return command + plug_in_options(build) if side == "rowfold" else command


@functools.cache
def run(command: tuple[str, ...], _round: int) -> Run:
    """Two solvers may have one stock side, which then runs once in each round."""
    output = subprocess.check_output(command, text=True)
    lines: Run = defaultdict(list)
    for line in output.splitlines():
        label, value = line.split()
        lines[label].append(float(value))
    return lines


def spans(lines: Run) -> dict[str, float]:
    """Seconds. All but `repeated` hold rowfold's set-up; `whole` and `alone`, the levels' too."""
    every = sum(lines["set-up"]) + sum(lines["solve"])
    first = sum(lines["set-up"]) + lines["solve"][0]
    whole = {"/whole": every + sum(lines["preconditioner"])} if lines["preconditioner"] else {}
    later = lines["solve"][USUAL_SOLVES // 2 :]
    repeated = {"/repeated": statistics.median(later)} if later else {}
    alone = {"/alone": first + sum(lines["preconditioner"])} if lines["preconditioner"] else {}
    return {"": every, "/first": first} | whole | alone | repeated


def added_bytes(lines: Run, stock: Run) -> int | None:
    """To the memory that all ranks hold after the last solve."""
    return round(lines["memory"][0] - stock["memory"][0]) if lines["memory"] else None


def is_right(lines: Run, stock: Run) -> bool:
    counts = zip(lines["iterations"], stock["iterations"], strict=True)
    return all(abs(ours - theirs) <= 1 for ours, theirs in counts) and all(
        residual <= TOLERANCE for residual in lines["residual"]
    )


def race(
    arguments: argparse.Namespace, solver: str, name: str, system: str, ranks: int, mat_type: str
) -> Iterator[Record]:
    runs: dict[str, list[Run]] = {side: [] for side in SIDES}
    launcher = [] if solver in CYCLES else ["mpiexec", "-n", str(ranks)]
    typed = ["-mat_type", mat_type] if mat_type else []
    for turn in range(arguments.rounds):
        for side in SIDES:
            command = command_for(arguments.build, solver, system, arguments.solves, side)
            runs[side].append(run((*launcher, *command, *typed), turn))
    title = f"{name}, {ranks} rank{'s' * (ranks > 1)}" if launcher else name
    if mat_type:
        title += f", {mat_type}"
    if arguments.solves != USUAL_SOLVES:
        title += f", {arguments.solves} solve{'s' * (arguments.solves > 1)}"
    for side, rounds in runs.items():
        first = rounds[0]
        about = {"group": "other", "matrix": title, "scalar": "double", "mode": solver}
        print(f"{solver}, {title}, {side}: {spans(first)['']:.2f} s", flush=True)
        for span in spans(first):
            yield about | {
                "vectors": 1,
                "contender": side + span,
                "rows": int(first["rows"][0]),
                "nnz": int(first["nnz"][0]),
                "ok": all(is_right(lines, runs["stock"][0]) for lines in rounds),
                "solves": arguments.solves,
                "iterations": int(sum(first["iterations"])),
                "residual": max(first["residual"]),
                "setup_us": round(1e6 * sum(first["set-up"])),
                "extra_bytes": added_bytes(first, runs["stock"][0]),
                "samples_us": [round(1e6 * spans(lines)[span]) for lines in rounds],
            }


def races(arguments: argparse.Namespace, folder: str) -> Iterator[Record]:
    for given in arguments.systems:
        name = system = given
        if Path(given).is_dir():
            name = Path(given).name
        elif Path(given).exists():  # Every rank of every run reads it, so it is parsed only once.
            name = Path(given).name.split(".")[0]
            system = f"{folder}/{name}.rowfold"
            subprocess.check_call([arguments.build / "bin/rowfold", "convert", given, system])
            if (places := Path(given).with_suffix(".xyz")).exists():
                shutil.copy(places, Path(system).with_suffix(".xyz"))
        for solver in arguments.solvers:
            counts = [1] if solver in CYCLES else arguments.ranks
            mat_types = arguments.mat_types if solver.startswith("gamg") else [""]
            for ranks, mat_type in itertools.product(counts, mat_types):
                yield from race(arguments, solver, name, system, ranks, mat_type)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("systems", nargs="+", metavar="SYSTEM")
    parser.add_argument("--build", type=Path, default=Path("build"), metavar="FOLDER")
    parser.add_argument("--solvers", nargs="+", choices=SOLVERS + CYCLES, default=SOLVERS)
    parser.add_argument("--ranks", nargs="+", type=int, default=[1])
    parser.add_argument("--mat-types", nargs="+", default=[""], help="PETSc's, such as aijkokkos")
    parser.add_argument("--solves", type=int, default=USUAL_SOLVES, help="in each run")
    parser.add_argument("--rounds", type=int, default=1, help="runs of each side, in turns")
    parser.add_argument("--device", required=True, help="in words")
    parser.add_argument("--json", type=Path, required=True, metavar="FILE")
    arguments = parser.parse_args()
    if min(arguments.solves, arguments.rounds, *arguments.ranks) < 1:
        parser.error("--ranks, --solves and --rounds must be at least 1")
    if arguments.json.suffix != ".json":  # A slip must not overwrite a matrix.
        parser.error("--json must name a .json file")

    results: list[Record] = []
    report = {
        "device": arguments.device,
        "backend": "Kokkos" if set(arguments.solvers) <= set(CYCLES) else "MPI",
        "command": shlex.join(["time_frameworks.py", *sys.argv[1:]]),
        "results": results,
    }
    try:
        with tempfile.TemporaryDirectory() as folder:
            results.extend(races(arguments, folder))
    except (subprocess.CalledProcessError, OSError) as error:
        sys.exit(f"time_frameworks.py: {error}")
    finally:  # What was measured before a failure is kept.
        if results:
            text = json.dumps(report, separators=(",", ":"))
            arguments.json.write_text(text.replace('{"group"', '\n{"group"') + "\n")
    wrong = {f"{record['mode']} on {record['matrix']}" for record in results if not record["ok"]}
    if wrong:
        sys.exit("time_frameworks.py: wrong iterations or residual: " + "; ".join(sorted(wrong)))


if __name__ == "__main__":
    main()
