"""What has no monomorphic form, and matches that leave cases out."""

from harness import CommandTest


class Specialisation(CommandTest):
    def assert_refused(self, text, line, words):
        self.assertRegex(self.errors(text), rf"^bad\.lean:{line}:\d+: error: .*{words}")

    def test_type_that_holds_ever_larger_types(self):
        self.assert_refused("""
            inductive Nest (α : Type) where
              | leaf : α → Nest α
              | deeper : Nest (α × α) → Nest α
            def main : IO Unit := match Nest.leaf 1 with | .leaf _ => pure () | _ => pure ()
        """, r"\d", "(not supported|outside the fragment)")

    def test_cast_to_another_type_ends_the_program(self):
        run = self.beans("run", "-O0", self.write("cast.lean", """
            unsafe def main (args : List String) : IO Unit := IO.println (unsafeCast args.length : String)
        """), status=1)
        self.assertIn("cast to a type that it does not have", run.stderr)

    def test_exponentially_many_specialisations(self):
        levels = [f"def f{i} (x : α) : Nat := f{i - 1} [x] + f{i - 1} (some x)" for i in range(1, 41)]
        program = ["def f0 (_ : α) : Nat := 1", *levels, "def main : IO Unit := IO.println (f40 ())"]
        self.assert_refused("\n".join(program), r"\d+", "specialisation limit")

    def test_foreign_function(self):
        self.assert_refused("""
            @[extern "my_add"] opaque myAdd : Nat → Nat → Nat
            def main : IO Unit := IO.println (myAdd 1 2)
        """, r"\d", "extern")


class MissingCases(CommandTest):
    def test_each_is_named_as_a_pattern(self):
        for signature, arms, missing in [
            ("List Nat", "| [] | [_] => 0", "_ :: _ :: _"),
            ("Nat", "| 0 | _ + 3 => 0", "1"),
            ("Nat", "| 0 | 1 => 0", "_"),
            ("Option (Option Bool)", "| none | some none | some (some true) => 0", "some (some false)"),
            ("Bool → Bool", "| true, _ | _, true => 0", "false, false"),
            ("Nat × Option Nat", "| (_, none) => 0", "(_, some _)"),
            ("Int", "| .ofNat _ | -1 => 0", "Int.negSucc _"),
        ]:
            with self.subTest(arms):
                message = self.errors(f"def f : {signature} → Nat {arms}\n").split("def f")[0]
                self.assertIn("missing case", message)
                self.assertIn(missing, message)

    def test_constructor_of_an_empty_type_needs_no_case(self):
        self.beans("check", self.write("good.lean", "def f : Except Empty Nat → Nat | .ok n => n\n"))

    def test_case_that_only_a_false_proof_reaches_traps(self):
        run = self.beans("run", "-O0", self.write("trap.lean", """
            def first : (xs : List Nat) → xs ≠ [] → Nat
              | x :: _, _ => x
            def main (args : List String) : IO Unit := IO.println (first (args.map (·.length)) sorry)
        """), status=1)
        self.assertRegex(run.stderr, r"trap\.lean:\d+:\d+: no alternative")

    def test_many_columns_do_not_blow_up(self):
        pairs = 24
        rows = ["| " + ", ".join("true" if column % pairs == row else "_" for column in range(2 * pairs))
                + f" => {row}" for row in range(pairs)]
        arguments = " ".join("args.isEmpty" if column % pairs in (17, 20) or column < 5 else "false"
                             for column in range(2 * pairs))
        self.write("wide.lean", "\n".join([
            "def f : " + "Bool → " * 2 * pairs + "Nat", *rows, "| " + ", ".join("_" * 2 * pairs) + " => 99",
            f"def main (args : List String) : IO Unit := IO.println (f {arguments})"]))
        self.assertEqual(self.beans("run", "-O0", "wide.lean").stdout, "17\n")
        self.assertEqual(self.beans("run", "-O0", "wide.lean", "x").stdout, "99\n")
