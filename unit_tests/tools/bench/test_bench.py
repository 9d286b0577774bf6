"""rowfold-bench, from its arguments to its files."""

import csv
import os
from statistics import median

from support import SMALL_FILE, ToolTest

QUICK = ("--contender", "plan", "--scalar", "float")


class Results(ToolTest):
    def test_every_contender_is_checked_timed_and_recorded(self):
        ran, run = self.bench_json("power-law:rows=300,per-row=4", "--csv", "out.csv", "--full")
        for field in ("device", "backend", "commit", "command"):
            self.assertTrue(run[field], field)
        self.assertRegex(run["versions"]["kokkos"], r"^\d+\.\d+\.\d+$")
        self.assertGreater(run["bandwidth_gbps"], 0)
        self.assertEqual(run["format"], 1)

        kernels = self.execute(os.environ["ROWFOLD"], "kernels").stdout.split()
        expected = {"one-shot", "handle", "plan", "plan-packed"}
        expected |= {f"kernel/{name}" for name in kernels}
        for scalar, scalar_bytes in (("float", 4), ("double", 8)):
            results = {r["contender"]: r for r in run["results"] if r["scalar"] == scalar}
            self.assertLessEqual(expected, set(results))
            for name in expected:
                result = results[name]
                shape = [result[key] for key in ("group", "rows", "cols", "nnz", "mode", "vectors")]
                self.assertEqual(shape, ["other", 300, 300, 1200, "N", 1])
                self.assertIs(result["ok"], True)
                self.assertIn(len(result["samples_us"]), range(3, 8))
                self.assertEqual(result["matrix_bytes"], 301 * 4 + 1200 * (4 + scalar_bytes))
                self.assertEqual(result["setup_us"] > 0, name != "one-shot")
                self.assertIn(name, ran.stdout)
            self.assertIn(results["plan"]["kernel"], kernels)
            self.assertIn(results["plan"]["reason"], ran.stdout)
            self.assertIn("refresh_us", results["plan-packed"])
            self.assertNotIn("refresh_us", results["plan"])
            self.assertGreater(results["kernel/sell"]["extra_bytes"], 1200 * scalar_bytes)

        with open(self.folder / "out.csv", newline="") as file:
            for row, result in zip(csv.DictReader(file), run["results"], strict=True):
                self.assertEqual(row["contender"], result["contender"])
                self.assertAlmostEqual(float(row["time_us"]) / median(result["samples_us"]), 1, 2)

    def test_the_default_view_is_short_and_the_file_is_still_whole(self):
        ran, run = self.bench_json("wheel:rows=3000", "--scalar", "double")
        plan = next(r for r in run["results"] if r["contender"] == "plan")
        self.assertRegex(
            ran.stdout, rf"\n  no handle .*\n  handle .*\n  Plan .* {plan['kernel']}\n"
        )
        self.assertRegex(ran.stdout, r"\n  options.pack .*(\n.*)*\n  Best: .*\n$")
        self.assertIn("kernel/ell", {r["contender"] for r in run["skipped"]})
        self.assertIn("kernel/row-per-thread", {r["contender"] for r in run["results"]})
        for hidden in ("kernel/", "skipped", "Why"):
            self.assertNotIn(hidden, ran.stdout)

    def test_a_cache_is_written_only_on_request(self):
        (self.folder / "a.mtx").write_text(SMALL_FILE)
        _, plain = self.bench_json("a.mtx", *QUICK)
        self.assertFalse((self.folder / "a.mtx.rowfold-cache").exists())
        for _ in range(2):
            _, cached = self.bench_json("a.mtx", "--cache", *QUICK)
            self.assertTrue((self.folder / "a.mtx.rowfold-cache").exists())
            self.assertEqual(cached["results"][0]["nnz"], plain["results"][0]["nnz"])

    def test_products_that_are_not_scored_have_a_mode_of_their_own(self):
        specs = ("N", "T", "N:vectors=3", "T:vectors=3,layout=right", "N:layout=right")
        products = [f"--product={spec}" for spec in specs]
        _, run = self.bench_json("uniform:rows=50,cols=70,per-row=3", *products, *QUICK)
        self.assertEqual(
            [(r["mode"], r["vectors"], r["ok"]) for r in run["results"]],
            [("N", 1, True), ("T", 1, True), ("N", 3, True), ("T-right", 3, True)],
        )

    def test_mixed_and_complex_scalars_have_their_own_names_and_sizes(self):
        for scalar, value_bytes in (("mixed", 4), ("complex", 16)):
            matrix = "uniform:rows=50,cols=70,per-row=3"
            _, run = self.bench_json(matrix, "--scalar", scalar, "--contender", "plan|one-shot")
            self.assertEqual(
                [(r["scalar"], r["ok"], r["matrix_bytes"]) for r in run["results"]],
                [(scalar, True, 51 * 4 + 150 * (4 + value_bytes))] * 2,
            )

    def test_a_run_can_be_held_to_avx2(self):
        bits = self.bench_json("band:rows=9", *QUICK)[1]["selector_device"]["vector_bits"]
        if bits < 256:
            self.assertIn("CPU that has AVX2", self.bench("--avx2", status=2).stderr)
            return
        _, run = self.bench_json("band:rows=9", "--avx2", *QUICK)
        self.assertEqual((run["only_avx2"], run["selector_device"]["vector_bits"]), (True, 256))

    def test_the_parts_of_a_product_and_the_timing_can_be_set(self):
        product = ("--mode", "T", "--vectors", "2", "--layout", "right")
        _, run = self.bench_json("band:rows=9", *product, "--samples", "9", "--fence-each", *QUICK)
        [result] = run["results"]
        self.assertEqual((result["mode"], result["vectors"]), ("T-right", 2))
        self.assertEqual(len(result["samples_us"]), 9)
        self.assertIs(run["fence_each"], True)

    def test_blocks_are_timed_with_a_recent_kokkos_kernels_and_refused_without(self):
        versions = self.bench_json("band:rows=9", *QUICK)[1]["versions"]
        version = [int(part) for part in versions.get("kokkos-kernels", "0").split(".")]
        if version < [4, 3]:
            self.assertIn("Kokkos Kernels 4.3", self.bench("--block", "3", status=2).stderr)
            return
        [result] = self.bench_json("band:rows=9", "--block", "3", *QUICK)[1]["results"]
        self.assertEqual((result["mode"], result["ok"]), ("N-block3", True))

    def test_a_format_that_would_not_fit_is_skipped(self):
        ran, run = self.bench_json("wheel:rows=3000", "--contender", "plan|kernel/ell")
        self.assertEqual({r["contender"] for r in run["results"]}, {"plan"})
        self.assertEqual({r["contender"] for r in run["skipped"]}, {"kernel/ell"})
        self.assertIn(f"skipped: {run['skipped'][0]['cause']}", ran.stdout)

    def test_names_stay_plain_text(self):
        self.write('files/=a,"b".mtx', SMALL_FILE)
        self.write(os.fsdecode(b"files/z\xff.mtx"), SMALL_FILE)
        _, run = self.bench_json("files", "--csv", "out.csv", *QUICK)
        self.assertEqual([r["matrix"] for r in run["results"]], ['=a,"b"', "z\ufffd"])
        with open(self.folder / "out.csv", newline="", encoding="utf-8") as file:
            self.assertEqual([r["matrix"] for r in csv.DictReader(file)], ['\'=a,"b"', "z\ufffd"])


