"""rowfold-tune, on the results of made-up cards."""

import json
import os
import re
from collections import namedtuple
from pathlib import Path

from support import ToolTest, record

Figures = namedtuple("Figures", "score near cases untimed worst")
REPORT_LINE = r"^# (plan\S*) +(before|after) +(\S+) +(\d+) of (\d+) +(\d+) +(\S+)"

CARD = {
    "kind": "nvidia",
    "lanes": 32,
    "processors": 100,
    "cache_bytes": 1 << 22,
    "vector_bits": 0,
    "capability": 80,
    "gathers": False,
}
CPU = {**CARD, "kind": "cpu", "processors": 16, "vector_bits": 512, "gathers": True}


def figures(text):
    lines = re.findall(REPORT_LINE, text, re.M)
    return {(plan, stage): Figures(*map(float, rest)) for plan, stage, *rest in lines}


def moves(text):
    return {key: float(value) for key, value in re.findall(r"(\w+) = (\S+) +# moved", text)}


def even_matrix(name, length, group="real"):
    """Large, with local columns and even rows: one for tiles, by the built-in thresholds."""
    rows = 1_000_000
    sizes = {"matrix": name, "group": group, "rows": rows, "cols": rows, "nnz": rows * length}
    zeros = dict.fromkeys(("empty_rows", "spread", "shifted_rows", "repeated_rows"), 0)
    rest = {"longest": length, "slice_steps": rows * length // 24, "locality": 1, "pages": 1}
    return {**sizes, **zeros, **rest, "lanes": 32}


def case_of(matrix):
    """The fields by which a result names its matrix."""
    return {key: matrix[key] for key in ("matrix", "group", "rows", "cols", "nnz")}


def race(matrix, team_us):
    """tiles takes 100 us, and merge-path 200."""
    sizes = case_of(matrix)
    times = {"tiles": 100, "merge-path": 200, "team-per-row": team_us}
    return [record(f"kernel/{k}", time, kernel=k, **sizes) for k, time in times.items() if time]


class TunerTest(ToolTest):
    def tune(self, *arguments, status=0):
        return self.execute(os.environ["ROWFOLD_TUNE"], *arguments, status=status)

    def write_card(self, *cases, name="card.json", **fields):
        """A case is a matrix and team-per-row's time on it."""
        results = [result for case in cases for result in race(*case)]
        fields = {"selector_device": CARD, "matrices": [matrix for matrix, _ in cases], **fields}
        return self.write_results(name, fields.pop("results", results), **fields).name

    def fit(self, *cases):
        return self.tune(self.write_card(*cases)).stdout


class Fit(TunerTest):
    SHORT = (even_matrix("short", 10), 150)

    def test_a_threshold_moves_to_between_the_losers_and_the_winners(self):
        text = self.fit(self.SHORT, *((even_matrix(name, 20), 50) for name in "abc"))
        self.assertEqual(moves(text), {"team_mean": 16})
        self.assertEqual(figures(text)["plan", "before"], (0.595, 1, 4, 0, 0.5))
        self.assertEqual(figures(text)["plan", "after"], (1, 4, 4, 0, 1))

    def test_several_thresholds_move_from_a_given_start(self):
        start = self.write("start.tuning", "rowfold-tuning 1\n[nvidia]\nslices_shifted = inf\n")
        bands = [{**even_matrix(name, 9), "shifted_rows": 0.95} for name in "cd"]
        cases = [self.SHORT, *((even_matrix(name, 20), 50) for name in "ab")]
        cases += [(band, 150) for band in bands]
        sliced = [
            record(f"kernel/{kernel}", time, kernel=kernel, **fields, **case_of(band))
            for band in bands
            for kernel, time, fields in (("slices", 70, {}), ("sell", 60, {"refresh_us": 1}))
        ]
        other = self.write_card(*cases, name="slices.json", results=sliced)
        text = self.tune("--from", start, self.write_card(*cases), other).stdout
        self.assertEqual(moves(text), {"team_mean": 16, "slices_shifted": 0.9})
        self.assertEqual(figures(text)["plan", "after"], (1, 5, 5, 0, 1))

    def test_a_threshold_stays_unless_the_gain_is_clear(self):
        a, b, c = (even_matrix(name, 20) for name in "abc")
        for why, cases in {
            "a small gain": [(a, 97), (b, 97), (c, 97)],
            "a matrix and its enlarged form": [(a, 50), (even_matrix("a", 20, "enlarged"), 50)],
            "one generator": [(even_matrix(f"band:width={n}", n), 50) for n in (20, 30)],
            "a deeper worst case": [(a, 50), (b, 50), (c, 210)],
            "a kernel that was not timed": [(a, 50), (b, 50), (c, None)],
        }.items():
            with self.subTest(why):
                self.assertEqual(moves(self.fit(self.SHORT, *cases)), {})

    def test_each_strategy_has_its_own_time_whether_or_not_the_results_name_it(self):
        matrix = {**even_matrix("a", 40), "adjacent": 0.9}
        blocks = {"kernel": "row-blocks", "extra_bytes": 5_000_000, **case_of(matrix)}
        for named, planned, score in (
            ({"strategy": "segments"}, {"strategy": "dense"}, 0.8),
            ({"strategy": "dense"}, {"strategy": "segments"}, 0.4),
            ({}, {}, 0.8),
        ):
            results = [
                record("one-shot", 80, **case_of(matrix)),
                record("kernel/row-blocks", 200, **blocks, **named),
                record("plan", 100, **blocks, **planned),
                record("handle", 10, strategy="scanned", **blocks),
            ]
            run = self.write_card((matrix, None), selector_device=CPU, results=results)
            with self.subTest(named):
                found = figures(self.tune(run).stdout)
                self.assertEqual(found["plan", "before"], (score, 0, 1, 0, score))

    def test_only_a_packed_plan_is_set_against_kernels_that_pack(self):
        matrix = even_matrix("a", 30)  # Shorter rows would get sell.
        sell = record("kernel/sell", 25, kernel="sell", refresh_us=1, **case_of(matrix))
        run = self.write_card((matrix, 150), results=[*race(matrix, 150), sell])
        found = figures(self.tune(run).stdout)
        self.assertEqual(
            (found["plan", "before"].score, found["plan-packed", "before"].score), (1, 0.25)
        )

    def test_the_results_of_a_release_are_fitted_with_later_ones(self):
        stored = Path(__file__).parent / "data/version-1.json"
        run = json.loads(stored.read_text())
        wheel = case_of(next(matrix for matrix in run["matrices"] if matrix["matrix"] == "wheel"))
        run["results"] = [record("kernel/merge-path", 13.5, kernel="merge-path", **wheel)]
        text = self.tune(stored, self.write("later.json", json.dumps(run))).stdout
        self.assertEqual(figures(text)["plan", "before"][1:], (0, 1, 0, 0.5))  # tiles took 27.

    def test_an_odd_name_stays_within_its_comment(self):
        text = self.fit((even_matrix("a\n[amd]\rb", 20), 50))
        self.assertIn("(a [amd] b, double)", text)
        self.tune("--from", self.write("own.tuning", text), "card.json")

    def test_the_library_takes_the_file_from_a_run_on_this_machine(self):
        matrices = ("band:rows=200", "power-law:rows=200,per-row=4")
        _, run = self.bench_json(*matrices, "--contender", "one-shot|plan.*|kernel/.*")
        band = run["matrices"][0]
        self.assertEqual((band["matrix"], band["longest"]), ("band:rows=200", 33))
        text = self.tune("out.json").stdout
        for plan in ("plan", "plan-packed"):
            found = figures(text)[plan, "before"]
            self.assertEqual((found.cases, found.untimed), (4, 0))
        self.write("own.tuning", text)
        info = ("env", "ROWFOLD_TUNING=own.tuning", os.environ["ROWFOLD"], "info", matrices[0])
        self.assertIn("by the thresholds in own.tuning", self.execute(*info).stdout)


class Failures(TunerTest):
    def test_bad_results_are_refused_with_the_cause(self):
        matrix = even_matrix("a", 20)
        timed = race(matrix, 50)
        for fields, cause in (
            ({"format": 2}, "its format is 2, which needs a newer"),
            ({"matrices": []}, 'card.json: it has no statistics of "a"'),
            ({"matrices": [even_matrix("a", 21)]}, 'no statistics of "a" for its size'),
            ({"matrices": [{**matrix, "lanes": 64}]}, "for its size and lanes"),
            ({"matrices": [{**matrix, "longest": -1}]}, "card.json: longest cannot be -1"),
            ({"matrices": [{"matrix": "a"}]}, "card.json: not a results file"),
            ({"selector_device": {**CARD, "kind": "abacus"}}, 'no kind of device "abacus"'),
            ({"selector_device": {**CARD, "processors": 0}}, "no lanes or processors"),
            ({"results": timed[:1]}, "no matrix has the times of two kernels"),
            ({"results": [{**r, "mode": "T"} for r in timed]}, "in mode N with one vector"),
            ({"results": [{**timed[0], "ok": False}]}, "kernel/tiles was wrong on a"),
            ({"results": [{**timed[0], "scalar": "half"}]}, 'no scalar type "half"'),
            ({"results": [{**timed[0], "samples_us": []}]}, "no samples"),
        ):
            with self.subTest(cause):
                ran = self.tune(self.write_card((matrix, 50), **fields), status=1)
                self.assertIn(cause, ran.stderr)
                self.assertEqual(ran.stdout, "")

    def test_bad_arguments_are_refused_with_the_cause(self):
        card = self.write_card((even_matrix("a", 20), 50))
        other = self.write_card((even_matrix("b", 20), 50), name="other.json", device="other")
        for_cpu = self.write("cpu.tuning", "rowfold-tuning 1\n[cpu]\n").name
        for arguments, status, cause in (
            ((card, other), 1, "fit one device at a time"),
            ((self.write_results("old.json", []),), 1, "old.json: it has no selector_device"),
            ((for_cpu,), 1, "cpu.tuning: not a results file"),
            (("absent.json",), 1, "absent.json: No such file"),
            (("--from", for_cpu, card), 1, "cpu.tuning has no [nvidia] section"),
            ((), 2, "name a results file"),
            ((card, "--from"), 2, "--from needs a tuning file"),
            ((card, "-o", "file"), 2, "there is no option -o"),
        ):
            with self.subTest(cause):
                self.assertIn(cause, self.tune(*arguments, status=status).stderr)
