"""Reads the files that `rowfold-bench --json` writes, for plot.py and tables.py."""

import argparse
import json
import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from statistics import geometric_mean, median
from typing import Any, NamedTuple

OURS = ("one-shot", "handle", "plan", "plan-packed", "plan-compressed")
GROUPS = ("real", "enlarged", "generated", "own", "model", "other")

# A rival's time on a case is that of its fastest contender.
RIVALS = {
    "kk-no-handle": "kk-no-handle",
    "kk": "kk(-.*)?",
    "cusparse-csr": r"cusparse-(alg\d|loop)",
    "live-peer": r"kk(-.*)?|cusparse-(alg\d|loop)",
    "mkl": "mkl",
    "any-peer": "(kk|cusparse|mkl).*",
}


class InputError(Exception):
    """A fault in what the user gave, to be shown without a traceback."""


class Case(NamedTuple):
    group: str
    matrix: str
    scalar: str

    @property
    def title(self) -> str:
        return f"{self.matrix}, enlarged" if self.group in ("enlarged", "own") else self.matrix


@dataclass(frozen=True)
class Result:
    case: Case
    mode: str
    vectors: int
    contender: str
    device: str
    threads: int
    rows: int
    nnz: int
    time_us: float
    setup_us: float
    refresh_us: float | None
    extra_bytes: int | None
    matrix_bytes: int | None
    kernel: str
    iterations: int | None

    @property
    def product(self) -> str:
        """float and double count as one product."""
        parts = [self.mode, f"{self.vectors} vectors" if self.vectors > 1 else ""]
        parts += [] if self.case.scalar in ("float", "double") else [self.case.scalar]
        return ", ".join(part for part in parts if part)

    @property
    def gflops(self) -> float:
        block = re.search(r"block(\d+)", self.mode)
        entries = self.nnz * (int(block[1]) ** 2 if block else 1)
        return 2e-3 * entries * self.vectors / self.time_us


Race = dict[str, Result]  # One case's results, by contender.


def parse_result(run: dict[str, Any], record: dict[str, Any]) -> Result:
    return Result(
        case=Case(record["group"], record["matrix"], record["scalar"]),
        mode=record["mode"],
        vectors=record["vectors"],
        contender=record["contender"],
        device=f"{run['device']}, {run['backend']}",
        threads=run.get("threads", 1),
        rows=record["rows"],
        nnz=record["nnz"],
        time_us=median(record["samples_us"]),
        setup_us=record["setup_us"],
        refresh_us=record.get("refresh_us"),
        extra_bytes=record["extra_bytes"],
        matrix_bytes=record.get("matrix_bytes"),
        kernel=record.get("kernel", ""),
        iterations=record.get("iterations"),
    )


def read_file(path: Path) -> list[Result]:
    try:
        run = json.loads(path.read_bytes())
        if "format" in run and run["format"] != 1:
            raise InputError(f"{path}: its format is {run['format']}, which needs a newer rowfold")
        for record in run["results"]:
            if not record["ok"] and not re.fullmatch(RIVALS["any-peer"], record["contender"]):
                raise InputError(f"{path}: {record['contender']} was wrong on {record['matrix']}")
        return [parse_result(run, record) for record in run["results"] if record["ok"]]
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error
    except (ValueError, KeyError, TypeError) as error:
        raise InputError(f"{path}: not a results file of rowfold-bench ({error})") from error


def regex(text: str) -> re.Pattern[str]:
    try:
        return re.compile(text)
    except re.error as error:
        raise argparse.ArgumentTypeError(f"not a regular expression: {error}") from error


def add_selection(parser: argparse.ArgumentParser, mode: str | None = "N") -> None:
    """The arguments that `select` reads. With no default mode, all modes are taken."""
    parser.add_argument("results", nargs="+", type=Path, help="files from rowfold-bench --json")
    parser.add_argument("--mode", default=mode, help="N, T, N-right, N-block3, ...")
    parser.add_argument("--vectors", type=int, default=1)
    for field in Case._fields:
        parser.add_argument(f"--{field}", type=regex, default=".*", metavar="REGEX")


def select(arguments: argparse.Namespace, folder: Path = Path()) -> list[Result]:
    def wanted(result: Result) -> bool:
        fields = result.case._asdict().items()
        return (
            arguments.mode in (None, result.mode)
            and arguments.vectors in (None, result.vectors)
            and all(getattr(arguments, field).fullmatch(value) for field, value in fields)
        )

    results = [r for path in arguments.results for r in read_file(folder / path) if wanted(r)]
    if not results:
        raise InputError("no result has that mode, number of vectors, group, matrix and scalar")
    return results


def races(results: Iterable[Result]) -> dict[Case, Race]:
    """Where a contender ran twice on a case, the later result counts."""
    by_case: dict[Case, Race] = defaultdict(dict)
    machines = set()
    for result in results:
        by_case[result.case][result.contender] = result
        machines.add(f"{result.device} on {result.threads} thread(s)")
    if len(machines) > 1:
        raise InputError("these cannot be compared: " + "; ".join(sorted(machines)))
    return dict(by_case)


def fastest(race: Race, name: str) -> Result | None:
    """The contender of that name or, for a rival, its fastest."""
    pattern = RIVALS.get(name, re.escape(name))
    matching = [result for result in race.values() if re.fullmatch(pattern, result.contender)]
    return min(matching, key=lambda result: result.time_us) if matching else None


def speed_ups(by_case: dict[Case, Race], ours: str, rival: str) -> dict[Case, float]:
    ratios = {}
    for case, race in by_case.items():
        own, theirs = fastest(race, ours), fastest(race, rival)
        if own and theirs:
            ratios[case] = theirs.time_us / own.time_us
    return ratios


def group_means(ratios: dict[Case, float]) -> dict[str, float]:
    by_group = {g: [ratio for case, ratio in ratios.items() if case.group == g] for g in GROUPS}
    return {group: geometric_mean(members) for group, members in by_group.items() if members}


def score(ratios: dict[Case, float]) -> float:
    """Each group weighs the same, however many cases it has."""
    return geometric_mean(group_means(ratios).values())
