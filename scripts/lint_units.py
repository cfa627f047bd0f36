#!/usr/bin/env python3
"""Names the translation units that hold the given C++ files, separated by NUL, for clang-tidy.

Usage: lint_units.py BUILD OUT FILE...

The build compiles some files in several variants, and others as parts of a unity file. OUT gets a
compilation database with one command for each unit. A file that has none, such as a hand-written
peer, borrows that of its nearest neighbour.
"""
import json
import re
import sys
from pathlib import Path


def main() -> None:
    build, out, *files = map(Path, sys.argv[1:])
    database = json.loads((build / "compile_commands.json").read_text())
    commands = {command["file"]: command for command in reversed(database)}
    out.mkdir(exist_ok=True)
    (out / "compile_commands.json").write_text(json.dumps(list(commands.values())))

    unit_of = {
        Path(part).resolve(): unit
        for unit in commands
        if Path(unit).parent.name == "Unity"
        for part in re.findall(r'#include "(.*)"', Path(unit).read_text())
    }
    units = {unit_of.get(file.resolve(), str(file)) for file in files}
    sys.stdout.write("".join(f"{unit}\0" for unit in sorted(units)))


if __name__ == "__main__":
    main()
