#!/usr/bin/env python3
"""Runs random programs with effects, each of which ends under Lean, and reports those that stall.

With N workers, main, woken tasks, dedicated tasks, and the first N other tasks by priority and spawn
must all make progress, whatever the rest do. Each run is a process of its own.
"""

import argparse
import os
import shlex
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from effect_generator import generate, generate_file

ROOT = Path(__file__).resolve().parent.parent
BUILD_SECONDS = 600
CORES = len(os.sched_getaffinity(0))


@dataclass(frozen=True)
class Run:
    executable: Path
    seed: int
    workers: int
    policy: str


def build(seeds: range, directory: Path, arguments: argparse.Namespace) -> Path:
    name = f"effects_{seeds.start}"
    (directory / f"{name}.lean").write_text(generate_file(seeds), encoding="utf-8")
    commands = [[str(arguments.beans), "build", *arguments.options, f"{name}.lean", "-o", name]]
    if arguments.lean:
        commands = [[arguments.lean, "-c", f"{name}.c", f"{name}.lean"],
                    [f"{arguments.lean}c", "-O2", "-DNDEBUG", "-o", name, f"{name}.c"]]
    for command in commands:
        subprocess.run(command, cwd=directory, env=os.environ | {"BEANS_CACHE_DIR": str(directory)},
                       timeout=BUILD_SECONDS, check=True)
    return directory / name


def fault_of(run: Run, seconds: float) -> str | None:
    workers = str(run.workers)
    variables = {"BEANS_WORKERS": workers, "BEANS_PROMOTION": run.policy, "LEAN_NUM_THREADS": workers}
    command = [str(run.executable), str(run.seed), workers]
    try:
        result = subprocess.run(command, env=os.environ | variables, capture_output=True, text=True,
                                errors="replace", timeout=seconds, check=False)
    except subprocess.TimeoutExpired:
        return f"stalled for {seconds:g} s"
    if result.returncode != 0 or result.stderr:
        return f"status {result.returncode}: {result.stderr.strip()[:1500]}"
    expected = generate(run.seed).output
    return None if result.stdout == expected else f"printed {result.stdout!r}, not {expected!r}"


def command_to_repeat(run: Run, arguments: argparse.Namespace) -> str:
    compiler = ["--lean", arguments.lean] if arguments.lean else ["--beans", str(arguments.beans)]
    options = [f"--options={shlex.join(arguments.options)}"] if arguments.options else []
    return shlex.join([sys.argv[0], *compiler, *options, "--seed", str(run.seed), "--count", "1",
                       "--workers", str(run.workers), "--policies", run.policy])


def passes(run: Run, arguments: argparse.Namespace) -> bool:
    fault = fault_of(run, arguments.seconds)
    if fault is not None:
        print(f"FAILED seed {run.seed}: {fault}\n  {command_to_repeat(run, arguments)}", flush=True)
    return fault is None


def parse_command_line() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--beans", type=lambda path: Path(path).resolve(),
                        default=ROOT / "build" / "release" / "bin" / "beans")
    parser.add_argument("--options", type=shlex.split, default=[], help="as in --options=--sanitize=thread")
    parser.add_argument("--lean", help="the lean command, with its folder on PATH: run the programs on Lean")
    parser.add_argument("--seed", type=int, default=0, help="of the first program")
    parser.add_argument("--count", type=int, default=100)
    parser.add_argument("--batch", type=int, default=250, help="programs in one file")
    parser.add_argument("--workers", type=int, nargs="+", default=[1, 2, 8])
    parser.add_argument("--policies", nargs="+", choices=["lazy", "spawn"], default=["lazy", "spawn"])
    parser.add_argument("--seconds", type=float, default=20, help="after which a run has stalled")
    parser.add_argument("--jobs", type=int, default=2 * CORES, help="runs at a time")
    parser.add_argument("--print", action="store_true", help="only print the programs")
    return parser.parse_args()


def main() -> int:
    arguments = parse_command_line()
    seeds = range(arguments.seed, arguments.seed + arguments.count)
    if arguments.print:
        print(generate_file(seeds), end="")
        return 0
    batches = [seeds[i:i + arguments.batch] for i in range(0, len(seeds), arguments.batch)]
    policies = arguments.policies[:1] if arguments.lean else arguments.policies
    with tempfile.TemporaryDirectory(prefix="beans-effects-") as directory:
        with ThreadPoolExecutor(min(CORES, arguments.jobs)) as pool:
            executables = list(pool.map(lambda batch: build(batch, Path(directory), arguments), batches))
        runs = [Run(executable, seed, workers, policy)
                for executable, batch in zip(executables, batches) for seed in batch
                for workers in arguments.workers for policy in policies]
        with ThreadPoolExecutor(arguments.jobs) as pool:
            passed = list(pool.map(lambda run: passes(run, arguments), runs))
    failed = {run.seed for run, ok in zip(runs, passed) if not ok}
    print(f"{len(seeds) - len(failed)} of {len(seeds)} programs passed, in {len(runs)} runs")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
