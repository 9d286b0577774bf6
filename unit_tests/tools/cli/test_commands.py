"""What each command gives for good input."""

import gzip
import json
import math
import os
import re
import shlex
import struct
import sys
import tarfile

from harness import CommandTest, market, numbers

A = "coordinate real general / 2 3 3 / 1 1 1 / 1 3 2 / 2 2 3"
Z = "coordinate complex general / 2 2 3 / 1 1 1 2 / 1 2 0 3 / 2 2 2 0"


class Multiply(CommandTest):
    def product(self, matrix, x, *options):
        files = self.save("a.mtx", matrix), self.save("x.mtx", "array " + x)
        return numbers(self.output("multiply", *files, *options))

    def test_files_on_which_other_readers_went_wrong(self):
        for matrix, cols, expected in [
            ("real general / 4 3 2 / 2 3 5 / 1 1 2", 3, [2, 15, 0, 0]),
            ("integer symmetric / 2 2 3 / 1 1 5 / 2 1 1 / 2 2 6", 2, [7, 13]),
            ("pattern general / 2 3 3 / 1 2 / 2 1 / 2 3", 3, [2, 4]),
            ("complex skew-symmetric / 2 2 1 / 2 1 1 2", 2, [-2 - 4j, 1 + 2j]),
            ("real general\r / 2 2 1\r / 2 1 1.5\r", 2, [0, 1.5]),
            ("real general / 2 0 0", 0, [0, 0]),
            ("real general / 0 2 0", 2, []),
        ]:
            x = " / ".join([f"real general / {cols} 1", *map(str, range(1, cols + 1))])
            with self.subTest(matrix):
                self.assertEqual(self.product("coordinate " + matrix, x), expected)

    def test_every_kernel_in_every_mode(self):
        kernels = self.output("kernels").splitlines()
        self.assertLessEqual({"row-per-thread", "team-per-row", "merge-path"}, set(kernels))
        z_x = "complex general / 2 1 / 1 0 / 0 1"
        for kernel in kernels:
            for matrix, x, mode, expected in [
                (A, "real general / 3 1 / 1 / 2 / 3", "N", [7, 6]),
                (A, "real general / 2 1 / 1 / 2", "t", [1, 6, 2]),
                (Z, z_x, "N", [-2 + 2j, 2j]),
                (Z, z_x, "C", [4 - 2j, 2j]),
                (Z, z_x, "T", [1 + 2j, 5j]),
                (Z, z_x, "H", [1 - 2j, -1j]),
            ]:
                with self.subTest(kernel=kernel, mode=mode):
                    y = self.product(matrix, x, "--mode", mode, "--kernel", kernel)
                    self.assertEqual(y, expected)

    def test_a_transposed_product_packs_only_the_transpose(self):
        # One full row: ell would pad every row of A to it, and none of the transpose's.
        n = 100_000
        text = market(f"coordinate pattern general / {n} {n} {n}")
        text += "".join(f"1 {column}\n" for column in range(1, n + 1))
        y = self.output("multiply", "-", "--mode", "T", "--kernel", "ell", input=text)
        self.assertEqual(y.splitlines()[2:], ["1"] * n)

    def test_compression_changes_no_exact_product(self):
        for matrix in ("laplace-27:side=12", self.save("z.mtx", Z)):
            for mode in "NH":
                plain = self.output("multiply", matrix, "--mode", mode)
                packed = self.output("multiply", matrix, "--mode", mode, "--compress")
                self.assertEqual(numbers(packed), numbers(plain))

    def test_x_is_all_ones_if_left_out(self):
        y = self.output("multiply", "-", input=market(A))
        self.assertEqual(y, market("array real general / 2 1 / 3 / 3"))
        y = self.output("multiply", "-", "--mode", "T", input=market(Z))
        self.assertEqual(y, market("array complex general / 2 1 / 1 2 / 2 3"))

    def test_x_may_be_complex_or_have_several_columns(self):
        self.assertEqual(self.product(A, "complex general / 3 1 / 0 1 / 2 0 / 3 0"), [6 + 1j, 6])
        x = market("array integer general / 3 2 / 0 / 0 / 1 / 0 / 1 / 0")
        y = self.output("multiply", "a.mtx", "-", input=x)
        self.assertEqual(y, market("array real general / 2 2 / 2 / 0 / 0 / 3"))

    def test_x_may_be_a_petsc_vector(self):
        (self.folder / "x").write_bytes(struct.pack(">2i3d", 1211214, 3, 1, 2, 3))
        y = self.output("multiply", self.save("a.mtx", A), "x")
        self.assertEqual(y, market("array real general / 2 1 / 7 / 6"))

    def test_numbers_read_back_exactly(self):
        y = self.product("array real general / 2 1 / 0.1 / 5e-324", "real general / 1 1 / 3")
        self.assertEqual(y, [0.1 * 3, 1.5e-323])

    def test_an_empty_product_costs_nothing_however_wide(self):
        most = 2**31 - 1
        for a, x, mode, product in [
            ("0 0 0", f"array real general / 0 {most}", "N", f"array real general / 0 {most}"),
            ("0 0 0", f"array real general / 0 {most}", "T", f"array real general / 0 {most}"),
            (f"1 {most} 0", None, "N", "array real general / 1 1 / 0"),
            ("2 0 0", "array real general / 0 1", "N", "array real general / 2 1 / 0 / 0"),
            (
                f"0 {most} 0",
                f"coordinate real general / 0 {most} 0",
                "T",
                f"coordinate real general / {most} {most} 0",
            ),
        ]:
            with self.subTest(a=a, x=x, mode=mode):
                files = [self.save("a.mtx", f"coordinate real general / {a}")]
                files += [self.save("x.mtx", x)] if x else []
                self.assertEqual(self.output("multiply", *files, "--mode", mode), market(product))

    def test_the_product_may_replace_x(self):
        self.save("a.mtx", "array real general / 1 1 / 2")
        self.save("x.mtx", "array real general / 1 1 / 3")
        self.assertEqual(self.output("multiply", "a.mtx", "x.mtx", "-o", "x.mtx"), "")
        self.assertEqual(numbers((self.folder / "x.mtx").read_text()), [6])


