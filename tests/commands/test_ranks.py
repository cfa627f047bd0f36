"""A program on several ranks behaves as it does alone."""

import json
import os
import subprocess
from pathlib import Path

import ranks
from harness import BEANS, HELLO, ROOT
from ranks import LIBRARIES, LOCAL, TRAVELLERS


class Travel(ranks.RanksTest):
    def compare(self, kind, count=3, **options):
        alone = self.beans("run", TRAVELLERS, kind)
        run, stats = self.checked(count, TRAVELLERS, kind, BEANS_TRAVEL="always", **options)
        self.assertEqual(run.stdout, alone.stdout)
        self.assertCountEqual(run.stderr.splitlines(), alone.stderr.splitlines())
        return stats

    def test_tasks_that_travel(self):
        for kind in ("values", "recursion", "continuations", "initialized", "reports", "arrays"):
            for library, workers in zip(LIBRARIES, (1, 2)):
                with self.subTest(kind, library=library):
                    stats = self.compare(kind, library=library, workers=workers)
                    self.assertGreater(stats["ranks"][0]["tasks_sent"], 0)

    def test_a_stolen_task_is_stolen_from(self):
        self.assertGreater(sum(rank["tasks_sent"] for rank in self.compare("recursion")["ranks"][1:]), 0)

    def test_a_large_value_travels_once(self):
        first = self.compare("table", count=2)["ranks"][0]
        self.assertGreater(first["tasks_sent"], 2)
        self.assertEqual(first["bytes_sent"] // (8 * 200000), 1)

    def test_tasks_that_stay_say_why_and_where(self):
        for kind in ("range", "reference", "reaches_effects", "effects", "task"):
            with self.subTest(kind):
                stats = self.compare(kind)
                self.assertEqual(stats["ranks"][0]["tasks_sent"], 0)
                self.assertEqual({stay["reason"] for stay in stats["stayed_home"]}, {kind})
        report = self.on_ranks(2, "--stats", "--check-heap", TRAVELLERS, "reference").stderr
        self.assertRegex(report, r"travellers.lean:11:\d+ \(in many\): it or its result holds a reference")

    def test_the_trace_shows_each_rank(self):
        self.on_ranks(2, TRAVELLERS, "recursion", BEANS_TRACE="trace.json", BEANS_TRAVEL="always")
        trace = json.loads((self.directory / "trace.json").read_text(encoding="utf-8"))
        away = [event for event in trace["traceEvents"] if event.get("cat") == "away"]
        self.assertEqual({event["pid"] for event in away}, {2})
        self.assertEqual(len(away), trace["otherData"]["ranks"][0]["tasks_sent"])
        self.assertTrue(all(event["args"]["bytes"] > 0 for event in away))


class Ends(ranks.RanksTest):
    def test_arguments_input_and_status(self):
        words = ("echo", ":", "", "-n", "--help", "a b", "+")
        alone = self.beans("run", TRAVELLERS, *words, stdin="line\n", status=3)
        for library in LIBRARIES:
            run = self.on_ranks(2, TRAVELLERS, *words, stdin="line\n", status=3, library=library)
            self.assertEqual((run.stdout, run.stderr), (alone.stdout, ""))

    def test_rank_0_has_the_real_streams(self):
        line = "x" * 1000000 + "\n"
        for library in LIBRARIES:
            run = self.on_ranks(2, TRAVELLERS, "echo", stdin=line, status=3, library=library)
            self.assertTrue(run.stdout.endswith(line))
            full = self.execute("sh", "-c", '"$@" > /dev/full', "sh", BEANS, "run", "--ranks", 2, TRAVELLERS,
                                "echo", status=1, BEANS_MPICC=f"mpicc.{library}")
            self.assertIn("no space left", full.stderr.lower())

    def test_the_launcher_of_another_library_is_an_error(self):
        run = self.on_ranks(2, TRAVELLERS, "echo", status=1, BEANS_MPIEXEC="mpiexec.openmpi")
        self.assertEqual(run.stdout, "")
        self.assertIn("use the launcher of the library", run.stderr)

    def test_early_ends(self):
        for kind, status in (("exit", 7), ("deadlock", 1), ("overflow", 1)):
            alone = self.beans("run", TRAVELLERS, kind, status=status, BEANS_WORKERS="1")
            for library in LIBRARIES:
                with self.subTest(kind, library=library):
                    run = self.on_ranks(2, TRAVELLERS, kind, status=status, library=library)
                    self.assertEqual((run.stdout, run.stderr), (alone.stdout, alone.stderr))

    def launch(self, *words, **options):
        return self.execute("mpiexec.mpich", *words, **LOCAL, **options)

    def test_different_executables_refuse_to_start(self):
        one = self.build_for("mpicc.mpich", self.write("one.lean", HELLO), "one")
        self.write("other.lean", HELLO.replace("hello", "hallo"))
        other = self.build_for("mpicc.mpich", "other.lean", "other")
        self.assertEqual(self.launch("-n", 2, one).stdout, "hello\n")
        run = self.launch("-n", 1, one, ":", "-n", 1, other, status=1)
        self.assertEqual(run.stdout, "")
        self.assertIn("rank 1 runs another executable", run.stderr)

    def test_a_rank_that_never_starts_is_an_error(self):
        program = self.build_for("mpicc.mpich", self.write("one.lean", HELLO))
        run = self.execute("sh", "-c", '! mpiexec.mpich -n 1 "$0" : -n 1 sleep 60', program,
                           BEANS_START_SECONDS="1", **LOCAL)
        self.assertIn("not all ranks have started in time", run.stderr)

    def test_a_damaged_message_is_an_error(self):
        program = self.build_for("mpicc.openmpi", TRAVELLERS)
        self.execute("mpicc.openmpi", "-shared", "-fPIC", ROOT / "tests" / "ranks" / "damage.c",
                     "-o", "damage.so")
        for damage in ("CUT=1", "FLIP=1"):
            run = self.execute("mpiexec.openmpi", "-n", 2, "-host", "localhost:2", "env", damage,
                               f"LD_PRELOAD={self.directory}/damage.so", program, "recursion",
                               status=1, **LOCAL)
            self.assertIn("rank 1 cannot read a message from rank 0: it is cut short or damaged", run.stderr)

    def test_an_idle_rank_sleeps(self):
        """Counts the times that the courier of rank 1 is found asleep. One that spins never is."""
        program = self.build_for("mpicc.mpich", TRAVELLERS)
        rank = self.write_script("rank", '#!/bin/sh\necho $$ > pid$PMI_RANK\nexec "$@"\n')
        with subprocess.Popen(["mpiexec.mpich", "-n", "2", rank, program, "sleep"], cwd=self.directory,
                              env=os.environ | LOCAL, stdout=subprocess.PIPE, text=True) as job:
            self.assertEqual([job.stdout.readline(), job.stdout.readline()], ["initialized\n", "asleep\n"])
            stat = Path("/proc") / (self.directory / "pid1").read_text().strip() / "stat"
            states = [stat.read_text().rpartition(")")[2].split()[0] for _ in range(5000)]
        self.assertGreater(states.count("S"), 100)


class WithoutMpi(ranks.RanksTest):
    def test_an_ordinary_program_has_no_trace_of_it(self):
        self.beans("build", self.write("hello.lean", HELLO), "-o", "hello")
        for command in (("nm", "--demangle"), ("readelf", "--dynamic")):
            self.assertNotRegex(self.execute(*command, "hello").stdout, "MPI_|libmpi|Courier|catalogue")

    def test_it_says_what_to_install(self):
        run = self.beans("build", "--mpi", self.write("hello.lean", HELLO), "-o", "hello", status=1,
                         BEANS_MPICC="no-mpicc")
        self.assertIn("apt install libopenmpi-dev", run.stderr)

    def test_what_cannot_run_on_ranks(self):
        self.assertIn("is C++", self.on_ranks(2, self.write("a.cpp", "int main() {}"), status=1).stderr)
        self.assertIn("excludes", self.on_ranks(2, "--interpret", "a.lean", status=2).stderr)
        self.assertIn("0 is not from 1", self.on_ranks(0, "a.lean", status=2).stderr)
