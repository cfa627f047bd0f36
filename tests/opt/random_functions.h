// Generates well-typed λpure that ends: closures, data, join points, loops, recursion and effects.
#pragma once

#include <random>
#include <string>
#include <vector>

#include "compiler/ir/ir.h"
#include "compiler/ir/primitives.h"

namespace beans::opt {

// The entry takes a nat and the world. A function calls earlier ones, and itself with less of the fuel
// that is its first parameter.
class RandomFunctions {
 public:
  explicit RandomFunctions(uint32_t seed) : random_(seed) {
    ir::TypeTable& types = program_.types;
    auto data = [&](const char* name, std::vector<ir::Constructor> constructors) {
      types_.push_back(types.declare_data(name));
      types.define_data(types_.back(), std::move(constructors));
      return types_.back();
    };
    ir::TypeId unary = types.function(ir::kNat, ir::kNat);
    closures_ = {unary, types.function(ir::kNat, unary), types.function(ir::kWorld, ir::kNat)};
    types_ = {ir::kNat, ir::kNat, ir::kNat, ir::kBool, ir::kUnit, unary, unary, closures_[1], closures_[2]};
    ir::TypeId pair = data("Pair", {{"mk", {ir::kNat, ir::kNat}}});
    data("Nest", {{"mk", {pair, ir::kNat}}});
    data("Step", {{"done", {ir::kUnit}}, {"yield", {pair}}, {"call", {unary}}});
    data("Action", {{"mk", {unary}}});
    data("List", {{"nil", {}}, {"cons", {ir::kNat, ir::TypeId(types.size())}}});

    add_work();
    add_function("binary", {ir::kNat, ir::kNat}, ir::kNat);
    add_function("effect", {ir::kNat, ir::kWorld}, ir::kNat);
    for (int i = 0; i < 7; ++i) add_random_function("f" + std::to_string(i));
    add_function("main", {ir::kNat, ir::kWorld}, ir::kNat);
    program_.entry = ir::FunctionId(program_.functions.size() - 1);
  }

  const ir::Program& program() const { return program_; }

 private:
  struct Join {
    ir::JoinId id;
    std::vector<ir::TypeId> params;
    ir::VarId fuel;  // inside a loop: what its first parameter gets
  };

  struct Scope {
    std::vector<ir::VarId> vars;
    std::vector<Join> joins;
    ir::VarId fuel;   // valid where the function may call itself
    ir::VarId world;  // valid where it may have effects
  };

  size_t below(size_t bound) { return random_() % bound; }
  template <class Item>
  Item pick(const std::vector<Item>& items) {
    return items[below(items.size())];
  }
  ir::Function& function() { return program_.functions.back(); }
  ir::FunctionId self() const { return ir::FunctionId(program_.functions.size() - 1); }

  void add_random_function(const std::string& name) {
    std::vector<ir::TypeId> params{ir::kNat};
    for (size_t i = below(3); i > 0; --i) params.push_back(pick(types_));
    if (below(3) == 0) params.push_back(below(2) == 0 ? ir::kWorld : ir::kNat);
    if (below(10) == 0) params.clear();
    ir::Function& added = add_function(name, params, pick(types_), below(2) == 0);
    added.inline_hint = pick<ir::InlineHint>({{}, {}, {}, ir::InlineHint::Always, ir::InlineHint::Never});
    added.is_lambda = below(2) == 0;
  }

  // The interpreter counts its calls. Its primitive makes it costly, so no pass may repeat it.
  void add_work() {
    ir::Function& work = add_function("work", {ir::kNat}, ir::kNat);
    work.inline_hint = ir::InlineHint::Never;
    work.body = {};
    Scope scope;
    work.body.exit = ir::Exit::ret(
        primitive(work.body, scope, ir::Prim::nat_gcd, work.params[0].var, work.params[0].var), {});
  }

  ir::Function& add_function(const std::string& name, const std::vector<ir::TypeId>& params,
                             ir::TypeId result, bool recursive = false) {
    program_.add({.name = name, .lean_name = name, .result = result});
    Scope scope;
    for (ir::TypeId type : params) {
      function().params.push_back({function().new_var(type)});
      (type == ir::kWorld ? scope.world : scope.vars.emplace_back()) = function().params.back().var;
    }
    ir::Block& body = function().body;
    if (self().index < 3) {
      ir::VarId last = function().params.back().var;
      ir::VarId value = primitive(
          body, scope, last == scope.world ? ir::Prim::share_value : ir::Prim::nat_add, scope.vars[0], last);
      body.exit = ir::Exit::ret(value, {});
    } else if (recursive && !params.empty()) {
      ir::VarId less = count_down(body, scope, scope.vars[0]);
      fill(body.exit.blocks[0], scope, 1);
      scope.fuel = less;
      fill(body.exit.blocks[1], scope, 3);
    } else {
      fill(body, scope, below(4) + (name == "main" ? 2 : 0));
    }
    return function();
  }

