"""The committed evidence, replayed through the selector. docs/tuning.md must show these figures."""

import re

from support import SCRIPTS
from test_tuner import TunerTest, figures, moves

EVIDENCE = SCRIPTS.parent / "evidence"


class Replay(TunerTest):
    def replay(self, names, *options):
        text = self.tune(*options, *(EVIDENCE / name for name in names)).stdout
        report = "".join(re.findall(r"^# plan.*\n", text, re.M))
        self.assertIn(report, (SCRIPTS.parent / "docs/tuning.md").read_text(encoding="utf-8"))
        return text

    def test_on_the_h100_the_choice_is_nearly_always_the_best_kernel(self):
        text = self.replay(["h100.json"])
        self.assertIn("repeat 220 of the 220 recorded choices", text)
        self.assertEqual(moves(text), {})
        self.assertEqual(len(figures(text)), 6)
        for found in figures(text).values():
            self.assertEqual((found.cases, found.untimed), (110, 0))
            self.assertGreaterEqual(found.score, 0.97)
            self.assertGreaterEqual(found.worst, 0.8)
            self.assertGreaterEqual(found.near / found.cases, 0.95)

    def test_the_fit_finds_the_h100s_rules_by_itself(self):
        text = self.replay(["h100.json"], "--from", EVIDENCE / "rules-off.tuning")
        self.assertLess(figures(text)["plan-packed", "before"].score, 0.9)
        self.assertGreaterEqual(figures(text)["plan-packed", "held out"].score, 0.97)

    def test_on_the_xeon_a_new_fit_moves_nothing(self):
        text = self.replay(["xeon-real.json", "xeon-large.json"])
        self.assertIn("repeat 220 of the 220 recorded choices", text)
        self.assertEqual(moves(text), {})
        for plan in ("plan", "plan-packed"):
            before = figures(text)[plan, "before"]
            self.assertEqual((before.cases, before.untimed), (110, 0))
            self.assertGreaterEqual(before.score, 0.97)
