"""What the tests of several ranks share. Every job stays on this machine's shared memory and loopback."""

import json
import shutil
import unittest

from harness import ROOT, CommandTest

TRAVELLERS = ROOT / "tests" / "ranks" / "travellers.lean"
LIBRARIES = ("openmpi", "mpich")
LOCAL = {"OMPI_ALLOW_RUN_AS_ROOT": "1", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1", "OMPI_MCA_pml": "ob1",
         "OMPI_MCA_btl": "self,vader", "OMPI_MCA_oob_tcp_if_include": "lo",
         "OMPI_MCA_hwloc_base_binding_policy": "none", "PRTE_MCA_hwloc_default_binding_policy": "none",
         "HYDRA_LAUNCHER": "fork", "HYDRA_IFACE": "lo", "UCX_TLS": "self,sm", "BEANS_WORKERS": "1"}


@unittest.skipUnless(all(shutil.which(f"mpicc.{name}") for name in LIBRARIES),
                     "needs Debian's Open MPI and MPICH")
class RanksTest(CommandTest):
    def on_ranks(self, ranks, *arguments, library="mpich", workers=1, **options):
        return self.beans("run", "--ranks", ranks, "-j", workers, *arguments,
                          BEANS_MPICC=f"mpicc.{library}", **options)

    def checked(self, ranks, *arguments, **options):
        """A run on the checked heap, and its statistics. No rank may leak."""
        run = self.on_ranks(ranks, "--stats", "--check-heap", *arguments,
                            BEANS_STATS_FILE="stats.json", **options)
        stats = json.loads((self.directory / "stats.json").read_text(encoding="utf-8"))
        self.assertEqual([rank["leaked"] for rank in stats["ranks"]], [0] * ranks)
        return run, stats

    def build_for(self, mpicc, source, name="program"):
        self.beans("build", "--mpi", source, "-o", name, BEANS_MPICC=str(mpicc))
        return self.directory / name
