"""Library functions that Lean makes independent of their operand's size are so here, by event counts."""

import json
from pathlib import Path

from harness import CommandTest

CASES = Path(__file__).with_name("library_costs.lean")
SIZE = 3000
ROUNDS = 40
# Room for a few paths down a tree, and far less than one event for each element.
MOST_EVENTS = SIZE // 10
# A copy of a text is one allocation however long it is, so these may make none.
ALLOCATE_NOTHING = ("bytes", "slice order")


class LibraryCosts(CommandTest):
    def events(self, case: str, rounds: int) -> dict[str, int]:
        self.execute("./costs", case, SIZE, rounds, BEANS_STATS_FILE="stats.json")
        counts: dict[str, int] = json.loads((self.directory / "stats.json").read_text(encoding="utf-8"))
        self.assertEqual(counts["leaked"], 0)
        return counts

    def test_a_round_neither_walks_nor_copies_its_operand(self) -> None:
        self.beans("build", "--stats", "-O0", CASES, "-o", "costs")
        cases = self.execute("./costs").stdout.splitlines()
        self.assertLess(set(ALLOCATE_NOTHING), set(cases))
        for case in cases:
            with self.subTest(case):
                few, many = self.events(case, ROUNDS), self.events(case, 2 * ROUNDS)
                each = {name: (many[name] - few[name]) / ROUNDS
                        for name in ("allocs", "reuses", "plain_ops", "copied_bytes")}
                self.assertLess(sum(each.values()), MOST_EVENTS, each)
                if case in ALLOCATE_NOTHING:
                    self.assertEqual(each["allocs"], 0)
