// The parser of the IR's text format.
#include "compiler/ir/parse.h"

#include <fmt/core.h>

#include <bit>
#include <unordered_map>

#include "compiler/ir/border.h"
#include "compiler/ir/check.h"
#include "compiler/ir/positions.h"
#include "compiler/ir/primitives.h"
#include "compiler/ir/print.h"
#include "compiler/ir/token_reader.h"

namespace beans::ir {
namespace {

constexpr size_t kMaxBlockDepth = 200'000;
constexpr size_t kMaxTypeDepth = 1'000;

// Names of one kind, each defined once.
template <class Id>
class Names {
 public:
  explicit Names(const char* kind) : kind_(kind) {}

  void define(const Token& name, Id id) {
    if (!ids_.emplace(name.text, id).second) {
      throw CompileError(name.span, fmt::format("the {} `{}` is defined twice", kind_, name.text));
    }
  }

  Id find(const Token& name) const {
    auto found = ids_.find(name.text);
    if (found == ids_.end()) throw CompileError(name.span, fmt::format("unknown {} `{}`", kind_, name.text));
    return found->second;
  }

  void forget() { ids_ = {}; }

 private:
  const char* kind_;
  std::unordered_map<std::string, Id> ids_;
};

class Parser : TokenReader {
 public:
  Parser(const SourceFile& file, Positions& positions) : TokenReader(file), positions_(positions) {}

  Program run(bool needs_entry) {
    header();
    declare_all();
    if (needs_entry && !at("entry")) expected("`entry` and the function that starts the program");
    if (accept("entry")) program_.entry = functions_.find(name("a function"));
    while (accept_since_2("export")) {
      const std::string& symbol = c_name();
      program_.exports.push_back({symbol, functions_.find(name("a function")), accept("fails")});
    }
    while (accept("data")) data();
    while (accept("def")) function();
    if (at("data")) throw CompileError(peek().span, "data types must stand before the functions");
    if (peek().kind != TokenKind::End) expected("`def`");
    return std::move(program_);
  }

 private:
  void header() {
    expect("lrc");
    Span span = peek().span;
    if (version_ = number<uint64_t>(); version_ == 0 || version_ > kFormatVersion) {
      throw CompileError(
          span, fmt::format("this file is in version {} of the format, and beans reads 1 to {}", version_,
                            kFormatVersion));
    }
    if (!at("pure") && !at("rc")) expected("`pure` or `rc`");
    program_.stage = take().text == "rc" ? Stage::Rc : Stage::Pure;
  }

  bool accept_since_2(std::string_view word) {
    if (version_ < 2 && at(word) && peek(1).kind == TokenKind::Quoted)
      throw CompileError(peek().span, fmt::format("`{}` needs version 2 of the format", word));
    return version_ >= 2 && accept_keyword(word);
  }

  const std::string& c_name() {
    if (peek().kind != TokenKind::Quoted || !is_c_name(peek().text)) expected("a C name in quotes");
    return take().text;
  }

  void position() {
    while (accept_since_2("at")) position_ = positions_.read(*this);
  }

  Span here() const { return position_.file != nullptr ? position_ : peek().span; }

  // Types and functions may be used above their definitions.
  void declare_all() {
    for (size_t i = 0; i + 1 < tokens().size(); ++i) {
      const Token& keyword = tokens()[i];
      const Token& name = tokens()[i + 1];
      if (keyword.kind != TokenKind::Word) continue;
      if (keyword.text == "data") data_types_.define(name, program_.types.declare_data(name.text));
      if (keyword.text == "def") {
        functions_.define(name, program_.add({.name = name.text, .lean_name = name.text, .span = name.span}));
      }
    }
  }

  const Token& name(const char* of_what) {
    if (peek().kind == TokenKind::Word && is_reserved(peek().text)) expected(of_what);
    return TokenReader::name(of_what);
  }

