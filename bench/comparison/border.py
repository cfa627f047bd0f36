"""What a call costs between Lean and C, in either direction."""

import tempfile

from .contest import Plan
from .results import Figure
from .timing import Command, interleave, run
from .toolchains import Toolchains
from .workloads import ROOT

TOPIC = "Calls to and from C"
SOURCES = ROOT / "bench" / "border"
# Each with its letter for the host, and its number of calls.
WAYS = {"C calls C": ("c", 200_000_000), "Lean calls a pure `@[extern]`": ("p", 200_000_000),
        "Lean calls one in `BaseIO`": ("i", 20_000_000), "C calls a pure `@[export]`": ("e", 20_000_000),
        "C calls one in `IO`": ("f", 20_000_000)}


def measure(tools: Toolchains, plan: Plan) -> list[Figure]:
    with tempfile.TemporaryDirectory() as scratch:
        step, library, host = str(SOURCES / "step.c"), f"{scratch}/libcalls.so", f"{scratch}/host"
        run(Command((tools.beans, "build", "--shared", "--link", step, str(SOURCES / "calls.lean"), "-o",
                     library), {"BEANS_CACHE_DIR": tools.cache}))
        run(Command(("c++", "-O2", f"-I{scratch}", "-xc", str(SOURCES / "host.c"), "-xc", step,
                     "-xnone", library, f"-Wl,-rpath,{scratch}", "-o", host)))
        timings = interleave({what: (Command((host, way, str(calls))), run(Command((host, "c", str(calls)))))
                              for what, (way, calls) in WAYS.items()}, plan.rounds)
    return [Figure(TOPIC, what, timings[what].seconds / calls * 1e9, "ns")
            for what, (_, calls) in WAYS.items()]
