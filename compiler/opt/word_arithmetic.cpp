// Keeps hashes and modular arithmetic off big numbers.
//
// - A Nat that holds all 64 bits of a word, as `hash.toNat` does, is big half of the time. Operations on such
//   (word_sized.h) are done on words, and parameters that hold them become words.
// - Where only the low bits of a sum or product are wanted, it wraps.
// - `(a * b + c) % m` is one primitive, which has twice the bits for the product.
//
// Each result is then made a Nat again, which is dead code unless something needs it so.
#include <algorithm>

#include "compiler/opt/passes.h"
#include "compiler/opt/word_sized.h"

namespace beans::opt {
namespace {

std::optional<Prim> on_words(Prim operation) {
  switch (operation) {
    case Prim::nat_add: return Prim::u64_add;
    case Prim::nat_mul: return Prim::u64_mul;
    case Prim::nat_div: return Prim::u64_div;
    case Prim::nat_mod: return Prim::u64_mod;
    case Prim::nat_and: return Prim::u64_and;
    case Prim::nat_or: return Prim::u64_or;
    case Prim::nat_xor: return Prim::u64_xor;
    case Prim::nat_shift_left: return Prim::u64_shift_left;
    case Prim::nat_shift_right: return Prim::u64_shift_right;
    case Prim::nat_eq: return Prim::u64_eq;
    case Prim::nat_lt: return Prim::u64_lt;
    case Prim::nat_le: return Prim::u64_le;
    default: return std::nullopt;
  }
}

std::optional<Prim> narrowing_for(Prim conversion) {
  if (conversion == Prim::u8_of_nat) return Prim::u8_narrow;
  if (conversion == Prim::u16_of_nat) return Prim::u16_narrow;
  if (conversion == Prim::u32_of_nat) return Prim::u32_narrow;
  return conversion == Prim::u64_of_nat ? std::optional(Prim::u64_narrow) : std::nullopt;
}

class WordRewriter {
 public:
  // `narrowed` says, by function, which parameters become words.
  WordRewriter(Function& function, FunctionId id, const WordSized& sized,
               const std::vector<std::vector<bool>>& narrowed)
      : function_(function),
        original_(function),
        id_(id),
        sized_(sized),
        narrowed_(narrowed),
        definitions_(original_),
        uses_(count_uses(original_)) {}

  void run() {
    narrow(function_.params, narrowed_[id_.index], function_.body, function_.span);
    for_each_block(function_.body, [&](Block& block) { rewrite(block); });
  }

 private:
  bool is_wide(VarId var) const { return sized_.is_wide(id_, var); }
  bool fits(VarId var) const { return sized_.fits(id_, var); }

  std::vector<bool> wide_among(const std::vector<Param>& params) const {
    std::vector<bool> wide;
    wide.reserve(params.size());
    for (const Param& param : params) wide.push_back(is_wide(param.var));
    return wide;
  }

  void narrow(std::vector<Param>& params, const std::vector<bool>& chosen, Block& body, Span span) {
    for (size_t i = 0; i < params.size(); ++i) {
      if (!chosen[i]) continue;
      const VarId number = params[i].var;
      params[i] = {words_[number] = function_.new_var(kU64, function_.vars[number.index].name)};
      body.instrs.insert(body.instrs.begin(), {.op = Op::Primitive,
                                               .result = number,
                                               .args = {params[i].var},
                                               .span = span,
                                               .primitive = Prim::nat_of_u64});
    }
  }

  void rewrite(Block& block) {
    block_ = &block;
    for (Instr& instr : std::exchange(block.instrs, {})) {
      span_ = instr.span;
      if (instr.op == Op::Call) pass_words(instr.args, narrowed_[instr.callee.index]);
      const bool is_original = definitions_.of(instr.result) != nullptr;
      if (instr.op == Op::Primitive && is_original) rewrite(instr);
      if (instr.is(Prim::nat_of_u64)) words_[instr.result] = instr.args[0];
      block.instrs.push_back(std::move(instr));
    }
    Exit& exit = block.exit;
    span_ = exit.span;
    if (exit.kind == ExitKind::Jump) pass_words(exit.args, wide_among(definitions_.params_of(exit.join)));
    if (exit.kind == ExitKind::Join) narrow(exit.params, wide_among(exit.params), exit.body(), exit.span);
  }

  void pass_words(std::vector<VarId>& args, const std::vector<bool>& chosen) {
    for (size_t i = 0; i < args.size(); ++i) args[i] = chosen[i] ? low_bits(args[i]) : args[i];
  }

  VarId add(TypeId type, Instr instr) {
    instr.result = function_.new_var(type);
    instr.span = span_;
    return block_->instrs.emplace_back(std::move(instr)).result;
  }

  VarId word(uint64_t bits) { return add(kU64, {.op = Op::Literal, .bits = bits}); }
  VarId compute(Prim operation, std::vector<VarId> args) {
    return add(kU64, {.op = Op::Primitive, .args = std::move(args), .primitive = operation});
  }

  bool shifts_within_word(const Instr& shift) const {
    const int bits = literal_bits(definitions_.of(shift.args[1]));
    return bits > 0 && bits <= 6;
  }

