// Terms, layout, commands, notations and errors.
#include "compiler/syntax/parser.h"

#include <gmock/gmock.h>

#include "tests/syntax/fixture.h"

namespace beans::syntax::testing {
namespace {

using ::testing::HasSubstr;

std::string repeated(const std::string& text, size_t count) {
  std::string result;
  while (count-- > 0) result += text;
  return result;
}

TEST(Terms, OperatorsGroupAsInLean) {
  const std::pair<const char*, const char*> same[] = {
      {"a - b - c", "(a - b) - c"},
      {"a ^ b ^ c", "a ^ (b ^ c)"},
      {"-a ^ b * c", "(-(a ^ b)) * c"},
      {"a <<< b + c", "(a <<< b) + c"},
      {"a ||| b ^^^ c &&& d", "a ||| (b ^^^ (c &&& d))"},
      {"!a == b && c", "(!(a == b)) && c"},
      {"a :: b ++ c", "(a :: b) ++ c"},
      {"f <$> a <*> b <|> c", "((f <$> a) <*> b) <|> c"},
      {"A × B → C → D", "(A × B) → (C → D)"},
      {"f a -b", "(f a) - b"},
      {"f !a", "f (!a)"},
      {"f a <| g $ b", "f a (g b)"},
      {"a |> f b |>.g c", "(f b a).g c"},
      {"f fun x => x + 1", "f (fun x => (x + 1))"},
      {"0...n + 1", "0...<(n + 1)"},
      {"λ x ↦ x /\\ y -> z", "fun x => (x ∧ y) → z"},
  };
  for (const auto& [source, grouped] : same) {
    EXPECT_EQ(term(source), term(grouped));
    EXPECT_EQ(term(source).front(), '(') << term(source);
  }
  EXPECT_THAT(term("a = b = c"), HasSubstr("1:7: unexpected '='"));
}

TEST(Terms, LiteralsHaveTheirValues) {
  EXPECT_EQ(term("f 0xFF 0b101 0o17 1_000 007 0x1_0000_0000_0000_0000"),
            "(f 255 5 15 1000 7 18446744073709551616)");
  EXPECT_EQ(term("f 1.50 2e3 1.5e-3 1."), "(f 150e-2 2e3 15e-4 1e0)");
  EXPECT_EQ(term(R"(f 'a' '\'' '"' '\x41' '\u2200' '∀' x')"), "(f U+61 U+27 U+22 U+41 U+2200 U+2200 x')");
  EXPECT_EQ(term("f \"a\\n\\\"\\\n   b\" r#\"\\n\"q\"#"), "(f \"a\n\"b\" \"\\n\"q\")");
  EXPECT_EQ(term("p.1.2.«a b».end"), "(Proj:end (Proj:a b (Proj:2 (Proj:1 p))))");
  EXPECT_EQ(term(R"(s!"a\{{f "}"}")"), R"((String.append "a{" (ToString.toString (f "}"))))");
  EXPECT_EQ(term(R"("\q")"), "1:2: invalid escape sequence");
}

TEST(Terms, SugarExpands) {
  EXPECT_EQ(term("(·, (· + 1))"), "(Fun [x] (Prod.mk x (Fun [x] (HAdd.hAdd x 1))))");
  EXPECT_EQ(term("a[i]![j]?"), "(GetElem?.getElem? (GetElem?.getElem! a i) j)");
  EXPECT_EQ(term("a[i]!=b"), "(bne (GetElem.getElem a i (Proof)) b)");
  EXPECT_EQ(term("f a[1:] [:n:2]"), "(f (Array.toSubarray a 1) (Std.Legacy.Range.mk 0 n 2 (Proof)))");
  EXPECT_EQ(term("a[1...=2]"), "(Std.Rcc.Sliceable.mkSlice a (Std.Rcc.mk 1 2))");
  EXPECT_EQ(term("∃ x ∈ l, p"), "(Exists (Fun [x] (And (Membership.mem l x) p)))");
  EXPECT_EQ(term("fun (a, b) c => a"), "(Fun [x c] (Match [x] (Alternative [[(Prod.mk a b)]] a)))");
  EXPECT_EQ(term("(n : N) → V n"), "(Pi [(Binder:n N -)] (V n))");
}

TEST(Terms, BracesAreToldApart) {
  EXPECT_EQ(term("{a, b}"), "(Braces a b)");
  EXPECT_EQ(term("{x : T // p}"), "(Subtype (Fun [(Binder:x T -)] p))");
  EXPECT_EQ(term("{s with a.b := 1, c}"), "(StructInst [s] - (Field:a.b 1) (Field:c c))");
  EXPECT_EQ(term("{ a := f\n    x\n  b y := y : T }"),
            "(StructInst [] T (Field:a (f x)) (Field:b (Fun [y] y)))");
}

TEST(Layout, ColumnsEndArgumentsAndAlternatives) {
  EXPECT_EQ(term("let x := f\n  a\ng x"), term("let x := f a; g x"));
  EXPECT_EQ(term("match a with\n| 0 => match b with\n  | 1 => c\n| _ => d"),
            term("match a with | 0 => (match b with | 1 => c) | _ => d"));
  EXPECT_EQ(term("do\n  if a then\n    if b then c\n  else d"),
            term("do { if a then { if b then c } else d }"));
  EXPECT_EQ(term("do\n  return\n  f"), "(Do (DoReturn Unit.unit) (DoAction f))");
}

TEST(Proofs, EndWhereTheTermGoesOn) {
  EXPECT_EQ(term("⟨by simp [a, b] ⊢ §, c⟩"), "(AnonymousCtor (Proof:by simp [a, b] ⊢ §) c)");
  EXPECT_EQ(term("⟨by show ∀ x, p; rfl, c⟩"), "(AnonymousCtor (Proof:by show ∀ x, p; rfl) c)");
  EXPECT_EQ(term("if a then by simp else b"), "(If a (Proof:by simp) b)");
  EXPECT_EQ(term("f (by exact g 1) (by exact ⊤)"), "(f (Proof:by exact g 1 (g 1)) (Proof:by exact ⊤))");
  EXPECT_EQ(term("have h := by cases x with\n  | a => rfl\nbody"),
            "(Let (Definition:h [] - (Proof:by cases x with\n  | a => rfl) []) body)");
}

TEST(Commands, DeclarationsKeepTheirParts) {
  EXPECT_EQ(commands("-- beans: in-place\n@[inline] private def f (a : @& A := d) : B := g\nwhere g := 1"),
            "(Definition:f [(Binder:a A d)] B (LetRec [(Definition:g [] - 1 [])] g) [inline private in_place "
            "def])");
  EXPECT_EQ(commands("instance (priority := low + 1) : C where\n  m | 0 => a"),
            "(Definition [] C (StructInst [] - (Field:m (Fun [x] (Match [x] (Alternative [[0]] a))))) "
            "[(instance 101)])");
  EXPECT_EQ(commands("inductive T | a | end (x : N) deriving Repr"),
            "(Inductive:T [] - [(Constructor:a [] - - []) (Constructor:end [(Binder:x N -)] - - [])] "
            "[(deriving Repr)])");
  EXPECT_EQ(commands("class S extends P where make ::\n  (a b : N)\n  c := 1"),
            "(Structure:S [] - [(Definition:a [] N - []) (Definition:b [] N - []) (Definition:c [] - 1 [])] "
            "[class] [P] make)");
}

TEST(Commands, WhatLeavesNoCodeIsSkipped) {
  EXPECT_EQ(
      commands(
          "module\npublic import A\nuniverse u\nset_option maxRecDepth 1\n#eval s!\"{f \"/-\"}\"\n"
          "example : p := by\n  open X in ⊢\ntheorem t : p := ⊤\nmacro \"t\" : tactic => `(tactic| rfl)\n"
          "def f := 1\ntermination_by n m => (n, m)\ndecreasing_by all_goals omega\n#exit\n)"),
      "(Definition:t [] - - [theorem]) (Definition:f [] - 1 [def])");
}

TEST(Notations, HavePrecedenceAndScope) {
  EXPECT_THAT(commands("infixr:67 \" +++ \" => f a\ndef x := 1 +++ 2 +++ 3 * 4"),
              HasSubstr("(f a 1 (f a 2 (HMul.hMul 3 4)))"));
  EXPECT_THAT(commands("notation \"⟦\" a \"|\" b \"⟧\" => b.g a\ndef x := h ⟦1 | y⟧"),
              HasSubstr("(h ((Proj:g y) 1))"));
  EXPECT_THAT(commands("infixl:65 \" + \" => f\ndef x := a + b"),
              HasSubstr("(Choice (f a b) (HAdd.hAdd a b))"));
  const std::string scoped = "namespace N\nscoped infixl:65 \" plus \" => f\nend N\n";
  EXPECT_THAT(commands(scoped + "def x := a plus b"), HasSubstr("(a plus b)"));
  EXPECT_THAT(commands(scoped + "open N in\ndef x := a plus b\ndef y := c plus d"),
              AllOf(HasSubstr("(f a b)"), HasSubstr("(c plus d)")));
  EXPECT_THAT(commands("section\nlocal notation \"k\" => 1\ndef x := k\nend\ndef y := k"),
              AllOf(HasSubstr("x [] - 1"), HasSubstr("y [] - k")));
}

TEST(Notations, ReachLaterModulesUnlessLocal) {
  Arena arena;
  Diagnostics diagnostics;
  Parser parser(arena, diagnostics);
  const SourceFile first("A.lean", "notation \"one\" => 1\nlocal notation \"two\" => 2");
  const SourceFile second("B.lean", "import A\ndef x := one\ndef y := two");
  parser.parse(first);
  EXPECT_EQ(parser.header(second).imports.at(0).name->text, "A");
  const auto definitions = parser.parse(second);
  EXPECT_EQ((*definitions.at(0))[2]->text, "1");
  EXPECT_EQ((*definitions.at(1))[2]->text, "two");
}

TEST(Notations, BacktrackingIsNotExponential) {
  const std::string nested = repeated("[", 100) + "1" + repeated("]", 100);
  EXPECT_EQ(errors("notation \"[\" a \"|\" b \"]\" => f a b\ndef x := " + nested), "");
}

TEST(Errors, ParsingGoesOnAtTheNextCommand) {
  EXPECT_EQ(errors("def a := (1 +\ndef b := 2\ndef c := ]\nsyntax term,* : term\ndef d := · + 1"),
            "1:14: unexpected 'def'; expected a term\n3:10: unexpected ']'; expected a term\n"
            "4:1: 'syntax' is not supported in this form: a macro must be tokens and terms that stand for "
            "one quotation\n5:10: '·' must be inside parentheses");
}

TEST(Errors, ShowTheLineAndACaret) {
  const SourceFile file("a b.lean", "\xEF\xBB\xBF-- é\r\ndef α := )");
  Arena arena;
  Diagnostics diagnostics;
  const auto parsed = Parser(arena, diagnostics).parse(file);
  EXPECT_EQ(diagnostics.render(),
            "a b.lean:2:10: error: unexpected ')'; expected a term\ndef α := )\n         ^\n");
  EXPECT_EQ(parsed.at(0)->text, "α");
  EXPECT_TRUE((*parsed.at(0))[2]->is(Kind::Error));
}

TEST(Errors, BadTextIsLocated) {
  EXPECT_EQ(errors("def a :=\n\t1"), "2:1: tabs are not allowed; indent with spaces");
  EXPECT_EQ(errors("def a := \"\xFF\""), "1:11: invalid UTF-8; save the file in that encoding");
  EXPECT_EQ(errors("-- a\rdef a := 1\r"), "1:5: lines must end in LF or CRLF, not in CR alone");
  EXPECT_EQ(errors("def a := 1 /- /- -/"), "1:12: unterminated comment");
  EXPECT_EQ(errors("def a := \"x"), "1:10: unterminated string");
  EXPECT_EQ(errors("def a :=\u00A01"), "1:9: unexpected character '\u00A0' (U+00A0); expected a term");
  EXPECT_EQ(term("\"a\r\nb\""), "\"a\nb\"");
}

}  // namespace
}  // namespace beans::syntax::testing
