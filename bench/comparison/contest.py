"""One workload under every contender: beans, its variants and its peers."""

import json
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace

from .results import WorkloadResult
from .timing import Command, OutOfTime, Timing, interleave, run_checked
from .toolchains import Toolchains
from .workloads import Workload

VARIANT_OPTIONS = {"no-reuse": "--no-reuse", "no-borrow": "--no-borrow"}


@dataclass(frozen=True)
class Plan:
    rounds: int
    workers: int
    peers: bool
    variants: bool
    lean_build_time: bool


def variant_rounds(rounds: int) -> int:
    """The many variants run in only the first half of the rounds, to keep a whole run within minutes."""
    return max(rounds // 2, min(rounds, 2))


def statistics_of(program: str, args: tuple[str, ...], env: dict[str, str],
                  expected: bytes) -> dict[str, int]:
    """The counters of one run of a program that was built with --stats."""
    with tempfile.NamedTemporaryFile() as file:
        run_checked(Command((program, *args), env | {"BEANS_STATS_FILE": file.name}), expected)
        with open(file.name, encoding="utf-8") as written:
            return {name: value for name, value in json.load(written).items() if isinstance(value, int)}


def fastest_lean(tools: Toolchains, program: str, workload: Workload,
                 plan: Plan) -> tuple[str, Command, Timing]:
    """Tries Lean's program with each allocator. Returns the faster, how to run it so, and its sample."""
    as_built = Command((program, *workload.args), {"LEAN_NUM_THREADS": str(plan.workers)})
    trial = Timing()
    if not tools.mimalloc:
        run_checked(as_built, workload.expected, trial)
        return "as built", as_built, trial
    preloaded = replace(as_built, env=as_built.env | {"LD_PRELOAD": tools.mimalloc})
    rival = Timing()
    run_checked(preloaded, workload.expected, rival)
    try:
        run_checked(replace(as_built, time_limit=rival.seconds), workload.expected, trial)
    except OutOfTime:
        return "mimalloc", preloaded, rival
    return "as built", as_built, trial


def hand_written(tools: Toolchains, workload: Workload) -> dict[str, Command]:
    if workload.group == "fine":
        return {}  # fork_fib's peer takes other arguments, and is measured with the cost of tasks
    programs = {"c++": tools.build_cpp(workload.by_hand("cpp"), "-ltbb", "-lgmpxx", "-lgmp"),
                "ocaml": tools.build_ocaml(workload.by_hand("ml"))}
    return {name: Command((path, *workload.args)) for name, path in programs.items() if path}


def variants(tools: Toolchains, workload: Workload, plan: Plan, default: Command,
             result: WorkloadResult) -> dict[str, Command]:
    with ThreadPoolExecutor(plan.workers) as pool:
        counting, *programs = pool.map(lambda option: tools.build_beans(workload.source, option),
                                       ["--stats", *VARIANT_OPTIONS.values()])
    result.stats = statistics_of(counting, workload.args, default.env, workload.expected)
    commands = {name: replace(default, argv=(path, *workload.args))
                for name, path in zip(VARIANT_OPTIONS, programs)}
    if workload.has_tasks:
        commands["spawn"] = replace(default, env=default.env | {"BEANS_PROMOTION": "spawn"})
        commands["one worker"] = replace(default, env={"BEANS_WORKERS": "1"})
    return commands


def measure(tools: Toolchains, workload: Workload, plan: Plan) -> WorkloadResult:
    result = WorkloadResult(workload.name, workload.group, workload.tier, list(workload.args))
    program = tools.build_beans(workload.source, timing=result.builds.setdefault("beans", Timing()))
    commands = {"beans": Command((program, *workload.args), {"BEANS_WORKERS": str(plan.workers)})}
    fewer_rounds = {}
    if plan.variants:
        others = variants(tools, workload, plan, commands["beans"], result)
        fewer_rounds = {name: variant_rounds(plan.rounds) for name in others if name != "one worker"}
        commands |= others
        if tools.lean:
            through_lean = tools.build_beans(workload.source, "--front=lean")
            commands["through lean"] = replace(commands["beans"], argv=(through_lean, *workload.args))
    if plan.peers:
        commands |= hand_written(tools, workload)
    trial = None
    if plan.peers and tools.lean:
        build = result.builds.setdefault("lean", Timing()) if plan.lean_build_time else None
        program = tools.build_lean(workload.source, build)
        result.lean_allocator, commands["lean"], trial = fastest_lean(tools, program, workload, plan)
        fewer_rounds["lean"] = plan.rounds - 1  # the trial is its first sample

    checked = {name: (command, workload.expected) for name, command in commands.items()}
    result.runs = interleave(checked, plan.rounds, fewer_rounds)
    if trial:
        lean = result.runs["lean"]
        lean.wall += trial.wall
        lean.cpu += trial.cpu
        lean.peak_mb += trial.peak_mb
    return result
