"""Bytes that are not UTF-8 are replaced as Lean replaces them, by whichever way they come in."""

import os

from harness import CommandTest

BYTES = b"\x80\x80a\xe2\x86b\xc3\xa9\xa9\xed\xa0\x80\xff\x80\xf0\x9f"
AS_LEAN_READS_THEM = "[65533, 97, 65533, 98, 233, 65533, 65533, 65533, 65533]"
PROGRAM = """
    def main (args : List String) : IO Unit := do
      let h ← IO.FS.Handle.mk "lines" .read
      let entries ← System.FilePath.readDir "directory"
      let read ← (IO.FS.readFile "lines").toBaseIO
      for text in [args[0]!, (← IO.getEnv "TEXT").get!, (entries.map (·.fileName))[0]!, ← h.getLine,
                   (← IO.FS.realPath "link").fileName.get!] do
        IO.println (text.toList.map Char.toNat)
      IO.println read.toBool
"""


class InvalidText(CommandTest):
    def test_arguments_variables_names_and_lines(self) -> None:
        text = os.fsdecode(BYTES)
        (self.directory / "directory" / text).mkdir(parents=True)
        (self.directory / "link").symlink_to(f"directory/{text}")
        (self.directory / "lines").write_bytes(BYTES)
        run = self.beans("run", "-O0", self.write("text.lean", PROGRAM), text, TEXT=text)
        self.assertEqual(run.stdout.splitlines(), [AS_LEAN_READS_THEM] * 5 + ["false"])
