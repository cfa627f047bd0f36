"""One workload under every contender: beans, its variants and its peers."""

import json
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

from .results import WorkloadResult
from .timing import Command, Timing, interleave, run_checked
from .toolchains import Toolchains
from .workloads import Workload

VARIANT_OPTIONS = {"atomic": "--rc=atomic", "no-reuse": "--no-reuse", "no-borrow": "--no-borrow"}


@dataclass(frozen=True)
class Plan:
    rounds: int
    workers: int
    peers: bool
    variants: bool
    lean_build_time: bool


def statistics_of(program: str, args: tuple[str, ...], env: dict[str, str],
                  expected: bytes) -> dict[str, int]:
    """The counters of one run of a program that was built with --stats."""
    with tempfile.NamedTemporaryFile() as file:
        run_checked(Command((program, *args), env | {"BEANS_STATS_FILE": file.name}), expected)
        with open(file.name, encoding="utf-8") as written:
            return {name: value for name, value in json.load(written).items() if isinstance(value, int)}


def fastest_lean(tools: Toolchains, program: str, workload: Workload, plan: Plan) -> tuple[str, Command]:
    """Tries Lean's program once with each allocator, and returns the faster way to run it."""
    env = {"LEAN_NUM_THREADS": str(plan.workers)}
    ways = {"as built": Command((program, *workload.args), env)}
    if tools.mimalloc:
        ways["mimalloc"] = Command((program, *workload.args), env | {"LD_PRELOAD": tools.mimalloc})
    trial = interleave({name: (command, workload.expected) for name, command in ways.items()}, 1)
    best = min(trial, key=lambda name: trial[name].seconds)
    return best, ways[best]


def peer_commands(tools: Toolchains, workload: Workload, plan: Plan,
                  result: WorkloadResult) -> dict[str, Command]:
    commands = {}
    if tools.lean:
        build = result.builds.setdefault("lean", Timing()) if plan.lean_build_time else None
        program = tools.build_lean(workload, build)
        result.lean_allocator, commands["lean"] = fastest_lean(tools, program, workload, plan)
    # The hand-written fork_fib takes other arguments, so it is measured with the cost of tasks.
    if not workload.has_tasks:
        by_hand = {"c++": tools.build_cpp(workload.name), "ocaml": tools.build_ocaml(workload.name)}
        commands |= {name: Command((path, *workload.args)) for name, path in by_hand.items() if path}
    return commands


def measure(tools: Toolchains, workload: Workload, plan: Plan) -> WorkloadResult:
    result = WorkloadResult(workload.name, workload.group, workload.tier, list(workload.args))
    env = {"BEANS_WORKERS": str(plan.workers)}
    argv = (tools.build_beans(workload, timing=result.builds.setdefault("beans", Timing())), *workload.args)
    commands = {"beans": Command(argv, env)}
    if plan.variants:
        with ThreadPoolExecutor(plan.workers) as pool:
            counting, *programs = pool.map(lambda option: tools.build_beans(workload, option),
                                           ["--stats", *VARIANT_OPTIONS.values()])
        result.stats = statistics_of(counting, workload.args, env, workload.expected)
        commands |= {name: Command((path, *workload.args), env)
                     for name, path in zip(VARIANT_OPTIONS, programs)}
        if workload.has_tasks:
            commands["spawn"] = Command(argv, env | {"BEANS_PROMOTION": "spawn"})
            commands["one worker"] = Command(argv, {"BEANS_WORKERS": "1"})
    if plan.peers:
        commands |= peer_commands(tools, workload, plan, result)
    result.runs = interleave({name: (c, workload.expected) for name, c in commands.items()}, plan.rounds)
    return result
