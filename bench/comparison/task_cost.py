"""What a task costs when programs fork at every level of a recursion."""

from .contest import Plan, statistics_of
from .results import Figure
from .timing import Command, interleave
from .toolchains import Toolchains
from .workloads import Workload

TOPIC = "The cost of a task"


def fib(n: int) -> int:
    previous, current = 0, 1
    for _ in range(n):
        previous, current = current, previous + current
    return previous


def task_count(n: int) -> int:
    """Every call of `fork_fib n 1` but the leaves spawns once."""
    return fib(n + 1) - 1


def fork_fib_output(n: int) -> bytes:
    return f"tasks {task_count(n)}\nfib {n} = {fib(n)}\n".encode()


def fork_fib_figures(tools: Toolchains, workload: Workload, plan: Plan) -> list[Figure]:
    program = tools.build_beans(workload.source)

    def fork_fib(n: int, workers: int, policy: str = "lazy") -> tuple[Command, bytes]:
        env = {"BEANS_WORKERS": str(workers), "BEANS_PROMOTION": policy}
        return Command((program, str(n), "1"), env), fork_fib_output(n)

    policies = interleave({p: fork_fib(30, plan.workers, p) for p in ("lazy", "spawn")}, plan.rounds)
    figures = [Figure(TOPIC, f"`fork_fib 30 1`, promotion `{policy}`: the whole run's time for each task",
                      timing.seconds / task_count(30) * 1e9, "ns") for policy, timing in policies.items()]

    commands = {"one": fork_fib(38, 1), "all": fork_fib(38, plan.workers)}
    if plan.peers and (by_hand := tools.build_cpp(workload.by_hand("cpp"), "-ltbb")):
        commands["tbb"] = Command((by_hand, "38", "1")), f"fib 38 = {fib(38)}\n".encode()
    if plan.peers and (rayon := tools.build_rayon("fork_fib")):
        commands["rayon"] = (Command((rayon, "38"), {"RAYON_NUM_THREADS": str(plan.workers)}),
                             f"fib 38 = {fib(38)}\n".encode())
    timings = interleave(commands, min(plan.rounds, 2))  # the peer takes many seconds
    seconds = {name: timing.seconds for name, timing in timings.items()}
    figures.append(Figure(TOPIC, "`fork_fib 38 1` on one worker", seconds["one"], "s"))
    if "tbb" in seconds:
        figures.append(Figure(TOPIC, "The same on `tbb::task_group`, one thread", seconds["tbb"], "s"))
        figures.append(Figure(TOPIC, "Its time over that of beans", seconds["tbb"] / seconds["one"], "×"))
    figures.append(Figure(TOPIC, f"`fork_fib 38 1`: speed-up on {plan.workers} workers",
                          seconds["one"] / seconds["all"], "×"))
    if "rayon" in seconds:
        figures.append(Figure(TOPIC, f"`rayon::join` on {plan.workers} threads: its time over that of beans",
                              seconds["rayon"] / seconds["all"], "×"))

    stats = statistics_of(tools.build_beans(workload.source, "--stats"), ("34", "1"),
                          {"BEANS_WORKERS": str(plan.workers)}, fork_fib_output(34))
    figures.append(Figure(TOPIC, f"`fork_fib 34 1` on {plan.workers} workers: tasks that are published",
                          100 * stats["tasks_published"] / stats["tasks_spawned"], "%"))
    return figures


def cutoff_figure(tools: Toolchains, workload: Workload, plan: Plan, cutoffs: list[int]) -> Figure:
    """The time at the first cutoff, which forks everywhere, over the best time at any of them."""
    program = tools.build_beans(workload.source)
    size, _, repeats = workload.args
    commands = {}
    for cutoff in cutoffs:
        expected = workload.expected
        if workload.name == "fork_tree":
            checksum = expected.partition(b"\n")[2]
            expected = f"forking levels {max(int(size) - cutoff, 0)}\n".encode() + checksum
        command = Command((program, size, str(cutoff), repeats), {"BEANS_WORKERS": str(plan.workers)})
        commands[str(cutoff)] = command, expected
    seconds = [timing.seconds for timing in interleave(commands, plan.rounds).values()]
    tried = ", ".join(commands)
    return Figure(TOPIC, f"`{workload.name}`: time at cutoff {cutoffs[0]} over the best of cutoffs {tried}",
                  seconds[0] / min(seconds), "×")


def measure(tools: Toolchains, workloads: list[Workload], plan: Plan) -> list[Figure]:
    cutoffs = {"fork_msort": [1, 64, 4096, 65536], "fork_tree": [0, 7, 13, 17]}
    figures = []
    for workload in workloads:
        if workload.name == "fork_fib":
            figures += fork_fib_figures(tools, workload, plan)
        elif workload.name in cutoffs:
            figures.append(cutoff_figure(tools, workload, plan, cutoffs[workload.name]))
    return figures
