// The text format: printing, parsing, and what the parser refuses.
#include <gmock/gmock.h>

#include <fstream>
#include <random>
#include <sstream>

#include "compiler/ir/print.h"
#include "tests/ir/reading.h"

namespace beans::ir {
namespace {

using testing::HasSubstr;

std::string read(const std::string& path) {
  std::ostringstream text;
  text << std::ifstream(BEANS_SOURCE_DIR "/" + path).rdbuf();
  return text.str();
}

std::string reprinted(const std::string& text) { return print(parse_fragment(SourceFile("test.lrc", text))); }

TEST(Text, EveryConstructSurvivesARoundTrip) {
  std::string sample = read("tests/ir/sample.lrc");
  EXPECT_EQ(verdict(sample), "accepted");
  EXPECT_EQ(reprinted(sample), sample);
}

TEST(Text, TheManualsExampleIsAccepted) {
  std::string manual = read("docs/lrc.md");
  size_t begin = manual.find("lrc 1 rc");
  EXPECT_EQ(verdict(manual.substr(begin, manual.find("```", begin) - begin)), "accepted");
}

TEST(Text, NamesMayBeAnyTextAndMayRepeat) {
  Program program;
  TypeId odd = program.types.declare_data("nat");
  program.types.define_data(odd, {{"def", {}}, {"_", {kNat}}});
  Function function{.name = "data \"x\"\n", .result = odd};
  for (const char* name : {"x1", "", "x1", "α", "def", "ret", "x1.2"}) {
    function.params.push_back({function.new_var(odd, name)});
  }
  function.body.exit = Exit::ret(function.params[2].var, {});
  program.add(function);

  std::string text = print(program);
  EXPECT_EQ(verdict(text), "accepted");
  EXPECT_EQ(reprinted(text), text);
  EXPECT_EQ(parse_fragment(SourceFile("test.lrc", text)).functions[0].name, function.name);
}

TEST(Text, AVariableMayBeNamedLikeAKeyword) {
  EXPECT_EQ(
      verdict(
          "lrc 1 pure data T { a } def f() -> T { x: T = new a  in: T = new a  ret: T = new a  ret ret }"),
      "accepted");
}

TEST(Text, FaultsAreLocated) {
  const std::string start = "lrc 1 pure\ndata T { a(nat) }\ndef f(t: T) -> nat {\n";
  const std::pair<std::string, std::string> cases[] = {
      {"", "1: expected `lrc`, found the end"},
      {"lrc 3 rc", "1: this file is in version 3 of the format, and beans reads 1 to 2"},
      {"lrc 1 rc export \"f\" f", "1: `export` needs version 2 of the format"},
      {"lrc 2 rc export \"a b\" f", "1: expected a C name in quotes, found \"a b\""},
      {"lrc 2 rc def f() -> nat { x: nat = import \"f\"() ret x }",
       "1: an import takes and gives only scalars"},
      {"lrc 2 rc def f() -> u8 at \"f\" 4000000000 1 {}", "1: these positions imply over 30 MB of source"},
      {"lrc 1 rc\n\xff", "2: invalid UTF-8"},
      {"lrc 1 rc\ndata T {}\ndata T {}", "3: the type `T` is defined twice"},
      {start + "ret y }", "4: unknown variable `y`"},
      {start + "t: nat = 1", "4: the variable `t` is defined twice"},
      {start + "x: U = 1", "4: unknown type `U`"},
      {start + "x: array = 1", "4: `array` with 0 arguments is not a type"},
      {start + "x: u8 = 256", "4: expected a number in the range of its type, found `256`"},
      {start + "x: nat = -1", "4: expected a natural number with no leading zero, found `-1`"},
      {start + "x: string = \"a\nb\"", "4: this string does not end on its line"},
      {start + "x: nat = proj b[0] t", "4: unknown constructor `b`"},
      {start + "x: nat = prim nat_frob()", "4: unknown primitive `nat_frob`"},
      {start + "x: nat = call g()", "4: unknown function `g`"},
      {start + "jump j()", "4: unknown join point `j`"},
      {start + "unreachable", "4: expected `}`, found the end"},
  };
  for (const auto& [text, expected] : cases) EXPECT_EQ(verdict(text), expected) << text;
}

TEST(Text, AWholeProgramNeedsAnEntry) {
  EXPECT_THROW(parse(SourceFile("test.lrc", "lrc 1 rc")), CompileError);
}

TEST(Text, ATypeNestedWithoutEndIsRefused) {
  std::string text = "lrc 1 rc def f() -> ";
  for (int i = 0; i < 100'000; ++i) text += "array<";
  EXPECT_THAT(verdict(text), HasSubstr("nested too deeply"));
}

// Whatever is done to a valid file, the result is a located error or a program that prints back.
TEST(Text, DamagedFilesNeverCrash) {
  std::vector<std::string> words;
  std::istringstream sample(read("tests/ir/sample.lrc"));
  for (std::string word; std::getline(sample, word, ' ');) {
    if (!word.empty()) words.push_back(word);
  }
  std::mt19937 random(1);
  int accepted = 0;
  for (int round = 0; round < 1500; ++round) {
    std::vector<std::string> damaged = words;
    std::string& victim = damaged[random() % words.size()];
    victim = round % 3 == 0 ? victim.substr(0, random() % victim.size()) : words[random() % words.size()];
    std::string text;
    for (const std::string& word : damaged) text += word + ' ';
    if (verdict(text) != "accepted") continue;
    ++accepted;
    EXPECT_EQ(reprinted(reprinted(text)), reprinted(text));
  }
  EXPECT_GT(accepted, 0);
  EXPECT_LT(accepted, 500);
}

}  // namespace
}  // namespace beans::ir
