"""How much of Lean's own library lowers. tests/survey makes a program of each definition."""

import json
import re
import resource

from harness import BUILD, ROOT, CommandTest

NETWORKING = re.compile(
    r"Std\.(Net|Http|Internal\.UV\.(TCP|UDP|DNS|Signal|Loop)|Async\.(TCP|UDP|DNS|Signal))")


class Library(CommandTest):
    def test_externs_and_documented_definitions(self):
        _, largest = resource.getrlimit(resource.RLIMIT_STACK)
        resource.setrlimit(resource.RLIMIT_STACK, (largest, largest))
        survey = self.execute(BUILD / "bin" / "lean_survey", ROOT / "tests" / "survey" / "Survey.lean")
        errors = {"extern": {}, "documented": {}}
        for program, error in json.loads(survey.stdout).items():
            _, kind, name = program.split(".", 2)
            if not NETWORKING.match(name):
                errors[kind][name] = error

        self.assertGreater(len(errors["extern"]), 700)
        self.assertEqual({name: error for name, error in errors["extern"].items() if error}, {})
        refused = [f"{name}: {error}" for name, error in errors["documented"].items() if error]
        total = len(errors["documented"])
        print(f"{total - len(refused)} of {total} documented definitions lower", *refused, sep="\n")
        self.assertGreater(total, 6000)
        self.assertLessEqual(len(refused), 0.02 * total)
