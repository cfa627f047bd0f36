// Rewrites a program from its precise types to their forms.
//
// A variable gets the form of its type. Where that form has a box for a part, the part is boxed as it goes
// in and unboxed as it comes out: at constructors, projections, applications and primitives. A closure is
// made in the form of its type, so it is never wrapped later.
#include "compiler/lower/remove_casts.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "compiler/lower/function_builder.h"

namespace beans::lower {
namespace {

using ir::FunctionId;
using ir::Op;
using ir::Prim;
using ir::TypeId;
using ir::VarId;
using Variables = std::vector<VarId>;

// Emits into one function. All its types are forms.
class Writer : public FunctionBuilder {
 public:
  Writer(ir::Function& function, Span at) : FunctionBuilder(function), span(at) {}

  TypeId type_of(VarId var) const { return function().type_of(var); }
  VarId parameter(TypeId type) {
    return function().params.emplace_back(ir::Param{function().new_var(type)}).var;
  }
  VarId put(ir::Instr instr, TypeId type) {
    instr.span = span;
    return emit(std::move(instr), type);
  }
  VarId primitive(Prim which, Variables arguments, TypeId type) {
    return put({.op = Op::Primitive, .args = std::move(arguments), .primitive = which}, type);
  }
  VarId call(FunctionId callee, Variables arguments, TypeId type) {
    return put({.op = Op::Call, .args = std::move(arguments), .callee = callee}, type);
  }
  VarId literal(std::string text, TypeId type) { return put({.text = std::move(text)}, type); }
  void give(VarId result) {
    function().result = type_of(result);
    end_block(ir::Exit::ret(result, span));
  }
  // Ends the block with a test for `label`, and gives the arms for it and for all else.
  std::vector<ir::Block>& test(VarId subject, uint64_t label) {
    std::vector<ir::Block> arms(2);
    arms[0].labels = {label};
    return end_block(ir::Exit::cases(subject, std::move(arms), span)).blocks;
  }

  Span span;
};

// `precise` types are those of the evaluator, in the program's table, which is replaced last.
class CastRemoval {
 public:
  CastRemoval(ir::Program& program, const Boxing& boxing)
      : program_(program),
        classes_(program, boxing, forms_),
        box_(boxing.box.valid() ? classes_.form_of(boxing.box) : TypeId()) {}

  void run() {
    std::vector<std::vector<TypeId>> precise_types;
    for (ir::Function& function : program_.functions) {
      const bool is_way_in = program_.is_way_in(FunctionId(precise_types.size()));
      std::vector<TypeId>& precise = precise_types.emplace_back();
      for (ir::Variable& var : function.vars) precise.push_back(std::exchange(var.type, form_of(var.type)));
      function.result = is_way_in ? plain(function.result) : form_of(function.result);
    }
    for (size_t i = 0; i < precise_types.size(); ++i) rewrite(FunctionId(i), precise_types[i]);
    if (box_.valid()) {
      std::vector<ir::Constructor> constructors;
      for (TypeId content : contents_)
        constructors.push_back({fmt::format("of{}", constructors.size()), {content}});
      forms_.define_data(box_, std::move(constructors));
    }
    program_.types = std::move(forms_);
  }

 private:
  TypeId form_of(TypeId precise) { return classes_.form_of(precise); }

  // The runtime and C know no boxes. Their types are the same in every table, or arrays of those.
  TypeId plain(TypeId precise) {
    const ir::Type& type = program_.types[precise];
    return type.kind == ir::TypeKind::Array ? forms_.array(type.args[0]) : precise;
  }

  void rewrite(FunctionId id, const std::vector<TypeId>& precise) {
    ir::Function& function = program_[id];
    Writer out(function, function.span);
    const bool is_way_in = program_.is_way_in(id);
    Variables replacements(precise.size());
    auto replace = [&](VarId& var) {
      if (var.valid() && replacements[var.index].valid()) var = replacements[var.index];
    };
    ir::for_each_block(function.body, [&](ir::Block& block) {
      out.continue_in(&block);
      std::vector<ir::Instr> instrs = std::exchange(block.instrs, {});
      if (is_way_in && &block == &function.body) {
        for (ir::Param& param : function.params) {
          const VarId inner = param.var;
          if (plain(precise[inner.index]) == out.type_of(inner)) continue;
          param.var = function.new_var(plain(precise[inner.index]), function.vars[inner.index].name);
          replacements[inner.index] = coerce(out, param.var, out.type_of(inner));
        }
      }
      for (ir::Instr& instr : instrs) {
        const VarId result = instr.result;
        std::vector<TypeId> operands;
        for (VarId& argument : instr.args) {
          operands.push_back(precise[argument.index]);
          replace(argument);
        }
        out.span = instr.span;
        const VarId value =
            coerce(out, rewrite(out, std::move(instr), operands, precise[result.index]), out.type_of(result));
        if (function.vars[value.index].name.empty())
          function.vars[value.index].name = function.vars[result.index].name;
        replacements[result.index] = value;
      }
      replace(block.exit.value);
      if (is_way_in && block.exit.kind == ir::ExitKind::Return)
        block.exit.value = coerce(out, block.exit.value, function.result);
      for (VarId& argument : block.exit.args) replace(argument);
    });
  }

