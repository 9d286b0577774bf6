"""The plots of benchmark results."""

from argparse import Namespace
from collections.abc import Sequence
from statistics import geometric_mean
from typing import Any

from matplotlib.figure import Figure

from plot_axes import add_legend, label_logarithmic, make_log_log
from results import GROUPS, OURS, InputError, Result, fastest, races, score, select, speed_ups

# Colours that stay apart for colour-blind readers. rowfold's markers are filled; peers' are hollow.
STYLES = {
    "one-shot": ("#56B4E9", "v"),
    "handle": ("#332288", "P"),
    "plan": ("#0072B2", "o"),
    "plan-packed": ("#D55E00", "D"),
    "plan-compressed": ("#000000", "*"),
    "kk": ("#CC79A7", "^"),
    "cusparse-csr": ("#009E73", "s"),
    "cusparse-sell": ("#555555", "p"),
    "mkl": ("#E69F00", "s"),
}
TITLES = {
    "one-shot": "rowfold, no handle",
    "handle": "rowfold, handle",
    "plan": "rowfold, Plan",
    "plan-packed": "rowfold, Plan with pack",
    "plan-compressed": "rowfold, Plan with compress",
    "kk": "Kokkos Kernels",
    "cusparse-csr": "cuSPARSE, CSR",
    "cusparse-sell": "cuSPARSE, Sliced ELL",
    "mkl": "MKL",
}
NOTHING_TO_PLOT = "the results hold none of the contenders or rivals to be plotted"


def style(name: str) -> dict[str, Any]:
    common = {"label": name, "markersize": 4.5, "linewidth": 1.2}
    if name not in STYLES:
        return {**common, "marker": "x"}
    colour, marker = STYLES[name]
    face = colour if name in OURS else "none"
    return {**common, "color": colour, "marker": marker, "markerfacecolor": face}


def series(results: Sequence[Result], names: Sequence[str] | None) -> dict[str, list[Result]]:
    """Each contender's or rival's results, from the smallest matrix to the largest."""
    by_case = races(results)
    found = {
        name: [result for race in by_case.values() if (result := fastest(race, name))]
        for name in names or STYLES
    }
    return {name: sorted(line, key=lambda r: r.nnz) for name, line in found.items() if line}


def scalars_of(results: Sequence[Result]) -> list[str]:
    return sorted({result.case.scalar for result in results}, reverse=True)


def product_of(result: Result) -> str:
    return f"mode {result.mode}" + (f", {result.vectors} vectors" if result.vectors > 1 else "")


def finish(figure: Figure, title: str) -> Figure:
    if not any(axes.get_legend_handles_labels()[0] for axes in figure.axes):
        raise InputError(NOTHING_TO_PLOT)
    add_legend(figure)
    figure.suptitle(title)
    return figure


def scores(arguments: Namespace) -> Figure:
    """Each contender's score over a rival as a bar, with a dot for each case."""
    results = select(arguments)
    by_case = races(results)
    ratios = {
        name: found
        for name in arguments.contenders or STYLES
        if (found := speed_ups(by_case, name, arguments.rival))
    }
    if not ratios:
        raise InputError(NOTHING_TO_PLOT)

    figure = Figure(figsize=(7.5, 1.1 + 0.42 * len(ratios)))
    axes = figure.subplots()
    for row, (name, cases) in enumerate(ratios.items()):
        axes.barh(row, score(cases), 0.7, color="#8FBFE0" if name in OURS else "0.8")
        heights = [row + 0.5 * (0.618 * i % 1 - 0.5) for i in range(len(cases))]
        axes.plot(list(cases.values()), heights, ".", color="0.2", markersize=2.5)
    labels = [f"{TITLES.get(name, name)}: {score(cases):.2f}" for name, cases in ratios.items()]
    axes.set_yticks(range(len(ratios)), labels)
    axes.invert_yaxis()
    axes.axvline(1, color="0.3", linewidth=0.8)
    axes.set_xlabel(f"speed-up over {TITLES.get(arguments.rival, arguments.rival)}")
    axes.set_title(f"{results[0].device}, {product_of(results[0])}")
    return figure


