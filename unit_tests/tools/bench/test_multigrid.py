"""rowfold_time_multigrid, on the three levels of a geometric hierarchy."""

import json
import os
from pathlib import Path

import numpy as np
from scipy import sparse

from support import ToolTest

PROGRAM = Path(os.environ["ROWFOLD_TIME_MULTIGRID"])


def interpolation(side):
    line = sparse.diags([0.5, 1, 0.5], [-1, 0, 1], (side, side)).tocsc()[:, 1::2]
    return sparse.kron(sparse.kron(line, line), line)


class Multigrid(ToolTest):
    def write_levels(self):
        folder = self.folder / "cube"
        folder.mkdir()
        self.execute(PROGRAM, "diffusion:15", folder)
        kinds = {"values": np.float64, "entries": np.int32, "row_map": np.int64}
        level = sparse.csr_matrix(tuple(np.fromfile(folder / name, kinds[name]) for name in kinds))
        for number, side in enumerate((15, 7)):
            up = interpolation(side)
            for name, matrix in (("A", level), ("P", up), ("R", up.T)):
                sparse.save_npz(folder / f"{name}{number}", sparse.csr_matrix(matrix))
            level = up.T @ level @ up
        sparse.save_npz(folder / "A2", sparse.csr_matrix(level))
        sparse.save_npz(folder / "inverse", sparse.csr_matrix(np.linalg.inv(level.toarray())))
        (folder / "eigenvalues.txt").write_text("2\n2\n")

    def test_both_libraries_take_the_same_few_iterations(self):
        self.write_levels()
        arguments = ("cube", "--solvers=v-cycle", "--solves=2", "--device=chip", "--json=s.json")
        self.script("frameworks/time_frameworks.py", *arguments, "--build", PROGRAM.parents[1])
        results = json.loads((self.folder / "s.json").read_text())["results"]
        self.assertEqual(len(results), 4)
        for result in results:
            self.assertEqual(result["iterations"], results[0]["iterations"])
            self.assertIn(result["iterations"], range(10, 50))
            self.assertLessEqual(result["residual"], 1e-8)

    def test_a_folder_without_levels_is_named(self):
        self.assertIn("nowhere/A0", self.execute(PROGRAM, "nowhere", "1", "stock", status=1).stderr)
