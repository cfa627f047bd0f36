"""How long the command itself takes: checking files of growing size, and starting a cached program."""

import shutil
import tempfile
from pathlib import Path

from .results import Figure
from .timing import Command, interleave, run
from .toolchains import Toolchains
from .workloads import ROOT

TOPIC = "The command's own speed"

# One unit of a generated file. Each uses the one before it, as real definitions do.
UNIT = """structure Point{i} where
  x : Nat
  y : Nat

inductive Shape{i} where
  | dot (p : Point{i})
  | line (start stop : Point{i})

def Shape{i}.width : Shape{i} → Nat
  | .dot _ => 0
  | .line a b => b.x - a.x

def total{i} (xs : List Nat) : Nat := Id.run do
  let mut sum := total{previous} (xs.drop 1)
  for x in xs.map (· + {i}) do
    if x % 2 == 0 then
      sum := sum + (Shape{i}.line ⟨0, x⟩ {{ x := x, y := 1 }}).width
  return sum

"""


def generated_program(lines: int) -> str:
    units = max(lines // UNIT.count("\n"), 1)
    return ("def total0 (xs : List Nat) : Nat := xs.length\n\n"
            + "".join(UNIT.format(i=i, previous=i - 1) for i in range(1, units + 1))
            + f"def main : IO Unit := IO.println (total{units} [1, 2, 3])\n")


def measure(tools: Toolchains, rounds: int) -> list[Figure]:
    with tempfile.TemporaryDirectory() as scratch:
        files = {lines: Path(scratch) / f"lines{lines}.lean" for lines in (20, 5_000, 50_000)}
        for lines, path in files.items():
            path.write_text(generated_program(lines), "utf-8")
        commands = {f"`beans check` on {lines:,} lines": (Command((tools.beans, "check", str(path))), b"")
                    for lines, path in files.items()}
        cached = Command((tools.beans, "run", str(files[20])), {"BEANS_CACHE_DIR": scratch})
        run(cached)
        commands["A cached `beans run` of 20 lines, start to end"] = cached, b"8\n"
        if tools.lean:
            project = shutil.copytree(ROOT / "tests" / "projects" / "syntax_tool", Path(scratch) / "project")
            again = Command((tools.beans, "run", str(project)), {"BEANS_CACHE_DIR": tools.cache})
            commands["A second `beans run` of a Lake project"] = again, run(again)
        timings = interleave(commands, rounds)
    figures = [Figure(TOPIC, what, timing.seconds * 1000, "ms") for what, timing in timings.items()]
    _, medium, large, *_ = (figure.value for figure in figures)
    figures.insert(3, Figure(TOPIC, "50,000 lines over 5,000 lines", large / medium, "×"))
    return figures