  TypeId type(size_t depth = 0) {
    Span span = peek().span;
    bool opaque = accept("@");
    bool built_in = !opaque && peek().kind == TokenKind::Word && is_reserved(peek().text);
    if (!opaque && !built_in) return data_types_.find(name("a type"));
    const std::string& head = TokenReader::name("a type").text;
    std::vector<TypeId> args;
    if (at("<")) {
      list("<", ">", [&] {
        size_t nesting = depth + args.size() + 1;
        if (nesting > kMaxTypeDepth) throw CompileError(span, "this type is nested too deeply");
        args.push_back(type(nesting));
      });
    }
    if (built_in && head == "fn" && args.size() >= 2) {
      return program_.types.function({args.begin(), args.end() - 1}, args.back());
    }
    TypeId id = program_.types.builtin(head, args);
    TypeKind kind = program_.types.kind(id);
    size_t arity = is_scalar(kind) || is_number(kind) || kind == TypeKind::String ? 0 : 1;
    if ((kind == TypeKind::Opaque) != opaque || (built_in && args.size() != arity)) {
      throw CompileError(span, fmt::format("`{}` with {} arguments is not a type", head, args.size()));
    }
    return id;
  }

  void data() {
    TypeId id = data_types_.find(name("the name of a type"));
    Names<uint32_t>& names = constructors_.try_emplace(id, "constructor").first->second;
    std::vector<Constructor> constructors;
    list("{", "}", [&] {
      const Token& constructor = name("a constructor");
      names.define(constructor, constructors.size());
      constructors.push_back({constructor.text, {}});
      if (at("(")) list("(", ")", [&] { constructors.back().fields.push_back(type()); });
    });
    program_.types.define_data(id, std::move(constructors));
  }

  void function() {
    function_ = &program_[functions_.find(name("the name of a function"))];
    variables_.forget();
    joins_.forget();
    function_->params = params();
    expect("->");
    function_->result = type();
    if (accept("lent_by")) {
      if (program_.stage != Stage::Rc) throw CompileError(function_->span, "only λRC lends a result");
      function_->lender =
          std::ranges::find(function_->params, variable(), &Param::var) - function_->params.begin();
    }
    if (at("inline") || at("noinline")) {
      function_->inline_hint = take().text == "inline" ? InlineHint::Always : InlineHint::Never;
    }
    function_->specialize = accept("specialize");
    function_->in_place = accept("in_place");
    function_->is_lambda = accept("lambda");
    function_->never_extract = accept("never_extract");
    function_->extracts_closed = !accept("no_constants");
    if (accept("from")) function_->lean_name = name("a name").text;
    position_ = {};
    position();
    if (position_.file != nullptr) function_->span = position_;
    braced(function_->body, 0);
  }

  VarId binder() {
    if (peek().kind != TokenKind::Word) expected("a variable");
    const Token& variable = name("a variable");
    expect(":");
    VarId var = function_->new_var(type(), variable.text);
    variables_.define(variable, var);
    return var;
  }

  std::vector<Param> params() {
    std::vector<Param> read;
    list("(", ")", [&] {
      bool borrowed = accept("&");
      read.push_back({binder(), borrowed});
    });
    return read;
  }

  VarId variable() { return variables_.find(name("a variable")); }
  void arguments(std::vector<VarId>& args) {
    list("(", ")", [&] { args.push_back(variable()); });
  }

  uint32_t constructor(const Token& token, VarId value) const {
    return constructor(token, function_->type_of(value));
  }

  uint32_t constructor(const Token& token, TypeId type) const {
    auto found = constructors_.find(type);
    if (found != constructors_.end()) return found->second.find(token);
    throw CompileError(token.span, fmt::format("`{}` has no constructors", print_type(program_.types, type)));
  }

  bool boolean() {
    if (!at("true") && !at("false")) expected("`true` or `false`");
    return take().text == "true";
  }

  std::string big_number(bool may_be_negative) {
    std::string_view digits = peek().text;
    bool negative = may_be_negative && digits.starts_with('-');
    if (negative) digits.remove_prefix(1);
    if (peek().kind != TokenKind::Number || digits.find_first_not_of("0123456789") != std::string::npos ||
        (digits.starts_with('0') && peek().text != "0")) {
      expected(may_be_negative ? "an integer with no leading zero" : "a natural number with no leading zero");
    }
    return take().text;
  }

