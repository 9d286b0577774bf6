"""The scripts of perf_tests/frameworks, with an mpiexec that prints what a solver would."""

import os
from unittest import mock

from support import ToolTest

MPIEXEC = """#!/bin/sh
echo rows 8; echo nnz 9; echo preconditioner 6; echo iterations 7
case "$*" in
  *" rowfold") echo memory 5e6; echo set-up 1
    echo solve 1; echo solve 2; echo iterations {}; echo residual {} ;;
  *) echo memory 2e6; echo solve 3; echo solve 7; echo iterations 7; echo residual 1e-9 ;;
esac
"""


class Frameworks(ToolTest):
    def measure(self, iterations, residual, status):
        self.write("mpiexec", MPIEXEC.format(iterations, residual)).chmod(0o755)
        arguments = ("diffusion:2", "--solvers=muelu", "--device=chip", "--json=s.json")
        with mock.patch.dict(os.environ, PATH=str(self.folder)):
            return self.script("frameworks/time_frameworks.py", *arguments, status=status)

    def test_every_span_holds_our_set_up(self):
        self.measure(8, 1e-8, status=0)
        table = self.script("tables.py", "solves", "s.json", "--mode=muelu").stdout
        self.assertIn("1 rank | 14 / 15 | 10.0 | 4.00 | 2.50 | 1.50 | 1.60 | 1.12 | 3 |", table)

    def test_results_never_replace_a_matrix(self):
        for script, matrix in (
            ("frameworks/time_frameworks.py", "a.npz"),
            ("solvers/time_solvers.py", "--cg=a.npz"),
        ):
            ran = self.script(script, matrix, "--device=chip", "--json=a.npz", status=2)
            self.assertIn("must name a .json file", ran.stderr)

    def test_a_wrong_solve_makes_no_table(self):
        for iterations, residual in ((9, 1e-9), (7, 2e-8), (7, "nan")):
            self.assertIn("muelu on diffusion:2", self.measure(iterations, residual, 1).stderr)
            self.script("tables.py", "solves", "s.json", "--mode=muelu", status=1)

    def test_a_rhythm_makes_a_table_only_if_the_results_agree(self):
        for norm, status in (("5.00001", 1), ("nan", 1), ("5", 0)):
            lines = f"#!/bin/sh\necho stock 3; echo norm 5; echo rowfold 2; echo norm {norm}\n"
            self.write("mpiexec", lines).chmod(0o755)
            with mock.patch.dict(os.environ, PATH=str(self.folder)):
                arguments = ("4", "--rhythms", "1", "26", "--csv=r.csv")
                self.script("frameworks/time_rhythms.py", *arguments, status=status)
            self.assertEqual((self.folder / "r.csv").exists(), status == 0)
        table = self.script("tables.py", "counters", "r.csv").stdout
        self.assertIn("| KSPSolve | pattern | 16 | 1.50 | 1.50 |", table)
