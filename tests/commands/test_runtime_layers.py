"""Each layer of the runtime uses only those below it, by its includes and by the symbols that it needs."""

import os
import re
import subprocess
import unittest
from pathlib import Path

RUNTIME = Path(__file__).resolve().parents[2] / "runtime"
LAYERS = ["base", "heap", "fibers", "scheduler", "tasks", "values", "io", "program", "ranks"]


def symbols(file, option):
    listing = subprocess.run(["nm", "--extern-only", option, file], capture_output=True, text=True,
                             check=True)
    return {words[-1] for words in map(str.split, listing.stdout.splitlines()) if words[-2] in "TDBRU"}


class Layers(unittest.TestCase):
    def test_every_directory_is_a_layer(self):
        self.assertCountEqual([path.name for path in RUNTIME.iterdir() if path.is_dir()], LAYERS)

    def test_includes_point_down(self):
        for source in RUNTIME.glob("*/*"):
            for layer in re.findall(r'#include "runtime/(\w+)/', source.read_text()):
                self.assertLessEqual(LAYERS.index(layer), LAYERS.index(source.parent.name), source)

    def test_no_layer_needs_a_symbol_from_above(self):
        targets = Path(os.environ["BEANS_BUILD_DIR"]) / "runtime" / "CMakeFiles"
        objects = {
            path: LAYERS.index(source.parent.name)
            for source in RUNTIME.glob("*/*.cpp")
            for target in ("beans_runtime_observed", "beans_runtime_common")
            if (path := targets / f"{target}.dir" / source.parent.name / f"{source.name}.o").exists()
        }
        self.assertEqual(len(objects), len(list(RUNTIME.glob("*/*.cpp"))))
        home = {name: layer for path, layer in objects.items() for name in symbols(path, "--defined-only")}
        for path, layer in objects.items():
            from_above = [name for name in symbols(path, "--undefined-only") if home.get(name, 0) > layer]
            self.assertEqual(from_above, [], path.name)
