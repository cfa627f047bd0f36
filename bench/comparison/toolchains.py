"""Building a workload with beans and with each peer."""

import hashlib
import os
import shutil
import tempfile
from ctypes.util import find_library
from pathlib import Path

from .timing import Command, Timing, run
from .workloads import ROOT


def first_line(*argv: str) -> str:
    return run(Command(argv)).decode().partition("\n")[0]


class Toolchains:
    """The compilers found on this machine. A peer that is missing is None."""

    def __init__(self, beans: Path, directory: Path):
        self.beans = str(beans)
        self.directory = directory
        self.cache = str(directory / "cache")
        self.lean = shutil.which("lean") if shutil.which("leanc") else None
        self.cpp = shutil.which(os.environ.get("CXX", "c++"))
        self.ocaml = shutil.which("ocamlopt")
        self.rayon = next(Path("/usr/share/cargo/registry").glob("rayon-[0-9]*"), None)
        self.mimalloc = find_library("mimalloc")
        directory.mkdir(parents=True, exist_ok=True)

    def missing(self) -> list[str]:
        found = {"Lean": self.lean, "C++": self.cpp, "OCaml": self.ocaml, "Rayon": self.rayon,
                 "mimalloc": self.mimalloc}
        return [name for name, path in found.items() if path is None]

    def versions(self) -> dict[str, str]:
        programs = {"beans": self.beans, "Lean": self.lean, "C++": self.cpp, "OCaml": self.ocaml}
        versions = {name: first_line(path, "--version") for name, path in programs.items() if path}
        return versions | ({"Rayon": self.rayon.name} if self.rayon else {})

    def build_beans(self, source: Path, *options: str, timing: Timing | None = None) -> str:
        """A timed build gets an empty cache, so that it is a first build."""
        program = str(self.directory / "".join([source.stem, *options]))
        with tempfile.TemporaryDirectory() as empty:
            cache = self.cache if timing is None else empty
            argv = (self.beans, "build", *options, str(source), "-o", program)
            run(Command(argv, {"BEANS_CACHE_DIR": cache}), timing)
        return program

    def build_lean(self, source: Path, timing: Timing | None = None) -> str:
        """Keeps the program between runs, and builds it again only to time that."""
        assert self.lean
        library = ROOT / "lib" / "Parallel.lean"
        uses_library = b"import Parallel" in source.read_bytes()
        key = hashlib.sha256(first_line(self.lean, "--version").encode() + source.read_bytes()
                             + (library.read_bytes() if uses_library else b""))
        program = self.directory / f"{source.stem}-lean-{key.hexdigest()[:12]}"
        if timing is not None or not program.exists():
            extra = [str(self.directory / "Parallel.c")] if uses_library else []
            if uses_library:
                run(Command((self.lean, "-o", str(self.directory / "Parallel.olean"), "-c", *extra,
                             library.name), cwd=library.parent))
            script = ('lean -c "$2.c" "$1" && leanc -O3 -DNDEBUG -o "$2.new" "$2.c" ${3+"$3"}'
                      ' && mv "$2.new" "$2"')
            run(Command(("sh", "-c", script, "sh", source.name, str(program), *extra),
                        {"LEAN_PATH": str(self.directory)}, source.parent), timing)
        return str(program)

    def build_rayon(self, name: str) -> str | None:
        if not self.rayon:
            return None
        run(Command((str(ROOT / "bench" / "rayon" / "cargo"), "build", "--release")))
        return str(ROOT / "build" / "rayon" / "target" / "release" / name)

    def build_cpp(self, source: Path, *libraries: str) -> str | None:
        if not self.cpp or not source.exists():
            return None
        program = str(self.directory / f"{source.stem}-cpp")
        run(Command((self.cpp, "-std=c++20", "-O3", "-ffp-contract=off", "-fno-math-errno", str(source), "-o",
                     program, *libraries)))
        return program

    def build_ocaml(self, source: Path) -> str | None:
        if not self.ocaml or not source.exists():
            return None
        program = str(self.directory / f"{source.stem}-ocaml")
        # ocamlopt writes its intermediate files beside the source.
        run(Command((self.ocaml, "-O3", shutil.copy(source, self.directory), "-o", program)))
        return program
