#include <gmock/gmock.h>

#include <filesystem>
#include <fstream>

#include "tests/elab/elaborated.h"

namespace beans::elab {
namespace {

using testing::HasSubstr;

struct Mistake {
  const char* name;
  const char* source;
  const char* place;
  const char* message;
};

constexpr Mistake kMistakes[] = {
    {"TypeMismatch", "def f (xs : List Nat) : Nat × String := xs", "1:41",
     "expected: Nat × String\n  found:    List Nat"},
    {"MisspeltConstant", "def total := 1\ndef f := totla + 1", "2:10", "did you mean 'total'?"},
    {"MisspeltLocal", "def f (count : Nat) := cuont", "1:24", "did you mean 'count'?"},
    {"MisspeltMethod", "def f (xs : List Nat) := xs.lenght", "1:26", "did you mean 'length'?"},
    {"MisspeltQualifiedName", "def f := List.revrse [1]", "1:10", "did you mean 'List.reverse'?"},
    {"MisspeltType", "def f (xs : Lsit Nat) : Nat := 0", "1:13", "did you mean 'List'?"},
    {"MisspeltPlainType", "def f (s : Strnig) : Nat := s.length", "1:12", "did you mean 'String'?"},
    {"MisspeltConstructor", "inductive C | green\ndef f : C := .gren", "2:14", "did you mean 'green'?"},
    {"MisspeltField", "structure P where width : Nat\ndef p : P := { widht := 1 }", "2:16",
     "did you mean 'width'?"},
    {"MisspeltParameter", "def f (width : Nat) := width\ndef g := f (widht := 1)", "2:22",
     "did you mean 'width'?"},
    {"MissingField", "structure P where (x y : Nat)\ndef p : P := { x := 1 }", "2:14", "missing: 'y'"},
    {"MissingInstance", "structure P where x : Nat\ndef f (p : P) := toString p", "2:18", "ToString P"},
    {"MissingCase", "def f : List Nat → Nat\n  | [] => 0\n  | [x] => x", "2:3", "missing cases"},
    {"TooManyArguments", "def f (n : Nat) := n\ndef g := f 1 2", "2:10", "too many arguments"},
    {"UnknownType", "def f := fun x => x.size", "1:19", "add a type annotation"},
    {"RepeatedVariable", "def f : Nat × Nat → Nat | (a, a) => a", "1:31", "'a' occurs twice"},
    {"NotAPattern", "def f : Nat → Nat | 2 * n => n | _ => 0", "1:21", "not a pattern"},
    {"RepeatedName", "def f := 1\ndef f := 2", "2:5", "already been declared"},
    {"DifferentSizes", "def f (i : Fin 3) : Fin 4 := i", "1:30", "expected: Fin 4"},
    {"DoWithoutMonad", "def f : Nat := do return 1", "1:16", "Id.run do"},
    {"ChangedParameter", "inductive V (α : Type) | nil : V Nat", "1:26", "at the type's own parameters"},
    {"WrongCaseOfComputedType",
     "def T : Bool → Type | true => Nat | false => String\ndef f : (b : Bool) → T b | true => 'a' | "
     "false => sorry",
     "2:36", "expected: T Bool.true"},
    {"SyntaxWithoutRules", "syntax \"one\" : term\ndef n : Nat := one", "2:16", "no 'macro_rules'"},
    {"DataByTactic", "def n : Nat := by constructor", "1:16", "tactic block that builds data"},
    {"UnknownAttribute", "@[inline, inlien] def f := 1", "1:11", "unknown attribute 'inlien'"},
    {"UnknownLocalAttribute", "def f := g where @[fast] g := 1", "1:20", "unknown attribute 'fast'"},
    {"UnknownOption", "set_option compiler.extract_close false", "1:12",
     "unknown option 'compiler.extract_close'"},
    {"OptionOfAnotherType", "set_option compiler.extract_closed 0", "1:36", "'true' or 'false'"},
    {"CompilerPass", "def p := 1\nattribute [cpass] p", "2:12", "runs code at compile time"},
    {"EquationWithParameters", "@[csimp] theorem t (n : Nat) : id n = n := rfl", "1:3",
     "must state '@f = @g'"},
    {"EquationWithUnknownSide", "def f := 1\n@[csimp] theorem t : f = Nat.rare := sorry\ndef g := f", "2:26",
     "'Nat.rare' is no known constant"},
    {"ImplementationOfAnotherType", "def s := \"\"\n@[implemented_by s] def n := 1", "2:3",
     "but 'n' has the type"},
    {"ImplementationOfLibrary", "attribute [implemented_by Nat.mul] Nat.add", "1:12", "only in its own file"},
    {"ImplementationsInACircle",
     "def a := 1\n@[implemented_by a] def b := 2\nattribute [implemented_by b] a\ndef c := a", "1:5",
     "implemented by itself"},
    {"InitializerOfAnotherType", "def a : IO Nat := pure 1\n@[init a] opaque s : String", "2:3", "IO String"},
    {"LocalInstanceAttribute", "def f := g where @[instance] g := 1", "1:20", "on a local function"},
    {"Mathlib", "import Mathlib.Data.Nat.Basic\ndef f := ℕ", "1:8", "Mathlib is outside the fragment"},
    {"UnknownModule", "import No.Such", "1:8", "unknown module 'No.Such'"},
    {"WrongEnd", "namespace A\nend B", "2:1", "expected 'end A'"},
    {"EndlessInstanceSearch",
     "class C (α : Type) where n : Nat\ninstance [C (List α)] : C α := ⟨0⟩\ndef f := C.n (α := Nat)", "3:10",
     "instance search passed its limit"},
    {"LocalInstanceAfterItsSection",
     "structure P\nsection\nlocal instance : ToString P := ⟨fun _ => \"\"⟩\nend\ndef f := toString P.mk",
     "5:10", "ToString P"},
};

class Mistakes : public testing::TestWithParam<Mistake> {};

TEST_P(Mistakes, GetOneLocatedError) {
  Elaborated program(GetParam().source);
  EXPECT_THAT(program.errors(), HasSubstr(std::string("test.lean:") + GetParam().place + ": error: "));
  EXPECT_THAT(program.errors(), HasSubstr(GetParam().message));
  EXPECT_EQ(program.error_count(), 1) << program.errors();
}

INSTANTIATE_TEST_SUITE_P(Errors, Mistakes, testing::ValuesIn(kMistakes),
                         [](const auto& mistake) { return mistake.param.name; });

TEST(Errors, SeveralInOneDefinitionAreAllReported) {
  Elaborated program(
      "def main : IO Unit := do\n  IO.println missing\n  let n : Nat := \"one\"\n  IO.printn n\n");
  EXPECT_EQ(program.error_count(), 3) << program.errors();
}

TEST(Errors, ABrokenDeclarationRaisesNoneWhereItIsUsed) {
  Elaborated program(
      "def f (x : Lsit Nat) : Nat := 1\ndef g := missing\ninductive T | a (x : Lsit Nat)\n"
      "def h (t : T) := f [] + g.size + (match t with | .a _ => 1)\n");
  EXPECT_EQ(program.error_count(), 3) << program.errors();
}

class Modules : public testing::Test {
 protected:
  void TearDown() override { std::filesystem::remove_all(root_); }

