#!/usr/bin/env python3
"""Compiles programs in several variants, runs them, and compares what they print with the record.

NAME.lean is a test if NAME.out (or NAME.small.out, for a workload) stands beside it.
NAME.args, NAME.stdin and NAME.exit give its arguments, input and exit status, and NAME.workers the
numbers of workers for which it holds. The argument `fifo` names a FIFO that is made for it.
NAME.passes lists the passes that are never turned off for it, since its cost or timing depends on them.
NAME.built-in says why it prints something else with Lean as the front end.
"""

import argparse
import csv
import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
import zlib
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Iterator

ROOT = Path(__file__).resolve().parent.parent
WORKLOADS = ROOT / "bench" / "workloads"
BUILD_SECONDS = 120
RUN_SECONDS = 20
CHECKED_RUN_SECONDS = 90
USES_TASKS = re.compile(r"Task|Promise|Parallel")
IS_TIMED = re.compile(r"sleep|monoMs|monoNanos|hasFinished|checkCanceled|fifo|dedicated")
EVENTS = ("allocs", "frees", "reuses", "copies", "plain_ops", "atomic_ops", "leaked")
COMPARE_EVENTS = ["events"]  # in the place of a build's options

Schedule = tuple[int, str]  # workers and promotion policy


@dataclass(frozen=True)
class Program:
    source: Path
    expected: bytes
    arguments: list[str]
    stdin: bytes
    status: int
    is_core: bool
    workers: tuple[int, ...] = (1, 2, 8)
    needed_passes: tuple[str, ...] = ()

    @property
    def name(self) -> str:
        return os.path.relpath(self.source, ROOT)

    @property
    def is_hazard(self) -> bool:
        return self.source.parent.name == "hazards"

    @property
    def is_about_tasks(self) -> bool:
        return self.source.parent.name == "tasks"

    @property
    def is_compiled_through_lean(self) -> bool:
        """The back end is the same for both front ends, so most are only interpreted."""
        return self.source.parent.name == "through_lean" or self.source.stem == "gave_way_resumes"

    @property
    def schedules(self) -> list[Schedule]:
        if not self.is_about_tasks and not self.mentions(USES_TASKS):
            return [(2, "lazy")]
        return [(workers, policy) for workers in self.workers for policy in ("lazy", "spawn")]

    def mentions(self, pattern: re.Pattern[str]) -> bool:
        return pattern.search(self.source.read_text(encoding="utf-8")) is not None


def read_if_present(path: Path) -> bytes:
    return path.read_bytes() if path.exists() else b""


def load_program(source: Path) -> Program | None:
    if source.parent == WORKLOADS:
        with open(WORKLOADS / "workloads.tsv", encoding="utf-8") as table:
            row = next(row for row in csv.DictReader(table, delimiter="\t") if row["name"] == source.stem)
        expected = source.with_suffix(".small.out").read_bytes()
        return Program(source, expected, row["small_args"].split(), b"", 0, row["tier"] == "core")
    if not source.with_suffix(".out").exists():
        return None
    return Program(
        source,
        source.with_suffix(".out").read_bytes(),
        read_if_present(source.with_suffix(".args")).decode().split(),
        read_if_present(source.with_suffix(".stdin")),
        int(read_if_present(source.with_suffix(".exit")) or 0),
        source.parent.name == "core",
        tuple(map(int, read_if_present(source.with_suffix(".workers")).split())) or Program.workers,
        tuple(read_if_present(source.with_suffix(".passes")).decode().split()),
    )


def reduced(program: Program, directory: Path) -> Program:
    """The program with smaller numbers, if it goes deeper and wider than a sanitizer can follow."""
    table = json.loads(read_if_present(program.source.with_name("reduced.json")) or "{}")
    if program.source.stem not in table:
        return program
    entry = table[program.source.stem]
    numbers: dict[str, str] = entry["numbers"]
    text = re.sub(r"\d+", lambda number: numbers.get(number[0], number[0]),
                  program.source.read_text(encoding="utf-8"))
    source = directory / program.source.parent.name / program.source.name
    source.parent.mkdir()
    source.write_text(text, encoding="utf-8")
    return replace(program, source=source, expected=entry["output"].encode(),
                   arguments=[numbers.get(argument, argument) for argument in program.arguments])


def blocks_more_tasks_than_the_kernel_allows(program: Program) -> bool:
    """Before Linux 6.13 each stack's guard takes a mapping, and a process runs out of those."""
    kernel = [int(number) for number in re.findall(r"\d+", os.uname().release)[:2]]
    return program.source.stem == "stale_stack" and kernel < [6, 13]


