"""The text around the tables: docs/performance.md, and the shorter report for a terminal."""

from dataclasses import dataclass
from statistics import geometric_mean, median

from . import (border, builds, counting, hand_over, idioms, latency, micro, parallel_arrays, ranks,
               switches, tables, task_cost)
from .contest import variant_rounds
from .results import Results


@dataclass(frozen=True)
class Section:
    title: str
    explanation: str
    table: str
    chart: str = ""


def sections(results: Results) -> list[Section]:
    every = [
        Section("Beside Lean", "Lean's time over that of beans. `seq` workloads have no task, `coarse` ones a"
                " few large tasks, `fine` ones many small tasks, and `parallel` ones are whole programs"
                " for parallel machines.", tables.by_group(results), "lean.png"),
        Section("Each workload", "A pair is beans / Lean. Cores is CPU time over wall time. A build is"
                " `beans build` with an empty cache, or `lean -c` and `leanc -O3`, timed once.",
                tables.beside_lean(results) or tables.alone(results)),
        Section("Beside hand-written code", "The C++ updates in place, on machine integers, with no counts"
                " and no bounds checks. The OCaml follows the Lean source line for line. Above 1, beans is"
                " the slower.", tables.beside_hand_written(results)),
        Section("Through Lean", "The time of a program built with [`--front=lean`](through-lean.md), over"
                " its time with the built-in front end. Those that differ by over 10% are listed.",
                tables.through_lean(results)),
        Section(counting.TOPIC, "Each variant's CPU time over that of the default, with its 95% interval,"
                " after Figure 6 of Ullrich and de Moura's \"Counting Immutable Beans\", where atomic counts"
                " cost 1.13 to 2.31 times, and 1.52 on average. `--rc=atomic` changes"
                " only the instructions. [`--rc=shared`](runtime.md#other-schemes) also promotes nothing, and"
                " makes the last drop atomic. [`beans bench`](commands.md#bench) runs each workload until its"
                f" intervals are within {counting.WIDTH_PERCENT}%, or for {counting.MOST_SECONDS} s."
                " Those that write at least"
                f" {counting.FEWEST_COUNTS:,} counts come first, and are charted. Means are geometric.",
                counting.figure(results), "variants.png"),
        Section("Without reuse or borrowing", "The other columns of that figure, as wall time over that of"
                " the default.", tables.variants(results)),
        Section("Reuse and counts", "Events in one run with `--stats`. The hit rate is the share of attempts"
                " at reuse that found the cell unique.", tables.counts(results)),
        Section("Scaling and promotion", "The speed-up is over one worker. `BEANS_PROMOTION=spawn` marks"
                " captures at every spawn; `lazy` marks them only for a task that is published.",
                tables.scaling(results), "scaling.png"),
        Section(ranks.TOPIC, "The speed-up of two [ranks](ranks.md) over one, with one worker each, on shared"
                " memory, as the median over the rounds. The time with start-up is that of `mpiexec`;"
                " without, it is what rank 0 reports as `run_ns`. The last columns are from the last run"
                " under MPICH.", ranks.measured(results)),
        Section("Many ranks: a prediction", ranks.MODEL, ranks.predicted(results)),
    ]
    topics = {
        task_cost.TOPIC: "`fork_fib N 1` spawns a task at every call.",
        hand_over.TOPIC: "`grid_bfs`, `shared_table` and the programs in `bench/hand_over` update a large"
        " array or table between one hand-over and the next, or publish tasks that do next to nothing.",
        parallel_arrays.TOPIC: "Each operation makes a new array, and its input lives on.",
        idioms.TOPIC: "Lean's time, with mimalloc, over that of beans, for the programs in `bench/idioms`.",
        switches.TOPIC: "A program's time with a [pass](optimiser.md) or a heuristic of the"
        " [scheduler](tasks.md) off, over its time with it on. Each is tried on programs of the kind that it"
        " is for.",
        micro.TOPIC: "From `bench/micro`, on Google Benchmark. `inc_dec` is one increment and one decrement:"
        " of a single-threaded (`st`), multi-threaded (`mt`) or persistent cell, or of one that several"
        " threads count at once. A number after a slash is the number of cells.",
        border.TOPIC: "Each call does one multiplication and one addition, and needs the result of the last.",
        builds.TOPIC: "The large program joins the workloads. The edit changes one hot function and adds a"
        " line at the top. The interpreter runs the `seq` workloads at their small size, start to end, by"
        " geometric mean; a second run finds its bytecode in the cache.",
        latency.TOPIC: "The files are generated: structures, matches and loops that use one another.",
    }
    every += [Section(topic, text, tables.figures(results, topic)) for topic, text in topics.items()]
    return [section for section in every if section.table]


def report(results: Results) -> str:
    return "\n\n".join(f"{section.title}\n\n{section.table}" for section in sections(results))


def repeatability(results: Results) -> str:
    def difference(first: float, second: float) -> float:
        return max(first, second) / min(first, second) - 1

    halves = {w.name: w.ratios_by_halves("lean") for w in results.having("lean")}
    groups = [[halves[w.name] for w in results.having("lean") if w.group == group]
              for group in {w.group for w in results.having("lean")}]
    of_means = max(difference(*map(geometric_mean, zip(*group))) for group in groups)
    of_workloads = [difference(*pair) for pair in halves.values()]
    return ("- **Repeating:** taken as two measurements, the earlier and the later rounds give speed-ups over"
            f" Lean that differ by at most {of_means:.1%} for a group's mean. For one workload they differ by"
            f" {median(of_workloads):.1%} at the median, and by {max(of_workloads):.0%} at worst.")


def method(results: Results) -> str:
    spreads = [run.spread for workload in results.workloads for run in workload.runs.values()]
    lines = [
        f"- **Machine:** {results.machine}. Programs run with {results.workers} workers or threads.",
        "- **Compilers:** " + "; ".join(f"{name}: `{text}`" for name, text in results.versions.items()) + ".",
        f"- **Times** are the best of {results.rounds} whole runs, start-up included, and of"
        f" {variant_rounds(results.rounds)} for the variants of beans. The contenders of a"
        " workload take turns, and every run's output is checked.",
        "- **Lean** runs as built or with mimalloc preloaded, whichever was faster in its first run.",
        f"- **Noise:** a contender's slowest and fastest runs differ by {median(spreads):.1%} at the median"
        f" and by {max(spreads):.0%} at worst. A ratio marked ≈ is within noise: the two ranges overlap.",
    ]
    if results.rounds > 1 and results.having("lean"):
        lines.append(repeatability(results))
    if results.skipped:
        lines.append(f"- **Not installed, so skipped:** {', '.join(results.skipped)}.")
    return "\n".join(lines)


def markdown(results: Results) -> str:
    parts = ["# Performance",
             "`bench/run --page` measures everything here and writes this page. `bench/run rbmap fine` times"
             " only the named workloads or groups. Peers are found on `PATH`: `lean` and `leanc`, `c++` and"
             " `ocamlopt`; Rayon is Debian's."]
    for section in sections(results):
        chart = f"![{section.title}](charts/{section.chart})" if section.chart else ""
        parts += [f"## {section.title}", section.explanation, chart, section.table]
    parts += ["## Method", method(results)]
    return "\n\n".join(part for part in parts if part) + "\n"
