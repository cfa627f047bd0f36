"""Seeded Lean programs with effects, which end under Lean with any number of pool threads.

A program is a tree of the jobs in effect_parts.lean, beside tasks that never end. It is told the number
of threads, and leaves one for its jobs, and one more for each *holder*: a task that keeps its thread
while it waits for another. If the pool is too small for that, the holders are dedicated. Once the
pool is full, only main, dedicated tasks and tasks that have started do anything that matters.
"""

import random
from dataclasses import dataclass
from pathlib import Path

PARTS = Path(__file__).with_name("effect_parts.lean")
DEDICATED = "9"
SHAPES = 18  # of `busy`
RELEASING = ["byWait", "byGet", "byPromise", "byContinuation", "byBind"]
HOLDING = ["byHasFinished", "byRef", "byNaps", "byWaitAny", "byCondvar", "byTryRecv"]


@dataclass(frozen=True)
class Job:
    text: str
    value: int
    holds: bool = False  # it keeps its own thread while it waits for another task


@dataclass(frozen=True)
class Program:
    text: str
    output: str


class Generator:
    def __init__(self, seed: int) -> None:
        self.seed = seed
        self.random = random.Random(seed)
        self.holders = 0
        self.pool_is_full = False
        self.lines: list[str] = []
        self.values: list[int] = []

    def chance(self, share: float) -> bool:
        return self.random.random() < share

    def flag(self) -> str:
        return self.random.choice(["true", "false"])

    def pool_priority(self) -> str:
        return self.random.choice(["0", "0", "0", "1", "4", "8"])

    def priority(self, holds: bool = False) -> str:
        if self.pool_is_full or self.chance(0.15):
            return DEDICATED
        if not holds:
            return self.pool_priority()
        self.holders += 1
        return f"(pool.ifRoom needs {self.pool_priority()})"

    def lone_job(self) -> Job:
        number = self.random.choice([1, 100, 50000]) + self.random.randrange(100)
        if self.chance(0.3):
            return Job(f"(nap {self.random.randint(1, 2)} {number})", number)
        return Job(f"(compute {number})", number * (number - 1) // 2 % 1009)

    def group_job(self) -> Job:
        tasks, rounds = self.random.randint(1, 3), self.random.randint(1, 12)
        kind = self.random.randrange(3 if self.pool_is_full else 5)
        if kind == 0:
            return Job(f"(locked {self.priority()} {tasks} {rounds} {int(self.chance(0.3))})", tasks * rounds)
        if kind == 1:
            return Job(f"(chained {self.priority()} {rounds} {self.flag()})", rounds)
        if kind == 2:
            return Job(f"(pollPure {self.priority()} {rounds})", rounds + 1, holds=True)
        if kind == 3:
            return Job(f"(forked {tasks + 1})", 2 ** (tasks + 1))
        capacity = self.random.choice(["none", "(some 0)", "(some 1)", "(some 4)"])
        return Job(f"(piped {self.priority()} {tasks} {rounds} {capacity})",
                   tasks * rounds * (rounds - 1) // 2)

    def job(self, depth: int) -> Job:
        if depth == 0:
            return self.lone_job() if self.chance(0.6) else self.group_job()
        inner = self.job(self.random.randrange(depth))
        kind = self.random.choices(["release", "hold", "both", "together", "watched"], [4, 4, 1, 2, 1])[0]
        if kind == "watched":
            return Job(f"(watched {self.priority(holds=True)} {inner.text})", inner.value, inner.holds)
        if kind == "both":
            other = self.job(depth - 1)
            return Job(f"(both {inner.text} {other.text})", inner.value + other.value,
                       inner.holds or other.holds)
        if kind == "together":
            jobs = [inner, *(self.job(depth - 1) for _ in range(self.random.randint(1, 2)))]
            listed = ", ".join(f"({self.priority(job.holds)}, {job.text})" for job in jobs)
            return Job(f"(together [{listed}])", sum(job.value for job in jobs))
        way = self.random.choice(HOLDING if kind == "hold" else RELEASING)
        return Job(f"({way} {self.priority(inner.holds)} {inner.text})", inner.value, kind == "hold")

    def add(self, action: str, job: Job) -> None:
        self.lines.append(f"{action} {job.text}")
        self.values.append(job.value)

    def add_hogs(self, count: str, priority: str) -> None:
        shapes = [self.random.randrange(SHAPES) for _ in range(self.random.randint(1, 2))]
        self.lines.append(f"hogs pool ({count}) {priority} {self.flag()} {shapes}")

    def add_ending(self, job: Job, priority: str) -> None:
        if self.chance(0.4):
            return self.add("finish", job)
        self.add(f"watchdog {priority}", job)
        if self.pool_is_full:
            self.add_hogs("pool.threads", "0")  # these come after it, by priority and by spawn
        self.lines.append(f"hang {self.random.randrange(SHAPES)}")

    def without_hogs(self) -> None:
        for _ in range(self.random.randint(1, 3)):
            self.add("report", self.job(3))

    def beside_hogs(self) -> None:
        self.add_hogs("pool.spare needs", self.pool_priority())
        if self.chance(0.2):
            self.add_hogs("1", DEDICATED)
        if self.chance(0.5):
            self.add("report", self.job(2))
        job = self.job(3)
        self.add_ending(job, self.priority(job.holds))

    def on_the_last_thread(self) -> None:
        self.add_hogs("pool.threads - 1", self.pool_priority())
        self.pool_is_full = True
        self.add_ending(self.job(1), self.pool_priority())

    def with_a_full_pool(self) -> None:
        self.pool_is_full = True
        woken = [self.job(self.random.randrange(2)) for _ in range(self.random.randint(1, 2))]
        for index, job in enumerate(woken):
            self.lines.append(f"let gate{index} ← gated {self.pool_priority()} {self.flag()} {job.text}")
        self.add_hogs(f"pool.threads + {self.random.choice([0, 1, 50])}", self.pool_priority())
        self.add("report", self.lone_job())
        total = Job("(both gate0 gate1)" if len(woken) == 2 else "gate0", sum(job.value for job in woken))
        self.add_ending(total, DEDICATED)

    def program(self) -> Program:
        plans = [self.without_hogs, self.beside_hogs, self.on_the_last_thread, self.with_a_full_pool]
        self.random.choices(plans, [2, 5, 1, 2])[0]()
        lines = [f"let needs := {1 + self.holders}", *self.lines]
        head = f"@[noinline] def program{self.seed} (pool : Pool) : IO Unit := do\n"
        return Program(head + "".join(f"  {line}\n" for line in lines),
                       "".join(f"{value}\n" for value in self.values))


def generate(seed: int) -> Program:
    return Generator(seed).program()


def generate_file(seeds: range) -> str:
    """Its arguments are a seed and the number of pool threads."""
    table = ", ".join(f"program{seed}" for seed in seeds)
    main = f"""def main (args : List String) : IO Unit := do
  let pool : Pool := {{ threads := args[1]!.toNat!, kept := ← IO.mkRef [] }}
  let programs : Array (Pool → IO Unit) := #[{table}]
  programs[args[0]!.toNat! - {seeds.start}]! pool
  pool.kept.set []  -- until here they must stay
"""
    return "\n".join([PARTS.read_text(encoding="utf-8"), *(generate(seed).text for seed in seeds), main])
