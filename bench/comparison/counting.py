"""Figure 6 of "Counting Immutable Beans" for our workloads, measured by `beans bench`."""

import json
import math
import tempfile
from statistics import fmean

from .contest import Plan, statistics_of
from .results import Costs, Interval, Results
from .tables import table
from .timing import Command, run
from .toolchains import Toolchains
from .workloads import Workload

TOPIC = "What counting costs"
VARIANTS = ("--rc=atomic", "--rc=shared")
WIDTH_PERCENT = 5
MOST_SECONDS = 200
FEWEST_COUNTS = 100_000  # below this, a workload's counts take well under a hundredth of its time


def measure(tools: Toolchains, workload: Workload, plan: Plan) -> Costs:
    stats = statistics_of(tools.build_beans(workload.source, "--stats"), workload.args,
                          {"BEANS_WORKERS": str(plan.workers)}, workload.expected)
    with tempfile.NamedTemporaryFile() as saved:
        run(Command((tools.beans, "bench", f"--variant={','.join(VARIANTS)}", "--clock=cpu", "--no-counts",
                     f"--width={WIDTH_PERCENT}", f"--seconds={MOST_SECONDS}", f"--workers={plan.workers}",
                     f"--json={saved.name}", str(workload.source), *workload.args),
                    {"BEANS_CACHE_DIR": tools.cache}, time_limit=3 * MOST_SECONDS))
        _, *variants = json.load(saved)["variants"]
    return Costs(workload.name, stats["plain_ops"] + stats["atomic_ops"], len(variants[0]["seconds"]),
                 {one["name"]: Interval(one["cpu_ratio"], one["cpu_interval"][1] / one["cpu_ratio"] - 1)
                  for one in variants})


def mean_of(intervals: list[Interval]) -> Interval:
    """The geometric mean for these very workloads, whose errors are independent."""
    margin = math.hypot(*(math.log1p(one.width) for one in intervals)) / len(intervals)
    return Interval(math.exp(fmean(math.log(one.ratio) for one in intervals)), math.expm1(margin))


def that_count(results: Results) -> list[Costs]:
    return [costs for costs in results.costs if costs.counts >= FEWEST_COUNTS]


def figure(results: Results) -> str:
    def mean_row(title: str, group: list[Costs]) -> list[list[str]]:
        if not group:
            return []
        return [[f"**{title} ({len(group)})**", "", ""]
                + [str(mean_of([costs.ratios[name] for costs in group])) for name in VARIANTS]]

    def rows_of(group: list[Costs]) -> list[list[str]]:
        return [[costs.name, f"{costs.counts:,}", str(costs.rounds)]
                + [str(costs.ratios[name]) for name in VARIANTS] for costs in group]

    if not results.costs:
        return ""
    counting = that_count(results)
    others = [costs for costs in results.costs if costs not in counting]
    return table(["Workload", "Counts written", "Rounds"] + [f"`{name}`" for name in VARIANTS],
                 rows_of(counting) + mean_row("Mean of those that count", counting) + rows_of(others)
                 + mean_row("Mean of the others", others) + mean_row("Mean of all", results.costs))
