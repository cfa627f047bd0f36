"""A rank is killed at a random moment. BEANS_TEST_KILLS says in how many runs."""

import os
import random
import signal
import subprocess
import time
import unittest
from contextlib import suppress
from pathlib import Path

import ranks
from ranks import LOCAL, TRAVELLERS

RESILIENT = os.environ.get("BEANS_TEST_RESILIENT_MPI")
KILLS = int(os.environ.get("BEANS_TEST_KILLS", 10))


class Loss(ranks.RanksTest):
    def run_and_kill(self, launcher, program, kind, victim, delay):
        rank = self.write_script("rank",
                                 '#!/bin/sh\necho $$ > pid$PMI_RANK$OMPI_COMM_WORLD_RANK\nexec "$@"\n')
        command = ["timeout", "--kill-after=5", "40", *launcher, "-n", "4", "-host", "localhost:4",
                   rank, program, kind]
        with subprocess.Popen(command, cwd=self.directory, env=os.environ | LOCAL, text=True,
                              stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
                              stderr=subprocess.PIPE) as job:
            first_line = job.stdout.readline()  # the job has started
            process = os.pidfd_open(int((self.directory / f"pid{victim}").read_text()))
            time.sleep(delay)
            with suppress(ProcessLookupError):  # the job is over
                signal.pidfd_send_signal(process, signal.SIGKILL)
            os.close(process)
            output, errors = first_line + job.stdout.read(), job.stderr.read()
        self.assertNotIn(job.returncode, (124, -signal.SIGKILL), "it hangs")
        return job.returncode, output, errors

    @unittest.skipUnless(RESILIENT, "BEANS_TEST_RESILIENT_MPI is not set; see scripts/install-resilient-mpi")
    def test_the_job_goes_on(self):
        program = self.build_for(Path(RESILIENT) / "mpicc", TRAVELLERS)
        launcher = [Path(RESILIENT) / "mpiexec", "--with-ft", "ulfm"]
        expected = {kind: self.beans("run", TRAVELLERS, kind).stdout
                    for kind in ("recursion", "table", "continuations")}
        chance = random.Random(1)
        noticed = 0
        for _ in range(KILLS):
            kind = chance.choice(list(expected))
            _, output, errors = self.run_and_kill(launcher, program, kind, chance.randint(1, 3),
                                                  chance.uniform(0, 0.15))
            self.assertEqual(output, expected[kind], errors)
            noticed += "the job goes on without it" in errors
        self.assertGreater(noticed, 0)
        _, output, errors = self.run_and_kill(launcher, program, "sleep", 0, 0)
        self.assertIn("has lost rank 0", errors)

    def test_elsewhere_it_ends_with_an_error(self):
        for library in ranks.LIBRARIES:
            program = self.build_for(f"mpicc.{library}", TRAVELLERS)
            status, _, _ = self.run_and_kill([f"mpiexec.{library}"], program, "sleep", 2, 0)
            self.assertNotEqual(status, 0)