class OwnValues(ToolTest):
    def values(self, *arguments, status=0):
        self.ran, run = self.bench_json(*arguments, "--samples=1", status=status)
        self.results = {r["contender"]: r for r in run["results"]}
        return {name: result["values"] for name, result in self.results.items()}

    def test_by_default_only_the_compressed_level_has_them(self):
        self.write("a.mtx", SMALL_FILE)
        values = self.values("a.mtx")
        self.assertEqual(values.pop("plan-compressed"), "own")
        self.assertEqual(set(values.values()), {"random"})
        self.assertRegex(self.ran.stdout, r"\n  options.pack .*\n  options.compress .*\n")
        for field in ("setup_us", "refresh_us"):
            self.assertGreater(self.results["plan-compressed"][field], 0)

    def test_every_contender_can_have_them(self):
        self.write("a.mtx", "%%MatrixMarket matrix coordinate pattern general\n2 2 1\n1 2\n")
        for matrix in ("a.mtx", "diffusion-7:side=4"):
            values = self.values(matrix, "--values=own")
            self.assertIn("plan-compressed", values)
            self.assertEqual(set(values.values()), {"own"})

    def test_random_values_are_compressed_only_on_request(self):
        for matrix in (["band:rows=9", "--values=own"], ["laplace-7:side=3", "--values=random"]):
            self.assertNotIn("plan-compressed", self.values(*matrix))
            named = self.values(*matrix, "--contender=plan-compressed")
            self.assertEqual(named, {"plan-compressed": "random"})

    def test_values_that_cannot_be_checked_cost_no_other_result(self):
        self.write("large.mtx", SMALL_FILE.replace("2 2 6", "2 2 1e300"))
        self.assertIn("plan-compressed", self.values("large.mtx", "--values=own", status=1))
        self.assertRegex(self.ran.stderr, "large: .* too large to check a product in float")
        self.write("nan.mtx", SMALL_FILE.replace("2 2 6", "2 2 nan"))
        self.assertIn("plan-packed", self.values("nan.mtx"))
        self.assertRegex(self.ran.stderr, "not finite.* plan-compressed is left out")


