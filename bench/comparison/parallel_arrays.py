"""The Parallel module beside oneTBB's parallel algorithms."""

from collections import defaultdict
from statistics import median

from .contest import Plan
from .results import Figure
from .timing import Command, Failure, run
from .toolchains import Toolchains
from .workloads import ROOT

TOPIC = "Parallel operations on arrays"
SIZE = 5_000_000


def measure(tools: Toolchains, plan: Plan) -> list[Figure]:
    """Both programs print a line for each operation: its name, its nanoseconds and a checksum."""
    sources = ROOT / "bench" / "parallel_arrays"
    programs = {"beans": str(tools.directory / "parallel_arrays")}
    run(Command((tools.beans, "build", str(sources / "Main.lean"), "-o", programs["beans"])))
    if by_hand := tools.build_cpp(sources / "with_tbb.cpp", "-ltbb"):
        programs["oneTBB"] = by_hand

    milliseconds: dict[tuple[str, str], list[float]] = defaultdict(list)
    checksums: dict[str, str] = {}
    for peer, program in list(programs.items()) * plan.rounds:
        for line in run(Command((program, str(SIZE)))).decode().splitlines():
            operation, nanoseconds, checksum = line.split()
            milliseconds[operation, peer].append(int(nanoseconds) / 1e6)
            if checksums.setdefault(operation, checksum) != checksum:
                raise Failure(f"the results of the parallel {operation} differ")
    return [Figure(TOPIC, f"`{operation}` of {SIZE:,} words, {peer}", median(milliseconds[operation, peer]),
                   "ms") for operation in checksums for peer in programs]