def speed_up(arguments: Namespace) -> Figure:
    """Speed-up over a rival, matrix by matrix."""
    results = select(arguments)
    by_case = races(results)
    ratios = {
        name: speed_ups(by_case, name, arguments.rival) for name in arguments.contenders or OURS
    }
    ordered = sorted(results, key=lambda r: (GROUPS.index(r.case.group), r.nnz))
    titles = list(dict.fromkeys(result.case.title for result in ordered))
    scalars = scalars_of(results)

    figure = Figure(figsize=(3 + 3.3 * len(scalars), 1.6 + 0.17 * len(titles)))
    panels = figure.subplots(1, len(scalars), sharex=True, sharey=True, squeeze=False)[0]
    for axes, scalar in zip(panels, scalars, strict=True):
        axes.axvline(1, color="0.3", linewidth=0.8)
        for name, by_case_ratio in ratios.items():
            points = {
                titles.index(c.title): r for c, r in by_case_ratio.items() if c.scalar == scalar
            }
            if points:
                axes.plot(list(points.values()), list(points), linestyle="", **style(name))
        axes.set(title=scalar, xscale="log", xlabel=f"speed-up over {arguments.rival}")
    label_logarithmic(panels[0].xaxis)
    panels[0].set_yticks(range(len(titles)), titles)
    panels[0].set_ylim(len(titles) - 0.3, -0.7)
    return finish(figure, f"{results[0].device}, {product_of(results[0])}")


def throughput(arguments: Namespace) -> Figure:
    """GFLOP/s against entries, for each scalar type and mode."""
    results = select(arguments)
    scalars = scalars_of(results)
    modes = sorted({result.mode for result in results})
    figure = Figure(figsize=(1.5 + 4.2 * len(scalars), 0.5 + 3.2 * len(modes)))
    grid = figure.subplots(len(modes), len(scalars), sharex=True, sharey=True, squeeze=False)
    for panels, mode in zip(grid, modes, strict=True):
        for axes, scalar in zip(panels, scalars, strict=True):
            shown = [r for r in results if (r.mode, r.case.scalar) == (mode, scalar)]
            for name, line in series(shown, arguments.contenders).items():
                axes.plot(
                    [r.nnz for r in line], [r.gflops for r in line], linestyle="", **style(name)
                )
                axes.set_title(f"{scalar}, {product_of(line[0])}")
    for axes in grid.flat:
        make_log_log(axes, "entries", "GFLOP/s")
        axes.label_outer()
    return finish(figure, results[0].device)


def size(arguments: Namespace) -> Figure:
    """Time, set-up time and memory against entries, for one kind of matrix at several sizes."""
    results = select(arguments)
    scalars = scalars_of(results)
    figure = Figure(figsize=(12, 0.5 + 3.2 * len(scalars)))
    grid = figure.subplots(len(scalars), 3, squeeze=False)
    for (time, setup, memory), scalar in zip(grid, scalars, strict=True):
        shown = [result for result in results if result.case.scalar == scalar]
        matrix = sorted({(r.nnz, r.matrix_bytes / 1e6) for r in shown if r.matrix_bytes})
        memory.plot(*zip(*matrix, strict=True), "--", color="0.6", label="the matrix itself")
        for name, line in series(shown, arguments.contenders).items():
            for axes, values in (
                (time, [r.time_us for r in line]),
                (setup, [r.setup_us for r in line]),
                (memory, [(r.extra_bytes or 0) / 1e6 for r in line]),
            ):
                if points := [(r.nnz, v) for r, v in zip(line, values, strict=True) if v > 0]:
                    axes.plot(*zip(*points, strict=True), **style(name))
        make_log_log(time, "entries", f"product in {scalar}, µs")
        make_log_log(setup, "entries", "set-up, µs")
        make_log_log(memory, "entries", "extra memory, MB")
    return finish(figure, f"{results[0].device}, {product_of(results[0])}")


def threads(arguments: Namespace) -> Figure:
    """GFLOP/s against threads, from one file for each thread count."""
    results = select(arguments)
    counts = sorted({result.threads for result in results})
    runs = {count: [r for r in results if r.threads == count] for count in counts}
    common = set.intersection(*({result.case for result in run} for run in runs.values()))
    if len(counts) < 2 or not common:
        raise InputError(
            "this plot needs runs of the same matrices on different numbers of threads"
        )

    scalars = sorted({case.scalar for case in common}, reverse=True)
    figure = Figure(figsize=(1.5 + 4.2 * len(scalars), 3.9))
    panels = figure.subplots(1, len(scalars), sharey=True, squeeze=False)[0]
    for axes, scalar in zip(panels, scalars, strict=True):
        cases = {case for case in common if case.scalar == scalar}
        curves: dict[str, dict[int, float]] = {}
        for count, run in runs.items():
            shown = [result for result in run if result.case in cases]
            for name, line in series(shown, arguments.contenders).items():
                if len(line) == len(cases):  # A mean over fewer matrices would not compare.
                    curves.setdefault(name, {})[count] = geometric_mean(r.gflops for r in line)
        for name, curve in curves.items():
            axes.plot(list(curve), list(curve.values()), **style(name))
        axes.set(title=f"{scalar}, geometric mean of {len(cases)} matrices", xlabel="threads")
        axes.set_xticks(counts)
    panels[0].set(ylabel="GFLOP/s", ylim=(0, None))
    return finish(figure, f"{results[0].device}, {product_of(results[0])}")
