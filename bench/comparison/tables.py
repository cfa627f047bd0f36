"""The results as Markdown tables, aligned so that they read well in a terminal too."""

from statistics import geometric_mean, median

from .contest import VARIANT_OPTIONS
from .results import Results, WorkloadResult

# Figure 6 of "Counting Immutable Beans": the geometric mean of each variant's time over the default's.
PAPER_MEANS = {"no-reuse": 1.40, "no-borrow": 1.02}


def table(header: list[str], rows: list[list[str]]) -> str:
    """Text in the first column and numbers in the others. Empty if there is no row."""
    if not rows:
        return ""
    widths = [max(len(row[column]) for row in [header, *rows]) for column in range(len(header))]

    def line(cells: list[str]) -> str:
        padded = [cells[0].ljust(widths[0])] + [c.rjust(w) for c, w in zip(cells[1:], widths[1:])]
        return "| " + " | ".join(padded) + " |"

    rule = ["-" * widths[0]] + ["-" * (width - 1) + ":" for width in widths[1:]]
    return "\n".join(line(cells) for cells in [header, rule, *rows])


def ratio_cell(workload: WorkloadResult, contender: str) -> str:
    """The contender's time over that of beans, with ≈ if it is within noise."""
    if contender not in workload.runs:
        return ""
    return f"{'≈' if workload.is_within_noise(contender) else ''}{workload.ratio(contender):.2f}"


def alone(results: Results) -> str:
    rows = [[w.name, w.group, f"{run.seconds:.3f}", f"{run.spread:.0%}", f"{run.memory:.0f}",
             f"{run.cores:.2f}", f"{w.builds['beans'].seconds:.2f}"]
            for w in results.workloads for run in [w.runs["beans"]]]
    return table(["Workload", "Group", "Seconds", "Spread", "Peak MB", "Cores", "Build s"], rows)


def beside_lean(results: Results) -> str:
    rows = []
    for w in results.having("lean"):
        ours, lean = w.runs["beans"], w.runs["lean"]
        lean_build = f"{w.builds['lean'].seconds:.2f}" if "lean" in w.builds else "-"
        rows.append([" ".join([w.name, *w.args]), w.group, ratio_cell(w, "lean"),
                     f"{ours.seconds:.3f} / {lean.seconds:.3f}", f"{ours.memory:.0f} / {lean.memory:.0f}",
                     f"{ours.cores:.2f} / {lean.cores:.2f}",
                     f"{w.builds['beans'].seconds:.2f} / {lean_build}", w.lean_allocator])
    return table(["Workload", "Group", "Speed-up", "Seconds", "Peak MB", "Cores", "Build s", "Lean's malloc"],
                 rows)


def by_group(results: Results) -> str:
    measured = results.having("lean")
    groups = {group: [w for w in measured if w.group == group]
              for group in ("seq", "coarse", "fine", "parallel")}
    groups["seq and coarse, core tier"] = [w for w in measured if w.tier == "core" and w.group != "fine"]
    rows = []
    for group, members in groups.items():
        if members:
            ratios = [w.ratio("lean") for w in members]
            memory = max(w.runs["beans"].memory / w.runs["lean"].memory for w in members)
            figures = [geometric_mean(ratios), median(ratios), min(ratios), memory]
            rows.append([group, str(len(members))] + [f"{figure:.2f}" for figure in figures])
    return table(["Group", "Workloads", "Geometric mean", "Median", "Lowest", "Memory, at worst"], rows)


def beside_hand_written(results: Results) -> str:
    rows = [[f"{w.name} in {language}", f"{w.runs['beans'].seconds:.3f}", f"{w.runs[peer].seconds:.3f}",
             f"{1 / w.ratio(peer):.2f}"]
            for peer, language in (("c++", "C++"), ("ocaml", "OCaml")) for w in results.having(peer)]
    return table(["Peer", "beans, seconds", "Peer, seconds", "beans over peer"], rows)


def variants(results: Results) -> str:
    measured = results.having("no-reuse")
    rows = [[w.name] + [ratio_cell(w, variant) for variant in VARIANT_OPTIONS] for w in measured]
    if measured:
        means = [geometric_mean([w.ratio(variant) for w in measured]) for variant in VARIANT_OPTIONS]
        rows.append(["**Geometric mean**"] + [f"{mean:.2f}" for mean in means])
        rows.append(["The paper's, on its own programs"] + [f"{PAPER_MEANS[v]:.2f}" for v in VARIANT_OPTIONS])
    return table(["Workload"] + [f"`{option}`" for option in VARIANT_OPTIONS.values()], rows)


def through_lean(results: Results) -> str:
    ratios = {w.name: w.ratio("through lean") for w in results.having("through lean")}
    if not ratios:
        return ""
    ranked = sorted(ratios, key=lambda name: ratios[name], reverse=True)
    rows = [[name, f"{ratios[name]:.2f}"] for name in ranked if abs(ratios[name] - 1) > 0.1]
    rows.append([f"**Geometric mean of all {len(ratios)}**", f"{geometric_mean(ratios.values()):.2f}"])
    return table(["Workload", "Through Lean over built in"], rows)


def counts(results: Results) -> str:
    rows = []
    for w in results.workloads:
        if w.stats:
            attempts = w.stats["reuses"] + w.stats["reuse_misses"]
            hit_rate = f"{w.stats['reuses'] / attempts:.1%}" if attempts else "-"
            names = ("reuses", "allocs", "copies", "plain_ops", "atomic_ops", "promoted")
            rows.append([w.name, hit_rate] + [f"{w.stats[name]:,}" for name in names])
    return table(["Workload", "Reuse hit rate", "Reuses", "Allocations", "Copies", "Plain counts",
                  "Atomic counts", "Promoted"], rows)


def scaling(results: Results) -> str:
    rows = [[w.name, ratio_cell(w, "one worker"), ratio_cell(w, "spawn"), f"{w.stats['tasks_spawned']:,}",
             f"{w.stats['tasks_published']:,}"] for w in results.having("one worker")]
    return table(["Workload", f"Speed-up on {results.workers} workers", "`spawn` over `lazy`", "Tasks",
                  "Published"], rows)


def figures(results: Results, topic: str) -> str:
    def number(value: float) -> str:
        return f"{value:,.0f}" if value >= 100 else f"{value:#.3g}"

    return table(["Measured", "Result"],
                 [[f.what, f"{number(f.value)} {f.unit}"] for f in results.figures if f.topic == topic])
