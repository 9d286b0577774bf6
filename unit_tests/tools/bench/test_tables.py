"""perf_tests/tables.py, on results whose scores are worked out on paper."""

import json

from support import SCRIPTS, ToolTest, record

RESULTS = [
    record("plan", 10, matrix="a|b", kernel="tiles", setup_us=50, extra_bytes=100),
    record("kk", 90, matrix="a|b"),
    record("kk-native", 80, matrix="a|b"),
    record("kk-merge", 1, matrix="a|b", ok=False, samples_us=[]),
    record("plan", 10, matrix="c", setup_us=70),
    record("kk", 20, matrix="c"),
    record("plan", 100, matrix="c", group="enlarged", setup_us=2000),
    record("kk", 25, matrix="c", group="enlarged"),
    record("plan", 1, matrix="c", mode="N-right"),
    record("plan", 1, matrix="c", vectors=8),
]


class Tables(ToolTest):
    def setUp(self):
        super().setUp()
        self.results = self.write_results("r.json", RESULTS)

    def test_a_score_weighs_groups_equally_and_takes_the_rivals_fastest(self):
        lines = self.script("tables.py", "scores", "r.json", "--rivals", "kk").stdout.splitlines()
        self.assertEqual(lines[0], "| rowfold | over | score | real | enlarged | worst |")
        self.assertEqual(
            lines[2:], ["| `plan` | `kk` | **1.00** | 4.00 | 0.25 | 0.25 (c, enlarged, double) |"]
        )

    def test_times_mark_the_fastest_and_name_the_choice(self):
        lines = self.script("tables.py", "times", "r.json", "--matrix", "a.b").stdout.splitlines()
        self.assertEqual(lines[2:], [r"| a\|b | double | **10.0** tiles | 80.0 |"])

    def test_costs_are_in_products_and_in_percent(self):
        lines = self.script("tables.py", "costs", "r.json").stdout.splitlines()
        self.assertEqual(lines[2:], ["| `plan` | 7.00 (20.0) |  | 0.00 (10.0) |"])

    def test_solves_are_in_seconds_and_end_with_the_mean(self):
        seconds = {"a": {"stock": (8, 1, 9), "rowfold": (1, 2, 3)}}
        seconds["b"] = {"stock": (4, 2, 6), "rowfold": (2, 1, 2)}
        records = [
            record(side + span, 1e6 * time, matrix=matrix, mode="gamg", iterations=len(side))
            for matrix, sides in seconds.items()
            for side, times in sides.items()
            for span, time in zip(("", "/first", "/whole"), times, strict=True)
        ]
        self.write_results("s.json", records)
        lines = self.script("tables.py", "solves", "s.json", "--mode=gamg").stdout.splitlines()
        self.assertEqual(lines[2], "| a | 5 / 7 | 8.00 | 1.00 | 8.00 | 0.50 | 3.00 |")
        self.assertEqual(lines[4], "| geometric mean |  |  |  | **4.00** | **1.00** | **3.00** |")

    def test_counters_keep_their_text_as_text(self):
        self.write("c.csv", 'matrix,µs\n"a|b, c",12\n')
        lines = self.script("tables.py", "counters", "c.csv").stdout.splitlines()
        self.assertEqual(lines, ["| matrix | µs |", "| --- | ---: |", r"| a\|b, c | 12 |"])

    def test_a_readers_memory_is_a_multiple_of_the_matrix(self):
        text = {"median": {"wall_s": 0.5, "cpu_s": 0.25}, "peak_bytes": 30}
        size = {"file": "a.mtx", "csr_bytes": 20, "readers": {"text": text}}
        self.write("read.json", json.dumps({"sizes": [size]}))
        lines = self.script("tables.py", "readers", "read.json").stdout.splitlines()
        self.assertEqual(lines[2:], ["| a.mtx | text | 0.500 | 0.250 | 1.50 |"])

    def test_products_share_a_table_and_are_never_mixed(self):
        arguments = ("times", "r.json", "--matrix=c", "--group=real", "--contenders", "plan")
        lines = self.script("tables.py", *arguments, "--products", "N").stdout.splitlines()
        self.assertEqual(lines[0], "| mode, vectors | matrix | type | `plan` |")
        self.assertEqual(
            lines[2:], ["| N, 1 | c | double | **10.0** |", "| N, 8 | c | double | **1.00** |"]
        )

    def test_the_values_suite_has_its_groups_and_costs_in_a_rivals_products(self):
        costly = {"setup_us": 400, "refresh_us": 80}
        records = [
            record("plan-compressed", 10, group="own", **costly),
            record("cusparse-alg1", 40, group="own"),
            record("plan-compressed", 10, group="model", **costly),
            record("cusparse-alg2", 160, group="model"),
        ]
        self.write_results("v.json", records)
        scores = self.script("tables.py", "scores", "v.json").stdout
        self.assertIn("| `plan-compressed` | `cusparse-csr` | **8.00** | 4.00 | 16.00 |", scores)
        times = self.script("tables.py", "times", "v.json").stdout
        self.assertIn("| m, enlarged | double | **10.0** | 40.0 |", times)
        costs = self.script("tables.py", "costs", "v.json", "--unit", "cusparse-csr").stdout
        self.assertIn("| `plan-compressed` | 6.25 (10.0) | 1.25 (2.00) |", costs)

    def test_shapes_have_a_row_for_each_product(self):
        records = [
            *RESULTS,
            record("cusparse-alg3", 3, matrix="c", vectors=8),
            record("plan", 1, scalar="mixed"),
            record("kk", 5, scalar="mixed"),
        ]
        self.write_results("s.json", records)
        table = self.script("tables.py", "shapes", "s.json", "--rivals", "kk", "cusparse-csr")
        self.assertEqual(
            table.stdout.splitlines(),
            [
                "| product | `plan` over `kk` | `plan` over `cusparse-csr` |",
                "| --- | ---: | ---: |",
                "| N | **1.00** (0.25) |  |",
                "| N, 8 vectors |  | **3.00** (3.00) |",
                "| N, mixed | **5.00** (5.00) |  |",
            ],
        )

    def test_refresh_rewrites_only_what_lies_between_markers(self):
        before = f"Intro\n<!-- table: costs {self.results} -->\n"
        after = "<!-- end of table -->\nOutro\n"
        document = self.write("page.md", before + "stale\n" + after)
        checked = self.script("tables.py", "refresh", "--check", "page.md", status=1)
        self.assertIn("stale", checked.stderr)
        self.assertEqual(document.read_text(), before + "stale\n" + after)
        self.script("tables.py", "refresh", "page.md")
        table = self.script("tables.py", "costs", "r.json").stdout
        self.assertEqual(document.read_text(), before + table + after)
        self.script("tables.py", "refresh", "--check", "page.md")

    def test_bad_input_names_its_cause(self):
        self.write("list.json", "[1]")
        self.write("open.md", "<!-- table: costs r.json -->\nProse\n")
        self.write_results("wrong.json", [record("plan", 1, ok=False)])
        self.write_results("other.json", [record("plan", 1)], device="another chip")
        self.write("newer.json", '{"format": 2}')
        for arguments, cause in (
            ("scores newer.json", "its format is 2, which needs a newer"),
            ("scores absent.json", "absent.json: No such file"),
            ("scores list.json", "not a results file"),
            ("scores wrong.json", "plan was wrong on m"),
            ("scores r.json other.json", "cannot be compared"),
            ("scores r.json --mode T", "no result has"),
            ("scores r.json --products T", "must match some products"),
            ("times r.json --products N.*", "the same columns"),
            ("scores r.json --rivals mkl", "empty"),
            ("refresh open.md", "no end of table"),
        ):
            with self.subTest(arguments):
                self.assertIn(cause, self.script("tables.py", *arguments.split(), status=1).stderr)


class StoredResults(ToolTest):
    def test_a_file_that_release_26d2d13_holds_is_read(self):
        stored = SCRIPTS.parent / "unit_tests/tools/bench/data/version-1.json"
        table = self.script("tables.py", "times", stored, "--contenders", "plan").stdout
        self.assertIn("| wheel | double | **27.0** tiles |", table)
        self.assertEqual(table.count("| float |"), 5)
