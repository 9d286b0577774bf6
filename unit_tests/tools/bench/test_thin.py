"""rowfold-bench on products with a thin sparse matrix."""

from support import ToolTest

KERNELS = {
    "kernel/row-per-thread",
    "kernel/team-per-row",
    "kernel/warp-per-entry",
    "kernel/team-per-tile",
}


class Thin(ToolTest):
    def test_whole_and_reused_products_are_checked_and_kept_apart(self):
        products = ["thin:cols=32", "thin-reused:cols=100,per-row=9,chunk=64"]
        arguments = [word for product in products for word in ("--product", product)]
        ran, run = self.bench_json("uniform:rows=40,per-row=5", "--samples", "1", *arguments)
        self.assertEqual(run["skipped"], [])
        on_cpu = run["selector_device"]["kind"] == "cpu"
        for mode, columns, chunk, chosen in [
            ("thin", 32, 32, "one-shot"),
            ("thin-reused-per-row9-chunk64", 100, 64, "plan"),
        ]:
            # For such short rows a GPU chooses team-per-tile, whose reason gives tiles, not chunks.
            cut = f" in chunks of {chunk}" if on_cpu else "; tiles of"
            for scalar in ("float", "double"):
                case = [r for r in run["results"] if (r["mode"], r["scalar"]) == (mode, scalar)]
                results = {result["contender"]: result for result in case}
                self.assertLessEqual({chosen, *KERNELS}, set(results))
                self.assertEqual({(r["ok"], r["vectors"]) for r in case}, {(True, columns)})
                self.assertIn(f"{columns} columns{cut}", results[chosen]["reason"])
                self.assertEqual(results[chosen]["setup_us"] > 0, chosen == "plan")
                self.assertLess(results[chosen]["extra_bytes"], results[chosen]["matrix_bytes"])
        for product in products:
            self.assertIn(f"mode {product}\n", ran.stdout)

    def test_a_bad_product_is_refused(self):
        for product, cause in [
            ("thin:cols=0", "cols must be a whole number from 1"),
            ("thin:vectors=8", "has cols, per-row and chunk, but no 'vectors'"),
            ("N:chunk=8", "but no 'chunk'"),
        ]:
            self.assertIn(cause, self.bench("band", "--product", product, status=2).stderr)
