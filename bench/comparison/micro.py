"""The runtime's microbenchmarks, from Google Benchmark's report."""

import json
from pathlib import Path

from .results import Figure
from .timing import Command, run
from .toolchains import Toolchains

TOPIC = "The runtime's operations"
NANOSECONDS = {"ns": 1, "us": 1e3, "ms": 1e6, "s": 1e9}


def measure(tools: Toolchains) -> list[Figure]:
    program = Path(tools.beans).parents[1] / "bench" / "micro_benchmarks"
    report = run(Command((str(program), "--benchmark_format=json", "--benchmark_min_time=0.1")))
    figures = []
    for result in json.loads(report)["benchmarks"]:
        name = result["name"].removesuffix("/real_time").removesuffix("/manual_time")
        if result.get("error_occurred"):
            continue  # a peer that is not installed
        if "items_per_second" in result:
            figures.append(Figure(TOPIC, f"`{name}`, for each cell or task", 1e9 / result["items_per_second"],
                                  "ns"))
        else:
            # With several threads, the reported time is divided among them.
            nanoseconds = result["real_time"] * NANOSECONDS[result["time_unit"]] * result["threads"]
            value, unit = (nanoseconds / 1e6, "ms") if nanoseconds >= 1e6 else (nanoseconds, "ns")
            figures.append(Figure(TOPIC, f"`{name}`", value, unit))
    return figures
