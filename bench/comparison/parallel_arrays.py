"""The Parallel module beside the parallel algorithms of oneTBB and Rayon."""

from collections import defaultdict

from .contest import Plan
from .results import Figure
from .timing import Command, Failure, Timing, run
from .toolchains import Toolchains
from .workloads import ROOT

TOPIC = "Parallel operations on arrays"
SIZE = 5_000_000


def memory_over_data(program: str, operation: str) -> float:
    """Of a run of that operation alone, less what the program takes on an empty array."""
    empty, full = Timing(), Timing()
    run(Command((program, "0", operation)), empty)
    result_size = int(run(Command((program, str(SIZE), operation)), full).split()[3])
    return (full.memory - empty.memory) / (8 * (SIZE + result_size) / 2**20)


def measure(tools: Toolchains, plan: Plan) -> list[Figure]:
    """The programs print a line for each operation: its name, its nanoseconds and a checksum."""
    sources = ROOT / "bench" / "parallel_arrays"
    programs = {"beans": str(tools.directory / "parallel_arrays")}
    run(Command((tools.beans, "build", str(sources / "Main.lean"), "-o", programs["beans"])))
    if by_hand := tools.build_cpp(sources / "with_tbb.cpp", "-ltbb"):
        programs["oneTBB"] = by_hand
    if rayon := tools.build_rayon("parallel_arrays"):
        programs["Rayon"] = rayon

    milliseconds: dict[tuple[str, str], list[float]] = defaultdict(list)
    checksums: dict[str, str] = {}
    for peer, program in list(programs.items()) * plan.rounds:
        for line in run(Command((program, str(SIZE)))).decode().splitlines():
            operation, nanoseconds, checksum = line.split()[:3]
            milliseconds[operation, peer].append(int(nanoseconds) / 1e6)
            if checksums.setdefault(operation, checksum) != checksum:
                raise Failure(f"the results of the parallel {operation} differ")
    figures = []
    for operation in checksums:
        ours = min(milliseconds[operation, "beans"])
        figures.append(Figure(TOPIC, f"`{operation}` of {SIZE:,} words", ours, "ms"))
        figures += [Figure(TOPIC, f"`{operation}`: that over {peer}'s", ours / min(times), "×")
                    for (name, peer), times in milliseconds.items() if name == operation and peer != "beans"]
        figures.append(Figure(TOPIC, f"`{operation}`: peak memory over that of its input and result",
                              memory_over_data(programs["beans"], operation), "×"))
    return figures