  // The result of the instruction, perhaps still in a box. `operands` and `result` are precise.
  VarId rewrite(Writer& out, ir::Instr instr, const std::vector<TypeId>& operands, TypeId result) {
    if (is_cast(instr)) return instr.args[0];
    TypeId form = form_of(result);
    switch (instr.op) {
      case Op::Construct:
        for (size_t i = 0; i < instr.args.size(); ++i)
          instr.args[i] = coerce(out, instr.args[i], forms_[form].constructors[instr.ctor].fields[i]);
        break;
      case Op::MakeArray:
        for (VarId& element : instr.args) element = coerce(out, element, forms_[form].args[0]);
        break;
      case Op::Project:
        form = forms_[form_of(operands[0])].constructors[instr.ctor].fields[instr.field];
        break;
      case Op::Pap: return close(out, instr.callee, std::move(instr.args), result);
      case Op::Apply:
        return apply(out, instr.args[0], operands[0], {instr.args.begin() + 1, instr.args.end()});
      case Op::Primitive: return call_primitive(out, std::move(instr), operands, result);
      default: break;
    }
    return out.put(std::move(instr), form);
  }

  VarId coerce(Writer& out, VarId value, TypeId to) {
    const TypeId from = out.type_of(value);
    if (from == to) return value;
    if (to == box_) return out.put({.op = Op::Construct, .args = {value}, .ctor = constructor_for(from)}, to);
    if (to == ir::kUnit) return out.literal("", to);
    if (from == box_) return out.call(unboxer(to, out.span), {value}, to);
    // Only where the runtime fixes the type of the elements, and itself reads or writes them all.
    const VarId size = out.primitive(Prim::array_size, {value}, ir::kNat);
    return out.call(array_copier(from, to, out.span),
                    {value, out.primitive(Prim::array_with_capacity, {size}, to)}, to);
  }

  uint32_t constructor_for(TypeId content) {
    const auto index = static_cast<uint32_t>(std::ranges::find(contents_, content) - contents_.begin());
    if (index == contents_.size()) contents_.push_back(content);
    return index;
  }

  VarId apply(Writer& out, VarId function, TypeId precise, const Variables& arguments) {
    Variables operands{function};
    TypeId form = form_of(precise);
    for (VarId argument : arguments) {
      if (form == box_) {
        form = form_of(precise);
        operands = {coerce(out, out.put({.op = Op::Apply, .args = operands}, box_), form)};
      }
      operands.push_back(coerce(out, argument, forms_[form].args[0]));
      form = forms_[form].args[1];
      precise = program_.types[precise].args[1];
    }
    return out.put({.op = Op::Apply, .args = std::move(operands)}, form);
  }

  VarId close(Writer& out, FunctionId callee, Variables captured, TypeId precise) {
    const TypeId own = ir::closure_type(forms_, program_[callee], captured.size());
    if (own != form_of(precise)) callee = adapter(callee, captured.size(), precise);
    return out.put({.op = Op::Pap, .args = std::move(captured), .callee = callee}, form_of(precise));
  }

  VarId call_primitive(Writer& out, ir::Instr instr, const std::vector<TypeId>& operands, TypeId result) {
    const ir::Primitive& called = ir::primitive(instr.primitive);
    std::map<char, TypeId> bindings;
    for (const Occurrence& found : occurrences_in(program_.types, called, operands, result)) {
      bindings.try_emplace(found.variable, form_of(found.type));
      if (found.holder.valid()) bindings[found.variable] = forms_[form_of(found.holder)].args[0];
    }
    for (size_t i = 0; i < instr.args.size(); ++i) {
      const ir::TypePattern& pattern = called.params[i];
      const TypeId wanted = instantiate(pattern, bindings);
      VarId& argument = instr.args[i];
      if (pattern.name == "fn" && out.type_of(argument) != wanted) {
        const FunctionId code = callback(operands[i], wanted, pattern.args.size() - 1, out.span);
        argument = out.put({.op = Op::Pap, .args = {argument}, .callee = code}, wanted);
      }
      argument = coerce(out, argument, wanted);
    }
    return out.put(std::move(instr), instantiate(called.result, bindings));
  }

