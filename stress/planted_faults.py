#!/usr/bin/env python3
"""Measures the power of the checks: plants one fault at a time in a copy of the source, and shows
which check catches it. It exits with 1 unless every fault is caught in every try.
"""

import argparse
import re
import shutil
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
CHECK_SECONDS = 120
REPORT = re.compile(r"ThreadSanitizer: [a-zA-Z -]*[a-zA-Z]|beans: [^,;\n]*|after [a-z-]+: [^\n]*")


@dataclass(frozen=True)
class Check:
    name: str
    target: str
    command: tuple[str, ...]  # relative to the build directory; SEED stands for a number from the try


@dataclass(frozen=True)
class Fault:
    name: str
    file: str
    right: str  # occurs once in the file, white space aside
    wrong: str
    check: Check
    unguard: tuple[str, str, str] | None = None  # file, right and wrong of a guard that would hide it


def scenario(name: str) -> Check:
    return Check(f"TSan, {name}", "scenarios_tsan",
                 ("stress/scenarios_tsan", name, "--rounds", "14", "--seed", "SEED"))


def checked_scenario(name: str) -> Check:
    return Check(f"checked heap, {name}", "scenarios_tsan", (*scenario(name).command, "--check-heap"))


def schedules(name: str) -> Check:
    return Check(f"every schedule, {name}", "schedules", ("stress/schedules", name, "--preemptions", "3"))


def program(name: str) -> Check:
    source = ROOT / "tests" / "programs" / f"{name}.lean"
    return Check(f"checked heap, {name}", "beans", ("bin/beans", "run", "-O0", "--check-heap", str(source)))


COUNT = "runtime/heap/count.cpp"
INLINE_COUNT = "include/beans/abi/count.h"
INLINE_TASK = "include/beans/abi/task.h"
ARRAY = "include/beans/abi/array.h"
WATCH = "runtime/scheduler/watch.cpp"
ADMISSION = "runtime/scheduler/admission.cpp"
TASK = "runtime/tasks/task.cpp"
LAZY = "runtime/tasks/lazy.cpp"
REF = "runtime/tasks/ref.cpp"
LOCK = "runtime/tasks/fiber_lock.cpp"

