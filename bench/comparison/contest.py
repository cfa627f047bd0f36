"""One workload under every contender: beans, its variants and its peers."""

import json
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace

from .results import WorkloadResult
from .timing import Command, OutOfTime, Timing, interleave, run_checked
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
    """Tries Lean's program with each allocator, and returns the faster way to run it."""
    as_built = Command((program, *workload.args), {"LEAN_NUM_THREADS": str(plan.workers)})
    if not tools.mimalloc:
        return "as built", as_built
    preloaded = replace(as_built, env=as_built.env | {"LD_PRELOAD": tools.mimalloc})
    trial = Timing()
    run_checked(preloaded, workload.expected, trial)
    try:
        run_checked(replace(as_built, time_limit=trial.seconds), workload.expected)
    except OutOfTime:
        return "mimalloc", preloaded
    return "as built", as_built


def peer_commands(tools: Toolchains, workload: Workload, plan: Plan,
                  result: WorkloadResult) -> dict[str, Command]:
    commands = {}
    if tools.lean:
        build = result.builds.setdefault("lean", Timing()) if plan.lean_build_time else None
        program = tools.build_lean(workload, build)
        result.lean_allocator, commands["lean"] = fastest_lean(tools, program, workload, plan)
    # The hand-written fork_fib takes other arguments, so it is measured with the cost of tasks.
    if not workload.has_tasks:
        by_hand = {"c++": tools.build_cpp(workload.by_hand("cpp")),
                   "ocaml": tools.build_ocaml(workload.by_hand("ml"))}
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
