"""Bad usage, bad input and interruptions: the status, the message, and what is left behind."""

import os
import pty
import resource
import select
import signal
import subprocess
import time

from harness import CommandTest, market

GOOD = "coordinate real general / 2 3 1 / 1 3 2"
CUT_SHORT = "coordinate real general / 3 3 3 / 1 1 1 / 2 2 1"


class Failures(CommandTest):
    def test_bad_usage(self):
        self.save("a.mtx", GOOD)
        for cause, *arguments in [
            ("a command is required",),
            ("transpose", "transpose"),
            ("MATRIX is required", "info"),
            ("OUT is required", "convert", "a.mtx"),
            ("--jsno", "info", "a.mtx", "--jsno"),
            ("N,C,T,H", "multiply", "a.mtx", "--mode", "Q"),
            ("row-per-thread", "multiply", "a.mtx", "--kernel", "fastest"),
            ("N,C,T,H", "info", "a.mtx", "--mode", "Q"),
            ("--vectors", "info", "a.mtx", "--vectors", "0"),
            ("left,right", "info", "a.mtx", "--layout", "up"),
            ("--expected-calls", "info", "a.mtx", "--expected-calls", "0"),
            ("needs a dense X", "multiply", "a.mtx", "a.mtx", "--compress"),
            ("must not be empty", "multiply", "a.mtx", ""),
            ("both be standard input", "multiply", "-", "-"),
            ("would overwrite MATRIX", "multiply", "a.mtx", "-o", "./a.mtx"),
            ("writes no .gz", "convert", "a.mtx", "b.mtx.gz"),
            ("writes no .rowfold", "multiply", "a.mtx", "-o", "y.rowfold"),
        ]:
            with self.subTest(arguments):
                self.assert_fails(2, cause, *arguments)
        self.assertEqual(self.listing(), ["a.mtx"])

    def test_bad_input(self):
        self.save("a.mtx", GOOD)
        self.save("cut.mtx", CUT_SHORT)
        self.save("x.mtx", "array real general / 2 1 / 1 / 2")
        for cause, *arguments in [
            ("cut.mtx:4: the file ends early: 3 entries declared, 2 found", "info", "cut.mtx"),
            ("none.mtx: cannot open: No such file", "info", "none.mtx", "--cache"),
            ("standard input: the file is empty", "multiply", "a.mtx", "-"),
            ("unknown parameter 'spokes'", "info", "wheel:spokes=3"),
            ("X is 2 by 1, but a 2 by 3 matrix in mode N", "multiply", "a.mtx", "x.mtx"),
            ("bytes", "multiply", "wheel:rows=1000000", "--kernel", "ell"),
            ("no/b.mtx: cannot write: No such file", "convert", "a.mtx", "no/b.mtx"),
        ]:
            with self.subTest(arguments):
                self.assert_fails(1, cause, *arguments, input="")

    def test_a_failed_run_harms_no_file_and_leaves_none(self):
        def fill_the_disk():
            resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))

        self.save("cut.mtx", CUT_SHORT)
        self.save("old.mtx", GOOD)
        for out in ["old.mtx", "new.bin"]:
            for command in [("convert",), ("multiply", "-o")]:
                name, flag = command[0], command[1:]
                self.assert_fails(1, "ends early", name, "cut.mtx", *flag, out)
                arguments = name, "wheel:rows=1000", *flag, out
                self.assert_fails(1, "File too large", *arguments, preexec_fn=fill_the_disk)
        self.assertEqual(self.listing(), ["cut.mtx", "old.mtx"])
        self.assertEqual((self.folder / "old.mtx").read_text(), market(GOOD))

    def test_the_ending_of_another_format_is_refused(self):
        self.save("a.mtx", GOOD)
        for ending in ["npz", "petsc", "CSV", "mat", "h5", "rb", "npy", "json", "mtx.gz"]:
            name = self.save(f"b.{ending}", CUT_SHORT)
            self.assert_fails(2, "writes no", "convert", "a.mtx", name)
            self.assert_fails(2, "writes no", "multiply", "a.mtx", "-o", name)
            self.assertEqual((self.folder / name).read_text(), market(CUT_SHORT))

    def test_an_ending_of_no_format_replaces_only_the_binary_format(self):
        self.save("a.mtx", GOOD)
        self.assert_fails(2, "in another format", "convert", "a.mtx", self.save("b.dat", GOOD))
        self.assertEqual((self.folder / "b.dat").read_text(), market(GOOD))
        (self.folder / "b.bin").touch()
        for _ in range(2):
            self.output("convert", "a.mtx", "b.bin")
        self.assertEqual(self.output("convert", "b.bin", "-"), market(GOOD))

    def test_standard_output_that_cannot_be_written(self):
        with (self.folder / self.save("a.mtx", GOOD)).open() as read_only:
            for arguments in [("kernels",), ("info", "a.mtx"), ("multiply", "a.mtx")]:
                self.assert_fails(1, "standard output: cannot write", *arguments, stdout=read_only)


class LongWork(CommandTest):
    def start_on_a_terminal(self):
        screen, terminal = pty.openpty()
        self.addCleanup(os.close, screen)
        self.addCleanup(os.close, terminal)
        process = self.start_convert(stderr=terminal)
        shown = b""
        while b"Reading" not in shown:
            self.assertTrue(select.select([screen], [], [], 60)[0], "no progress was shown")
            shown += os.read(screen, 4096)
        return process, screen

    def test_progress_is_shown_on_a_terminal_and_erased(self):
        process, screen = self.start_on_a_terminal()
        process.communicate(market(GOOD).encode())
        self.assertEqual(process.returncode, 0)
        shown = b""
        while select.select([screen], [], [], 0.2)[0]:
            shown += os.read(screen, 4096)
        self.assertTrue(shown.endswith(b"\r\x1b[K"), shown)

    def test_progress_stays_out_of_a_log(self):
        process = self.start_convert(stderr=subprocess.PIPE)
        time.sleep(0.8)
        self.assertEqual(process.communicate(market(GOOD).encode())[1], b"")

    def test_an_interrupted_run_leaves_nothing(self):
        process, _ = self.start_on_a_terminal()
        self.assertEqual(len(self.listing()), 1)
        process.terminate()
        self.assertEqual(process.wait(60), -signal.SIGTERM)
        self.assertEqual(self.listing(), [])
