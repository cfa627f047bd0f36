"""The parallel workloads on two MPI ranks, and what that predicts for many."""

import json
import tempfile
from dataclasses import replace
from operator import truediv
from pathlib import Path
from statistics import median
from typing import Any

from .contest import Plan
from .results import OnRanks, Results
from .tables import table
from .timing import Command, Timing, run, run_checked
from .toolchains import Toolchains
from .workloads import Workload

TOPIC = "On two ranks"
LIBRARIES = {"MPICH": "mpich", "Open MPI": "openmpi"}  # as Debian names their programs
MANY = (16, 32, 64, 128, 256)
BYTES_PER_SECOND = 1e9
SECONDS_PER_TASK = 20e-6
LEAST_SHARE = 0.25
MODEL = ("**Not measured.** The predicted speed-up on p ranks of one worker, start-up aside, is W over"
         " (W - S) / p + S + C. The work W and the span S are from a [trace](tasks.md#traces) on one rank."
         " C is the time of rank 0's courier, which is taken to do all the sending: it gives every rank as"
         " many bytes as it gave rank 1 above, and gets results for all the work at the rate measured there,"
         f" at {BYTES_PER_SECOND / 1e9:.0f} GB/s and {SECONDS_PER_TASK * 1e6:.0f} µs a task. The network's"
         " latency, and the time that work takes to spread, are left out. Listed are the workloads of which"
         f" rank 1 did at least {LEAST_SHARE:.0%}; for the others expect no gain.")


def on_ranks(tools: Toolchains, workload: Workload, library: str, ranks: int) -> Command:
    argv = (tools.beans, "run", f"--ranks={ranks}", "--workers=1", str(workload.source), *workload.args)
    return Command(argv, {"BEANS_CACHE_DIR": tools.cache, "BEANS_MPICC": f"mpicc.{library}"})


def without_build(command: Command, scratch: Path) -> Command:
    """The command that `beans run` ends in, so that looking into the cache is not timed."""
    spy = scratch / "spy"
    spy.write_text('#!/usr/bin/env python3\nimport json, os, sys\n'
                   'print(json.dumps([sys.argv[1:], dict(os.environ)]))\n', "utf-8")
    spy.chmod(0o755)
    arguments, environment = json.loads(run(replace(command, env=command.env | {"BEANS_MPIEXEC": str(spy)})))
    del environment["BEANS_STREAMS_SOCKET"]  # its server has ended with the spy
    return Command((command.env["BEANS_MPICC"].replace("mpicc", "mpiexec"), *arguments), environment)


def summary_of(command: Command, workload: Workload, variable: str, timing: Timing | None = None) -> Any:
    """Runs the command, and reads the JSON file that it writes where `variable` says."""
    with tempfile.NamedTemporaryFile() as file:
        run_checked(replace(command, env=command.env | {variable: file.name}), workload.expected, timing)
        return json.load(file)


def measure_one(tools: Toolchains, workload: Workload, plan: Plan, scratch: Path) -> OnRanks:
    commands = {(name, ranks): without_build(on_ranks(tools, workload, library, ranks), scratch)
                for name, library in LIBRARIES.items() for ranks in (1, 2)}
    whole = {key: Timing() for key in commands}
    rounds = [{key: summary_of(command, workload, "BEANS_RANKS_FILE", whole[key])
               for key, command in commands.items()} for _ in range(plan.rounds)]
    runs = {key: [one[key]["run_ns"] for one in rounds] for key in commands}
    speed_ups = {name: (median(map(truediv, whole[name, 1].wall, whole[name, 2].wall)),
                        median(map(truediv, runs[name, 1], runs[name, 2]))) for name in LIBRARIES}
    trace = summary_of(commands["MPICH", 1], workload, "BEANS_TRACE")["otherData"]
    away = rounds[-1]["MPICH", 2]["ranks"][1]
    return OnRanks(workload.name, plan.rounds, speed_ups, trace["work_ns"] / 1e9, trace["span_ns"] / 1e9,
                   away["work_ns"] / 1e9, away["tasks_received"], away["bytes_received"], away["bytes_sent"])


def measure(tools: Toolchains, workloads: list[Workload], plan: Plan) -> list[OnRanks]:
    with tempfile.TemporaryDirectory() as scratch:
        return [measure_one(tools, workload, plan, Path(scratch))
                for workload in workloads if workload.has_tasks]


def measured(results: Results) -> str:
    heads = [f"{name}{aside}" for name in LIBRARIES for aside in ("", ", start-up aside")]
    rows = [[one.name, str(one.rounds),
             *(f"{ratio:.2f}" for name in LIBRARIES for ratio in one.speed_ups[name]),
             f"{one.tasks_away:,}", f"{one.bytes_out / 1e3:,.0f}", f"{one.bytes_back / 1e3:,.0f}"]
            for one in results.ranks]
    return table(["Workload", "Rounds", *heads, "Tasks away", "kB out", "kB back"], rows) if rows else ""


def predict(one: OnRanks, ranks: int) -> float:
    scale = one.work / one.work_away
    carrying = ((one.bytes_out * (ranks - 1) + one.bytes_back * scale) / BYTES_PER_SECOND
                + one.tasks_away * scale * SECONDS_PER_TASK)
    return one.work / ((one.work - one.span) / ranks + one.span + carrying)


def predicted(results: Results) -> str:
    rows = [[one.name, f"{one.work * 1e3:,.0f}", f"{one.span * 1e3:,.1f}",
             *(f"{predict(one, ranks):.1f}" for ranks in MANY)]
            for one in results.ranks if one.work_away >= LEAST_SHARE * one.work]
    heads = ["Workload", "Work, ms", "Span, ms", *(f"{ranks} ranks" for ranks in MANY)]
    return table(heads, rows) if rows else ""
