#!/usr/bin/env python3
"""Runs random programs in several builds and on several schedules, and compares the runs with Lean's.

All must print the same, and none may run a traced expression more often than Lean. Without Lean or a record
of it, the runs are compared with one another. A file in which a program fails is kept.
"""

import argparse
import hashlib
import json
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from itertools import zip_longest
from pathlib import Path

from program_generator import Generator, generate_file
from sharing_generator import SharingGenerator
from traced_generator import EXACT, LABEL, TracedGenerator

ROOT = Path(__file__).resolve().parent.parent
BUILD_SECONDS = 1200
SCHEDULES = [("1", "lazy"), ("2", "lazy"), ("2", "spawn"), ("8", "lazy")]
OUT_OF_BOUNDS = "index out of bounds"  # the one panic that has no label


@dataclass(frozen=True)
class Kind:
    generator: type[Generator]
    builds: list[list[str]]
    batch: int


KINDS = {
    "sharing": Kind(SharingGenerator,
                    [["--interpret", "--check-heap", "--no-pass=all"], ["--interpret", "--check-heap"],
                     ["-O2"]],
                    10),
    "traced": Kind(TracedGenerator, [["-O2"], ["--interpret"]], 40),
}


@dataclass(frozen=True)
class Outcome:
    output: str
    counts: dict[str, int]  # by label


class Record:
    """Lean's outcomes in a file, each with a hash of its program, so that a changed program is noticed."""

    def __init__(self, path: Path, generator: type[Generator]) -> None:
        self.path = path
        self.generator = generator
        self.entries = json.loads(path.read_text(encoding="utf-8")) if path.exists() else {}

    def key_of(self, seed: int) -> str:
        return hashlib.sha256(generate_file(self.generator, [seed]).encode()).hexdigest()[:16]

    def outcomes_of(self, seeds: Sequence[int]) -> dict[int, Outcome]:
        return {seed: Outcome(entry["output"], entry["counts"]) for seed in seeds
                if (entry := self.entries.get(str(seed))) and entry["key"] == self.key_of(seed)}

    def add(self, outcomes: dict[int, Outcome]) -> None:
        for seed, outcome in outcomes.items():
            self.entries[str(seed)] = {"key": self.key_of(seed)} | asdict(outcome)
        lines = [f'"{seed}": {json.dumps(self.entries[seed])}' for seed in sorted(self.entries, key=int)]
        self.path.write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")


class Finding(Exception):
    pass


def execute(command: list[str], variables: dict[str, str],
            seconds: float) -> subprocess.CompletedProcess[str]:
    try:
        run = subprocess.run(command, env=os.environ | variables, capture_output=True, text=True,
                             errors="replace", timeout=seconds, check=False)
    except OSError as error:
        raise SystemExit(f"cannot run {command[0]}: {error.strerror}") from error
    except subprocess.TimeoutExpired as error:
        raise Finding(f"{Path(command[0]).name} is still running after {seconds:g} s") from error
    if run.returncode != 0:
        lines = [line for line in (run.stderr or run.stdout).splitlines() if not LABEL.search(line)]
        raise Finding("\n  ".join([f"status {run.returncode}", *lines])[:1500])
    return run


def outcome_of(program: list[str], seed: int, variables: dict[str, str], seconds: float) -> Outcome:
    run = execute([*program, str(seed)], variables, seconds)
    # Lean evaluates the constants of all the programs in the file, whichever of them runs.
    counts = Counter(label[0] for label in LABEL.finditer(run.stderr) if int(label[1]) == seed)
    counts += Counter({OUT_OF_BOUNDS: run.stderr.count(OUT_OF_BOUNDS)})
    return Outcome(run.stdout, dict(sorted(counts.items())))


def differences(actual: Outcome, expected: Outcome) -> Iterator[str]:
    lines = zip_longest(actual.output.split("\n"), expected.output.split("\n"))
    for number, (printed, due) in enumerate(lines, 1):
        if printed != due:
            yield f"line {number} is {printed!r}, not {due!r}"
            break
    for label in sorted(actual.counts | expected.counts):
        ran, allowed = actual.counts.get(label, 0), expected.counts.get(label, 0)
        if ran > allowed or (ran < allowed and label.endswith(EXACT)):
            yield f"{label} ran {ran} times, not {allowed}"


