"""The charts of the performance page."""

from pathlib import Path
from typing import NamedTuple

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from matplotlib.ticker import FuncFormatter, NullLocator

from . import counting
from .results import Costs, Results, WorkloadResult
from .tables import ratio_cell

COLOURS = ("#2a6fb0", "#e08a1e", "#3b9464", "#8a5cb8")
NOISE_OPACITY = 0.35


class Series(NamedTuple):
    label: str
    contender: str
    workloads: list[WorkloadResult]


def ratio_axes(names: list[str], row_inches: float, title: str, axis_label: str) -> tuple[Figure, Axes]:
    """An empty chart of horizontal bars: a row for each name, from the top, and a line at a ratio of 1."""
    figure = Figure(figsize=(8, 1.4 + len(names) * row_inches), layout="constrained")
    axes = figure.subplots()
    axes.set_yticks(range(len(names)), names)
    axes.set(ylim=(len(names) - 0.4, -0.6), xlabel=axis_label, title=title)
    axes.axvline(1, color="black", linewidth=0.8)
    axes.spines[["top", "right"]].set_visible(False)
    return figure, axes


def save_with_legend(figure: Figure, axes: Axes, path: Path, keys: list[Patch] | None = None) -> None:
    """Without `keys`, the legend shows the labels of the bars."""
    axes.legend(handles=keys, frameon=False, loc="upper left", bbox_to_anchor=(1, 1))
    figure.savefig(path, dpi=110)


def ratio_chart(path: Path, title: str, axis_label: str, series: list[Series]) -> None:
    """Bars that start from a ratio of 1 on a logarithmic axis, so a loss shows as plainly as a gain."""
    names = list(dict.fromkeys(w.name for one in series for w in one.workloads))
    bars_in_row = max(sum(w.name == name for one in series for w in one.workloads) for name in names)
    figure, axes = ratio_axes(names, 0.14 + 0.12 * bars_in_row, title, axis_label)
    thickness = 0.8 / bars_in_row
    for index, (_, contender, workloads) in enumerate(series):
        shift = (index - (bars_in_row - 1) / 2) * thickness if bars_in_row > 1 else 0
        rows = [names.index(w.name) + shift for w in workloads]
        bars = axes.barh(rows, [w.ratio(contender) - 1 for w in workloads], thickness, left=1,
                         color=COLOURS[index])
        for bar, workload in zip(bars, workloads):
            bar.set_alpha(NOISE_OPACITY if workload.is_within_noise(contender) else 1)
        axes.bar_label(bars, [ratio_cell(w, contender) for w in workloads], padding=2, fontsize=7)
    ratios = [w.ratio(one.contender) for one in series for w in one.workloads]
    low, high = min(*ratios, 1) / 1.15, max(*ratios, 1) * 1.25
    axes.set_xscale("log")
    ticks = [0.25, 0.5, 1, 2, 4, 8, 16, 32, 64] if high / low > 4 else [0.5, 0.75, 1, 1.25, 1.5, 2, 3]
    axes.set_xticks([tick for tick in ticks if low <= tick <= high])
    axes.xaxis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:g}×"))
    axes.xaxis.set_minor_locator(NullLocator())
    axes.set_xlim(low, high)
    keys = [Patch(color=colour, label=one.label) for colour, one in zip(COLOURS, series)]
    keys.append(Patch(color="grey", alpha=NOISE_OPACITY, label="pale: within noise"))
    save_with_legend(figure, axes, path, keys)


def costs_chart(path: Path, costs: list[Costs]) -> None:
    """The two schemes of counting, with their intervals."""
    figure, axes = ratio_axes([one.name for one in costs], 0.36, counting.TOPIC,
                              "CPU time over that of the default")
    for index, name in enumerate(counting.VARIANTS):
        intervals = [one.ratios[name] for one in costs]
        rows = [row + 0.4 * index - 0.2 for row in range(len(costs))]
        axes.barh(rows, [one.ratio - 1 for one in intervals], 0.4, left=1, color=COLOURS[index], label=name,
                  xerr=[one.ratio * one.width for one in intervals])
    save_with_legend(figure, axes, path)


def draw(results: Results, directory: Path) -> None:
    directory.mkdir(parents=True, exist_ok=True)
    if measured := results.having("lean"):
        groups = [Series(group, "lean", [w for w in measured if w.group == group])
                  for group in dict.fromkeys(w.group for w in measured)]
        ratio_chart(directory / "lean.png", f"beans beside Lean, on {results.workers} cores",
                    "Lean's time over that of beans (right of 1: beans is faster)", groups)
    if costs := counting.that_count(results):
        costs_chart(directory / "variants.png", costs)
    if measured := results.having("one worker"):
        ratio_chart(directory / "scaling.png", f"From one worker to {results.workers}", "Speed-up",
                    [Series("beans", "one worker", measured)])