  void literal(Instr& instr) {
    instr.op = Op::Literal;
    switch (program_.types.kind(function_->type_of(instr.result))) {
      case TypeKind::Unit:
      case TypeKind::World: expect("("); return expect(")");
      case TypeKind::Bool: instr.bits = boolean() ? 1 : 0; break;
      case TypeKind::U8: instr.bits = number<uint8_t>(); break;
      case TypeKind::U16: instr.bits = number<uint16_t>(); break;
      case TypeKind::U32: instr.bits = number<uint32_t>(); break;
      case TypeKind::U64: instr.bits = number<uint64_t>(); break;
      case TypeKind::F32:
        instr.bits = accept("bits") ? number<uint32_t>() : std::bit_cast<uint32_t>(number<float>());
        break;
      case TypeKind::F64:
        instr.bits = accept("bits") ? number<uint64_t>() : std::bit_cast<uint64_t>(number<double>());
        break;
      case TypeKind::Nat: instr.text = big_number(false); break;
      case TypeKind::Int: instr.text = big_number(true); break;
      case TypeKind::String:
        if (peek().kind != TokenKind::Quoted) expected("a string");
        instr.text = take().text;
        break;
      default: expected("an operation");
    }
  }

  // Reads CONSTRUCTOR[FIELD], and returns the constructor's name for when the cell is known.
  const Token& field(Instr& instr) {
    const Token& constructor_name = name("a constructor");
    expect("[");
    instr.field = number<uint32_t>();
    expect("]");
    return constructor_name;
  }

  void opened_cell(Instr& instr) {
    const Token& constructor_name = name("a constructor");
    instr.args = {variable()};
    instr.ctor = constructor(constructor_name, instr.args[0]);
    if (accept_keyword("keep")) {
      list("(", ")", [&] {
        auto index = number<uint32_t>();
        expect(":");
        instr.kept.push_back({index, variable()});
      });
    }
    instr.unique = accept_keyword("unique");
  }

  void operand(Instr& instr) {
    if (accept("&")) {
      if (program_.stage != Stage::Rc || instr.args.size() >= 64)
        throw CompileError(instr.span, "only λRC lends an operand, and only one of the first 64");
      instr.lent |= uint64_t{1} << instr.args.size();
    }
    instr.args.push_back(variable());
  }

  void construct(Instr& instr) {
    instr.ctor = constructor(name("a constructor"), instr.result);
    if (at("(")) list("(", ")", [&] { operand(instr); });
    if (accept_keyword("in")) instr.token = variable();
    if (accept_keyword("unchanged")) list("(", ")", [&] { instr.unchanged.push_back(number<uint32_t>()); });
  }

  void primitive_call(Instr& instr) {
    const Token& token = name("a primitive");
    const std::optional<Prim> found = find_primitive(token.text);
    if (!found) throw CompileError(token.span, "unknown primitive `" + token.text + '`');
    instr.primitive = *found;
    arguments(instr.args);
    instr.unique = accept_keyword("unique");
  }

  void import_call(Instr& instr) {
    const Span span = peek().span;
    const std::string& symbol = c_name();
    arguments(instr.args);
    std::vector<TypeId> params;
    for (VarId arg : instr.args) params.push_back(function_->type_of(arg));
    const TypeId result = function_->type_of(instr.result);
    const auto passes = [&](TypeId type) { return passes_to_c(program_.types, type, false); };
    if (!std::ranges::all_of(params, passes) || !passes(result) || result == kWorld)
      throw CompileError(span, "an import takes and gives only scalars");
    const bool can_fail = accept_keyword("fails");
    if (can_fail && std::ranges::count(params, kWorld) == 0)
      throw CompileError(span, "an import that fails must take a world");
    instr.op = Op::Primitive;
    instr.primitive = import_of(symbol, params, result, can_fail);
  }

  void operation(Instr& instr) {
    if (accept_since_2("import")) return import_call(instr);
    auto is = [&](std::string_view word, Op op) {
      instr.op = op;
      return accept(word);
    };
    if (is("new", Op::Construct)) return construct(instr);
    if (is("prim", Op::Primitive)) return primitive_call(instr);
    if (is("reset", Op::Reset)) return opened_cell(instr);
    if (is("array", Op::MakeArray) || is("plug", Op::Plug) || is("await", Op::Await))
      return arguments(instr.args);
    if (is("hole", Op::Hole) || is("context", Op::EmptyContext)) return;
    if (is("call", Op::Call) || is("pap", Op::Pap) || is("fork", Op::Fork)) {
      instr.callee = functions_.find(name("a function"));
      arguments(instr.args);
    } else if (is("reserve", Op::Reserve)) {
      const Type& type = program_.types[function_->type_of(instr.result)];
      if (type.kind != TypeKind::Token) throw CompileError(instr.span, "`reserve` gives a token");
      instr.ctor = constructor(name("a constructor"), type.args[0]);
    } else if (is("apply", Op::Apply)) {
      operand(instr);
      list("(", ")", [&] { operand(instr); });
    } else if (is("proj", Op::Project)) {
      const Token& constructor_name = field(instr);
      instr.args = {variable()};
      instr.ctor = constructor(constructor_name, instr.args[0]);
    } else if (is("extend", Op::Extend)) {
      arguments(instr.args);
      if (instr.args.size() != 2) throw CompileError(instr.span, "`extend` takes a context and a cell");
      instr.ctor = constructor(field(instr), instr.args[1]);
    } else {
      literal(instr);
    }
  }