def find_programs(paths: list[Path]) -> list[Program]:
    sources = [file for path in paths for file in (sorted(path.rglob("*.lean")) if path.is_dir() else [path])]
    return [program for source in sources if (program := load_program(source.resolve()))]


def variants(program: Program, matrix: str, passes: list[str]) -> Iterator[list[str]]:
    """The options of each build. Those that vary our passes, and not the C++ compiler's, are interpreted."""
    if matrix == "lean":
        if not program.source.with_suffix(".built-in").exists():
            yield ["--front=lean", "--check-ir", *(["--interpret"] * (not program.is_compiled_through_lean))]
        return
    if program.source.parent.name == "through_lean":
        return
    yield ["--check-ir"]
    if matrix == "plain":
        return
    counted = ["--interpret", "--check-ir", "--stats"]
    full = matrix == "full"
    turn = zlib.crc32(program.name.encode())
    yield [*counted, "--check-heap"]
    if program.is_hazard or full:
        yield ["--interpret"]
    if program.is_core or full:
        for option in ("--rc=atomic", "--rc=shared", "--no-reuse", "--no-borrow"):
            yield [*counted, option]
    if program.is_core or full or program.source.parent.name in ("language", "meaning"):
        # Without polls, a task that never ends keeps its worker.
        needed = program.needed_passes + (("polls",) if program.is_about_tasks else ())
        optional = [name for name in passes if name not in needed]
        # Short of the full matrix, each program takes one pass, so that all have their turn somewhere.
        chosen = optional if full else [optional[turn % len(optional)]]
        for name in chosen if needed else ["all", *chosen]:
            yield [*counted, f"--no-pass={name}"]
    if program.is_about_tasks or program.is_hazard or program.mentions(USES_TASKS) or program.is_core:
        # What ships is optimised: inlined counts, values kept in registers across polls.
        compiles = program.source.parent.name in ("tasks", "hazards", "core")
        for number, sanitizer in enumerate(("--sanitize=thread", "--sanitize=address")):
            is_compiled = compiles and number == turn % 2
            if full or is_compiled:
                yield [sanitizer, "-O2"]
            if full or not is_compiled:
                yield [sanitizer, "--interpret"]
    # What the clock, a spinning loop or a second thread decides differs from run to run.
    is_repeatable = 1 in program.workers and not program.mentions(IS_TIMED)
    if is_repeatable and (full or program.source.parent == WORKLOADS):
        yield COMPARE_EVENTS
    if full:
        yield ["--rc=atomic"]
        yield ["--stats", "--check-heap", "-O0"]


def first_difference(expected: bytes, actual: bytes) -> str:
    wanted = expected.decode(errors="replace").split("\n")
    got = actual.decode(errors="replace").split("\n")
    line = next((i for i, pair in enumerate(zip(wanted, got)) if pair[0] != pair[1]),
                min(len(wanted), len(got)) - 1)
    return f"line {line + 1}: expected {wanted[line][:200]!r}, got {got[line][:200]!r}"


def run_once(program: Program, command: list[str], options: list[str], schedule: Schedule) -> str | None:
    """What is wrong with one run, if anything."""
    is_checked = any(option.startswith(("--sanitize", "--check-heap", "--stats")) for option in options)
    seconds = CHECKED_RUN_SECONDS if is_checked else RUN_SECONDS
    with (tempfile.TemporaryDirectory(prefix="beans-run-") as directory,
          tempfile.TemporaryDirectory(prefix="beans-stats-") as elsewhere):
        if "fifo" in program.arguments:
            os.mkfifo(Path(directory) / "fifo")
        stats = Path(elsewhere) / "stats.json"
        environment = os.environ | {
            "BEANS_WORKERS": str(schedule[0]), "BEANS_PROMOTION": schedule[1], "BEANS_STATS_FILE": str(stats)}
        try:
            run = subprocess.run([*command, *program.arguments], input=program.stdin, cwd=directory,
                                 env=environment, capture_output=True, timeout=seconds, check=False)
        except subprocess.TimeoutExpired:
            return f"still running after {seconds} s"
        counts = read_if_present(stats)
    errors = run.stderr.decode(errors="replace").strip()
    if run.returncode != program.status or "Sanitizer" in errors:
        return f"exit status {run.returncode}, expected {program.status}: {errors}"
    if run.stdout != program.expected:
        return first_difference(program.expected, run.stdout)
    if "--stats" in options and not program.mentions(re.compile(r"Process\.exit")):
        leaked = json.loads(counts)["leaked"]
        return f"leaked {leaked} objects" if leaked != 0 else None
    return None


