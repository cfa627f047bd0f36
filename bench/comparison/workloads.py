"""The workloads, as bench/workloads/workloads.tsv lists them."""

import csv
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
DIRECTORY = ROOT / "bench" / "workloads"


@dataclass(frozen=True)
class Workload:
    name: str
    group: str
    tier: str
    args: tuple[str, ...]
    expected: bytes

    @property
    def source(self) -> Path:
        return DIRECTORY / f"{self.name}.lean"

    def by_hand(self, extension: str) -> Path:
        return DIRECTORY / "by_hand" / f"{self.name}.{extension}"

    @property
    def has_tasks(self) -> bool:
        return self.group != "seq"


def load(size: str) -> list[Workload]:
    """Every workload, with the arguments and the output of `size`: "small" or "bench"."""
    with open(DIRECTORY / "workloads.tsv", newline="", encoding="utf-8") as table:
        return [
            Workload(row["name"], row["group"], row["tier"], tuple(row[f"{size}_args"].split()),
                     (DIRECTORY / f"{row['name']}.{size}.out").read_bytes())
            for row in csv.DictReader(table, delimiter="\t")
        ]


def select(workloads: list[Workload], words: list[str]) -> list[Workload]:
    """Those whose name, group or tier is among `words`; all of them if there is no word."""
    unknown = set(words).difference(*({w.name, w.group, w.tier} for w in workloads))
    if unknown:
        raise ValueError(f"no workload, group or tier is called {', '.join(sorted(unknown))}")
    return [w for w in workloads if not words or {w.name, w.group, w.tier}.intersection(words)]
