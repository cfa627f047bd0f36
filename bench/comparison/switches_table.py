"""Each pass and each heuristic of the scheduler, with programs of the kind that it is for."""

from dataclasses import dataclass

DENSE = "dense 640 40"
DERIV = "deriv 8 20"
FIB = "fork_fib 34 1"
LISTS = "list_ops 100000 24"
LOGS = "log_pipeline 50000 100"
NBODY = "nbody 16 150000"
PARSER = "parser 5000 6"
QSORT = "qsort 1000000 2"
RBMAP = "rbmap 200000 5"
RAYS = "par_raytrace 1000 16"
SCRIPT = "script_eval 700"
SHARED_MAP = "par_shared_map 200000 16 3000"
TREES = "binarytrees 17 131072"
UNION = "unionfind 100000 12"
WORDS = "word_index 70000"

PASSES = {
    "dead-code": [PARSER],
    "unwrap": [PARSER, UNION, LOGS],
    "simplify": [PARSER],
    "cse": [SCRIPT, NBODY],
    "closed-terms": [RAYS, LOGS],
    "lazy-lets": [SCRIPT, LOGS],
    "arity": [PARSER],
    "inline": [RBMAP],
    "push-apply": [PARSER, UNION],
    "specialize": [NBODY],
    "sink": [PARSER, RBMAP],
    "join-points": [PARSER, UNION],
    "dead-arms": [UNION, NBODY],
    "single-use": [LOGS],
    "parameters": [PARSER, NBODY],
    "unpack": [NBODY, UNION],
    "word-arithmetic": ["words 3000000"],
    "narrow-holds": [LOGS],
    "early-release": ["grid 1000"],
    "static-literals": [DERIV, SCRIPT],
    "forks": [FIB],
    "ownership-versions": [SHARED_MAP],
    "trmc": [LISTS],
    "early-projections": [UNION],
    "borrow": [RAYS],
    "borrowed-results": ["lookups 2000000"],
    "reuse": [RBMAP],
    "specialise-drops": [RBMAP],
    "specialise-reuse": [RBMAP],
    "parents-first": [TREES],
    "uniqueness": [QSORT, UNION],
    "base-cases": [FIB, TREES],
    "polls": [QSORT, RAYS],
    "small-numbers": [QSORT],
    "late-loads": [RBMAP, DERIV],
    "version-loops": [DENSE],
    "dead-slots": [RBMAP, PARSER],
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
    Heuristic("A thief rests after tiny tasks", "runtime/scheduler/stealing.cpp",
              "if (has_paid || victim", "if (true || victim", (FLAT,)),
    Heuristic("A thief waits for its answer", "runtime/scheduler/stealing.cpp",
              "kAnswerTime{10}", "kAnswerTime{0}", ("grid_bfs 1200", "spawn_flat 50000 2000 2")),
    Heuristic("A loop's tasks go in batches", "runtime/tasks/sharing.cpp",
              "in_batch = stealing_pays()", "in_batch = false", ("spawn_flat 50000 2000 2",)),
    Heuristic("They go from the middle of the list", "runtime/tasks/sharing.cpp",
              "if (length < kLongList ||", "if (true ||", (FLAT, "spawn_flat 50000 2000 2")),
    Heuristic("A task spins before it parks", "runtime/scheduler/strand.cpp",
              "kStrandSpin{5}", "kStrandSpin{0}", ("grid_bfs 1200", LOGS)),
    Heuristic("A `get` spins to keep tasks private", "runtime/tasks/task.cpp",
              "if (!finishes_soon(task))", "if (true)", (FLAT, "fork_tree 21 0 3")),
    Heuristic("A continuation runs next, unqueued", "runtime/tasks/task.cpp",
              "return owns_strand_ && next_", "return false && next_", ("wavefront 250 32",)),
    Heuristic("A chain hands results on unmarked", "runtime/tasks/task.cpp",
              "if (!owns_strand_ || synchronous_", "if (true || synchronous_", ("pipeline 200000 300000 4",)),
    Heuristic("A lock's waiter backs off", "runtime/tasks/fiber_lock.cpp",
              "if (detail::schedule_is_hooked()) break;", "break;", ("counter 300000",)),
    Heuristic("A reader spins for a writer", "runtime/tasks/ref.cpp",
              "kSpinTime{1}", "kSpinTime{0}", ("counter 300000", "shared_table 18000")),
]