class Info(CommandTest):
    def test_json_has_the_shape_statistics_and_choice(self):
        name = self.save('a "b".mtx', "coordinate pattern symmetric / 4 4 2 / 2 1 / 3 1")
        report = json.loads(self.output("info", name, "--json"))
        expected = {"matrix": name, "rows": 4, "cols": 4, "nnz": 4, "field": "pattern"}
        expected |= {"row_mean": 1, "longest_row": 2, "empty_rows": 1}
        self.assertEqual({key: report[key] for key in expected}, expected)
        self.assertAlmostEqual(report["row_spread"], math.sqrt(0.5))
        self.assertIn(report["kernel"], self.output("kernels").splitlines())

        text = self.output("info", name)
        for part in ["4 x 4, pattern", "longest 2", report["kernel"], report["reason"]]:
            self.assertIn(part, text)

    def choice(self, *arguments):
        report = json.loads(self.output("info", *arguments, "--json"))
        return report["kernel"], report["reason"], report["extra_bytes"]

    def test_the_choice_follows_the_options_and_the_product(self):
        matrix = "uniform:rows=20000,cols=30000,per-row=8"
        plain = self.choice(matrix)
        self.assertEqual(self.choice(matrix, "--mode=c", "--layout=right"), plain)
        several = ("stencil-7:side=30", "--pack", "--vectors=8")
        self.assertNotEqual(self.choice(*several, "--layout=right"), self.choice(*several))
        stored = self.choice(matrix, "--mode=T", "--pack")[2]
        self.assertGreater(stored, 160_000 * 8)
        self.assertLess(self.choice(matrix, "--mode=T", "--pack", "--expected-calls=1")[2], stored)

    def peak_bytes(self, *arguments):
        """A child's peak starts at its parent's, so a Python that has loaded nothing runs it."""
        report = (
            "import resource, subprocess, sys;"
            "subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True);"
            "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
        )
        self.launcher = (sys.executable, "-c", report)
        return int(self.output(*arguments)) * (1 if sys.platform == "darwin" else 1024)

    def test_vectors_take_no_memory(self):
        def peak(cols, *options):
            name = self.save("a.mtx", f"coordinate complex general / 1 {cols} 1 / 1 1 1 0")
            return self.peak_bytes("info", name, *options)

        # One vector of 2**23 complex numbers is 128 MiB. No machine could even reserve the widest.
        for cols, vectors, layout in [(2**23, 2, "left"), (2**31 - 1, 1024, "right")]:
            more = peak(cols, f"--vectors={vectors}", f"--layout={layout}") - peak(1)
            self.assertLess(more, 64 << 20)

    def test_compression_says_what_it_found(self):
        backend = json.loads(self.output("info", "band:rows=9", "--json"))["backend"]
        matrix = "laplace-7" if backend in ("Cuda", "HIP") else "laplace-7:side=30"
        _, reason, extra_bytes = self.choice(matrix, "--compress")
        self.assertIn("bytes for each entry", reason)
        self.assertLess(extra_bytes, self.choice(matrix, "--pack")[2])

    def test_json_survives_a_name_that_is_not_utf8(self):
        name = self.save(os.fsdecode(b"caf\xe9.mtx"), Z)
        self.assertEqual(json.loads(self.output("info", name, "--json"))["matrix"], "caf\ufffd.mtx")

    def test_generators(self):
        for spec, nnz in [("wheel:rows=10", 28), ("dense-block:rows=12,block=4", 48)]:
            self.assertEqual(json.loads(self.output("info", spec, "--json"))["nnz"], nnz)


