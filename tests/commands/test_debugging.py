"""gdb knows a program by Lean's names and lines."""

import re

from harness import BUILD, CommandTest

PROGRAM = """
    structure Point where
      x : Nat
      y : UInt8
    def Geo.größe? (α : Nat) (name : String) : Nat := α * 2 + name.length
    def Geo.total (xs : List Nat) (p : Point) (n : Nat) : Nat :=
      match xs with
      | [] => Geo.größe? n "abc" + p.x
      | x :: rest => x + Geo.total rest p (n + p.y.toNat)
    def main (args : List String) : IO Unit :=
      IO.println (Geo.total (List.range (1 + args.length)) ⟨args.length, 3⟩ 20)
"""


class Debugging(CommandTest):
    def frames_at(self, function, level, text=PROGRAM):
        self.beans("build", f"-O{level}", self.write("geo.lean", text), "-o", "geo")
        shown = self.execute("gdb", "-q", "-nx", "-batch", "-x", BUILD / "share/beans/gdb_values.py",
                             "-ex", f"break {function}", "-ex", "run", "-ex", "backtrace", "./geo",
                             LC_ALL="C.UTF-8", DEBUGINFOD_URLS="").stdout
        return re.findall(r"^#\d+ +(?:0x\w+ in )?(.*) at .*geo\.lean:(\d+)$", shown, re.MULTILINE)

    def test_unoptimised_frames_show_every_definition_with_its_arguments(self):
        frames = self.frames_at("Geo.größe?", 0)
        self.assertEqual(frames[0], ('Geo.größe? (α=23, name="abc")', "4"))
        self.assertRegex(frames[1][0], r"^Geo.total \(xs=0, p_0=0, p_1=3 .*, n=23\)")
        self.assertEqual([line for _, line in frames[1:4]], ["7", "8", "10"])

    def test_optimised_code_has_names_and_lines(self):
        frames = self.frames_at("Geo.total", 2)
        self.assertRegex(frames[0][0], r"^Geo.total\b")
        self.assertEqual(frames[1][1], "10")

    def test_lines_follow_the_source_into_cached_parts(self):
        for moved in (0, 300):
            text = "    -- a comment\n" * moved + PROGRAM.lstrip("\n")
            lines = [int(line) - moved for _, line in self.frames_at("Geo.größe?", 0, text)]
            self.assertEqual(lines[:4], [4, 7, 8, 10])
