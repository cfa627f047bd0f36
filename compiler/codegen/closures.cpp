// The tables and entries of closures.
#include "compiler/codegen/closures.h"

#include <algorithm>

namespace beans::codegen {

using namespace ir;
using repr::Record;
using repr::Slot;

namespace {

void append_slots(Expressions& list, const std::vector<Value>& values) {
  for (const Value& value : values) list.insert(list.end(), value.slots.begin(), value.slots.end());
}

// The types of the first `count` parameters of a function type.
std::vector<TypeId> parameter_types(const TypeTable& types, TypeId type, size_t count) {
  std::vector<TypeId> parameters;
  for (; count > 0; --count, type = types[type].args[1]) parameters.push_back(types[type].args[0]);
  return parameters;
}

}  // namespace

Closures::Closures(Module& module, const std::vector<FunctionId>& functions)
    : module_(module), kinds_(module.program, functions) {
  for (const auto& [type, kinds] : kinds_.by_type()) {
    const std::set<size_t>& counts = kinds_.argument_counts(type);
    for (const Kind& kind : kinds) {
      Expressions entries(counts.empty() ? 1 : *counts.rbegin(), "nullptr");
      for (size_t count : counts) {
        write_entry(type, kind, count);
        entries[count - 1] = fmt::format("(Entry){}_apply{}", name_of(kind), count);
      }
      declarations_.line("const Entry {}_table[] = {{{}}};", name_of(kind), join(entries));
    }
  }
}

std::string Closures::name_of(Kind kind) const {
  return fmt::format("{}_with{}", module_.function_name(kind.function), kind.captured);
}

// Field 0 is the table, which passes for a small value.
Record Closures::record_of(Kind kind) const {
  const Function& function = module_.program[kind.function];
  std::vector<Slots> fields{{Slot::Number}};
  for (size_t i = 0; i < kind.captured; ++i)
    fields.push_back(module_.slots_of(function.type_of(function.params[i].var)));
  return repr::make_record(fields);
}

Value Closures::build(Statements& out, FunctionId function, const std::vector<Value>& captures) const {
  const Kind kind{function, captures.size()};
  const Record record = record_of(kind);
  std::vector<Value> fields{{{fmt::format("BEANS_TABLE({}_table)", name_of(kind))}}};
  fields.insert(fields.end(), captures.begin(), captures.end());
  const Expressions contents = arrange(record, fields);
  if (contents.size() == 1) return {{module_.static_cell(0, record, contents)}, true};
  return {{out.new_cell(0, record, contents)}};
}

std::string Closures::apply(TypeId type, const std::string& closure, const std::vector<Value>& args,
                            const Instr* origin) const {
  Expressions words{closure};
  append_slots(words, args);
  const std::set<Kind>& kinds = kinds_.of(type);
  const bool known = origin != nullptr && origin->op == Op::Pap;
  if (known || kinds.size() == 1) {
    const Kind kind = known ? Kind{origin->callee, origin->args.size()} : *kinds.begin();
    return fmt::format("{}_apply{}({})", name_of(kind), args.size(), join(words));
  }

  const TypeTable& types = module_.program.types;
  Expressions signature{"Word"};
  for (TypeId parameter : parameter_types(types, type, args.size())) {
    for (Slot slot : module_.slots_of(parameter)) signature.emplace_back(cpp_type(slot));
  }
  const std::string result = module_.packed_type(module_.slots_of(types.result_after(type, args.size())));
  return fmt::format("(({} (*)({}))entry_of({}, {}))({})", result, join(signature), closure, args.size(),
                     join(words));
}

void Closures::write_entry(TypeId type, Kind kind, size_t count) {
  const TypeTable& types = module_.program.types;
  Statements out(module_, definitions_);
  Expressions declarations{"Word closure"};
  std::vector<Value> given;
  for (TypeId parameter : parameter_types(types, type, count)) {
    given.push_back(out.parameters(module_.slots_of(parameter), declarations));
  }
  const std::string head =
      fmt::format("{} {}_apply{}({})", module_.packed_type(module_.slots_of(types.result_after(type, count))),
                  name_of(kind), count, join(declarations));
  declarations_.line("{};", head);
  definitions_.open(head);
  write_call(out, kind, given);
  definitions_.close();
}

// The closure and the arguments are owned.
void Closures::write_call(Statements& out, Kind kind, const std::vector<Value>& given) {
  const Function& function = module_.program[kind.function];
  const size_t arity = function.params.size();
  const Record record = record_of(kind);
  auto slots_of_param = [&](size_t i) -> const Slots& {
    return module_.slots_of(function.type_of(function.params[i].var));
  };

  // If the function only borrows the captured objects, they stay in the closure and are not counted.
  bool lends = false;
  bool hands_over = kind.captured + given.size() < arity;
  std::vector<Value> args;
  if (record.slots.size() > 1) out.code.line("check_live(closure);");
  for (size_t i = 0; i < kind.captured; ++i) {
    args.push_back(out.load_field("closure", record, i + 1));
    const Slots& slots = slots_of_param(i);
    if (std::ranges::any_of(slots, repr::may_hold_others)) {
      (function.params[i].borrowed ? lends : hands_over) = true;
    }
  }
  const bool keeps_closure = lends && !hands_over;
  if (keeps_closure) {
    for (size_t i = 0; i < kind.captured; ++i) {
      if (!function.params[i].borrowed) out.inc(slots_of_param(i), args[i]);
    }
  } else if (record.slots.size() > 1) {
    Record captures = record;
    captures.slots[0] = Slot::U64;  // the table needs no count
    out.open_cell("closure", captures, std::vector<bool>(record.slots.size(), true));
  }

  args.insert(args.end(), given.begin(), given.end());
  if (args.size() < arity) return out.code.line("return {};", build(out, kind.function, args).slots[0]);

  const std::vector<Value> extra(args.begin() + arity, args.end());
  args.resize(arity);
  Expressions words;
  append_slots(words, args);
  const std::string result =
      out.bind(module_.packed_type(module_.slots_of(function.result)),
               fmt::format("{}({})", module_.function_name(kind.function), join(words)));
  for (size_t i = keeps_closure ? kind.captured : 0; i < arity; ++i) {
    if (function.params[i].borrowed) out.dec(slots_of_param(i), args[i]);
  }
  if (keeps_closure) out.dec(Slot::Pointer, "closure");
  out.code.line("return {};", extra.empty() ? result : apply(function.result, result, extra));
}

std::string Closures::adapter(TypeId type, const TypePattern& shape, const Instr* origin) {
  const TypeTable& types = module_.program.types;
  const size_t count = shape.args.size() - 1;
  Code body;
  Statements out(module_, body);
  Expressions declarations{"Word closure"};
  std::vector<Value> args;
  const std::vector<TypeId> parameters = parameter_types(types, type, count);
  for (size_t i = 0; i < count; ++i) {
    const Slots& slots = module_.slots_of(parameters[i]);
    if (shape.args[i].is_variable()) {
      args.push_back(out.unbox(slots, out.parameters({Slot::Word}, declarations).slots[0]));
    } else {
      args.push_back(out.parameters(slots, declarations));
    }
  }
  const Slots& result = module_.slots_of(types.result_after(type, count));
  body.line("return {};", out.box(result, out.bind_packed(result, apply(type, "closure", args, origin))));

  const std::string definition = fmt::format("({}) {{\n{}}}", join(declarations), body.text());
  auto [entry, is_new] = adapters_.try_emplace(definition, fmt::format("run_closure{}", adapters_.size()));
  if (is_new) definitions_.line("Word {}{}", entry->second, definition);
  return entry->second;
}

}  // namespace beans::codegen
