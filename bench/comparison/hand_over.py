"""What it costs to hand values and tasks between threads, as workers and data grow."""

from statistics import median

from .contest import Plan
from .results import Figure
from .timing import Command, Timing, interleave, run
from .toolchains import Toolchains
from .workloads import ROOT

TOPIC = "Handing over"
MANY_WORKERS = 64
PUBLISHED_TASKS = 5_000_000

Run = tuple[str, int]  # arguments and workers


def compare(tools: Toolchains, plan: Plan, name: str, base: Run, other: Run) -> tuple[Timing, Timing]:
    """Each run must print what the program prints on one worker."""
    program = str(tools.directory / name)
    (source,) = (ROOT / "bench").glob(f"*/{name}.lean")
    run(Command((tools.beans, "build", str(source), "-o", program)))

    def command(arguments: str, workers: int) -> Command:
        return Command((program, *arguments.split()), {"BEANS_WORKERS": str(workers)})

    commands = {key: (command(arguments, workers), run(command(arguments, 1)))
                for key, (arguments, workers) in {"base": base, "other": other}.items()}
    timings = interleave(commands, plan.rounds)
    return timings["base"], timings["other"]


def measure(tools: Toolchains, plan: Plan) -> list[Figure]:
    figures = []
    for name, arguments in [("fork_remarks_whole_array", "2000000 20000"), ("grid_bfs", "2000")]:
        one, two = compare(tools, plan, name, (arguments, 1), (arguments, 2))
        figures.append(Figure(TOPIC, f"`{name} {arguments}`: time on two workers over that on one",
                              two.seconds / one.seconds, "×"))
    sizes = [("shared_table", 1_800), ("shared_table", 18_000), ("shared_map_rescans_buckets", 200_000)]
    for name, size in sizes:
        small, large = compare(tools, plan, name, (str(size), plan.workers), (str(10 * size), plan.workers))
        figures.append(Figure(TOPIC, f"`{name}`: time at {10 * size:,} over that at {size:,}",
                              large.seconds / small.seconds, "×"))
    for batch in (1, 1000):
        arguments = f"{PUBLISHED_TASKS} {batch}"
        timings = compare(tools, plan, "published_tasks", (arguments, 2), (arguments, MANY_WORKERS))
        what = f"CPU time of a published task, awaited {batch:,} at a time"
        figures += [Figure(TOPIC, f"{what}, {workers} workers", median(timing.cpu) / PUBLISHED_TASKS * 1e9,
                           "ns")
                    for workers, timing in zip((2, MANY_WORKERS), timings)]
    return figures
