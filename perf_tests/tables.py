#!/usr/bin/env python3
"""Prints Markdown tables from `rowfold-bench --json` files, or refreshes those in documents.

A document holds a table between two comments. The first gives this script's arguments, with
paths from the repository's root:

    <!-- table: scores evidence/results.json --mode T -->
    <!-- end of table -->
"""

import argparse
import csv
import json
import re
import shlex
import sys
from collections import defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path
from statistics import geometric_mean, median
from typing import NamedTuple

from results import (
    GROUPS,
    OURS,
    RIVALS,
    Case,
    InputError,
    Race,
    Result,
    add_selection,
    fastest,
    group_means,
    races,
    regex,
    score,
    select,
    speed_ups,
)

ROOT = Path(__file__).resolve().parent.parent
MARKED_TABLE = re.compile(
    r"^(<!-- table: ([^\n]*) -->\n).*?(?=^<!-- (end of table|table:)|\Z)", re.S | re.M
)
ANY_PRODUCT = {"mode": None, "vectors": None}
SOLVE_SPANS = {
    "": "speed-up",
    "/first": "first solve",
    "/whole": "with multigrid set-up",
    "/alone": "set-up and one solve",
    "/repeated": "repeated solve",
}

Races = dict[Case, Race]


class Table(NamedTuple):
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    text_columns: int


def markdown(header: Sequence[str], rows: Sequence[Sequence[str]], text_columns: int) -> str:
    if not rows:
        raise InputError("these results leave the table empty")
    rule = ["---" if column < text_columns else "---:" for column in range(len(header))]
    return "".join(f"| {' | '.join(cells)} |\n" for cells in [header, rule, *rows])


def plain(name: str) -> str:
    return re.sub(r"[\\`*<\[|$]|\b_|_\b", r"\\\g<0>", name)


def three_digits(value: float) -> str:
    return f"{value:.{(value < 100) + (value < 10)}f}"


def scores(by_case: Races, arguments: argparse.Namespace) -> Table:
    """Speed-ups over each rival: the score, each group's mean, and the worst case."""
    groups = [group for group in GROUPS if any(case.group == group for case in by_case)]
    rows = []
    for ours in arguments.contenders or OURS:
        for rival in arguments.rivals:
            if ratios := speed_ups(by_case, ours, rival):
                means = group_means(ratios)
                worst = min(ratios, key=ratios.__getitem__)
                cells = [f"`{ours}`", f"`{rival}`", f"**{score(ratios):.2f}**"]
                cells += [f"{means[group]:.2f}" if group in means else "" for group in groups]
                rows.append([*cells, f"{ratios[worst]:.2f} ({plain(worst.title)}, {worst.scalar})"])
    return Table(["rowfold", "over", "score", *groups, "worst"], rows, text_columns=2)


def times(by_case: Races, arguments: argparse.Namespace) -> Table:
    """Microseconds for each case, with the fastest in bold."""
    names = arguments.contenders or (*OURS, "kk", "cusparse-csr", "cusparse-sell", "mkl")
    names = [name for name in names if any(fastest(race, name) for race in by_case.values())]

    def cell(result: Result | None, best_us: float) -> str:
        if result is None:
            return ""
        text = three_digits(result.time_us)
        text = f"**{text}**" if result.time_us == best_us else text
        return f"{text} {result.kernel}" if result.contender in OURS and result.kernel else text

    rows = []
    for case, race in by_case.items():
        shown = [fastest(race, name) for name in names]
        if best_us := min((result.time_us for result in shown if result), default=None):
            rows.append([plain(case.title), case.scalar, *(cell(r, best_us) for r in shown)])
    return Table(["matrix", "type", *(f"`{name}`" for name in names)], rows, text_columns=2)


