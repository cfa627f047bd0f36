"""The command line of bench/run."""

import argparse
import os
import platform
import re
import sys
from pathlib import Path

from . import (border, builds, contest, counting, hand_over, idioms, latency, micro, page, parallel_arrays,
               ranks, results, switches, task_cost, workloads)
from .timing import Failure
from .toolchains import Toolchains


def positive(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("must be at least 1")
    return int(text)


def argument_parser() -> argparse.ArgumentParser:
    build = workloads.ROOT / "build"
    parser = argparse.ArgumentParser(
        prog="bench/run", description="Time the workloads beside Lean, C++ and OCaml; check their output.")
    add = parser.add_argument
    add("names", nargs="*", metavar="NAME",
        help="a workload, a group (seq, coarse, fine, parallel) or a tier (core, full); default: all")
    add("--no-workloads", action="store_true",
        help="only what the options that say 'also' measure")
    add("--rounds", type=positive, default=3, help="runs of each contender (default: 3)")
    add("--workers", type=positive, default=len(os.sched_getaffinity(0)), help="default: all CPUs")
    add("--small", action="store_true", help="use the small arguments: a quick check, not a measurement")
    add("--no-peers", action="store_true", help="time beans alone")
    add("--variants", action="store_true",
        help="also time no reuse, no borrowing, promotion at spawn, one worker and Lean as the front end,"
        " and count events")
    add("--counting", action="store_true",
        help="also time --rc=atomic and --rc=shared, until the intervals are narrow")
    add("--lean-build-time", action="store_true", help="build Lean's programs again, to time that")
    add("--task-cost", action="store_true", help="also time the fork workloads with no cutoff")
    add("--hand-over", action="store_true", help="also time handing values and tasks between threads")
    add("--border", action="store_true", help="also time calls between Lean and C")
    add("--ranks", action="store_true", help="also time the parallel workloads on two MPI ranks")
    add("--latency", action="store_true", help="also time `beans check` and a cached `beans run`")
    add("--builds", action="store_true", help="also time builds of a large program, and the interpreter")
    add("--runtime", action="store_true", help="also run the microbenchmarks and the Parallel module")
    add("--idioms", action="store_true", help="also time everyday idioms beside Lean")
    add("--switches", nargs="*", metavar="NAME",
        help="also time programs with each of these passes and heuristics off (default: all)")
    add("--page", nargs="?", type=Path, const=workloads.ROOT / "docs", metavar="DIR",
        help="measure all of the above, and write performance.md and its charts to DIR (default: docs)")
    add("--json", type=Path, default=build / "comparison" / "results.json", metavar="FILE",
        help="where to save the samples (default: build/comparison/results.json)")
    add("--load", type=Path, action="append", metavar="FILE",
        help="report saved samples instead of measuring; repeat it to join several runs")
    add("--beans", type=Path, default=build / "release" / "bin" / "beans", help="the command to measure")
    return parser


def machine() -> str:
    model = re.search(r"^model name\s*: (.*)", Path("/proc/cpuinfo").read_text("utf-8"), re.MULTILINE)
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") / 2**30
    return (f"{model[1] if model else platform.machine()}, {len(os.sched_getaffinity(0))} CPUs,"
            f" {memory:.0f} GB, Linux {platform.release().partition('-')[0]}")


def progress(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


def measure(options: argparse.Namespace) -> tuple[results.Results, bool]:
    """Goes on after a workload fails, so that the others' samples are kept. Says whether all went well."""
    everything = options.page is not None
    chosen = workloads.select(workloads.load("small" if options.small else "bench"), options.names)
    tools = Toolchains(options.beans.resolve(), workloads.ROOT / "build" / "comparison")
    plan = contest.Plan(options.rounds, options.workers, not options.no_peers, everything or options.variants,
                        everything or options.lean_build_time)
    measured = results.Results(machine(), plan.workers, plan.rounds, tools.versions(), tools.missing())
    for peer in measured.skipped:
        progress(f"{peer} is not installed: skipped")
    timed = [] if options.no_workloads else chosen
    for number, workload in enumerate(timed, 1):
        progress(f"[{number}/{len(timed)}] {workload.name} {' '.join(workload.args)}")
        try:
            measured.workloads.append(contest.measure(tools, workload, plan))
        except Failure as failure:
            progress(f"error: {failure}")
    try:
        for workload in chosen if everything or options.counting else []:
            progress(f"{counting.TOPIC}: {workload.name}")
            measured.costs.append(counting.measure(tools, workload, plan))
        if everything or options.ranks:
            progress(ranks.TOPIC)
            measured.ranks += ranks.measure(tools, chosen, plan)
        if everything or options.task_cost:
            progress(task_cost.TOPIC)
            measured.figures += task_cost.measure(tools, chosen, plan)
        if everything or options.hand_over:
            progress(hand_over.TOPIC)
            measured.figures += hand_over.measure(tools, plan)
        if everything or options.border:
            progress(border.TOPIC)
            measured.figures += border.measure(tools, plan)
        if everything or options.latency:
            progress(latency.TOPIC)
            measured.figures += latency.measure(tools, plan.rounds)
        if everything or options.builds:
            progress(builds.TOPIC)
            measured.figures += builds.measure(tools, plan)
        if everything or options.runtime:
            progress(micro.TOPIC)
            measured.figures += micro.measure(tools) + parallel_arrays.measure(tools, plan)
        if everything or options.idioms:
            progress(idioms.TOPIC)
            measured.figures += idioms.measure(tools, plan)
        if everything or options.switches is not None:
            progress(switches.TOPIC)
            measured.figures += switches.measure(tools, plan, options.switches or [])
    except (Failure, OSError) as failure:
        progress(f"error: {failure}")
        return measured, False
    return measured, len(measured.workloads) == len(timed)


def main() -> int:
    options = argument_parser().parse_args()
    if options.load:
        measured, complete = results.load(options.load[0]), True
        for path in options.load[1:]:
            measured.take_in(results.load(path))
    else:
        measured, complete = measure(options)
        measured.save(options.json)
    print(page.report(measured))
    if options.page and complete:
        from . import charts  # matplotlib is slow to load, and only the page needs it
        charts.draw(measured, options.page / "charts")
        (options.page / "performance.md").write_text(page.markdown(measured), "utf-8")
    elif options.page:
        progress(f"The page is not written, as a measurement failed. The samples are in {options.json}.")
    return 0 if complete else 1


if __name__ == "__main__":
    try:
        sys.exit(main())
    except (Failure, OSError, ValueError) as error:
        sys.exit(f"error: {error}")
    except KeyboardInterrupt:
        sys.exit(130)
