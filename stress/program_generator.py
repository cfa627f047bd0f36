"""What the generators of random programs share: templates with typed holes, and files of many programs."""

import random
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from string import Formatter

REPEATS = 12  # the most turns of any loop


@dataclass(frozen=True)
class Context:
    variables: tuple[tuple[str, str], ...]  # the text and the type of each
    depth: int
    repeats: int = 1


class Generator(ABC):
    preamble: str  # the definitions that all its programs may use

    def __init__(self, seed: int) -> None:
        self.seed = seed
        self.random = random.Random(seed)
        self.names = 0

    @abstractmethod
    def expression(self, kind: str, context: Context) -> str:
        """The text for one hole of a template."""

    @abstractmethod
    def program(self) -> str:
        """Definitions that end in `run : Nat → IO Unit`, whose argument is a zero that no compiler knows."""

    def fill(self, template: str, types: dict[str, str], context: Context, subject: str = "") -> str:
        """Fills the holes of a template, whose type variables stand for `types`.

        `{type}` is an expression. `{type:a=nat,b=tree}` sees new variables, which the template names as `$a`
        and `$b`, and a `*` after the colon marks a hole that runs many times. `$f` is the subject.
        """
        self.names += 1
        suffix = self.names
        text = ""
        for literal, hole, scope, _ in Formatter().parse(template):
            first, *rest = literal.split("$")
            text += first + "".join((subject if part[0] == "f" else f"{part[0]}{suffix}") + part[1:]
                                    for part in rest)
            if hole is None or scope is None:
                continue
            bound = [binding.split("=") for binding in scope.lstrip("*").split(",") if binding]
            variables = tuple((f"{name}{suffix}", types.get(kind, kind)) for name, kind in bound)
            repeats = context.repeats * (REPEATS if scope.startswith("*") else 1)
            text += self.expression(types.get(hole, hole),
                                    Context(context.variables + variables, context.depth - 1, repeats))
        return text


def generate_file(generator: type[Generator], seeds: Sequence[int]) -> str:
    """A program for each seed, in a namespace of its own. `main` runs the one that it is given, or all."""
    programs = "".join(f"\nnamespace Seed{seed}\n{generator(seed).program()}end Seed{seed}\n"
                       for seed in seeds)
    table = ", ".join(f'("{seed}", Seed{seed}.run)' for seed in seeds)
    return (f"{generator.preamble}{programs}\ndef main (args : List String) : IO Unit := do\n"
            f"  for (seed, run) in [{table}] do\n"
            "    if args.all (· == seed) then run (args.length / 2)\n")
