"""perf_tests/plot.py. An SVG keeps its text, so the tests can read what a plot says."""

import importlib.util
import os
import unittest
from xml.etree import ElementTree

from support import SMALL_FILE, ToolTest, record

NAME = r"$\bad_{$ <&>"


def results(slowness):
    return [
        record(contender, time * nnz, matrix=matrix, nnz=nnz, mode=mode, extra_bytes=nnz)
        for contender, time in (("plan", slowness), ("kk", 3))
        for matrix, nnz in ((NAME, 10), ("large", 10000))
        for mode in "NT"
    ]


@unittest.skipUnless(importlib.util.find_spec("matplotlib"), "matplotlib is not installed")
class Plots(ToolTest):
    def setUp(self):
        super().setUp()
        self.write_results("1.json", results(2), threads=1)
        self.write_results("7.json", results(1), threads=7)

    def assert_says(self, arguments, texts):
        self.script("plot.py", *arguments, "-o", "plot.svg")
        drawn = ElementTree.parse(self.folder / "plot.svg").findall(".//{*}text")
        self.assertLessEqual(texts, {text.text for text in drawn})

    def test_speed_up_keeps_names_as_plain_text(self):
        self.assert_says(["speed-up", "1.json"], {NAME, "large", "plan", "speed-up over any-peer"})

    def test_scores_stand_beside_the_names(self):
        self.assert_says(["scores", "1.json"], {"rowfold, Plan: 1.50", "Kokkos Kernels: 1.00"})

    def test_throughput_has_a_panel_for_each_mode(self):
        self.assert_says(["throughput", "1.json"], {"double, mode N", "double, mode T", "kk"})

    def test_size_shows_memory_beside_the_matrix(self):
        self.assert_says(["size", "1.json"], {"extra memory, MB", "the matrix itself", "kk"})

    def test_threads_come_from_the_files(self):
        self.assert_says(["threads", "1.json", "7.json"], {"7", "threads", "plan", "kk"})

    def test_pattern_gives_shape_and_row_lengths(self):
        self.write("a.mtx", SMALL_FILE)
        self.assert_says(
            ["pattern", "a.mtx", "--rowfold", os.environ["ROWFOLD"]],
            {"a.mtx: 2 by 3, 3 entries", "mean 1.5, longest 2, empty 0"},
        )

    def test_bad_input_names_its_cause_and_writes_nothing(self):
        for arguments, cause in (
            ("threads 1.json -o plot.png", "different numbers of threads"),
            ("speed-up 1.json --rival mkl -o plot.png", "none of the contenders"),
            ("scores 1.json --rival mkl -o plot.png", "none of the contenders"),
            ("speed-up 1.json -o plot.txt", "name the output"),
        ):
            with self.subTest(arguments):
                self.assertIn(cause, self.script("plot.py", *arguments.split(), status=1).stderr)
        self.assertEqual(list(self.folder.glob("plot.*")), [])