  ir::VarId emit(ir::Block& block, Scope& scope, ir::TypeId type, ir::Instr instr) {
    instr.result = function().new_var(type);
    block.instrs.push_back(std::move(instr));
    return scope.vars.emplace_back(block.instrs.back().result);
  }

  ir::VarId number(ir::Block& block, Scope& scope, size_t value) {
    return emit(block, scope, ir::kNat, {.text = std::to_string(value)});
  }

  ir::VarId primitive(ir::Block& block, Scope& scope, ir::Prim called, ir::VarId a, ir::VarId b) {
    return emit(block, scope, called == ir::Prim::nat_lt ? ir::kBool : ir::kNat,
                {.op = ir::Op::Primitive, .args = {a, b}, .primitive = called});
  }

  // Ends the block with a case whose second arm is taken while fuel is left, and returns less fuel.
  ir::VarId count_down(ir::Block& block, Scope& scope, ir::VarId fuel) {
    ir::VarId left = primitive(block, scope, ir::Prim::nat_mod, fuel, number(block, scope, 4));
    ir::VarId less = primitive(block, scope, ir::Prim::nat_sub, left, number(block, scope, 1));
    block.exit = ir::Exit::cases(left, {{.labels = {0}}, {}}, {});
    return less;
  }

  // Mostly one of the latest variables of the type, so that values flow on.
  ir::VarId value(ir::Block& block, Scope& scope, ir::TypeId type) {
    if (type == ir::kWorld) return scope.world;
    for (size_t i = scope.vars.size(); i-- > 0;) {
      if (function().type_of(scope.vars[i]) == type && below(5) < 3) return scope.vars[i];
    }
    return build(block, scope, type);
  }

  std::vector<ir::VarId> values(ir::Block& block, Scope& scope, const std::vector<ir::TypeId>& types) {
    std::vector<ir::VarId> vars;
    vars.reserve(types.size());
    for (ir::TypeId type : types) vars.push_back(value(block, scope, type));
    return vars;
  }

  ir::VarId build(ir::Block& block, Scope& scope, ir::TypeId id) {
    const ir::Type& type = program_.types[id];
    if (id == ir::kNat) return number(block, scope, below(9));
    if (type.kind == ir::TypeKind::Function) return invoke(block, scope, id, ir::Op::Pap);
    if (type.kind != ir::TypeKind::Data)
      return emit(block, scope, id, {.bits = id == ir::kBool ? below(2) : 0});
    uint32_t ctor = below(type.constructors.size());
    return emit(block, scope, id,
                {.op = ir::Op::Construct,
                 .args = values(block, scope, type.constructors[ctor].fields),
                 .ctor = ctor});
  }

  // A call or closure of the wanted type; of any type if that is invalid. Invalid if there is none.
  ir::VarId invoke(ir::Block& block, Scope& scope, ir::TypeId wanted, ir::Op op) {
    struct Choice {
      ir::FunctionId callee;
      std::vector<ir::TypeId> given;
      ir::TypeId type;
    };
    std::vector<Choice> choices;
    // Captures may be closures themselves, so only the first functions are left when that has gone far.
    size_t callable = nesting_ > 2 ? 3 : self().index + (scope.fuel.valid() ? 1 : 0);
    for (size_t i = 0; i < callable; ++i) {
      const ir::Function& callee = program_.functions[i];
      Choice choice{ir::FunctionId(i), {}, callee.result};
      for (const ir::Param& param : callee.params) choice.given.push_back(callee.type_of(param.var));
      bool is_allowed = scope.world.valid() || choice.given.empty() || choice.given.back() != ir::kWorld;
      if (op == ir::Op::Call && is_allowed && (!wanted.valid() || wanted == choice.type))
        choices.push_back(choice);
      while (op == ir::Op::Pap && choice.given.size() > (choice.callee == self() ? 1U : 0U)) {
        choice.type = program_.types.function(choice.given.back(), choice.type);
        choice.given.pop_back();
        if (choice.type == wanted) choices.push_back(choice);
      }
    }
    if (choices.empty()) return {};
    Choice choice = below(2) == 0 ? choices.back() : pick(choices);
    ++nesting_;
    std::vector<ir::VarId> args = values(block, scope, choice.given);
    --nesting_;
    for (size_t i = 0; choice.callee == self() && i < args.size(); ++i) {
      if (i == 0 || below(2) == 0) args[i] = i == 0 ? scope.fuel : function().params[i].var;
    }
    return emit(block, scope, choice.type, {.op = op, .args = std::move(args), .callee = choice.callee});
  }