def costs(by_case: Races, arguments: argparse.Namespace) -> Table:
    """Set-up, refresh and memory on matrices of over a million entries: median (largest)."""

    def spread(values: Sequence[float]) -> str:
        return f"{three_digits(median(values))} ({three_digits(max(values))})" if values else ""

    rows = []
    for name in arguments.contenders or (*OURS[1:], "cusparse-alg1", "mkl"):
        large = [
            (race[name], unit.time_us)
            for race in by_case.values()
            if name in race and race[name].nnz > 1e6
            if (unit := fastest(race, arguments.unit) if arguments.unit else race[name])
        ]
        setup = [r.setup_us / unit_us for r, unit_us in large]
        refresh = [r.refresh_us / unit_us for r, unit_us in large if r.refresh_us is not None]
        sizes = [(r.extra_bytes, r.matrix_bytes) for r, _ in large]
        memory = [100 * extra / whole for extra, whole in sizes if extra is not None and whole]
        if large:
            rows.append([f"`{name}`", spread(setup), spread(refresh), spread(memory)])
    products = f"products of `{arguments.unit}`" if arguments.unit else "products"
    header = ["contender", f"set-up, in {products}", f"refresh, in {products}"]
    return Table([*header, "memory, % of the matrix"], rows, text_columns=1)


def shapes(results: Sequence[Result], arguments: argparse.Namespace) -> Table:
    """A row for each product, and a column for each pairing: score (worst case)."""
    by_product: dict[str, list[Result]] = defaultdict(list)
    for result in results:
        by_product[result.product].append(result)
    races(results)  # Refuses results from several machines, also in different products.
    columns: dict[str, dict[str, str]] = defaultdict(dict)
    for ours in arguments.contenders or OURS:
        for rival in arguments.rivals:
            for product, some in by_product.items():
                if ratios := speed_ups(races(some), ours, rival):
                    cell = f"**{score(ratios):.2f}** ({min(ratios.values()):.2f})"
                    columns[f"`{ours}` over `{rival}`"][product] = cell
    rows = [[name, *(cells.get(name, "") for cells in columns.values())] for name in by_product]
    return Table(["product", *columns], [row for row in rows if any(row[1:])], text_columns=1)


def solves(by_case: Races, _: argparse.Namespace) -> Table:
    """From time_frameworks.py: seconds and speed-ups for the solver that --mode names."""
    gains = {
        title: gain
        for span, title in SOLVE_SPANS.items()
        if (gain := speed_ups(by_case, f"rowfold{span}", f"stock{span}"))
    }
    rows = []
    for case in gains.get("speed-up", {}):
        sides = [by_case[case][side] for side in ("stock", "rowfold")]
        cells = [plain(case.title), " / ".join(str(side.iterations) for side in sides)]
        cells += [f"{side.time_us / 1e6:#.3g}".rstrip(".") for side in sides]
        rows.append([*cells, *(f"{gain[case]:.2f}" for gain in gains.values())])
    if rows:
        means = [f"**{geometric_mean(gain.values()):.2f}**" for gain in gains.values()]
        rows.append(["geometric mean", "", "", "", *means])
    header = ["problem", "iterations, stock / rowfold", "stock, s", "rowfold, s"]
    added = [by_case[case]["rowfold"].extra_bytes for case in gains.get("speed-up", {})]
    if not any(added):
        return Table([*header, *gains], rows, text_columns=1)
    megabytes = [f"{(own or 0) / 1e6:.0f}" for own in added]
    rows = [[*row, own] for row, own in zip(rows, [*megabytes, ""], strict=True)]
    return Table([*header, *gains, "added memory, MB"], rows, text_columns=1)


def counters(path: Path) -> Table:
    """A CSV of a profiler's counters, whose columns of text come first."""
    with path.open(newline="", encoding="utf-8") as file:
        lines = [[plain(cell) for cell in line] for line in csv.reader(file)]
    if len(lines) < 2:
        raise InputError(f"{path} has no counters")
    return Table(lines[0], lines[1:], sum(not cell[:1].isdigit() for cell in lines[1]))


