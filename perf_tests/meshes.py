#!/usr/bin/env python3
"""Writes the suite `meshes` as twelve .npz files. It needs SciPy, a minute and 8 GB.

These are matrices as a finite-element code assembles them on a Delaunay mesh, and as smoothed
aggregation coarsens them.
"""

import argparse
import itertools
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import scipy.sparse as sp
from numpy.typing import NDArray
from scipy.sparse import csr_matrix as Matrix
from scipy.sparse.csgraph import reverse_cuthill_mckee
from scipy.spatial import Delaunay

Array = NDArray[Any]


def assemble(elements: Array, local: Array) -> Matrix:
    width, n = elements.shape[1], elements.max() + 1
    return Matrix(
        (local.ravel(), (np.repeat(elements, width, 1).ravel(), np.tile(elements, width).ravel())),
        (n, n),
    )


def permuted(a: Matrix, order: Array, block: int = 1) -> Matrix:
    rows = (block * order[:, None] + np.arange(block)).ravel()
    return a[rows][:, rows]


def interleaved(parts: list[list[Matrix]]) -> Matrix:
    """Puts the unknowns of a node side by side."""
    n = parts[0][0].shape[0]
    return permuted(
        sp.bmat(parts, "csr"), (np.arange(n)[:, None] + n * np.arange(len(parts))).ravel()
    )


class Mesh:
    """A jittered body-centred lattice, numbered by reverse Cuthill-McKee."""

    def __init__(self, side: int, rng: np.random.Generator) -> None:
        corners = np.indices((side,) * 3).reshape(3, -1).T.astype(float)
        points = np.concatenate([corners, corners + 0.5]) + rng.uniform(
            -0.16, 0.16, (2 * side**3, 3)
        )
        tets = Delaunay(points).simplices
        edges = points[tets[:, 1:]] - points[tets[:, :1]]
        volume = abs(np.linalg.det(edges)) / 6
        good = (volume > 0.015) & (np.linalg.norm(edges, axis=2).max(1) < 1.6)
        used, tets = np.unique(tets[good], return_inverse=True)
        tets = tets.reshape(-1, 4)
        order = reverse_cuthill_mckee(assemble(tets, np.ones((len(tets), 16))), True)
        self.points, self.tets = points[used][order], np.argsort(order)[tets]
        slopes = np.linalg.inv(edges[good]).transpose(0, 2, 1)
        self.slopes = np.concatenate([-slopes.sum(1, keepdims=True), slopes], 1)
        at = self.points[self.tets[:, 0]] / side
        self.weight = (
            volume[good] * np.exp(2 * np.sin(5 * at[:, 0]) * np.cos(4 * at[:, 1] + 3 * at[:, 2]))
        )[:, None, None]

    def poisson(self) -> Matrix:
        held = sp.diags(10.0 * (self.points[:, 0] < 0.3))
        return Matrix(
            assemble(self.tets, self.weight * np.einsum("tak,tbk->tab", self.slopes, self.slopes))
            + held
        )

    def solid(self) -> Matrix:
        g, diagonal = self.slopes, self.poisson()

        def part(p: int, q: int) -> Matrix:
            shear = assemble(
                self.tets,
                self.weight
                * (1.5 * g[:, :, None, p] * g[:, None, :, q] + g[:, :, None, q] * g[:, None, :, p]),
            )
            return shear + diagonal if p == q else shear

        return interleaved([[part(p, q) for q in range(3)] for p in range(3)])

    def rigid_motions(self) -> Array:
        moves = np.broadcast_to(np.eye(3), (len(self.points), 3, 3))
        motions: Array = np.concatenate([moves, np.cross(self.points[:, None], moves)], 1)
        return motions.transpose(0, 2, 1)

    def quadratic(self, rng: np.random.Generator) -> Matrix:
        """The pattern of ten-node tetrahedra, with random symmetric element matrices."""
        pairs = np.sort(self.tets[:, list(itertools.combinations(range(4), 2))], 2).astype("i8")
        edges = np.unique(pairs[..., 0] * len(self.points) + pairs[..., 1], return_inverse=True)[
            1
        ].reshape(-1, 6)
        local = rng.uniform(-1, 1, (len(edges), 10, 10))
        a = assemble(
            np.hstack([self.tets, len(self.points) + edges]), local + local.transpose(0, 2, 1)
        )
        return permuted(a, reverse_cuthill_mckee(a, True))

    def flow(self, rng: np.random.Generator) -> Matrix:
        """Five unknowns a node, as for compressible flow, with random values and no symmetry."""
        a = sp.kron(self.poisson(), np.ones((5, 5)), "csr")
        a.data = rng.uniform(-1, 1, a.nnz)
        return a


def prolongator(a: Matrix, points: Array, modes: Array) -> Matrix:
    """Aggregates are cubes of about 27 nodes; `modes` has a block for each node."""
    cubes = np.unique(
        (points // 2.4).astype(int) @ [1, 1000, 1000000], return_index=True, return_inverse=True
    )
    aggregate = np.argsort(np.argsort(cubes[1]))[cubes[2]]
    tentative = Matrix(sp.bsr_matrix((modes, aggregate, np.arange(len(points) + 1))))
    return Matrix(tentative - sp.diags(0.6 / a.diagonal()) @ a @ tentative)


def family(
    name: str, a: Matrix, mesh: Mesh, modes: Array, rng: np.random.Generator
) -> Iterator[tuple[str, Matrix]]:
    p = prolongator(a, mesh.points, modes)
    yield name, a
    yield f"{name}-shuffled", permuted(a, rng.permutation(len(mesh.points)), modes.shape[1])
    yield f"{name}-prolong", p
    yield f"{name}-restrict", Matrix(p.T)
    yield f"{name}-coarse", Matrix(p.T @ a @ p)


def suite(
    large: Mesh, middle: Mesh, small: Mesh, rng: np.random.Generator
) -> Iterator[tuple[str, Matrix]]:
    yield from family("poisson", large.poisson(), large, np.ones((len(large.points), 1, 1)), rng)
    yield from family("solid", middle.solid(), middle, middle.rigid_motions(), rng)
    yield "quadratic", small.quadratic(rng)
    yield "flow", small.flow(rng)


def scale_of(text: str) -> float:
    scale = float(text)
    if not 0.1 <= scale <= 3:
        raise argparse.ArgumentTypeError(f"{text} is not from 0.1 to 3")
    return scale


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--scale", type=scale_of, default=1, help="of the nodes along a side")
    arguments = parser.parse_args()
    arguments.folder.mkdir(parents=True, exist_ok=True)
    rng = np.random.default_rng(arguments.seed)
    large, middle, small = (Mesh(round(side * arguments.scale), rng) for side in (72, 40, 32))
    np.savetxt(arguments.folder / "solid.xyz", middle.points)  # Multigrid needs them.
    for name, a in suite(large, middle, small, rng):
        a.sort_indices()
        sp.save_npz(arguments.folder / name, a, compressed=False)
        print(f"{name}: {a.shape[0]} x {a.shape[1]}, {a.nnz} entries", flush=True)


if __name__ == "__main__":
    main()