FAULTS = [
    Fault("captures-not-promoted", TASK, "->source, static_cast<Task*>(task)->value};",
          "->source, hole()};", scenario("shared_captures")),
    Fault("result-not-promoted", TASK, "mark_mt(result);", "", scenario("shared_results")),
    Fault("finish-with-relaxed-order", TASK, "&state, __ATOMIC_RELEASE);", "&state, __ATOMIC_RELAXED);",
          schedules("result_against_late_get")),
    Fault("result-moved-out-of-shared-task", TASK, "return count == 1 || count == -1;",
          "return count == 1 || count < 0;", schedules("two_claims_against_a_worker")),
    Fault("finish-wakes-nobody", TASK, "if (is_awaited) wake(task);", "(void)is_awaited;",
          schedules("park_against_wake")),
    Fault("job-taken-back-too-late", TASK, "if (withdraw(job_of(task))) --task->status.pins;",
          "withdraw(job_of(task)); --task->status.pins;", schedules("claim_against_publish")),
    Fault("drop-ignores-finished-source", TASK,
          "has(task, kAttached) && source->status.state != TaskState::Finished", "has(task, kAttached)",
          schedules("drop_against_start")),
    Fault("shared-result-handed-on-unmarked", TASK, "may_keep(successor) && is_last_handle(task);",
          "may_keep(successor);", schedules("hand_on_against_get")),
    Fault("stored-value-not-promoted", REF, "mark_mt(value); __atomic_store_n(", "__atomic_store_n(",
          scenario("references")),
    Fault("read-counted-after-leaving", REF,
          "schedule_point(); inc(value); __atomic_fetch_sub(&ref->readers, 1, __ATOMIC_RELEASE);",
          "__atomic_fetch_sub(&ref->readers, 1, __ATOMIC_RELEASE); schedule_point(); inc(value);",
          schedules("read_against_overwrite")),
    Fault("thunk-value-not-promoted", LAZY, "mark_mt(result);", "", scenario("thunks")),
    Fault("constant-not-persisted", LAZY, "mark_persistent(value);", "inc_by(value, 1000);",
          scenario("constants")),
    Fault("thunk-evaluated-twice", LAZY, "LazyState::Running) == LazyState::Pending",
          "LazyState::Running) != LazyState::Done", schedules("thunk")),
    Fault("array-elements-not-promoted", "runtime/heap/mark.cpp",
          "return detail::for_each_in_unmarked_elements(object, push);", "return;",
          scenario("array_hand_offs")),
    Fault("store-not-logged", ARRAY, "detail::note_store<T>(array, position);", "",
          scenario("logged_arrays")),
    Fault("swap-not-logged", ARRAY, "detail::note_store<T>(array, right);", "", scenario("logged_arrays")),
    Fault("pop-not-logged", ARRAY, "detail::log_shrinking(array, size);", ";", scenario("logged_arrays")),
    Fault("inline-inc-plain-on-mt", INLINE_COUNT, "BEANS_LIKELY(next > 1)", "BEANS_LIKELY(next != 1)",
          scenario("shared_captures")),
    Fault("inline-dec-does-nothing", INLINE_COUNT, "change_st_count(object, count, -1);",
          "change_st_count(object, count, 0);", checked_scenario("forks")),
    Fault("inline-unique-though-shared", INLINE_COUNT, "BEANS_LIKELY(count == 1)", "BEANS_LIKELY(count >= 1)",
          checked_scenario("random_graph")),
    Fault("inline-reclaim-without-acquire", INLINE_COUNT, "__ATOMIC_ACQUIRE) != -1",
          "__ATOMIC_RELAXED) != -1", schedules("drop_against_reclaim")),
    Fault("inline-get-with-another-handle", INLINE_TASK, "detail::peek_count(task) == 1",
          "detail::peek_count(task) >= 1", checked_scenario("private_gets")),
    Fault("inline-get-leaves-task-listed", INLINE_TASK, "detail::unlink(task->link);", "",
          checked_scenario("private_gets")),
    Fault("plain-decrement-on-mt", COUNT, "__atomic_fetch_add(&object->count, 1, __ATOMIC_ACQ_REL) == -1",
          "object->count++ == -1", scenario("last_drops")),
    Fault("decrement-with-relaxed-order", COUNT, "1, __ATOMIC_ACQ_REL) == -1", "1, __ATOMIC_RELAXED) == -1",
          schedules("last_drops")),
    Fault("last-owner-without-acquire", COUNT, "__atomic_load_n(&object->count, __ATOMIC_ACQUIRE)",
          "__atomic_load_n(&object->count, __ATOMIC_RELAXED)", schedules("last_drops")),
    Fault("borrowed-reference-reclaimed", COUNT, "add_mt_references(object, 1); }",
          "detail::reclaim(object) ? detail::change_st_count(object, 1, 1) : add_mt_references(object, 1); }",
          scenario("shared_captures")),
    Fault("unlock-wakes-nobody", LOCK, ">= kContended) detail::wake(this, 1);", ">= kContended) return;",
          schedules("reference")),
    Fault("early-wake-up-lost", "runtime/scheduler/strand.cpp",
          "strand.wake.compare_exchange_strong(expected, Strand::Wake::Parked, std::memory_order_acq_rel)",
          "(strand.wake = Strand::Wake::Parked, expected == Strand::Wake::Running)",
          schedules("park_against_wake")),
    Fault("lock-never-reserved", LOCK, "phase_of(seen) == kStarving ? kReserved : kFree", "seen * kFree",
          schedules("lock_passes_to_one_that_starves")),
    Fault("no-job-admitted", WATCH, "admit_due_jobs(time);", "",
          schedules("watchdog_starts_on_two_workers")),
    Fault("one-job-too-many-admitted", ADMISSION, "if (census.before < workers) return true;",
          "if (census.before <= workers) return true;", schedules("two_tasks_under_way")),
    Fault("woken-left-with-its-waker", WATCH, "share_woken(seat, overdue);", "share_woken(seat, Time());",
          schedules("woken_runs_beside_its_waker")),
    Fault("lost-offer-not-repeated", WATCH, "repeat_offer(&seat);", ";",
          schedules("private_task_without_wake_ups")),
    Fault("job-starts-before-resting-strand", "runtime/scheduler/dispatch.cpp",
          "seat.may_start ? nullptr : take_due(seat)", "nullptr", schedules("one_task_under_way")),
    Fault("pass-omits-an-inc", "compiler/rc/counts.cpp", "for (; missing > 0; --missing)",
          "for (; missing > 1; --missing)", program("hazards/reset_twice")),
    Fault("reuse-across-sizes", "compiler/rc/reuse.cpp", "offer->words != words",
          "offer->words > words", program("core/reuse_layouts"),
          ("compiler/lir/slots_cells.cpp", "token_uses_[instr.token.index].words != record.words",
           "token_uses_[instr.token.index].words == 0")),
    Fault("lent-argument-also-moved", "compiler/rc/counts.cpp", "use.last && !use.lent &&",
          "use.last &&", program("codegen/lent_and_moved")),
    Fault("published-fork-keeps-borrowing", "compiler/lir/fork_frames.cpp", "out.inc(args[i]);",
          "continue;", program("codegen/forks")),
]