def build(beans: Path, program: Program, options: list[str], executable: Path) -> str | None:
    try:
        run = subprocess.run([str(beans), "build", *options, str(program.source), "-o", str(executable)],
                             capture_output=True, timeout=BUILD_SECONDS, check=False)
    except subprocess.TimeoutExpired:
        return f"still compiling after {BUILD_SECONDS} s"
    errors = run.stderr.decode(errors="replace").strip()
    return f"build status {run.returncode}: {errors}" if run.returncode != 0 else None


def check_variant(beans: Path, program: Program, options: list[str]) -> str | None:
    if options == COMPARE_EVENTS:
        return compare_events(beans, program)
    with tempfile.TemporaryDirectory(prefix="beans-build-") as directory:
        executable = Path(directory) / "program"
        is_checked = any(option.startswith(("--sanitize", "--check-heap")) for option in options)
        if is_checked or blocks_more_tasks_than_the_kernel_allows(program):
            program = reduced(program, Path(directory))
        command = [str(executable)]
        if "--interpret" in options:
            command = [str(beans), "run", *options, str(program.source)]
        elif fault := build(beans, program, options, executable):
            return fault
        schedules = program.schedules
        # Interpreting is slow, so a program that is not about tasks gets only three of them.
        if "--interpret" in options and not program.is_about_tasks and len(schedules) > 3:
            schedules = [schedules[0], schedules[len(schedules) // 2], schedules[-2]]
        for schedule in schedules:
            if fault := run_once(program, command, options, schedule):
                return f"BEANS_WORKERS={schedule[0]} BEANS_PROMOTION={schedule[1]}: {fault}"
    return None


def compare_events(beans: Path, program: Program) -> str | None:
    """What differs between the counts of compiled and of interpreted code, on one worker."""
    counts = []
    for mode in ("-O0", "--interpret"):
        with tempfile.TemporaryDirectory(prefix="beans-run-") as directory:
            stats = Path(directory) / "stats.json"
            subprocess.run([beans, "run", "--stats", mode, "-j", "1", program.source, *program.arguments],
                           input=program.stdin, cwd=directory, capture_output=True, timeout=BUILD_SECONDS,
                           env=os.environ | {"BEANS_STATS_FILE": str(stats)}, check=False)
            counts.append({name: json.loads(stats.read_bytes())[name] for name in EVENTS})
    return None if counts[0] == counts[1] else f"compiled {counts[0]}, interpreted {counts[1]}"


def parse_command_line() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="*", type=Path, help="programs, or directories of them (default: all)",
                        default=[ROOT / "tests" / "programs", ROOT / "examples", WORKLOADS])
    parser.add_argument("--beans", type=Path, default=ROOT / "build" / "release" / "bin" / "beans")
    parser.add_argument("--matrix", choices=["plain", "usual", "full", "lean"], default="plain",
                        help="one build of each program, those of the test suite, all, or one through Lean")
    parser.add_argument("--options", type=shlex.split,
                        help="build only with these, as in --options='-O0 --stats'")
    parser.add_argument("--jobs", type=int, default=len(os.sched_getaffinity(0)))
    parser.add_argument("--brief", action="store_true", help="one line for each failure")
    return parser.parse_args()


def main() -> int:
    arguments = parse_command_line()
    beans = arguments.beans.resolve()
    passes = subprocess.run([str(beans), "passes"], capture_output=True, text=True, check=True).stdout.split()
    builds = [
        (program, options)
        for program in find_programs(arguments.paths)
        for options in (variants(program, arguments.matrix, passes) if arguments.options is None
                        else [arguments.options])
    ]
    failures = 0
    with ThreadPoolExecutor(arguments.jobs) as pool:
        for (program, options), fault in zip(builds,
                                             pool.map(lambda job: check_variant(beans, *job), builds)):
            if fault is not None:
                failures += 1
                shown = " | ".join(fault.splitlines()[:2])[:300] if arguments.brief else fault
                print(f"FAILED {program.name} {shlex.join(options)}: {shown}", flush=True)
    print(f"{len(builds) - failures} of {len(builds)} builds passed")
    return 0 if builds and failures == 0 else 1


if __name__ == "__main__":
    sys.exit(main())
