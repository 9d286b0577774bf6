"""`rowfold-bench --suite`, on the real matrices."""

import os
import re
import sys
import unittest
from pathlib import Path

from support import SMALL_FILE, ToolTest

DATA = Path(os.environ.get("ROWFOLD_TEST_DATA", "absent"))


class Shapes(ToolTest):
    def products(self, *arguments, status=0):
        self.write("matrices/wave.mtx", SMALL_FILE)
        self.write("matrices/stranger.mtx", SMALL_FILE)
        suite = ("--suite", "matrices", "--suite-name", "shapes", "--group", "real")
        self.ran, run = self.bench_json(*suite, "--samples", "1", *arguments, status=status)
        self.assertEqual({r["matrix"] for r in run["results"]}, {"wave"})
        self.assertFalse([r for r in run["results"] if r["contender"].startswith("kernel/")])
        ours = [r for r in run["results"] if r["contender"] == "plan"]
        return [(r["mode"], r["vectors"], r["scalar"]) for r in ours]

    def test_one_command_runs_every_product(self):
        found = self.products("--matrix", "wave|stranger")
        expected = [(mode, k, "double") for mode in ("N", "N-right") for k in (2, 4, 8, 32)]
        expected += [("T", 1, "double"), ("N", 1, "mixed"), ("N", 1, "complex")]
        if "this build has no blocks" not in self.ran.stderr:
            expected += [("N-block3", 1, "double"), ("N-block5", 1, "double")]
        self.assertEqual(found, expected)

    def test_products_and_scalars_filter_it(self):
        found = self.products("--matrix=wave", "--product=N", "--product=N:vectors=8,layout=right")
        self.assertEqual(found, [("N-right", 8, "double"), ("N", 1, "mixed"), ("N", 1, "complex")])
        self.assertEqual(self.products("--matrix=wave", "--scalar=mixed"), [("N", 1, "mixed")])

    def test_a_missing_matrix_is_named(self):
        self.products("--mode", "T", status=1)
        self.assertIn("the suite's matrix Andrews is missing", self.ran.stderr)


class Values(ToolTest):
    def cases(self, *arguments, status=0):
        self.write("matrices/ex15.mtx", SMALL_FILE)
        self.write("matrices/stranger.mtx", SMALL_FILE)
        suite = ("--suite", "matrices", "--suite-name", "values", "--samples", "1")
        self.ran, run = self.bench_json(*suite, *arguments, status=status)
        self.assertEqual({(r["scalar"], r["values"]) for r in run["results"]}, {("double", "own")})
        ours = [r for r in run["results"] if r["contender"] == "plan-compressed"]
        return [(r["group"], r["matrix"], r["nnz"]) for r in ours]

    def test_has_enlarged_files_and_models(self):
        found = self.cases("--matrix=ex15|stranger|laplace-7", "--contender=plan-compressed")
        self.assertEqual(found, [("own", "ex15", 30_000_000), ("model", "laplace-7", 28_518_400)])

    def test_its_thirteen_files_run_at_their_true_size(self):
        self.assertEqual(self.cases("--true-size", status=1), [("real", "ex15", 3)])
        self.assertEqual(self.ran.stderr.count(" is missing"), 12)


class Meshes(ToolTest):
    def test_runs_the_twelve_that_its_generator_writes(self):
        script = Path(__file__).parents[3] / "perf_tests/meshes.py"
        written = self.execute(sys.executable, script, "meshes", "--scale", "0.12").stdout
        self.write("meshes/stranger.mtx", SMALL_FILE)
        _, run = self.bench_json("--suite=meshes", "--suite-name=meshes", "--samples=1")
        kinds = {(r["group"], r["scalar"], r["values"], r["ok"]) for r in run["results"]}
        self.assertEqual(kinds, {("other", "double", "own", True)})
        names = [r["matrix"] for r in run["results"] if r["contender"] == "plan-compressed"]
        self.assertEqual(names, [line.split(":")[0] for line in written.splitlines()])
        self.assertEqual(len(names), 12)


@unittest.skipUnless((DATA / "matrices").is_dir(), "ROWFOLD_TEST_DATA has no matrices")
class Suite(ToolTest):
    def suite(self, *arguments):
        quick = ("--scalar", "float", "--samples", "1")
        return self.bench_json("--suite", DATA / "matrices", *quick, *arguments)[1]["results"]

    def test_has_its_three_groups_and_no_complex_matrix(self):
        results = self.suite("--matrix", "rajat01|qc324|diagonal", "--contender", "one-shot")
        self.assertEqual(
            [(r["group"], r["matrix"], r["nnz"]) for r in results],
            [
                ("real", "rajat01", 43250),
                ("enlarged", "rajat01", 694 * 43250),
                ("generated", "diagonal", 10_000_000),
            ],
        )

    @unittest.skipUnless((DATA / "score.py").is_file(), "ROWFOLD_TEST_DATA has no score.py")
    def test_the_scoring_script_and_the_tables_agree(self):
        contenders = ("--contender", "plan|kernel/row-per-thread")
        self.suite("--group", "real", "--matrix", "sherman3|plskz362", *contenders)
        scored = self.execute(sys.executable, "-B", DATA / "score.py", "out.json").stdout
        self.assertRegex(scored, r"plan +over best-kernel .* real [\d.]+ \(2\)")
        table = self.script("tables.py", "scores", "out.json", "--rivals", "kernel/row-per-thread")
        self.assertIn(f"**{re.search(r'([0-9.]+)x;', scored)[1]}**", table.stdout)