  void apply(ir::Block& block, Scope& scope) {
    ir::TypeId type = closures_[below(scope.world.valid() ? 3 : 2)];
    std::vector<ir::VarId> args{value(block, scope, type)};
    do {
      args.push_back(value(block, scope, program_.types[type].args[0]));
      type = program_.types[type].args[1];
    } while (type != ir::kNat && below(2) == 0);
    emit(block, scope, type, {.op = ir::Op::Apply, .args = std::move(args)});
  }

  void fill(ir::Block& block, Scope scope, size_t depth) {
    for (size_t i = below(4); i > 0; --i) {
      size_t kind = below(8);
      if (kind < 2) invoke(block, scope, {}, ir::Op::Call);
      if (kind == 2 || kind == 3) apply(block, scope);
      if (kind == 4) build(block, scope, pick(types_));
      if (kind < 5) continue;
      std::vector<ir::VarId> args = values(block, scope, {ir::kNat, ir::kNat});
      if (kind == 5 && scope.world.valid()) {
        primitive(block, scope, ir::Prim::share_value, args[0], scope.world);
      } else {
        primitive(block, scope,
                  pick<ir::Prim>({ir::Prim::nat_add, ir::Prim::nat_add, ir::Prim::nat_sub, ir::Prim::nat_lt}),
                  args[0], args[1]);
      }
    }
    end(block, scope, depth);
  }

  void end(ir::Block& block, Scope& scope, size_t depth) {
    if (depth > 0) return below(3) == 0 ? join(block, scope, depth - 1) : cases(block, scope, depth - 1);
    bool jumps = !scope.joins.empty() && below(6) != 0;
    Join target = !jumps          ? Join{{}, {function().result}}
                  : below(3) == 0 ? pick(scope.joins)
                                  : scope.joins.back();
    ir::VarId called = target.params.size() == 1 && below(3) == 0
                           ? invoke(block, scope, target.params[0], ir::Op::Call)
                           : ir::VarId();
    std::vector<ir::VarId> args = called.valid() ? std::vector{called} : values(block, scope, target.params);
    if (target.fuel.valid()) args[0] = target.fuel;
    block.exit = jumps ? ir::Exit::jump(target.id, std::move(args), {}) : ir::Exit::ret(args[0], {});
  }

  void cases(ir::Block& block, Scope& scope, size_t depth) {
    auto can_branch = [&](ir::TypeId type) {
      return type == ir::kBool || !program_.types[type].constructors.empty();
    };
    ir::TypeId type = scope.vars.empty() ? ir::kNat : function().type_of(scope.vars.back());
    while (!can_branch(type)) type = pick(types_);
    ir::VarId scrutinee = value(block, scope, type);
    const std::vector<ir::Constructor>& constructors = program_.types[type].constructors;
    size_t count = type == ir::kBool ? 2 : constructors.size();
    block.exit =
        ir::Exit::cases(scrutinee, std::vector<ir::Block>(count > 1 && below(4) == 0 ? 2 : count), {});
    for (uint32_t ctor = 0; ctor < block.exit.blocks.size(); ++ctor) {
      ir::Block& arm = block.exit.blocks[ctor];
      Scope inner = scope;
      bool is_default = ctor + 1 == block.exit.blocks.size() && (ctor + 1 < count || below(4) == 0);
      if (!is_default) arm.labels = {ctor};
      for (uint32_t i = 0; !is_default && type != ir::kBool && i < constructors[ctor].fields.size(); ++i) {
        emit(arm, inner, constructors[ctor].fields[i],
             {.op = ir::Op::Project, .args = {scrutinee}, .ctor = ctor, .field = i});
      }
      fill(arm, inner, below(2) == 0 ? depth : below(depth + 1));
    }
  }

  void join(ir::Block& block, Scope& scope, size_t depth) {
    bool loops = below(5) == 0;
    Join point{function().new_join()};
    if (loops) point.params = {ir::kNat};
    for (size_t i = pick<size_t>({0, 1, 1, 1, 2}); i > 0; --i) point.params.push_back(pick(types_));
    Scope inner = scope;
    std::vector<ir::Param> params;
    for (ir::TypeId type : point.params)
      params.push_back({inner.vars.emplace_back(function().new_var(type))});
    block.exit = ir::Exit::define_join(point.id, params, {}, {}, {});
    scope.joins.push_back(point);
    fill(block.exit.scope(), scope, depth);

    ir::Block& body = block.exit.body();
    if (!loops) return below(2) == 0 ? end(body, inner, depth) : fill(body, inner, depth);
    point.fuel = count_down(body, inner, params[0].var);
    fill(body.exit.blocks[0], inner, 0);
    inner.joins.push_back(point);
    fill(body.exit.blocks[1], inner, depth);
  }

  std::mt19937 random_;
  ir::Program program_;
  std::vector<ir::TypeId> types_;
  std::vector<ir::TypeId> closures_;
  int nesting_ = 0;
};

}  // namespace beans::opt