def readers(path: Path) -> Table:
    """From reader/measure.py: each reader's median times, and its peak memory."""
    rows = [
        [
            plain(size["file"]),
            plain(name),
            *(f"{reader['median'][time]:#.3g}" for time in ("wall_s", "cpu_s")),
            three_digits(reader["peak_bytes"] / size["csr_bytes"]),
        ]
        for size in json.loads(path.read_text(encoding="utf-8"))["sizes"]
        for name, reader in size["readers"].items()
    ]
    return Table(
        ["file", "reader", "wall time, s", "CPU time, s", "peak memory ÷ CSR arrays"], rows, 2
    )


def make_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    commands = parser.add_subparsers(dest="command", required=True)
    tables: Sequence[Callable[[Races, argparse.Namespace], Table]] = (scores, times, costs, solves)
    for table in tables:
        command = commands.add_parser(table.__name__, help=table.__doc__)
        command.set_defaults(table=table)
        add_selection(command)
        command.add_argument("--contenders", nargs="+", metavar="NAME")
        command.add_argument(
            "--products",
            type=regex,
            metavar="REGEX",
            help="in place of --mode and --vectors: every product whose mode matches",
        )
        if table is scores:
            command.add_argument("--rivals", nargs="+", default=list(RIVALS), metavar="NAME")
        if table is costs:
            command.add_argument("--unit", metavar="RIVAL", help="count in this rival's products")
    command = commands.add_parser("shapes", help=shapes.__doc__)
    add_selection(command, mode=None)
    command.set_defaults(vectors=None)
    command.add_argument("--contenders", nargs="+", metavar="NAME")
    command.add_argument("--rivals", nargs="+", default=["any-peer"], metavar="NAME")
    for of_file in (counters, readers):
        command = commands.add_parser(of_file.__name__, help=of_file.__doc__)
        command.set_defaults(of_file=of_file)
        command.add_argument("file", type=Path)
    command = commands.add_parser("refresh", help="Rewrite the marked tables in documents.")
    command.add_argument("documents", nargs="+", type=Path)
    command.add_argument("--check", action="store_true", help="change nothing; fail if stale")
    return parser


def render(arguments: argparse.Namespace, folder: Path) -> str:
    if "of_file" in arguments:
        return markdown(*arguments.of_file(folder / arguments.file))
    if arguments.command == "shapes":
        return markdown(*shapes(select(arguments, folder), arguments))
    if arguments.products is None:
        return markdown(*arguments.table(races(select(arguments, folder)), arguments))
    by_product: dict[str, list[Result]] = defaultdict(list)
    for result in select(argparse.Namespace(**vars(arguments) | ANY_PRODUCT), folder):
        if arguments.products.fullmatch(result.mode):
            by_product[f"{result.mode}, {result.vectors}"].append(result)
    tables = {name: arguments.table(races(some), arguments) for name, some in by_product.items()}
    if len({tuple(table.header) for table in tables.values()}) != 1:
        raise InputError("--products must match some products, all with the same columns")
    header, _, text_columns = next(iter(tables.values()))
    rows = [[name, *row] for name, table in tables.items() for row in table.rows]
    return markdown(["mode, vectors", *header], rows, text_columns + 1)


def refresh(document: Path, check_only: bool) -> None:
    def rewrite(match: re.Match[str]) -> str:
        if match[3] != "end of table":
            raise InputError(f"{document}: no end of table after {match[1].strip()}")
        return match[1] + render(make_parser().parse_args(shlex.split(match[2])), ROOT)

    old = document.read_text(encoding="utf-8")
    new = MARKED_TABLE.sub(rewrite, old)
    if new == old:
        return
    if check_only:
        raise InputError(f"{document}: a table is stale; run perf_tests/tables.py refresh on it")
    document.write_text(new, encoding="utf-8")


def main() -> None:
    arguments = make_parser().parse_args()
    try:
        if arguments.command == "refresh":
            for document in arguments.documents:
                refresh(document, arguments.check)
        else:
            print(render(arguments, Path()), end="")
    except (InputError, OSError) as error:
        sys.exit(f"tables.py: {error}")


if __name__ == "__main__":
    main()
