// Reads the signatures in the table of primitives, and matches uses against them.
#include "compiler/ir/primitives.h"

#include <algorithm>
#include <cctype>
#include <map>
#include <stdexcept>
#include <unordered_map>

namespace beans::ir {
namespace {

constexpr std::string_view kFixedWidth[] = {"bool", "u8", "u16", "u32", "u64", "f32", "f64"};

class SignatureReader {
 public:
  explicit SignatureReader(const Row& row) : rest_(row.signature), primitive_{row} {}

  Primitive read() {
    expect("(");
    if (!accept(")")) primitive_.params = read_list(")");
    expect("->");
    primitive_.result = read_type();
    if (!rest_.empty()) fail();
    std::sort(primitive_.variables.begin(), primitive_.variables.end());
    for (const TypePattern& param : primitive_.params) {
      if (param.name == "world") primitive_.effects = primitive_.effects | kActs;
    }
    const auto is_fixed = [](const TypePattern& type) {
      return std::ranges::count(kFixedWidth, type.name) != 0;
    };
    if (is_fixed(primitive_.result) && std::ranges::all_of(primitive_.params, is_fixed))
      primitive_.traits = primitive_.traits | kConstantTime;
    return primitive_;
  }

 private:
  [[noreturn]] void fail() const {
    throw std::logic_error("malformed signature of primitive " + std::string(primitive_.name));
  }

  bool accept(std::string_view token) {
    while (rest_.starts_with(' ')) rest_.remove_prefix(1);
    if (!rest_.starts_with(token)) return false;
    rest_.remove_prefix(token.size());
    return true;
  }

  void expect(std::string_view token) {
    if (!accept(token)) fail();
  }

  std::vector<TypePattern> read_list(std::string_view closer) {
    std::vector<TypePattern> list{read_type()};
    while (accept(",")) list.push_back(read_type());
    expect(closer);
    return list;
  }

  TypePattern read_type() {
    TypePattern type{.borrowed = accept("&")};
    while (!rest_.empty() && (std::isalnum(rest_.front()) != 0 || rest_.front() == '_')) {
      type.name += rest_.front();
      rest_.remove_prefix(1);
    }
    if (type.name.empty()) fail();
    if (accept("<")) type.args = read_list(">");
    if (type.is_variable() && primitive_.variables.find(type.name) == std::string::npos) {
      primitive_.variables += type.name;
    }
    return type;
  }

  std::string_view rest_;
  Primitive primitive_;
};

struct Matcher {
  const Primitive& primitive;
  const TypeTable& types;
  std::vector<TypeId>& bindings;

  bool match(const TypePattern& pattern, TypeId id) {
    if (pattern.is_variable()) {
      TypeId& bound = bindings[primitive.variables.find(pattern.name)];
      if (!bound.valid()) bound = id;
      return bound == id;
    }
    if (pattern.name == "fn") return match_function(pattern, id);
    const Type& type = types[id];
    std::string_view name = type.kind == TypeKind::Opaque ? type.name : builtin_name(type.kind);
    return name == pattern.name && match_all(pattern.args, type.args);
  }

  bool match_function(const TypePattern& pattern, TypeId id) {
    for (size_t i = 0; i + 1 < pattern.args.size(); ++i) {
      if (types.kind(id) != TypeKind::Function || !match(pattern.args[i], types[id].args[0])) return false;
      id = types[id].args[1];
    }
    return match(pattern.args.back(), id);
  }

  bool match_all(const std::vector<TypePattern>& patterns, const std::vector<TypeId>& ids) {
    return std::equal(patterns.begin(), patterns.end(), ids.begin(), ids.end(),
                      [&](const TypePattern& pattern, TypeId id) { return match(pattern, id); });
  }
};

constexpr size_t kMostPrimitives = 20'000;

// It never moves, since passes keep references to rows.
std::vector<Primitive>& table_of_primitives() {
  static std::vector<Primitive> table = [] {
    const std::initializer_list<Row> rows = {
#define BEANS_PRIMITIVE(id, text, ...) {.name = #id, .signature = text, __VA_ARGS__},
#include "compiler/ir/primitives.def"
#undef BEANS_PRIMITIVE
    };
    std::vector<Primitive> primitives;
    primitives.reserve(kMostPrimitives);
    for (const Row& row : rows) primitives.push_back(SignatureReader(row).read());
    return primitives;
  }();
  return table;
}

}  // namespace

bool TypePattern::is_scalar() const {
  return name == "unit" || name == "world" || std::ranges::count(kFixedWidth, name) != 0;
}

const std::vector<Primitive>& all_primitives() { return table_of_primitives(); }

Prim add_import(const std::string& symbol, const std::string& signature, bool can_fail) {
  static std::map<std::tuple<std::string, std::string, bool>, Prim> imports;
  std::vector<Primitive>& table = table_of_primitives();
  const auto [entry, is_new] =
      imports.try_emplace({symbol, signature, can_fail}, static_cast<Prim>(table.size()));
  if (!is_new) return entry->second;
  if (table.size() == kMostPrimitives) throw std::runtime_error("this program calls too many C functions");
  // It may take long, and may call an export, so it stays where it is written.
  Primitive& row = table.emplace_back(
      SignatureReader({std::get<0>(entry->first), std::get<1>(entry->first), kShares}).read());
  if (row.has(kActs)) row.effects = row.effects | kBlocks;
  row.traits = {};
  row.is_import = true;
  row.can_fail = can_fail;
  return entry->second;
}

bool Primitive::is_on_scalars() const {
  return Effects{effects}.only_reads() && result.is_scalar() &&
         std::ranges::all_of(params, &TypePattern::is_scalar);
}

std::optional<Prim> find_primitive(std::string_view name) {
  static const auto by_name = [] {
    std::unordered_map<std::string_view, Prim> all;
    for (const Primitive& row : all_primitives()) {
      if (!row.is_import) all.emplace(row.name, static_cast<Prim>(all.size()));
    }
    return all;
  }();
  auto found = by_name.find(name);
  return found == by_name.end() ? std::nullopt : std::optional(found->second);
}

bool match_signature(const Primitive& primitive, const TypeTable& types, const std::vector<TypeId>& args,
                     TypeId result, std::vector<TypeId>& bindings) {
  bindings.assign(primitive.variables.size(), TypeId());
  Matcher matcher{primitive, types, bindings};
  return matcher.match_all(primitive.params, args) && matcher.match(primitive.result, result);
}

}  // namespace beans::ir
