"""Each pass and each heuristic of the scheduler, with programs of the kind that it is for."""

from dataclasses import dataclass

RBMAP = "rbmap 200000 5"
TREES = "binarytrees 17 131072"
UNION = "unionfind 100000 12"

# Not among them: the passes that make a program compute and free what it does in Lean, and those that
# shorten its build.
PASSES = {
    "dead-code": [UNION],
    "unwrap": ["actions 24"],
    "arity": ["handlers 20000000"],
    "inline": [RBMAP],
    "push-apply": [UNION],
    "specialize": ["nbody 16 150000"],
    "sink": [RBMAP],
    "join-points": [UNION],
    "dead-arms": ["actions 23 built"],
    "parameters": ["parser 5000 6"],
    "unpack": ["word_index 70000"],
    "word-arithmetic": ["words 3000000"],
    "early-release": ["grid 1000"],
    "static-literals": ["deriv 8 20"],
    "forks": ["fork_fib 34 1"],
    "ownership-versions": ["const_fold 16 48", "list_ops 100000 24"],
    "trmc": ["list_ops 100000 24"],
    "early-projections": [UNION],
    "borrow": ["par_raytrace 1000 16"],
    "borrowed-results": ["lookups 2000000"],
    "reuse": [RBMAP],
    "specialise-drops": [RBMAP],
    "specialise-reuse": [RBMAP],
    "parents-first": [TREES],
    "uniqueness": [UNION],
    "base-cases": [TREES],
    "polls": ["par_raytrace 1000 16"],
    "small-numbers": ["nqueens 12"],
    "late-loads": [RBMAP],
    "version-loops": ["dense 640 40"],
    "dead-slots": ["--interpret dense 200 10"],
}


@dataclass(frozen=True)
class Heuristic:
    name: str
    file: str
    on: str  # occurs once in the file
    off: str
    calls: tuple[str, ...]


FLAT = "spawn_flat 500000 50 1"
HEURISTICS = [
    Heuristic("A fork prefetches around its capture", "include/beans/abi/fork.h",
              "if (is_small(capture)) return;", "return;", ("fork_tree 21 0 3",)),
    Heuristic("A thief rests after tiny tasks", "runtime/scheduler/stealing.cpp",
              "if (has_paid || victim", "if (true || victim", (FLAT,)),
    Heuristic("A thief waits for its answer", "runtime/scheduler/stealing.cpp",
              "kAnswerTime{10}", "kAnswerTime{0}", ("spawn_flat 50000 2000 2",)),
    Heuristic("A loop's tasks go in batches", "runtime/tasks/sharing.cpp",
              "in_batch = stealing_pays()", "in_batch = false", ("spawn_flat 50000 2000 2",)),
    Heuristic("They go from the middle of the list", "runtime/tasks/sharing.cpp",
              "if (length < kLongList ||", "if (true ||", ("spawn_flat 50000 2000 2",)),
    Heuristic("A `get` spins to keep tasks private", "runtime/tasks/task.cpp",
              "if (!finishes_soon(task))", "if (true)", ("spawn_flat 50000 2000 2",)),
    Heuristic("A continuation runs next, unqueued", "runtime/tasks/task.cpp",
              "return owns_strand_ && next_", "return false && next_", ("chain 300000 10",)),
    Heuristic("A chain hands results on unmarked", "runtime/tasks/task.cpp",
              "if (!owns_strand_ || synchronous_", "if (true || synchronous_", ("chain 10000 3000",)),
    Heuristic("A lock's waiter backs off", "runtime/tasks/fiber_lock.cpp",
              "if (detail::schedule_is_hooked()) break;", "break;", ("counter 300000",)),
    Heuristic("A reader spins for a writer", "runtime/tasks/ref.cpp",
              "kSpinTime{1}", "kSpinTime{0}", ("shared_table 18000",)),
]