def plant(fault: Fault) -> dict[str, str]:
    """The new text of each file that the fault changes."""
    planted = {}
    for file, right, wrong in filter(None, [(fault.file, fault.right, fault.wrong), fault.unguard]):
        pattern = r"\s*".join(re.escape(word) for word in right.split())
        parts = re.split(pattern, (ROOT / file).read_text())
        if len(parts) != 2:
            sys.exit(f"{fault.name}: `{right}` occurs {len(parts) - 1} times in {file}, and not once")
        planted[file] = wrong.join(parts)
    return planted


def run_tool(*command: str | Path) -> None:
    result = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, check=False)
    if result.returncode != 0:
        sys.exit(result.stdout)


def prepare(work: Path) -> Path:
    """Copies the source with its times, so that a kept directory rebuilds only what has changed."""
    if work.is_relative_to(ROOT) and not work.is_relative_to(ROOT / "build"):
        sys.exit("the work directory must lie outside the source, or under build/")
    shutil.copytree(ROOT, work, ignore=shutil.ignore_patterns("build", ".*"), dirs_exist_ok=True)
    build = work / "build" / "faults"
    if not (build / "build.ninja").exists():
        run_tool("cmake", "-S", work, "-B", build, "-G", "Ninja", "-DCMAKE_BUILD_TYPE=Debug")
    return build


def run_check(check: Check, build: Path, attempt: int) -> str | None:
    """What the check reports, or None if it passes."""
    arguments = [str(attempt * 100 + 1) if word == "SEED" else word for word in check.command[1:]]
    result = subprocess.run([build / check.command[0], *arguments], capture_output=True, text=True,
                            errors="replace", timeout=CHECK_SECONDS, check=False)
    if result.returncode == 0:
        return None
    report = REPORT.search(result.stderr)
    return report.group().removeprefix("beans: ") if report else f"exit status {result.returncode}"


def measure(fault: Fault, work: Path, build: Path, tries: int) -> bool:
    planted = plant(fault)
    try:
        for file, text in planted.items():
            (work / file).write_text(text)
        run_tool("cmake", "--build", build, "--target", fault.check.target)
    finally:
        for file in planted:
            (work / file).write_text((ROOT / file).read_text())
    reports = [report for attempt in range(tries) if (report := run_check(fault.check, build, attempt))]
    print(f"| {fault.name} | {fault.check.name} | {len(reports)} of {tries} | {next(iter(reports), '')} |",
          flush=True)
    return len(reports) == tries


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("faults", nargs="*", help="those to plant (default: all)")
    parser.add_argument("--tries", type=int, default=5)
    parser.add_argument("--work", type=Path, help="build here, and keep the build for the next time")
    parser.add_argument("--list", action="store_true", help="only name the faults, and see that each fits")
    options = parser.parse_args()
    if unknown := set(options.faults) - {fault.name for fault in FAULTS}:
        parser.error(f"no such fault: {', '.join(sorted(unknown))}")
    faults = [fault for fault in FAULTS if not options.faults or fault.name in options.faults]
    for fault in faults:
        plant(fault)
    if options.list:
        print("\n".join(fault.name for fault in faults))
        return 0

    with tempfile.TemporaryDirectory(prefix="beans-faults-") as scratch:
        work = (options.work or Path(scratch)).resolve()
        build = prepare(work)
        for check in dict.fromkeys(fault.check for fault in faults):
            run_tool("cmake", "--build", build, "--target", check.target)
            if report := run_check(check, build, 0):
                sys.exit(f"{check.name} fails with no fault planted: {report}")
        print("| Fault | Check | Caught | Report |\n|---|---|---|---|")
        caught = [measure(fault, work, build, options.tries) for fault in faults]
    return 0 if all(caught) else 1


if __name__ == "__main__":
    sys.exit(main())
