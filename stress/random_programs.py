#!/usr/bin/env python3
"""Runs random programs on several schedules: checked, with all passes on and off, and as they ship.

All outputs must agree, and with Lean's too if --lean names it. A failing file is kept.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from program_generator import generate_file

ROOT = Path(__file__).resolve().parent.parent
SECONDS = 300
VARIANTS = [["-O0", "--check-heap", "--no-pass=all"], ["-O0", "--check-heap"], ["-O2"]]
SCHEDULES = [("1", "lazy"), ("2", "lazy"), ("2", "spawn"), ("8", "lazy")]


class Finding(Exception):
    pass


def output_of(command: list[str], variables: dict[str, str]) -> str:
    shown = " ".join([f"{name}={value}" for name, value in variables.items()] + command)
    try:
        run = subprocess.run(command, env=os.environ | variables, capture_output=True, text=True,
                             errors="replace",
                             timeout=SECONDS, check=False)
    except subprocess.TimeoutExpired as error:
        raise Finding(f"{shown}: still running after {SECONDS} s") from error
    if run.returncode != 0:
        raise Finding(f"{shown}: status {run.returncode}\n{(run.stderr or run.stdout)[:1500]}")
    return run.stdout


def compare(source: Path, seed: int, beans: Path, lean: str | None) -> None:
    outputs = {"Lean": output_of([lean, "--run", str(source)], {})} if lean else {}
    program = str(source.with_suffix(""))
    for options in VARIANTS:
        output_of([str(beans), "build", "--check-ir", *options, str(source), "-o", program],
                  {"BEANS_CACHE_DIR": str(source.parent)})
        for workers, policy in SCHEDULES:
            variables = {"BEANS_WORKERS": workers, "BEANS_PROMOTION": policy}
            if workers != "1":
                variables["BEANS_SCHEDULE_SEED"] = str(seed)
            outputs[f"{options} {variables}"] = output_of([program], variables)
    (first, expected), *others = outputs.items()
    for name, actual in others:
        if actual != expected:
            common = os.path.commonprefix([expected, actual])
            raise Finding(f"{name} differs from {first} at {common[common.rfind('seed '):].splitlines()[:1]}")


def check_batch(seeds: range, beans: Path, lean: str | None) -> bool:
    with tempfile.TemporaryDirectory(prefix="beans-random-") as directory:
        source = Path(directory) / f"random_{seeds.start}.lean"
        source.write_text(generate_file(seeds), encoding="utf-8")
        try:
            compare(source, seeds.start, beans, lean)
        except Finding as finding:
            print(f"FAILED, kept as {shutil.copy(source, '.')}: {finding}", flush=True)
            return False
    return True


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--beans", type=Path, default=ROOT / "build" / "release" / "bin" / "beans")
    parser.add_argument("--lean", help="the lean command, to compare with")
    parser.add_argument("--seed", type=int, default=0, help="of the first program")
    parser.add_argument("--count", type=int, default=100)
    parser.add_argument("--batch", type=int, default=10, help="programs in one file")
    parser.add_argument("--jobs", type=int, default=len(os.sched_getaffinity(0)))
    parser.add_argument("--print", action="store_true", help="only print the programs")
    arguments = parser.parse_args()
    seeds = range(arguments.seed, arguments.seed + arguments.count)
    if arguments.print:
        print(generate_file(seeds), end="")
        return 0
    batches = [seeds[i:i + arguments.batch] for i in range(0, len(seeds), arguments.batch)]
    with ThreadPoolExecutor(arguments.jobs) as pool:
        passed = list(pool.map(lambda batch: check_batch(batch, arguments.beans, arguments.lean), batches))
    print(f"{sum(len(batch) for batch, ok in zip(batches, passed) if ok)} of {len(seeds)} programs passed")
    return 0 if all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())
