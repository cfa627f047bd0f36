"""Everyday idioms, each beside Lean."""

import re

from .contest import Plan
from .results import Figure
from .timing import Command, Failure, OutOfTime, Timing, run
from .toolchains import Toolchains
from .workloads import ROOT

TOPIC = "Idioms beside Lean"
SIZES = {"idioms": 500_000, "array_idioms": 2_500_000, "fannkuch": 10}
LEAN_SECONDS = 3


def figure(name: str, ours: Command, lean: Command, rounds: int) -> Figure:
    our_timing, lean_timing = Timing(), Timing()
    for _ in range(rounds):
        output = run(ours, our_timing)
        try:
            if run(lean, lean_timing) != output:
                raise Failure(f"{ours} prints another result than Lean")
        except OutOfTime:
            return Figure(TOPIC, f"`{name}`: Lean was stopped, so more than",
                          LEAN_SECONDS / our_timing.seconds, "×")
    return Figure(TOPIC, f"`{name}`", lean_timing.seconds / our_timing.seconds, "×")


def measure(tools: Toolchains, plan: Plan) -> list[Figure]:
    if not tools.lean:
        return []
    lean_env = {"LEAN_NUM_THREADS": str(plan.workers), "LD_PRELOAD": tools.mimalloc or ""}
    figures = []
    for file, size in SIZES.items():
        source = ROOT / "bench" / "idioms" / f"{file}.lean"
        ours, lean = tools.build_beans(source), tools.build_lean(source)
        # A file's `main` picks an idiom by its first argument, unless it has only one.
        for name in re.findall(r'\| "(\w+)" =>', source.read_text("utf-8")) or [""]:
            args = (*name.split(), str(size))
            figures.append(figure(name or file, Command((ours, *args), {"BEANS_WORKERS": str(plan.workers)}),
                                  Command((lean, *args), lean_env, time_limit=LEAN_SECONDS), plan.rounds))
    return figures
