"""How long it takes from source to a running program: building a large one, and interpreting small ones."""

import re
import shutil
import tempfile
from collections.abc import Callable
from pathlib import Path
from statistics import geometric_mean

from .contest import Plan
from .results import Figure
from .timing import Command, Timing, run, run_checked
from .toolchains import Toolchains
from .workloads import Workload, load

TOPIC = "From source to a running program"
IMPORT = re.compile(r"^import .*\n", re.MULTILINE)
# In the insertion of `rbmap`, which is among the largest of the hot functions.
EDIT = ("def descend", "key < k", "key + 1 ≤ k")


def joined(workloads: list[Workload], copies: int) -> str:
    """One program, whose first argument picks the workload."""
    texts = {f"{workload.name}{copy}": workload.source.read_text("utf-8")
             for copy in range(copies) for workload in workloads}
    imports = sorted({line for text in texts.values() for line in IMPORT.findall(text)})
    return ("".join(imports)
            + "".join(f"namespace {name}\n{IMPORT.sub('', text)}\nend {name}\n"
                      for name, text in texts.items())
            + "def main : List String → IO Unit\n"
            + "".join(f'  | "{name}" :: args => {name}.main args\n' for name in texts) + "  | _ => pure ()\n")


def edited(text: str) -> str:
    function, before, after = EDIT
    start = text.index(function, text.index("namespace rbmap0"))
    position = text.index(before, start)
    return "-- One more line.\n" + text[:position] + after + text[position + len(before):]


def in_turns(steps: dict[str, Callable[[Timing], object]], rounds: int) -> dict[str, Timing]:
    timings = {name: Timing() for name in steps}
    for _ in range(rounds):
        for name, step in steps.items():
            step(timings[name])
    return timings


def measure_builds(tools: Toolchains, plan: Plan, scratch: Path) -> list[Figure]:
    workloads = [workload for workload in load("small") if workload.group != "parallel"]
    text, source, cache = joined(workloads, 1), scratch / "Joined.lean", scratch / "cache"

    def build(program: str, timing: Timing, is_cold: bool = True) -> None:
        if is_cold:
            shutil.rmtree(cache, ignore_errors=True)
        source.write_text(program, "utf-8")
        run(Command((tools.beans, "build", source.name, "-o", "joined"), {"BEANS_CACHE_DIR": str(cache)},
                    scratch, time_limit=1200), timing)

    def build_cold(timing: Timing) -> None:
        build(text, timing)
        for workload in workloads:
            run_checked(Command(("./joined", f"{workload.name}0", *workload.args), cwd=scratch),
                        workload.expected)

    steps: dict[str, Callable[[Timing], object]] = {
        "cold": build_cold, "edit": lambda timing: build(edited(text), timing, is_cold=False)}
    if tools.lean:
        script = "lean -c joined.c Joined.lean && leanc -O3 -DNDEBUG -o by_lean joined.c"
        by_lean = Command(("sh", "-c", script), cwd=scratch, time_limit=1200)
        steps["lean"] = lambda timing: run(by_lean, timing)
    timings = in_turns(steps, plan.rounds)
    cold, large = timings["cold"], Timing()
    build(joined(workloads, 10), large)
    figures = [Figure(TOPIC, f"A cold build of {text.count(chr(10)):,} lines", cold.seconds, "s")]
    if tools.lean:
        figures.append(Figure(TOPIC, "That over `lean -c` and `leanc -O3`",
                              cold.seconds / timings["lean"].seconds, "×"))
    return figures + [
        Figure(TOPIC, "A build after an edit, over a cold one", timings["edit"].seconds / cold.seconds, "×"),
        Figure(TOPIC, "Ten times the source, built once: time", large.seconds / cold.seconds, "×"),
        Figure(TOPIC, "Ten times the source, built once: memory", large.memory / cold.memory, "×")]


def measure_interpreter(tools: Toolchains, plan: Plan, lean: str, cache: Path) -> list[Figure]:
    def interpret(workload: Workload, is_first: bool) -> Callable[[Timing], object]:
        def step(timing: Timing) -> None:
            if is_first:
                shutil.rmtree(cache, ignore_errors=True)
            run_checked(Command((tools.beans, "run", "--interpret", str(workload.source), *workload.args),
                                {"BEANS_CACHE_DIR": str(cache)}), workload.expected, timing)
        return step

    def run_lean(workload: Workload) -> Callable[[Timing], object]:
        command = Command((lean, "--run", str(workload.source), *workload.args))
        return lambda timing: run_checked(command, workload.expected, timing)

    every = [in_turns({"first": interpret(workload, True), "second": interpret(workload, False),
                       "lean": run_lean(workload)}, plan.rounds)
             for workload in load("small") if workload.group == "seq"]
    return [Figure(TOPIC, f"`lean --run` over a {which} `beans run --interpret`",
                   geometric_mean(timings["lean"].seconds / timings[which].seconds for timings in every), "×")
            for which in ("first", "second")]


def measure(tools: Toolchains, plan: Plan) -> list[Figure]:
    with tempfile.TemporaryDirectory() as scratch:
        figures = measure_builds(tools, plan, Path(scratch))
        if tools.lean:
            figures += measure_interpreter(tools, plan, tools.lean, Path(scratch) / "cache")
    return figures