  bool instruction(std::vector<Instr>& instrs) {
    position();
    Instr instr{.span = here()};
    if (at(":", 1)) {
      instr.result = binder();
      expect("=");
      operation(instr);
      instr.may_wait = accept_keyword("waits");
    } else if (at("inc") || at("dec")) {
      instr.op = take().text == "inc" ? Op::Inc : Op::Dec;
      instr.args = {variable()};
    } else if (accept("open")) {
      instr.op = Op::Open;
      opened_cell(instr);
    } else if (accept("poll")) {
      instr.op = Op::Poll;
      instr.if_big = accept("(");
      if (instr.if_big) {
        expect("big");
        expect(")");
      }
    } else {
      return false;
    }
    instrs.push_back(std::move(instr));
    return true;
  }

  uint64_t label(VarId value) {
    TypeId type = function_->type_of(value);
    if (type == kBool) return boolean() ? 1 : 0;
    if (program_.types.kind(type) != TypeKind::Data) return number<uint64_t>();
    return constructor(name("a constructor"), value);
  }

  void arms(Exit& exit, size_t depth) {
    exit.kind = ExitKind::Case;
    exit.value = variable();
    while (accept("|")) {
      Block& arm = exit.blocks.emplace_back();
      if (!accept("_")) {
        do {
          arm.labels.push_back(label(exit.value));
        } while (accept(","));
      }
      braced(arm, depth);
    }
  }

  void join_point(Exit& exit, size_t depth) {
    exit.kind = ExitKind::Join;
    exit.join = function_->new_join();
    joins_.define(name("the name of a join point"), exit.join);
    exit.params = params();
    exit.is_strip = program_.stage == Stage::Rc && accept("strip");
    exit.blocks.resize(2);
    braced(exit.body(), depth);
    statements(exit.scope(), depth);
  }

  void statements(Block& block, size_t depth) {
    if (depth > kMaxBlockDepth) throw CompileError(peek().span, "blocks are nested too deeply");
    while (instruction(block.instrs)) {
    }
    Exit& exit = block.exit;
    exit.span = here();
    if (accept("case")) return arms(exit, depth + 1);
    if (accept("join")) return join_point(exit, depth + 1);
    if (accept("ret")) {
      exit.kind = ExitKind::Return;
      exit.value = variable();
    } else if (accept("jump")) {
      exit.kind = ExitKind::Jump;
      exit.join = joins_.find(name("a join point"));
      arguments(exit.args);
    } else if (!accept("unreachable")) {
      expected("an instruction, `ret`, `jump`, `case`, `join` or `unreachable`");
    }
  }

  void braced(Block& block, size_t depth) {
    expect("{");
    statements(block, depth);
    expect("}");
  }

  Positions& positions_;
  Span position_;  // the last that this function has given
  uint64_t version_ = 0;
  Program program_;
  Names<TypeId> data_types_{"type"};
  Names<FunctionId> functions_{"function"};
  std::unordered_map<TypeId, Names<uint32_t>> constructors_;
  Function* function_ = nullptr;
  Names<VarId> variables_{"variable"};
  Names<JoinId> joins_{"join point"};
};

}  // namespace

// Faults are reported at their lines in the file itself, so its positions count only in a second reading.
Program parse(const SourceFile& file) {
  Positions positions;
  Program program = Parser(file, positions).run(true);
  check(program);
  auto named_files = positions.make_files();
  if (!named_files.empty()) program = Parser(file, positions).run(true);
  program.named_files = std::move(named_files);
  return program;
}

Program parse_fragment(const SourceFile& file) {
  Positions positions;
  return Parser(file, positions).run(false);
}

}  // namespace beans::ir
