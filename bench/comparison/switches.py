"""What each pass and each heuristic of the scheduler gains: a program's time without it, over that with."""

import re
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

from .contest import Plan
from .results import Figure
from .switches_table import HEURISTICS, PASSES, Heuristic
from .timing import Command, Failure, OutOfTime, Timing, run, run_checked
from .toolchains import Toolchains
from .workloads import ROOT

TOPIC = "What each part gains"
# A run is stopped at so many times its usual time.
PATIENCE = 10


@dataclass(frozen=True)
class Trial:
    switch: str
    call: str  # a program of bench/ and its arguments, perhaps after --interpret
    options: tuple[str, ...] = ()
    compiler: str = ""


def compiler_without(tools: Toolchains, heuristic: Heuristic) -> str:
    """A C++ compiler that finds an altered file of the runtime ahead of the real one."""
    text = (ROOT / heuristic.file).read_text("utf-8")
    if text.count(heuristic.on) != 1:
        raise Failure(f"`{heuristic.on}` does not occur once in {heuristic.file}")
    root = tools.directory / f"without-{re.sub('[^a-z]+', '-', heuristic.name.lower())}"
    altered = root / heuristic.file
    altered.parent.mkdir(parents=True, exist_ok=True)
    altered.write_text(text.replace(heuristic.on, heuristic.off), "utf-8")
    assert tools.cpp
    if altered.suffix == ".h":
        return f"{tools.cpp} -I{root}/include"
    run(Command((tools.cpp, "-std=c++20", "-O2", "-DNDEBUG", "-fno-strict-aliasing", "-w", f"-I{ROOT}",
                 f"-I{ROOT}/include", "-c", str(altered), "-o", f"{altered}.o")))
    return f"{tools.cpp} {altered}.o"


def command_of(tools: Toolchains, plan: Plan, trial: Trial) -> Command:
    name, *args = trial.call.removeprefix("--interpret ").split()
    (source,) = (ROOT / "bench").glob(f"*/{name}.lean")
    if trial.call.startswith("--interpret"):
        command = Command((tools.beans, "run", "--interpret", *trial.options, str(source), *args))
        run(command)  # so that the bytecode is cached
        return command
    program = tools.directory / f"switch-{abs(hash(trial))}"
    run(Command((tools.beans, "build", *trial.options, str(source), "-o", str(program)),
                {"BEANS_CXX": trial.compiler}, time_limit=600))
    return Command((str(program), *args), {"BEANS_WORKERS": str(plan.workers)})


def compare(usual: Command, others: dict[Trial, Command], rounds: int) -> list[Figure]:
    base, timings = Timing(), {trial: Timing() for trial in others}
    stopped = set()
    for _ in range(rounds):
        expected = run(usual, base)
        for trial, command in others.items():
            try:
                if trial not in stopped:
                    limited = Command(command.argv, command.env, time_limit=PATIENCE * base.seconds)
                    run_checked(limited, expected, timings[trial])
            except OutOfTime:
                stopped.add(trial)
    return [Figure(TOPIC, f"{trial.switch}, in `{trial.call}`" + (": more than" if trial in stopped else ""),
                   PATIENCE if trial in stopped else timings[trial].seconds / base.seconds, "×")
            for trial in others]


def measure(tools: Toolchains, plan: Plan, only: list[str]) -> list[Figure]:
    """`only` names passes and heuristics; if it is empty, all are measured."""
    trials = [Trial(f"`{name}`", call, (f"--no-pass={name}",))
              for name, calls in PASSES.items() if not only or name in only for call in calls]
    for heuristic in HEURISTICS:
        if not only or heuristic.name in only:
            compiler = compiler_without(tools, heuristic)
            trials += [Trial(heuristic.name, call, compiler=compiler) for call in heuristic.calls]
    usual = [Trial("", call) for call in dict.fromkeys(trial.call for trial in trials)]
    with ThreadPoolExecutor(plan.workers) as pool:
        built = pool.map(lambda trial: command_of(tools, plan, trial), usual + trials)
        commands = dict(zip(usual + trials, built))
    figures: dict[Trial, Figure] = {}
    for base in usual:
        others = {trial: commands[trial] for trial in trials if trial.call == base.call}
        figures.update(zip(others, compare(commands[base], others, plan.rounds)))
    return [figures[trial] for trial in trials]