  // The operation that gives `var`, if only this use needs it, and its low bits follow from those of its
  // operands.
  const Instr* wrapping(VarId var) const {
    const Instr* instr = definitions_.of(var, Op::Primitive);
    if (instr == nullptr || uses_[var.index] != 1 || words_.contains(var)) return nullptr;
    using enum Prim;
    const auto is = [&](auto... any) { return (instr->is(any) || ...); };
    return is(nat_add, nat_mul, nat_and, nat_or, nat_xor) ||
                   (is(nat_shift_left) && shifts_within_word(*instr))
               ? instr
               : nullptr;
  }

  // Whether `var` may be a big number that wrapping would avoid.
  bool gains_from_wrapping(VarId var) const {
    const Instr* instr = wrapping(var);
    if (instr == nullptr) return is_wide(var);
    return instr->is(Prim::nat_mul) || instr->is(Prim::nat_shift_left) ||
           std::ranges::any_of(instr->args, [&](VarId arg) { return gains_from_wrapping(arg); });
  }

  VarId low_bits(VarId var) {
    if (const auto known = words_.find(var); known != words_.end()) return known->second;
    if (const Instr* instr = wrapping(var))
      return compute(on_words(instr->primitive).value_or(Prim()),
                     {low_bits(instr->args[0]), low_bits(instr->args[1])});
    const Instr* literal = definitions_.of(var, Op::Literal);
    if (literal == nullptr || literal_bits(literal) > 64) return compute(Prim::u64_of_nat, {var});
    return word(std::stoull(literal->text));
  }

  static void become(Instr& instr, Prim operation, std::vector<VarId> args) {
    instr.primitive = operation;
    instr.args = std::move(args);
  }

  void rewrite(Instr& instr) {
    if (const std::optional<Prim> narrowing = narrowing_for(instr.primitive)) {
      if (gains_from_wrapping(instr.args[0]) || words_.contains(instr.args[0]))
        become(instr, *narrowing, {low_bits(instr.args[0])});
      return;
    }
    const std::optional<Prim> operation = on_words(instr.primitive);
    if (!operation || instr.is(Prim::nat_add) || instr.is(Prim::nat_mul) || instr.is(Prim::nat_shift_left))
      return;
    const VarId left = instr.args[0];
    const VarId right = instr.args[1];
    const int power = instr.is(Prim::nat_mod) ? exponent_of_two(definitions_.of(right)) : -1;
    const bool masks =
        instr.is(Prim::nat_and) && fits(instr.result) && (gains_from_wrapping(left) || is_wide(instr.result));
    const bool is_exact = (is_wide(left) || is_wide(right)) && fits(left) && fits(right) &&
                          (!instr.is(Prim::nat_shift_right) || shifts_within_word(instr));
    if (power == 64 || (power >= 0 && gains_from_wrapping(left))) {
      const uint64_t mask = power == 64 ? UINT64_MAX : (uint64_t{1} << power) - 1;
      become(instr, Prim::nat_of_u64, {compute(Prim::u64_and, {low_bits(left), word(mask)})});
    } else if (masks || is_exact) {
      become(instr, *operation, {low_bits(left), low_bits(right)});
      if (function_.type_of(instr.result) == kNat)
        become(instr, Prim::nat_of_u64, {compute(*operation, instr.args)});
    } else if (instr.is(Prim::nat_mod)) {
      is_wide(left) ? become(instr, Prim::nat_mod_of_u64, {low_bits(left), right}) : fuse_product(instr);
    }
  }

  void fuse_product(Instr& remainder) {
    const auto only_use_of = [&](VarId var, Prim operation) {
      const Instr* instr = wrapping(var);
      return instr != nullptr && instr->is(operation) ? instr : nullptr;
    };
    const auto fuse = [&](const Instr& product, VarId addend) {
      become(remainder, Prim::nat_mul_add_mod, {product.args[0], product.args[1], addend, remainder.args[1]});
    };
    if (const Instr* product = only_use_of(remainder.args[0], Prim::nat_mul))
      return fuse(*product, add(kNat, {.op = Op::Literal, .text = "0"}));
    const Instr* sum = only_use_of(remainder.args[0], Prim::nat_add);
    for (size_t i = 0; sum != nullptr && i < 2; ++i) {
      if (const Instr* product = only_use_of(sum->args[i], Prim::nat_mul))
        return fuse(*product, sum->args[1 - i]);
    }
  }

  Function& function_;
  const Function original_;
  FunctionId id_;
  const WordSized& sized_;
  const std::vector<std::vector<bool>>& narrowed_;
  const Definitions definitions_;
  const std::vector<uint32_t> uses_;
  std::map<VarId, VarId> words_;  // by Nat: a word of the same value, which is set wherever the Nat is
  Block* block_ = nullptr;
  Span span_;
};

}  // namespace

void word_arithmetic(Workspace& workspace) {
  Program& program = workspace.program;
  const WordSized sized(program, roots(program));
  std::vector<std::vector<bool>> narrowed(program.functions.size());
  for (size_t id = 0; id < narrowed.size(); ++id) {
    for (const Param& param : program.functions[id].params)
      narrowed[id].push_back(sized.is_wide(FunctionId(id), param.var));
  }
  for (size_t id = 0; id < narrowed.size(); ++id)
    WordRewriter(program.functions[id], FunctionId(id), sized, narrowed).run();
  workspace.forget(std::vector<bool>(narrowed.size(), true));
}

}  // namespace beans::opt