class Check:
    def __init__(self, arguments: argparse.Namespace) -> None:
        self.arguments = arguments
        self.kind = KINDS[arguments.kind]

    @contextmanager
    def source_of(self, seeds: Sequence[int]) -> Iterator[Path]:
        with tempfile.TemporaryDirectory(prefix="beans-random-") as directory:
            source = Path(directory) / f"{self.arguments.kind}_{seeds[0]}_{seeds[-1]}.lean"
            source.write_text(generate_file(self.kind.generator, seeds), encoding="utf-8")
            yield source

    def run_on_lean(self, seeds: Sequence[int]) -> dict[int, Outcome]:
        """Compiled, since Lean's interpreter skips the constants that are not used."""
        lean = self.arguments.lean
        # leanc may come with a C compiler of its own, which it looks for on the path.
        path = {"PATH": f"{os.environ['PATH']}:{Path(shutil.which(lean) or lean).parent}"}
        with self.source_of(seeds) as source:
            program, c_file = source.with_suffix(""), str(source.with_suffix(".c"))
            try:
                execute([lean, f"--root={source.parent}", "-c", c_file, str(source)], {}, BUILD_SECONDS)
                execute([f"{lean}c", "-O0", "-o", str(program), c_file], path, BUILD_SECONDS)
                return {seed: outcome_of([str(program)], seed, {"LEAN_BACKTRACE": "0"},
                                         self.arguments.seconds)
                        for seed in seeds}
            except Finding as finding:
                raise Finding(f"Lean fails on {shutil.copy(source, '.')}: {finding}") from finding

    def compare_runs(self, program: list[str], seed: int, expected: dict[int, Outcome]) -> str | None:
        for workers, policy in SCHEDULES:
            variables = {"BEANS_WORKERS": workers, "BEANS_PROMOTION": policy}
            if workers != "1":
                variables["BEANS_SCHEDULE_SEED"] = str(seed)
            try:
                actual = outcome_of(program, seed, variables, self.arguments.seconds)
                faults = list(differences(actual, expected.setdefault(seed, actual)))
            except Finding as finding:
                faults = [str(finding)]
            if faults:
                schedule = " ".join(f"{name}={value}" for name, value in variables.items())
                return "\n  ".join([schedule, *faults])
        return None

    def prepare(self, source: Path, options: list[str]) -> list[str]:
        """Compiles the file, and gives the command that runs it."""
        beans = ["env", f"BEANS_CACHE_DIR={source.parent}", str(self.arguments.beans)]
        if "--interpret" in options:
            # No program has this seed, so the run only checks the IR and fills the cache.
            execute([*beans, "run", "--check-ir", *options, str(source), "none"], {}, BUILD_SECONDS)
            return [*beans, "run", *options, str(source)]
        program = str(source.with_suffix(""))
        execute([*beans, "build", "--check-ir", *options, str(source), "-o", program], {}, BUILD_SECONDS)
        return [program]

    def failures_among(self, seeds: Sequence[int], expected: dict[int, Outcome]) -> set[int]:
        failed: set[int] = set()
        with self.source_of(seeds) as source:
            for options in self.kind.builds:
                try:
                    program = self.prepare(source, options)
                except Finding as finding:
                    return failed | self.blame(seeds, expected, source, f"{shlex.join(options)}\n  {finding}")
                for seed in sorted(set(seeds) - failed):
                    if fault := self.compare_runs(program, seed, expected):
                        self.report([seed], source, f"{shlex.join(options)} and {fault}")
                        failed.add(seed)
        return failed

    def blame(self, seeds: Sequence[int], expected: dict[int, Outcome], source: Path, fault: str) -> set[int]:
        """Finds the programs that keep a file from being built: all of them, if each half of it is fine."""
        middle = len(seeds) // 2
        halves = [seeds[:middle], seeds[middle:]] if middle else []
        failed = {seed for half in halves for seed in self.failures_among(half, expected)}
        if not failed:
            self.report(seeds, source, fault)
        return failed or set(seeds)

    def report(self, seeds: Sequence[int], source: Path, fault: str) -> None:
        command = [sys.argv[0], "--kind", self.arguments.kind, "--beans", str(self.arguments.beans)]
        for option in ("lean", "against"):
            if value := getattr(self.arguments, option):
                command += [f"--{option}", str(value)]
        command += ["--seed", str(seeds[0]), "--count", str(len(seeds))]
        print(f"FAILED seed {seeds[0]}, kept in {shutil.copy(source, '.')}, with {fault}\n"
              f"  {shlex.join(command)}\n", end="", flush=True)

    def batches_of(self, seeds: Sequence[int]) -> list[Sequence[int]]:
        size = self.arguments.batch or self.kind.batch
        return [seeds[i:i + size] for i in range(0, len(seeds), size)]

    def ask_lean(self, seeds: Sequence[int]) -> dict[int, Outcome]:
        record = Record(self.arguments.record, self.kind.generator) if self.arguments.record else None
        outcomes = record.outcomes_of(seeds) if record else {}
        missing = [seed for seed in seeds if seed not in outcomes]
        with ThreadPoolExecutor(self.arguments.jobs) as pool:
            for batch in pool.map(self.run_on_lean, self.batches_of(missing)):
                outcomes |= batch
                if record:
                    record.add(batch)
        return outcomes

    def expected_of(self, seeds: Sequence[int]) -> dict[int, Outcome]:
        if self.arguments.lean:
            return self.ask_lean(seeds)
        if not self.arguments.against:
            return {}
        outcomes = Record(self.arguments.against, self.kind.generator).outcomes_of(seeds)
        if missing := [seed for seed in seeds if seed not in outcomes]:
            raise Finding(f"{self.arguments.against} lacks the present program of seed {missing[0]}, and of "
                          f"{len(missing) - 1} more: renew it with --lean and --record")
        return outcomes

    def passes(self, seeds: Sequence[int]) -> bool:
        expected = self.expected_of(seeds)
        if self.arguments.record:
            print(f"{len(expected)} programs recorded")
            return True
        with ThreadPoolExecutor(self.arguments.jobs) as pool:
            failed = sum(pool.map(lambda batch: len(self.failures_among(batch, expected)),
                                  self.batches_of(seeds)))
        print(f"{len(seeds) - failed} of {len(seeds)} programs passed")
        return failed == 0


