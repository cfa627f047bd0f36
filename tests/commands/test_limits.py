"""The limits that the manual states hold from both sides, and what explodes is refused at its line."""

import os
import subprocess
from collections.abc import Callable

from harness import BEANS, CommandTest, page

MEMORY_BOUND_KILOBYTES = 2_000_000


def printing(term: str, declarations: str = "") -> str:
    main = f"def main (args : List String) : IO Unit := let n := args.length; IO.println ({term})"
    return f"{declarations}\n{main}\n"


def lines(line: Callable[[int], str], count: int) -> str:
    return "".join(line(index) + "\n" for index in range(count))


def nested(opening: str, count: int, inner: str = "n") -> str:
    return f"({opening} " * count + inner + ")" * count


def instances(depth: int) -> str:
    """A search that goes that deep."""
    return ("class C (α : Type) where\ninstance : C Nat := {}\ninstance [C α] : C (List α) := {}\n"
            f"def found : C {nested('List', depth - 1, 'Nat')} := inferInstance\n")


def goals(count: int) -> str:
    """A search of that many goals: a tree, whose subtrees of each size are classes."""
    def declare(size: int) -> str:
        parts = [part for part in ((size - 1) // 2, size // 2) if part > 0]
        return f"class C{size} where\ninstance {' '.join(f'[C{part}]' for part in parts)} : C{size} := {{}}\n"

    sizes = {count}
    for _ in range(count.bit_length()):
        sizes |= {part for size in sizes for part in ((size - 1) // 2, size // 2) if part > 0}
    return "".join(map(declare, sorted(sizes))) + f"def found : C{count} := inferInstance\n"


def deep_type(depth: int) -> str:
    synonyms = "def T0 := Nat\n" + lines(lambda i: f"def T{i + 1} := Option T{i}", depth)
    return printing("f n |>.isSome", synonyms + f"def f (_ : Nat) : Option T{depth - 1} := none")


def specialisations(count: int) -> str:
    """`f0` at that many types."""
    levels = count.bit_length()
    doubling = lines(lambda i: f"def f{i + 1} (x : α) : Nat := f{i} [x] + f{i} (some x)", levels)
    calls = " + ".join(f"f{level} n" for level in range(levels) if count >> level & 1)
    return printing(calls, "def f0 (_ : α) : Nat := 1\n" + doubling)


class StatedLimits(CommandTest):
    def assert_limit(self, limit: int, program: Callable[[int], str], message: str) -> None:
        self.assertIn(f"{limit:,}", page("docs/language.md").split("## Limits")[1])
        self.beans("check", self.write("within.lean", program(limit)))
        self.assertRegex(self.errors(program(limit + 1)), rf"^bad\.lean:\d+:\d+: error: .*{message}")

    def test_file_size(self) -> None:
        self.assert_limit(8, lambda megabytes: "-" * ((8 << 20) + megabytes - 8), "larger than the limit")

    def test_instance_search(self) -> None:
        self.assert_limit(128, instances, "instance search passed its limit")
        self.assert_limit(20_000, goals, "instance search passed its limit")

    def test_depth_of_a_type(self) -> None:
        self.assert_limit(2_000, deep_type, "type")

    def test_specialisations(self) -> None:
        self.assert_limit(20_000, specialisations, "specialisation limit")

    def test_errors_shown(self) -> None:
        for count, stops in ((100, False), (101, True)):
            errors = self.errors(lines(lambda i: f'def f{i} : Nat := ""', count))
            self.assertEqual([errors.count("bad.lean:"), "stopped after" in errors], [100, stops])

    def test_nesting(self) -> None:
        for program in (lambda depth: f"def f (n : Nat) := {nested('n +', depth)}",
                        lambda depth: f"def f (n : Nat) := {nested('Nat.succ', depth)}",
                        lambda depth: "def f : IO Unit := " + "do unless false " * (depth - 1) + "do return",
                        lambda depth: "section\n" * depth):
            with self.subTest(program(2)):
                self.assert_limit(2_000, program, "(nested deeper|scopes are open)")

    def test_depths_in_an_lrc_file(self) -> None:
        entry = "lrc 1 pure\nentry main\ndef main(a: array<string>, w: world) -> u32 {\nr: u32 = 0\nret r }\n"

        def types(depth: int) -> str:
            return f"def f(x: {'array<' * depth}nat{'>' * depth}, b: bool) -> bool {{ ret b }}"

        def blocks(depth: int) -> str:
            cases = "case b | false { ret b } | true {\n" * depth
            return "def f(b: bool) -> bool {\n" + cases + "ret b" + "}" * (depth + 1)

        for limit, function in ((1_000, types), (200_000, blocks)):
            self.assertIn(f"{limit:,}", page("docs/lrc.md"))
            self.beans("check", self.write("within.lrc", entry + function(limit)))
            past = self.beans("check", self.write("past.lrc", entry + function(limit + 1)), status=1)
            self.assertRegex(past.stderr, r"^past\.lrc:\d+:\d+: error: .*nested too deeply")

    def test_chain(self) -> None:
        self.assert_limit(200_000, lambda items: "def f (n : Nat) := [" + ", ".join("n" * items) + "]",
                          "longer than the limit")

    def test_chains_to_the_right_are_not_nesting(self) -> None:
        for term in ("(" + "n :: " * 3_000 + "[]).length", "Nat.succ <| " * 3_000 + "n",
                     "n +++ " * 3_000 + "n", "args.isEmpty && " * 11_000 + "true"):
            with self.subTest(term[:20]):
                self.beans("check", self.write("long.lean", printing(term, 'infixr:60 " +++ " => Nat.add')))


class Budget(CommandTest):
    def assert_refused(self, text: str, lines_at_fault: range, resource: str) -> None:
        command = [str(BEANS), "check", self.write("huge.lean", text)]
        with subprocess.Popen(command, cwd=self.directory, stderr=subprocess.PIPE, text=True) as beans:
            assert beans.stderr is not None
            errors = beans.stderr.read()
            _, status, usage = os.wait4(beans.pid, 0)
        self.assertEqual(os.waitstatus_to_exitcode(status), 1, errors)
        self.assertRegex(errors, rf"^huge\.lean:\d+:\d+: error: compiling this takes more than .*{resource}")
        self.assertIn(int(errors.split(":")[1]), lines_at_fault)
        self.assertLess(usage.ru_maxrss, MEMORY_BOUND_KILOBYTES)

    def test_notation_that_doubles_its_argument(self) -> None:
        self.assert_refused(printing(nested("dbl", 40), 'notation "dbl " x:max => x + x'),
                            range(2, 3), "steps")

    def test_macros_that_double_each_other(self) -> None:
        macros = lines(lambda i: f'macro "m{i + 1}%" : term => `(m{i}% + m{i}%)', 40)
        self.assert_refused('macro "m0%" : term => `(1)\n' + macros, range(2, 42), "(steps|memory)")

    def test_type_that_doubles_by_lets(self) -> None:
        lets = lines(lambda i: f"  let x{i + 1} := (x{i}, x{i})", 40)
        head = "def main (args : List String) : IO Unit := do\n  let x0 := args.length\n"
        self.assert_refused(f"{head}{lets}  IO.println x40{'.1' * 40}\n", range(3, 44), "steps")

    def test_code_that_doubles_as_it_is_lowered(self) -> None:
        self.assert_refused(printing(nested("square", 40), "@[macro_inline] def square (n : Nat) := n * n"),
                            range(1, 3), "steps")

    def test_chain_that_outgrows_the_memory(self) -> None:
        chain = lines(lambda i: f"  if n == {i} then {i} else", 190_000)
        self.assert_refused(f"def f (n : Nat) : Nat :=\n{chain}  0\n", range(1, 190_003), "(steps|memory)")
