"""ROWFOLD_TUNING, as a program that uses the library meets it."""

import json
import os

from support import ToolTest

HEADER = "rowfold-tuning 1\n"


class TuningFile(ToolTest):
    def info(self, path, status=0):
        command = ("env", f"ROWFOLD_TUNING={path}", os.environ["ROWFOLD"], "info", "--json")
        return self.execute(*command, "stencil-5:side=9", status=status)

    def decision(self, text):
        return json.loads(self.info(self.write("my.tuning", text).name).stdout)

    def test_only_the_section_for_this_kind_of_device_decides(self):
        plain = json.loads(self.info("").stdout)
        self.assertNotIn("my.tuning", plain["reason"])
        own = {"Cuda": "nvidia", "HIP": "amd"}.get(plain["backend"], "cpu")
        other = "amd" if own == "cpu" else "cpu"
        keys = "segments_mean = 0\n" if own == "cpu" else "thread_longest = 0\n"

        tuned = self.decision(f"{HEADER}[{own}]\n{keys}")
        self.assertIn("by the thresholds in my.tuning", tuned["reason"])
        self.assertNotIn("unmeasured", tuned["reason"])
        self.assertNotRegex(tuned["reason"], "segments|every row is short")

        foreign = self.decision(f"{HEADER}[{other}]\ncache_share = 0\nscattered_locality = 1\n")
        self.assertEqual(
            foreign["reason"].replace(f"; my.tuning has no [{own}] section", "!", 1),
            plain["reason"].replace(")", ")!", 1),
        )

    def test_a_bad_file_is_refused_with_its_line_and_the_cause(self):
        section = HEADER + "\n[amd]\n"
        numbers = ("", "0,5", "-1", "nan", "1e999", "0x10", "1 2", "8 rows", "1.2.3")
        for text, cause in (
            ("# nothing\n", ": it is empty, or holds only comments"),
            ("[amd]\n", ":1: expected 'rowfold-tuning 1', but found '[amd]'"),
            ("rowfold-tuning\n", ":1: expected 'rowfold-tuning 1'"),
            (
                "\x00\x1b" + "a" * 99,
                f":1: expected 'rowfold-tuning 1', but found '??{'a' * 38}...'",
            ),
            ("#\nrowfold-tuning 2\n", ":2: its format is version '2', and this rowfold reads"),
            (HEADER + "team_mean = 1\n", ":2: 'team_mean' comes before any section"),
            (HEADER + "[intel]\n", ":2: there is no section '[intel]'; the sections are [cpu]"),
            (HEADER + "[cpu]\nteam_mean = 1\n", ":3: [cpu] has no key 'team_mean'; its keys are"),
            (section + "[cpu]\n[amd]\n", ":5: [amd] comes twice"),
            (section + "team_mean 1\n", ":4: expected KEY = NUMBER"),
            (section + "team_mean = 1\nteam_mean = 2", ":5: 'team_mean' comes twice"),
            *((f"{section}team_mean = {n}\n", ":4: 'team_mean' needs a number") for n in numbers),
            (HEADER + "#" * 2**20, ": it is over 1 MiB"),
        ):
            with self.subTest(text=text[:60]):
                self.write("bad.tuning", text)
                self.assertIn(f"tuning file bad.tuning{cause}", self.info("bad.tuning", 1).stderr)

    def test_a_file_from_windows_is_read_or_its_encoding_is_named(self):
        text = "\ufeff# Gr\u00f6\u00dfe\r\nrowfold-tuning 1\r\n[cpu]\r\n[nvidia]\r\n[amd]\r\n"
        (self.folder / "my.tuning").write_bytes(text.encode("utf-8"))
        self.assertIn("by the thresholds in my.tuning", self.info("my.tuning").stdout)
        for encoding in ("utf-16-le", "utf-16-be"):
            (self.folder / "my.tuning").write_bytes(text.encode(encoding))
            self.assertIn("not in UTF-16", self.info("my.tuning", 1).stderr)

    def test_a_path_that_cannot_be_read_is_an_error(self):
        self.assertIn("tuning file absent: No such file", self.info("absent", 1).stderr)
        self.assertIn("tuning file .: Is a directory", self.info(".", 1).stderr)