def parse_command_line() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kind", choices=KINDS, default="sharing")
    parser.add_argument("--beans", type=Path, default=ROOT / "build" / "release" / "bin" / "beans")
    oracle = parser.add_mutually_exclusive_group()
    oracle.add_argument("--lean", help="the lean command, with leanc beside it, to compare with")
    oracle.add_argument("--against", type=Path, metavar="FILE", help="a record of Lean, to compare with")
    parser.add_argument("--record", type=Path, metavar="FILE",
                        help="only run Lean, on the programs that FILE lacks, and add them to it")
    parser.add_argument("--seed", type=int, default=0, help="of the first program")
    parser.add_argument("--count", type=int, default=100)
    parser.add_argument("--batch", type=int, help="programs in one file")
    parser.add_argument("--seconds", type=float, default=60, help="after which a run has stalled")
    parser.add_argument("--jobs", type=int, default=len(os.sched_getaffinity(0)))
    parser.add_argument("--print", action="store_true", help="only print the programs")
    arguments = parser.parse_args()
    if arguments.record and not arguments.lean:
        parser.error("--record needs --lean")
    if arguments.kind == "traced" and not (arguments.lean or arguments.against or arguments.print):
        parser.error("--kind traced needs --lean or --against")
    return arguments


def main() -> int:
    arguments = parse_command_line()
    seeds = range(arguments.seed, arguments.seed + arguments.count)
    if arguments.print:
        print(generate_file(KINDS[arguments.kind].generator, seeds), end="")
        return 0
    try:
        return 0 if Check(arguments).passes(seeds) else 1
    except Finding as finding:
        print(f"FAILED: {finding}")
        return 1


if __name__ == "__main__":
    sys.exit(main())
