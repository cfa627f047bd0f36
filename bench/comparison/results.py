"""What a run has measured, and its form as JSON."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path

from .timing import Timing

FORMAT_VERSION = 1


@dataclass
class WorkloadResult:
    name: str
    group: str
    tier: str
    args: list[str]
    runs: dict[str, Timing] = field(default_factory=dict)  # by contender: "beans", "lean", "spawn", ...
    builds: dict[str, Timing] = field(default_factory=dict)
    lean_allocator: str = ""  # the one with which Lean was faster
    stats: dict[str, int] = field(default_factory=dict)  # of `beans build --stats`

    def ratio(self, contender: str) -> float:
        """The contender's time over that of beans as it is by default."""
        return self.runs[contender].seconds / self.runs["beans"].seconds

    def ratios_by_halves(self, contender: str) -> tuple[float, float]:
        """The same from the earlier half of the rounds alone, and from the later."""
        ours, theirs = self.runs["beans"].wall, self.runs[contender].wall
        half = len(ours) // 2
        return min(theirs[:half]) / min(ours[:half]), min(theirs[half:]) / min(ours[half:])

    def is_within_noise(self, contender: str) -> bool:
        """Whether the ranges of the contender's samples and of those of beans overlap."""
        ours, theirs = self.runs["beans"].wall, self.runs[contender].wall
        return min(ours) <= max(theirs) and min(theirs) <= max(ours)


@dataclass
class Figure:
    """A single measured quantity, ready to print."""
    topic: str
    what: str
    value: float
    unit: str


@dataclass(frozen=True)
class Interval:
    ratio: float
    width: float  # to either side, as a share of the ratio

    def __str__(self) -> str:
        return f"{self.ratio:.2f} ±{self.width:.1%}"


@dataclass
class Costs:
    """One workload's time in each variant, over its time by default."""
    name: str
    counts: int
    rounds: int
    ratios: dict[str, Interval]


@dataclass
class OnRanks:
    """One workload on one rank and on two, with one worker each. Times are in seconds."""
    name: str
    rounds: int
    speed_ups: dict[str, tuple[float, float]]  # by library: with start-up, and without
    work: float
    span: float
    work_away: float  # this and the rest: what rank 1 did, got and gave
    tasks_away: int
    bytes_out: int
    bytes_back: int


@dataclass
class Results:
    machine: str
    workers: int
    rounds: int
    versions: dict[str, str]
    skipped: list[str]
    workloads: list[WorkloadResult] = field(default_factory=list)
    figures: list[Figure] = field(default_factory=list)
    costs: list[Costs] = field(default_factory=list)
    ranks: list[OnRanks] = field(default_factory=list)

    def having(self, contender: str) -> list[WorkloadResult]:
        return [w for w in self.workloads if contender in w.runs]

    def take_in(self, other: "Results") -> None:
        """Adds what another run has measured, in the place of what this one has on the same subjects."""
        names, topics = {w.name for w in other.workloads}, {figure.topic for figure in other.figures}
        self.workloads = [w for w in self.workloads if w.name not in names] + other.workloads
        self.figures = [figure for figure in self.figures if figure.topic not in topics] + other.figures
        self.costs = list({costs.name: costs for costs in self.costs + other.costs}.values())
        self.ranks = list({one.name: one for one in self.ranks + other.ranks}.values())

    def save(self, path: Path) -> None:
        path.write_text(json.dumps({"version": FORMAT_VERSION, **asdict(self)}, indent=1) + "\n", "utf-8")


def load(path: Path) -> Results:
    data = json.loads(path.read_text("utf-8"))
    if not isinstance(data, dict) or data.pop("version", None) != FORMAT_VERSION:
        raise ValueError(f"{path} does not hold results in format {FORMAT_VERSION}")
    results = Results(**data)
    results.figures = [Figure(**figure) for figure in data["figures"]]
    results.ranks = [OnRanks(**one) for one in data.get("ranks", [])]
    results.costs = []
    for costs in data.get("costs", []):
        costs["ratios"] = {name: Interval(**interval) for name, interval in costs["ratios"].items()}
        results.costs.append(Costs(**costs))
    results.workloads = []
    for workload in data["workloads"]:
        for kind in ("runs", "builds"):
            workload[kind] = {name: Timing(**samples) for name, samples in workload[kind].items()}
        results.workloads.append(WorkloadResult(**workload))
    return results
