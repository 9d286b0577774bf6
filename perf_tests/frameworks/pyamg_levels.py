#!/usr/bin/env python3
"""Has PyAMG set up smoothed aggregation for a system, and writes the levels to a folder."""

import argparse
import subprocess
from pathlib import Path
from typing import Any

import numpy as np
import pyamg
from numpy.typing import NDArray
from scipy import sparse

COARSEST_ROWS = 500


def write_levels(program: Path, system: str, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    subprocess.check_call([program, system, folder])

    def take(name: str, kind: type[np.generic]) -> NDArray[Any]:
        array: NDArray[Any] = np.fromfile(folder / name, kind)
        (folder / name).unlink()
        return array

    row_map = take("row_map", np.int64).astype(np.int32)
    rows = len(row_map) - 1
    finest = sparse.csr_matrix(
        (take("values", np.float64), take("entries", np.int32), row_map), shape=(rows, rows)
    )
    motions = take("motions", np.float64).reshape(-1, rows).T
    unknowns = max(motions.shape[1], 1)

    np.random.seed(1)  # PyAMG's estimates of eigenvalues start from its random numbers.
    hierarchy = pyamg.smoothed_aggregation_solver(
        finest.tobsr((3, 3)) if motions.size else finest,
        B=motions if motions.size else None,
        improve_candidates=None,
        max_coarse=COARSEST_ROWS // unknowns,
    )

    def save(name: str, matrix: sparse.spmatrix) -> None:
        sparse.save_npz(folder / name, sparse.csr_matrix(matrix).sorted_indices(), compressed=False)

    eigenvalues = []
    for number, level in enumerate(hierarchy.levels[:-1]):
        for name in "APR":
            save(f"{name}{number}", getattr(level, name))
        eigenvalues.append(pyamg.relaxation.smoothing.rho_D_inv_A(level.A))
    save(f"A{len(eigenvalues)}", hierarchy.levels[-1].A)
    save("inverse", np.linalg.pinv(hierarchy.levels[-1].A.toarray(), hermitian=True))
    np.savetxt(folder / "eigenvalues.txt", eigenvalues)
    print(hierarchy)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("system", help="diffusion:SIDE, elasticity:SIDE or a matrix file")
    parser.add_argument("folder", type=Path)
    parser.add_argument("--build", type=Path, default=Path("build"), metavar="FOLDER")
    arguments = parser.parse_args()
    write_levels(arguments.build / "bin/rowfold_time_multigrid", arguments.system, arguments.folder)


if __name__ == "__main__":
    main()
