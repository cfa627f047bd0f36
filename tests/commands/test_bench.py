"""`beans bench` reports what it measured."""

import html.parser
import json

from harness import ROOT, WORKLOADS, CommandTest

TREES = (WORKLOADS / "binarytrees.lean", 10, 1024)
QUICK = ("--no-counts", "--variant=workers=1")


class Page(html.parser.HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.text = set(), ""
        self.feed(text)

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)

    def handle_data(self, data):
        self.text += data


class Bench(CommandTest):
    def bench(self, *arguments, **options):
        table = self.beans("bench", "--json", "out.json", *arguments, **options).stdout
        saved = json.loads((self.directory / "out.json").read_text())
        return table, saved, {variant["name"]: variant for variant in saved["variants"]}

    def test_reports_every_variant(self):
        table, saved, variants = self.bench("--rounds", 3, "-j", 2, *TREES)
        self.assertEqual(list(variants), ["default", "--rc=atomic", "--rc=shared", "--no-reuse",
                                          "--no-borrow", "promotion=spawn", "promotion=lazy", "workers=1"])
        self.assertEqual([saved["format"], variants["default"]["ratio"]], [1, 1])
        self.assertEqual(f"beans {saved['version']}\n", self.beans("--version").stdout)
        self.assertIn("Linux", saved["machine"]["system"])
        self.assertRegex(saved["compiler"], r"\d+\.\d+")
        self.assertEqual(variants["--rc=atomic"]["counts"]["plain_ops"], 0)
        self.assertEqual(variants["--no-reuse"]["counts"]["reuses"], 0)
        shared = variants["--rc=shared"]["counts"]
        self.assertEqual([shared["plain_ops"], shared["promoted"], shared["leaked"]], [0, 0, 0])
        self.assertGreaterEqual(shared["atomic_ops"], 0.9 * shared["frees"])
        for name, variant in list(variants.items())[1:]:
            for clock in ("cpu_", ""):
                low, high = variant[clock + "interval"]
                self.assertEqual(len(variant[clock + "seconds"]), 3)
                self.assertTrue(low <= variant[clock + "ratio"] <= high)
            (row,) = [line for line in table.splitlines() if line.startswith(name)]
            self.assertEqual("within noise" in row, low <= 1 <= high)

    def test_variants_combine(self):
        _, _, variants = self.bench("--rounds=2", "--variant", "rc=atomic+workers=1", *TREES)
        self.assertEqual(list(variants), ["default", "--rc=atomic+workers=1"])
        self.assertEqual(variants["--rc=atomic+workers=1"]["counts"]["plain_ops"], 0)
        for spelling, message in (("workers=0", "is no variant"), ("rc=atomic+rc=shared", "twice")):
            self.assertIn(message, self.beans("bench", "--variant", spelling, *TREES, status=1).stderr)

    def test_stops_at_the_width_or_the_budget(self):
        table, _, variants = self.bench(*QUICK, "--width=1000", "--seconds=400", *TREES)
        self.assertEqual([len(variants["default"]["seconds"]), "ran out" in table], [10, False])
        table, _, variants = self.bench(*QUICK, "--width=0.01", "--seconds=0", *TREES)
        self.assertEqual([len(variants["default"]["seconds"]), "ran out" in table], [5, True])

    def test_compares_with_a_baseline(self):
        released = ROOT / "tests" / "released" / "bench.json"
        table, _, variants = self.bench(*QUICK, "--rounds=3", "--baseline", released, *TREES)
        self.assertIn("differs in its program", table)
        self.assertEqual(variants["default"]["baseline"]["median_seconds"], 0.249295576)
        for seconds, status in ((1e-9, 1), (1e9, 0)):
            earlier = {"format": 1, "variants": [{"name": "default", "seconds": [seconds, 1.01 * seconds]}]}
            self.write("earlier.json", "\ufeff" + json.dumps(earlier, indent=1).replace("\n", "\r\n"))
            table, _, _ = self.bench(*QUICK, "--rounds=8", "--baseline=earlier.json", "--fail-above=5",
                                     *TREES, status=status)
            self.assertEqual("REGRESSION" in table, status == 1)
        for options, message in ((["--baseline", released, "--clock=cpu"], "no CPU times"),
                                 (["--baseline", TREES[0]], "parse error"),
                                 (["--baseline=out.json", "--json=out.json"], "overwrite")):
            self.assertIn(message, self.beans("bench", *options, *TREES, status=1).stderr)

    def test_names_and_source_stay_text_on_the_page(self):
        line = 'def «<img src=x>» (n : Nat) := List.replicate n s!"<script>&amp;{n}"'
        file = self.write("<iframe>.lean", f"""
            @[noinline] {line}
            def main (args : List String) : IO Unit := IO.println («<img src=x>» args.length)
        """)
        self.beans("bench", "--rounds=2", "--variant=workers=1", "--report=out.html", file, "</title><form>")
        page = Page((self.directory / "out.html").read_text(encoding="utf-8"))
        self.assertIn("svg", page.tags)
        self.assertFalse(page.tags & {"img", "script", "iframe", "form", "link"})
        for text in (line, "<iframe>.lean </title><form>", "atomic_ops"):
            self.assertIn(text, page.text)

    def test_refuses_outputs_that_differ(self):
        file = self.write("clock.lean", "def main : IO Unit := do IO.println (← IO.monoNanosNow)\n")
        self.assertIn("disagrees", self.beans("bench", *QUICK, file, status=1).stderr)
