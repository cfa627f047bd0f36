// Instructions other than primitives and those on cells.
#include "compiler/codegen/instructions.h"

#include <algorithm>

namespace beans::codegen {

using namespace ir;

namespace {

std::string root_of(const Instr& empty_context) { return fmt::format("root{}", empty_context.result.index); }

}  // namespace

Instructions::Instructions(Statements& out, Closures& closures, const StaticConstants& constants,
                           const Function& function)
    : out_(out),
      module_(out.module),
      code_(out.code),
      closures_(closures),
      constants_(constants),
      function_(function),
      definitions_(function),
      values_(out, function),
      token_uses_(function.vars.size()) {
  survey_tokens();
}

void Instructions::declare_roots() {
  for_each_instr(function_.body, [&](const Instr& instr) {
    if (instr.op == Op::EmptyContext) code_.line("Word {};", root_of(instr));
  });
}

Expressions Instructions::flatten(const std::vector<VarId>& vars) {
  Expressions words;
  for (VarId var : vars) words.insert(words.end(), value(var).slots.begin(), value(var).slots.end());
  return words;
}

std::vector<Value> Instructions::values_of(const std::vector<VarId>& vars, size_t first) {
  std::vector<Value> values;
  for (size_t i = first; i < vars.size(); ++i) values.push_back(value(vars[i]));
  return values;
}

bool Instructions::may_overwrite_cells(const Instr& instr) const {
  const Effects effects = effects_of(instr);
  if (instr.op == Op::Dec || instr.op == Op::Open)
    return std::ranges::any_of(slots_of(instr.args[0]), repr::may_hold_others);
  if (effects.has(kCounts)) return instr.op != Op::Inc && instr.op != Op::Poll && instr.op != Op::Reserve;
  if (rc::is_immortal(instr)) return false;
  // A primitive may release what it takes, while a new cell or array only stores it.
  return !effects.only_computes() ||
         (instr.op == Op::Primitive && rc::takes_any(module_.program, function_, instr));
}

void Instructions::write(const Instr& instr) {
  // What is built from places in a token lies in no live cell, so both go when the token does.
  const VarId token = instr.op == Op::Dec ? instr.args[0] : instr.token;
  const bool takes_token =
      token.valid() && module_.program.types.kind(function_.type_of(token)) == TypeKind::Token;
  if (takes_token) values_.load_from(token);
  if (takes_token || may_overwrite_cells(instr)) values_.load_from_cells();
  switch (instr.op) {
    case Op::Inc: return out_.inc(slots_of(instr.args[0]), value(instr.args[0]));
    case Op::Dec:
      if (takes_token) return free_token(token);
      return out_.dec(slots_of(instr.args[0]), value(instr.args[0]));
    case Op::Open: return open(instr);
    case Op::Poll: return code_.line("poll();");
    default: values_.define(instr.result, compute(instr));
  }
}

Value Instructions::compute(const Instr& instr) {
  switch (instr.op) {
    case Op::Literal: return literal(instr);
    case Op::Construct: return construct(instr);
    case Op::Project: return project(instr);
    case Op::Call: return call(instr);
    case Op::Primitive: return call_primitive(instr);
    case Op::Pap: return closures_.build(out_, instr.callee, values_of(instr.args));
    case Op::Apply: {
      const VarId closure = instr.args[0];
      const std::string applied = closures_.apply(function_.type_of(closure), value(closure).slots[0],
                                                  values_of(instr.args, 1), definitions_.of(closure));
      return out_.bind_packed(slots_of(instr.result), applied, name_of(instr.result));
    }
    case Op::Fork: return fork(instr);
    case Op::Await: return await(instr);
    case Op::MakeArray: return make_array(instr);
    case Op::Hole: return {{filler(slots_of(instr.result)[0])}};
    case Op::EmptyContext: {
      const std::string root = '&' + root_of(instr);
      return {{out_.bind("Word*", root), out_.bind("Word*", root)}};
    }
    case Op::Extend: {
      const Expressions& context = value(instr.args[0]).slots;
      const std::string& cell = value(instr.args[1]).slots[0];
      const repr::Record& record = layout_of(instr.args[1]).constructors[instr.ctor];
      code_.line("*{} = {};", context[1], cell);
      return {{context[0],
               out_.bind("Word*", '&' + Statements::place(cell, record, record.of_field[instr.field][0]))}};
    }
    case Op::Plug: {
      const Expressions& context = value(instr.args[0]).slots;
      code_.line("*{} = {};", context[1], value(instr.args[1]).slots[0]);
      return {{out_.bind("Word", '*' + context[0])}};
    }
    case Op::Reserve: return reserve(instr);
    default: return reset(instr);
  }
}

Value Instructions::literal(const Instr& instr) {
  const TypeId type = function_.type_of(instr.result);
  if (std::optional<Value> known = static_literal(module_, type, instr)) return *known;
  return {{out_.bind("Word", module_.big_number(type, instr.text))}};
}

void Instructions::mark_borrows(std::string_view hook, const std::vector<VarId>& lent) {
  if (!module_.options.count_borrows) return;
  for (VarId var : lent) {
    for (uint32_t i = 0; i < layout_of(var).references(); ++i)
      code_.line("{}({});", hook, value(var).slots[i]);
  }
}

Value Instructions::call(const Instr& instr) {
  const Function& callee = module_.program[instr.callee];
  const std::string name = module_.function_name(instr.callee);
  const Slots& result = slots_of(instr.result);
  if (callee.is_constant()) {
    if (const std::optional<Value>& known = constants_[instr.callee.index]) return *known;
    return out_.read_box(result, out_.bind("Word", fmt::format("force({0}_constant, {0}_boxed)", name)));
  }

  const std::vector<VarId> lent = lent_arguments(module_.program, instr);
  mark_borrows("begin_borrow", lent);
  Value returned =
      out_.bind_packed(result, fmt::format("{}({})", name, join(flatten(instr.args))), name_of(instr.result));
  mark_borrows("end_borrow", lent);
  return returned;
}

Value Instructions::make_array(const Instr& instr) {
  constexpr size_t kLongestByStores = 8;
  const Slots& element = module_.slots_of(module_.program.types[function_.type_of(instr.result)].args[0]);
  const std::string type = module_.packed_type(element);
  const std::vector<Value> elements = values_of(instr.args);
  const bool all_static =
      std::all_of(elements.begin(), elements.end(), [](const Value& v) { return v.is_static; });
  if (all_static && elements.size() > kLongestByStores) {
    return {{out_.bind(
        "Word", fmt::format("array_extract<{}>({}, {}, {})", type, module_.static_array(element, elements),
                            small(0), small(elements.size())))}};
  }
  std::string array = out_.bind("Word", fmt::format("array_to_fill<{}>({})", type, elements.size()));
  for (size_t i = 0; i < elements.size(); ++i) {
    code_.line("array_data<{}>({})[{}] = {};", type, array, i, module_.pack(element, elements[i].slots));
  }
  return {{std::move(array)}};
}

}  // namespace beans::codegen