class BadInput(ToolTest):
    def test_a_bad_matrix_loses_no_other_results(self):
        self.write("files/a.mtx", SMALL_FILE)
        self.write("files/b.mtx", SMALL_FILE.replace("2 2 6", "2 9 6"))
        self.write("files/notes.txt", "no matrix")
        self.write("more/a.mtx", "%%MatrixMarket matrix coordinate real general\n0 0 0\n")
        (self.folder / "empty").mkdir()
        matrices = ("absent.mtx", "files", "band:rows=0", "empty", "more/a.mtx")
        ran, run = self.bench_json(*matrices, *QUICK, status=1)
        shapes = [(r["matrix"], r["nnz"]) for r in run["results"]]
        self.assertEqual(shapes, [("a", 3), ("more/a.mtx", 0)])
        for cause in ("absent.mtx: ", "files/b.mtx", "rows must be", "holds no matrix", "4 error"):
            self.assertIn(cause, ran.stderr)

    def test_a_run_with_no_results_leaves_an_older_file_alone(self):
        older = self.write("out.json", "older")
        self.bench("absent.mtx", "--json", "out.json", status=1)
        self.assertEqual(older.read_text(), "older")
        self.assertEqual(list(self.folder.iterdir()), [older])

    def test_results_never_replace_a_matrix(self):
        for name, arguments, cause in (
            ("a.mtx", "--json a.mtx", "is a matrix"),
            ("b.txt", "b.txt --csv ./b.txt", "would overwrite MATRIX"),
        ):
            matrix = self.write(name, SMALL_FILE)
            self.assertIn(cause, self.bench(*arguments.split(), status=2).stderr)
            self.assertEqual(matrix.read_text(), SMALL_FILE)

    def test_no_break_even_is_given_without_the_one_shot_call(self):
        _, run = self.bench_json("band:rows=9", "--contender", "plan")
        self.assertEqual(["break_even_calls" in r for r in run["results"]], [False, False])

    def test_an_output_that_cannot_be_written_stops_the_run_at_once(self):
        ran = self.bench("band:rows=9", "--csv", "absent/out.csv", status=1)
        self.assertIn("absent/out.csv: cannot write", ran.stderr)
        self.assertEqual(ran.stdout, "")

    def test_bad_usage_names_its_cause(self):
        for arguments, cause in (
            ("--fast", "--fast"),
            ("--json", "--json"),
            ("--mode H", "N or T, not 'H'"),
            ("--vectors 0", "vectors must be"),
            ("--vectors 2x", "not '2x'"),
            ("--layout up", "left or right"),
            ("--block 3 --vectors 2", "one vector"),
            ("--product N:depth=2", "no 'depth'"),
            ("--product N --mode T", "excludes"),
            ("--scalar half", "half"),
            ("--scalar mixed --vectors 2", "one vector"),
            ("--suite-name shapes", "--suite"),
            ("--suite . --suite-name shapes --vectors 3", "has only these products"),
            ("--suite . --suite-name shapes --scalar float", "has only these products"),
            ("--values mine", "--values"),
            ("--suite . --suite-name values --values random", "keeps each matrix's own values"),
            ("--suite . --true-size", "needs --suite-name values"),
            ("--samples 0", "--samples"),
            ("--batch-ms -1", "--batch-ms"),
            ("--batch-ms nan", "--batch-ms"),
            ("--warm-up-ms -1", "--warm-up-ms"),
            ("--warm-up-ms nan", "--warm-up-ms"),
            ("--matrix (", "not a regular expression"),
            ("--json out --csv ./out", "same file"),
            ("--contender pla", "there are one-shot handle plan"),
            ("--group real", "leave no matrix"),
        ):
            with self.subTest(arguments):
                self.assertIn(cause, self.bench(*arguments.split(), status=2).stderr)

    def test_help_shows_examples_and_generators(self):
        text = self.bench("--help").stdout
        self.assertIn("rowfold-bench --suite", text)
        self.assertIn("power-law:rows=1000000", text)
