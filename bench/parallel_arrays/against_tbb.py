#!/usr/bin/env python3
"""Times the Parallel module beside oneTBB's parallel algorithms, interleaved, and checks their results."""

import argparse
import statistics
import subprocess
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

HERE = Path(__file__).resolve().parent


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--beans", default=str(HERE.parents[1] / "build" / "release" / "bin" / "beans"))
    parser.add_argument("--size", type=int, default=5_000_000)
    parser.add_argument("--rounds", type=int, default=7)
    arguments = parser.parse_args()

    milliseconds: dict[tuple[str, str], list[float]] = defaultdict(list)
    checksums: dict[str, set[str]] = defaultdict(set)
    with tempfile.TemporaryDirectory() as directory:
        subprocess.run([arguments.beans, "build", str(HERE / "Main.lean"), "-o", f"{directory}/beans"],
                       check=True)
        subprocess.run(["c++", "-std=c++20", "-O2", str(HERE / "with_tbb.cpp"), "-ltbb", "-o",
                        f"{directory}/tbb"],
                       check=True)
        for peer in ["beans", "tbb"] * arguments.rounds:
            for line in subprocess.check_output([f"{directory}/{peer}", str(arguments.size)],
                                                text=True).splitlines():
                operation, nanoseconds, checksum = line.split()
                milliseconds[operation, peer].append(int(nanoseconds) / 1e6)
                checksums[operation].add(checksum)

    print("| Operation | beans, ms | oneTBB, ms | Ratio |\n|---|---|---|---|")
    for operation, results in checksums.items():
        ours, theirs = (statistics.median(milliseconds[operation, peer]) for peer in ("beans", "tbb"))
        print(f"| {operation} | {ours:.1f} | {theirs:.1f} | {ours / theirs:.2f} |")
        if len(results) > 1:
            sys.exit(f"the results of {operation} differ")
    return 0


if __name__ == "__main__":
    sys.exit(main())
