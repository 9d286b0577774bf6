"""What each program promises about closed streams, failed writes, its input, and signals."""

import json
import os
import resource
import shlex
import signal
import struct
import subprocess
import time

import scipy.sparse

from harness import ROWFOLD, CommandTest, market

SEVEN = "coordinate real general / 1 1 1 / 1 1 7"
BENCH = f"{shlex.quote(os.environ['ROWFOLD_BENCH'])} --samples 1 --batch-ms 0 --warm-up-ms 0"
COMMAND = shlex.quote(ROWFOLD)
SOLVERS = [
    shlex.quote(os.environ[name])
    for name in ["ROWFOLD_CG", "ROWFOLD_PAGERANK", "ROWFOLD_TPETRA_CG"]
    if name in os.environ
]
READERS = [f"{COMMAND} info", f"{COMMAND} multiply", BENCH, *SOLVERS]


class EveryProgram(CommandTest):
    def setUp(self):
        super().setUp()
        self.save("s.mtx", SEVEN)

    def shell(self, line, status=0, cause=""):
        result = subprocess.run(
            line, shell=True, cwd=self.folder, capture_output=True, text=True, check=False
        )
        self.assertEqual(result.returncode, status, f"{line}\n{result.stderr}")
        self.assertIn(cause, result.stderr, line)
        return result.stdout

    def text(self, name):
        return (self.folder / name).read_text()

    def test_a_closed_stream_does_not_leak_into_a_file(self):
        for closed in ["2>&-", ">&-", ">&- 2>&-"]:
            self.shell(f"{COMMAND} multiply - -o y.mtx --cache <s.mtx {closed}")
            self.assertEqual(self.text("y.mtx"), market("array real general / 1 1 / 7"))
            self.shell(f"{COMMAND} convert - y.mtx --cache <s.mtx {closed}")
            self.assertEqual(self.text("y.mtx"), market(SEVEN))
        self.shell(f"{BENCH} - --cache --json r.json <s.mtx 2>&-")
        self.assertTrue(json.loads(self.text("r.json"))["results"])

    def test_a_closed_stream_is_not_mistaken_for_a_file(self):
        self.shell(f"{COMMAND} convert - y.mtx <&-", 1, "standard input: cannot read")
        self.shell(f"{COMMAND} convert s.mtx /dev/stdout >&-", 1, "cannot write")
        self.assertEqual(self.listing(), ["s.mtx"])

    def test_a_failed_write_is_a_failure(self):
        tuner = shlex.quote(os.environ["ROWFOLD_TUNE"])
        lines = [f"{reader} s.mtx" for reader in READERS]
        lines += [f"{program} --help" for program in [*READERS, tuner]]
        for line in lines:
            for sink in [">/dev/full", ">&-"]:
                self.shell(f"{line} {sink}", 1, "standard output: cannot write")

    def test_the_output_never_overwrites_the_matrix(self):
        os.link(self.folder / "s.mtx", self.folder / "link")
        for line in [
            f"{COMMAND} multiply - -o s.mtx <s.mtx",
            f"{COMMAND} multiply /dev/stdin -o ./s.mtx <s.mtx",
            f"{COMMAND} convert - link <s.mtx",
            f"{COMMAND} convert - - <s.mtx 1<>s.mtx",
            f"{BENCH} - --json link <link",
            f"{BENCH} link --csv ./link",
            *(f"{reader} s.mtx >>s.mtx" for reader in READERS),
        ]:
            self.shell(line, 2, "would overwrite MATRIX")
            self.assertEqual([self.text("s.mtx"), self.text("link")], [market(SEVEN)] * 2)

    def test_a_file_wins_over_a_generator_and_a_word(self):
        for name in ["wheel", "band:rows=3", "real:s.mtx"]:
            self.save(name, "coordinate real general / 1 1 2 / 1 1 7")
            for reader in READERS if name == "wheel" else READERS[:1]:
                self.shell(f"{reader} {name}", 1, f"{name}:3: the file ends early")
            self.shell(f"{COMMAND} convert {name} {name}", 2, "would overwrite MATRIX")
            self.shell(f"{BENCH} {name} --json {name}", 2)

    def test_a_folder_does_not_hide_a_generator(self):
        (self.folder / "wheel:rows=4").mkdir()
        self.assertIn("4 x 4", self.shell(f"{COMMAND} info wheel:rows=4"))

    def test_a_petsc_triangle_must_be_named(self):
        upper = struct.pack(">9i3d", 1211216, 2, 2, 3, 2, 1, 0, 1, 1, 4, -1, 4)
        (self.folder / "n=2").write_bytes(upper)
        for reader in READERS:
            self.shell(f"{reader} n=2", 1, " or symmetric:n=2")
            self.shell(f"{reader} symmetric:n=2")
        self.shell(f"{COMMAND} convert symmetric:n=2 n=2", 2, "would overwrite MATRIX")

    def test_results_take_no_ending_of_another_format(self):
        for output in ["--json r.mat", "--json r.csv", "--csv r.npy"]:
            self.shell(f"{BENCH} s.mtx {output}", 2, "writes no")

    def test_memory_that_runs_out_is_reported_in_our_words(self):
        def info(matrix, mebibytes):
            def limit():
                resource.setrlimit(resource.RLIMIT_AS, (mebibytes << 20,) * 2)

            one_thread = os.environ | {"OMP_NUM_THREADS": "1"}
            return self.run_command("info", matrix, preexec_fn=limit, env=one_thread)

        least = next((m for m in range(16, 512, 8) if info("s.mtx", m).returncode == 0), None)
        if least is None:
            self.skipTest("a sanitizer or a GPU's driver reserves more address space")
        scipy.sparse.save_npz(self.folder / "a.npz", scipy.sparse.identity(10**6, format="csr"))
        ours = "rowfold: there is not enough memory for this matrix and its vectors\n"
        messages = {info("a.npz", least + more).stderr for more in range(0, 80, 4)}
        self.assertEqual(messages, {ours, ""})

    def start_converting(self, prepare):
        process = self.start_convert(preexec_fn=prepare)
        while len(self.listing()) < 2:
            self.assertIsNone(process.poll())
            time.sleep(0.01)
        return process

    def test_no_signal_leaves_a_temporary_file(self):
        for name in ["HUP", "TERM", "USR1", "USR2", "ALRM", "VTALRM", "XCPU", "PIPE", "RTMIN"]:
            number = getattr(signal, "SIG" + name, signal.SIGTERM)

            def prepare(number=number):
                signal.signal(number, signal.SIG_DFL)
                resource.setrlimit(resource.RLIMIT_CORE, (0, 0))

            process = self.start_converting(prepare)
            process.send_signal(number)
            self.assertEqual((process.wait(60), self.listing()), (-number, ["s.mtx"]), name)

    def test_an_ignored_or_harmless_signal_changes_nothing(self):
        process = self.start_converting(lambda: signal.signal(signal.SIGHUP, signal.SIG_IGN))
        for number in [signal.SIGHUP, signal.SIGWINCH, signal.SIGCHLD, signal.SIGCONT]:
            process.send_signal(number)
        process.communicate(market(SEVEN).encode())
        self.assertEqual((process.returncode, self.text("out.mtx")), (0, market(SEVEN)))
