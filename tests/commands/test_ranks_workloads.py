"""Every parallel workload prints the same on 1, 2 and 4 ranks of either library, and leaks nothing."""

import csv

import ranks
from harness import WORKLOADS


class Workloads(ranks.RanksTest):
    def test_output_and_leaks(self):
        with open(WORKLOADS / "workloads.tsv", encoding="utf-8") as table:
            rows = [row for row in csv.DictReader(table, delimiter="\t") if row["group"] != "seq"]
        travelled = 0
        for row in rows:
            expected = (WORKLOADS / f"{row['name']}.small.out").read_text(encoding="utf-8")
            program = (WORKLOADS / f"{row['name']}.lean", *row["small_args"].split())
            for library in ranks.LIBRARIES:
                for count in (1, 2, 4):
                    with self.subTest(row["name"], library=library, ranks=count):
                        run, stats = self.checked(count, *program, library=library, BEANS_TRAVEL="always")
                        self.assertEqual((run.stdout, run.stderr), (expected, ""))
                        travelled += stats["ranks"][0]["tasks_sent"]
        self.assertGreater(travelled, 0)