  void write(const std::string& name, const std::string& text) {
    std::filesystem::create_directories((root_ / name).parent_path());
    std::ofstream(root_ / name) << text;
  }

  std::filesystem::path root_ =
      std::filesystem::path(testing::TempDir()) / ("modules " + std::to_string(getpid()));
};

TEST_F(Modules, ACycleIsShown) {
  write("A.lean", "import Lib.B\n");
  write("Lib/B.lean", "import A\n");
  EXPECT_THAT(Elaborated("import A\n", root_ / "Main.lean").errors(),
              HasSubstr("import cycle: A → Lib.B → A"));
}

TEST_F(Modules, AreFoundFromTheRootAndReadOnce) {
  write("Lib/Base.lean", "def base := 'a'\n");
  write("Lib/Left.lean", "import Lib.Base\nprivate def helper := 1\ndef left := helper\n");
  write("Lib/Right.lean", "import Lib.Base\nprivate def helper := \"\"\ndef right := helper\n");
  Elaborated program("import Lib.Left\nimport Lib.Right\ndef all := (base, left, right)",
                     root_ / "App/Main.lean");
  EXPECT_EQ(program.type_of("all"), "Char × Nat × String");
}

TEST_F(Modules, ExportTheirReplacementsToThoseThatImportThem) {
  write("Base.lean", "def slow := 1\ndef fast := 1\ndef other := 1\n");
  write("Fast.lean",
        "import Base\n@[csimp] theorem a : slow = fast := rfl\n@[local csimp] theorem b : slow = other := "
        "rfl\n");
  write("Between.lean", "import Fast\n");
  write("Sibling.lean", "import Base\ndef beside := slow\n");
  Elaborated program("import Between\nimport Sibling\ndef below := slow", root_ / "Main.lean");
  EXPECT_EQ(core::to_string(program["below"].value()), "fast");
  EXPECT_EQ(core::to_string(program["beside"].value()), "slow");
}

TEST_F(Modules, KeepTheirPrivateNames) {
  write("A.lean", "private def secret := 1\n");
  EXPECT_THAT(Elaborated("import A\ndef f := secret", root_ / "Main.lean").errors(),
              HasSubstr("unknown identifier 'secret'"));
}

}  // namespace
}  // namespace beans::elab
