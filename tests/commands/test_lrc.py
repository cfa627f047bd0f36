"""What version 2 of the .lrc format adds for other compilers, imports and exports aside."""

from harness import CommandTest, page

FAULTY = """
    lrc 2 rc
    entry main
    data Shape { dot, line(u32), box(u32, u32) }
    def make(size: u32) -> Shape noinline { shape: Shape = new line(size)  ret shape }
    def main(args: array<string>, w: world) -> u32 at "shapes.src" 1 1 {
      dec args
      size: u32 = 5
      shape: Shape = call make(size)
      at "shapes.src" 12 3
      FAULT
    }
"""


class Version2(CommandTest):
    def test_the_checked_heap_traps_what_the_checker_trusts(self):
        for fault, message in (("side: u32 = proj box[1] shape dec shape ret side", "the value is no `box`"),
                               ("case shape | dot { dec shape  ret size }", "this `case` has no arm")):
            file = self.write("shapes.lrc", FAULTY.replace("FAULT", fault))
            for way in ("-O0", "--interpret"):
                report = self.beans("run", "--check-heap", way, file, status=1).stderr
                self.assertIn(f"shapes.src:12:3: {message}", report)
        self.write(file, FAULTY.replace("FAULT", "side: u32 = proj line[0] shape  dec shape  ret side"))
        self.beans("run", "--check-heap", "--interpret", file, status=5)

    def test_a_broken_rule_is_reported_in_the_file_itself(self):
        file = self.write("shapes.lrc", FAULTY.replace("FAULT", "ret size"))
        self.assertIn("shapes.lrc:10:", self.beans("check", file, status=1).stderr)

    def test_positions_survive_the_text(self):
        source = self.write("copy.lean", """
            def main (args : List String) : IO Unit := do
              let xs := Array.replicate (args.length + 5) 1
              IO.println (xs.set! 0 2, xs)
        """)
        text = self.beans("emit", "--positions", source).stdout
        sites = [site["site"] for site in self.stats(self.write("copy.lrc", text))["sites"] if site["copies"]]
        self.assertRegex(" ".join(sites), r"^copy.lean:3:\d+$")
        self.assertTrue(self.beans("emit", source).stdout.startswith("lrc 1 rc"))

    def test_the_reference_is_the_tables(self):
        self.assertEqual(self.beans("primitives").stdout, page("docs/primitives.md"))