  TypeId instantiate(const ir::TypePattern& pattern, const std::map<char, TypeId>& bindings) {
    if (pattern.is_variable()) return bindings.at(pattern.name[0]);
    std::vector<TypeId> parts;
    parts.reserve(pattern.args.size());
    for (const ir::TypePattern& part : pattern.args) parts.push_back(instantiate(part, bindings));
    if (pattern.name != "fn") return forms_.builtin(pattern.name, parts);
    return forms_.function({parts.begin(), parts.end() - 1}, parts.back());
  }

  // The function of that name, which `write` fills at the first request.
  template <class Write>
  FunctionId helper(const std::string& name, Span span, Write write) {
    if (auto known = helpers_.find(name); known != helpers_.end()) return known->second;
    const FunctionId id = helpers_[name] = program_.add({.name = name, .lean_name = name, .span = span});
    Writer out(program_[id], span);
    write(out, id);
    return id;
  }

  FunctionId unboxer(TypeId content, Span span) {
    const uint32_t constructor = constructor_for(content);
    return helper(fmt::format("Beans.unbox.{}", constructor), span, [&](Writer& out, FunctionId) {
      const VarId box = out.parameter(box_);
      std::vector<ir::Block>& arms = out.test(box, constructor);
      out.continue_in(&arms[0]);
      out.give(out.put({.op = Op::Project, .args = {box}, .ctor = constructor}, content));
      out.continue_in(&arms[1]);
      const VarId message = out.literal("a value was cast to a type that it does not have", ir::kString);
      out.give(out.primitive(Prim::fatal, {message}, content));
    });
  }

  // `callee`, but with the parameters and result that a closure of type `precise` has.
  FunctionId adapter(FunctionId callee, size_t captured, TypeId precise) {
    const ir::Function& code = program_[callee];
    return helper(fmt::format("{}.boxed.{}", code.name, captured), code.span, [&](Writer& out, FunctionId) {
      out.function().lean_name = code.lean_name;
      out.function().is_lambda = true;
      Variables arguments;
      TypeId form = form_of(precise);
      while (arguments.size() < code.params.size() && form != box_) {
        const TypeId wanted = code.type_of(code.params[arguments.size()].var);
        if (arguments.size() < captured) {
          arguments.push_back(out.parameter(wanted));
          continue;
        }
        arguments.push_back(coerce(out, out.parameter(forms_[form].args[0]), wanted));
        form = forms_[form].args[1];
        precise = program_.types[precise].args[1];
      }
      const bool is_complete = arguments.size() == code.params.size();
      out.give(coerce(
          out,
          is_complete ? out.call(callee, arguments, code.result) : close(out, callee, arguments, precise),
          form));
    });
  }

  // Takes a closure of type `precise`, and then the `count` parameters that a primitive calls it with.
  FunctionId callback(TypeId precise, TypeId wanted, size_t count, Span span) {
    const std::string name = fmt::format("Beans.callback.{}.{}.{}", precise.index, wanted.index, count);
    return helper(name, span, [&](Writer& out, FunctionId) {
      const VarId closure = out.parameter(form_of(precise));
      Variables arguments;
      for (; arguments.size() < count; wanted = forms_[wanted].args[1])
        arguments.push_back(out.parameter(forms_[wanted].args[0]));
      out.give(coerce(out, apply(out, closure, precise, arguments), wanted));
    });
  }

  // Takes an array and the start of its copy, and completes the copy.
  FunctionId array_copier(TypeId from, TypeId to, Span span) {
    return helper(
        fmt::format("Beans.copy.{}.{}", from.index, to.index), span, [&](Writer& out, FunctionId self) {
          const VarId source = out.parameter(from);
          const VarId copy = out.parameter(to);
          const VarId index = out.primitive(Prim::array_size, {copy}, ir::kNat);
          std::vector<ir::Block>& arms =
              out.test(out.primitive(Prim::array_has, {source, index}, ir::kBool), 1);
          out.continue_in(&arms[0]);
          const VarId element = out.primitive(Prim::array_get, {source, index}, forms_[from].args[0]);
          const VarId longer =
              out.primitive(Prim::array_push, {copy, coerce(out, element, forms_[to].args[0])}, to);
          out.give(out.call(self, {source, longer}, to));
          out.continue_in(&arms[1]);
          out.give(copy);
        });
  }

  ir::Program& program_;
  ir::TypeTable forms_;
  TypeForms classes_;
  TypeId box_;
  std::vector<TypeId> contents_{ir::kUnit};  // of the box, by constructor
  std::unordered_map<std::string, FunctionId> helpers_;
};

}  // namespace

void remove_casts(ir::Program& program, const Boxing& boxing) { CastRemoval(program, boxing).run(); }

}  // namespace beans::lower