class Convert(CommandTest):
    def test_the_name_chooses_the_format(self):
        self.save("z.mtx", Z)
        for name, start in [("b.MTX", b"%%MatrixMarket"), ("b.rowfold", b"\x89ROWFOLD")]:
            self.output("convert", "z.mtx", name)
            self.assertTrue((self.folder / name).read_bytes().startswith(start))
            self.assertEqual(self.output("convert", name, "-"), market(Z))

    def test_compressed_standard_input(self):
        (self.folder / "a.gz").write_bytes(gzip.compress(market(A).encode()))
        with (self.folder / "a.gz").open("rb") as file:
            self.assertEqual(self.output("convert", "-", "-", stdin=file), market(A))

    def test_a_redirected_stream_is_added_to_and_not_replaced(self):
        with (self.folder / self.save("log", Z)).open("a") as log:
            self.output("convert", self.save("a.mtx", A), "/dev/stdout", stdout=log)
        self.assertEqual((self.folder / "log").read_text(), market(Z) + market(A))


class Cache(CommandTest):
    def test_is_kept_only_if_asked_and_follows_its_source(self):
        self.output("info", self.save("a.mtx", A))
        self.assertEqual(self.listing(), ["a.mtx"])
        self.output("info", "a.mtx", "--cache")
        cache = self.folder / "a.mtx.rowfold-cache"
        written = cache.stat().st_mtime_ns
        self.assertEqual(numbers(self.output("multiply", "a.mtx", "--cache")), [3, 3])
        self.assertEqual(cache.stat().st_mtime_ns, written)
        self.assertEqual(self.output("convert", self.save("a.mtx", Z), "-", "--cache"), market(Z))

    def test_that_cannot_be_kept_is_a_warning(self):
        (self.folder / "a.mtx.rowfold-cache").mkdir()
        for matrix in [self.save("a.mtx", A), "-"]:
            result = self.run_command("multiply", matrix, "--cache", input=market(A))
            self.assertEqual((result.returncode, numbers(result.stdout)), (0, [3, 3]))
            self.assertIn("warning: no cache is kept", result.stderr)


class Help(CommandTest):
    def test_every_example_runs(self):
        self.save("A.mtx", A)
        self.save("A.mtx.xz", A)
        self.save("B.mtx", "coordinate real general / 3 2 1 / 3 2 1")
        self.save("x.mtx", "array real general / 2 1 / 1 / 2")
        with tarfile.open(self.folder / "G3_circuit.tar.gz", "w:gz") as archive:
            archive.add(self.folder / "A.mtx", "G3_circuit/G3_circuit.mtx")
        examples = re.findall(r"^  rowfold (.*)", self.output("--help"), re.MULTILINE)
        self.assertEqual(len(examples), 10)
        for example in examples:
            arguments = shlex.split(example)
            self.output(*arguments)
            self.assertIn(example, self.output(arguments[0], "--help"))

    def test_the_other_programs_are_named(self):
        text = self.output("--help")
        for program in ["bench", "cg", "pagerank", "tpetra-cg", "tune"]:
            self.assertIn(f"\n  rowfold-{program} ", text)

    def test_version(self):
        self.assertRegex(self.output("--version"), r"^rowfold \d+\.\d+\.\d+\n$")
