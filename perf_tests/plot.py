#!/usr/bin/env python3
"""Plots `rowfold-bench --json` files, or a matrix. The output's suffix chooses PNG, SVG or PDF."""

import argparse
import sys
from pathlib import Path

try:
    import matplotlib
except ImportError:
    sys.exit(
        "plot.py needs matplotlib. On Debian: install python3-matplotlib, run /usr/bin/python3"
    )

import plot_pattern
import plot_results
from results import InputError, add_selection

STYLE = {
    "axes.grid": True,
    "axes.axisbelow": True,
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlesize": 10,
    "figure.constrained_layout.use": True,
    "font.size": 9,
    "grid.color": "0.92",
    "legend.frameon": False,
    "savefig.dpi": 130,
    "svg.fonttype": "none",
    "text.parse_math": False,  # A matrix's name may hold dollar signs.
}


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(dest="command", required=True)
    plots = (
        plot_results.scores,
        plot_results.speed_up,
        plot_results.throughput,
        plot_results.size,
        plot_results.threads,
        plot_pattern.pattern,
    )
    for plot in plots:
        command = commands.add_parser(plot.__name__.replace("_", "-"), help=plot.__doc__)
        command.set_defaults(plot=plot)
        command.add_argument("-o", "--output", type=Path, required=True, metavar="FILE")
        if plot is plot_pattern.pattern:
            command.add_argument("matrix", help="a file or a generator")
            command.add_argument("--rowfold", default=plot_pattern.BUILT_ROWFOLD, metavar="PROGRAM")
            continue
        add_selection(command, mode=None if plot is plot_results.throughput else "N")
        command.add_argument("--contenders", nargs="+", metavar="NAME")
        if plot in (plot_results.scores, plot_results.speed_up):
            command.add_argument("--rival", default="any-peer", metavar="NAME")
    return parser.parse_args()


def main() -> None:
    arguments = parse_arguments()
    matplotlib.rcParams.update(STYLE)
    try:
        figure = arguments.plot(arguments)
        if arguments.output.suffix[1:].lower() not in figure.canvas.get_supported_filetypes():
            raise InputError(f"{arguments.output}: name the output .png, .svg or .pdf")
        figure.savefig(arguments.output)
    except (InputError, OSError) as error:
        sys.exit(f"plot.py: {error}")


if __name__ == "__main__":
    main()
