// Entries refer to one another by number. Each is read when it is first needed, and a value only when
// lowering reaches it, so most of the prelude stays unread as it does for the built-in front end.
#include "compiler/import/import.h"

#include <algorithm>
#include <deque>
#include <nlohmann/json.hpp>
#include <unordered_map>

#include "compiler/import/adapter.h"

namespace beans::import {
namespace {

using core::Attributes;
using core::Declaration;
using core::DeclarationKind;
using core::Pattern;
using core::Term;
using core::TermKind;
using Json = nlohmann::json;

Attributes attributes_from(const Json& names) {
  const auto has = [&](const char* name) {
    return std::find(names.begin(), names.end(), name) != names.end();
  };
  return {.is_inline = has("inline"),
          .no_inline = has("noinline"),
          .macro_inline = has("macro_inline"),
          .specialize = has("specialize"),
          .reducible = has("reducible"),
          .in_place = has("in-place"),
          .is_instance = has("instance"),
          .is_class = has("class"),
          .is_partial = has("partial"),
          .never_extract = has("never_extract"),
          .is_cold = has("cold"),
          .extracts_closed = !has("keeps_closed")};
}

}  // namespace

class Program::Reader {
 public:
  Reader(std::string_view exported, std::vector<const SourceFile*> files, core::Prelude& prelude)
      : json_(Json::parse(exported)),
        files_(std::move(files)),
        prelude_(prelude),
        terms_(json_.at("terms").size()),
        declarations_(json_.at("declarations").size()) {
    for (const Json& number : json_.at("initializers")) prelude.initializers.push_back(declaration(number));
    for (const Json& entry : json_.at("exports"))
      prelude.exports.emplace_back(entry[0], declaration(entry[1]));
  }

  const Json& mains() const { return json_.at("mains"); }

  const Declaration* declaration(size_t number) {
    if (declarations_.at(number) != nullptr) return declarations_[number];
    const Json& entry = json_["declarations"][number];
    if (entry.at("kind") == "prelude") return declarations_[number] = from_prelude(entry);
    Declaration& declared = declare(entry);
    declarations_[number] = &declared;  // first, since its type and its constructors mention it
    declared.type = term(entry.at("type"));
    declared.attributes = attributes_from(entry.at("attributes"));
    declared.attributes.extern_name = entry.value("extern", "");
    read_contents(entry, declared);
    return &declared;
  }

 private:
  Declaration& declare(const Json& entry) {
    Declaration& declared = owned_.emplace_back();
    declared.name = entry.at("name");
    declared.span = span(entry.value("place", Json()));
    if (declared.span.file == nullptr) declared.span.file = &library_;
    declared.term = core::make_const(&declared);
    return declared;
  }

  void read_contents(const Json& entry, Declaration& declared) {
    const std::string& kind = entry.at("kind");
    if (kind == "inductive") {
      declared.kind = DeclarationKind::Inductive;
      declared.parameter_count = entry.at("parameters");
      declared.index_count = entry.at("indices");
      for (const Json& number : entry.at("constructors"))
        declared.constructors.push_back(declaration(number));
      declared.is_structure = entry.at("structure");
      if (declared.is_structure)
        list_fields(json_["declarations"][entry["constructors"][0].get<size_t>()], declared);
      return;
    }
    declared.index = entry.value("index", 0U);
    declared.field_count = entry.value("fields", 0U);
    if (kind == "constructor") declared.kind = DeclarationKind::Constructor;
    if (kind == "refused") refuse(declared, entry.at("reason"));
    if (kind == "definition")
      declared.elaborate_value = [this, &declared, &entry] {
        declared.known_value = term(entry.at("value"));
      };
    if (entry.contains("owner")) declared.owner = declaration(entry["owner"]);
  }

  // From the entry, because the constructor's own declaration may still be being read.
  void list_fields(const Json& constructor, Declaration& structure) {
    const Term* type = term(constructor.at("type"));
    for (size_t position = 0; type->is(TermKind::Pi); type = type->body) {
      if (position++ < structure.parameter_count) continue;
      const Declaration* held = core::constant_of(type->var->type);
      const bool is_parent =
          held != nullptr && type->var->name == "to" + held->name.substr(held->name.rfind('.') + 1);
      structure.fields.push_back({.name = type->var->name, .parent = is_parent ? held : nullptr});
    }
  }

  static void refuse(Declaration& declared, std::string reason) {
    declared.kind = DeclarationKind::Opaque;
    declared.refusal = std::move(reason);
  }

  const Declaration* from_prelude(const Json& entry) {
    const std::string& name = entry.at("name");
    if (!entry.contains("type")) return prelude_.get(name);
    const Term* type = term(entry["type"]);
    const Declaration* ours = prelude_.find(name);
    const Term* call = ours != nullptr ? adapt(*ours, type) : nullptr;
    if (call != nullptr && call == ours->term) return ours;
    Declaration& declared = declare(entry);
    declared.type = type;
    declared.known_value = call;
    declared.attributes.is_inline = true;
    if (name.starts_with("Std.Internal.UV.") || name.starts_with("Std.Net.")) {
      refuse(declared, "beans has no networking, signals or event loop");
    } else if (call == nullptr) {
      refuse(declared, ours == nullptr ? "beans has no such primitive"
                                       : "internal error: the prelude gives it other parameters");
    }
    return &declared;
  }

  Span span(const Json& place) const {
    if (place.is_null()) return {};
    const SourceFile* file = files_.at(place[0]);
    const uint32_t offset = file->offset_of({place[1], place[2]});
    return {file, offset, offset};
  }

  core::Var* variable(size_t number) { return term(number)->var; }

  core::Terms terms(const Json& numbers) {
    core::Terms items;
    items.reserve(numbers.size());
    for (const Json& number : numbers) items.push_back(term(number));
    return items;
  }

  // Reading its parts may come back to it. Then the first to finish counts, since a variable must be one
  // object.
  const Term* term(size_t number) {
    if (terms_.at(number) != nullptr) return terms_[number];
    const Term* read = read_term(json_["terms"][number]);
    return terms_[number] != nullptr ? terms_[number] : terms_[number] = read;
  }

  const Term* read_term(const Json& entry) {
    const std::string& kind = entry.at(0);
    if (kind == "constant") return declaration(entry[1])->term;
    if (kind == "apply") return core::make_app(term(entry[1]), terms(entry[2]), span(entry[3]));
    if (kind == "variable") return read_variable(entry)->term;
    if (kind == "erased") return core::make_erased(prelude_.get("True")->term);
    if (kind == "type") return core::type_sort();
    if (kind == "prop") return core::prop_sort();
    if (kind == "nat") return core::make_literal(TermKind::NatLit, entry[1]);
    if (kind == "string") return core::make_literal(TermKind::StringLit, entry[1]);
    if (kind == "char") return core::make_char(entry[1]);
    if (kind == "sorry") return core::make_sorry(term(entry[1]), {});
    if (kind == "field") return core::make_proj(declaration(entry[1]), entry[2], term(entry[3]));
    if (kind == "array")
      return core::make_sequence(TermKind::ArrayLit, term(entry[1]), terms(entry[2]), span(entry[3]));
    if (kind == "match") return read_match(entry);
    core::Var* bound = variable(entry.at(1));
    if (kind == "lambda") return core::make_lambda(bound, term(entry[2]), span(entry[3]));
    if (kind == "pi") return core::make_pi(bound, term(entry[2]));
    const Term* value = term(entry.at(2));
    return core::make_let(bound, value, term(entry.at(3)));
  }

  core::Var* read_variable(const Json& entry) {
    using enum core::BinderStyle;
    const core::BinderStyle style = entry[2] == "explicit"   ? Explicit
                                    : entry[2] == "instance" ? Instance
                                                             : Implicit;
    core::Var* var = core::make_var(entry[1], term(entry[4]), style);
    var->borrowed = entry[3];
    return var;
  }

  const Term* read_match(const Json& entry) {
    std::vector<core::Alternative> rows;
    for (const Json& arm : entry[4]) rows.push_back({{read_pattern(arm)}, term(arm[2]), entry[3]});
    return core::make_match({term(entry[1])}, std::move(rows), term(entry[2]), span(entry[5]));
  }

  Pattern read_pattern(const Json& arm) {
    if (arm[0].is_null()) return {};
    Pattern pattern{.kind = Pattern::Kind::Constructor, .constructor = declaration(arm[0])};
    for (const Json& field : arm[1]) {
      Pattern& part = pattern.parts.emplace_back();
      if (!field.is_null()) part = {.type = variable(field)->type, .bound = {variable(field)}};
    }
    const Declaration* type = pattern.constructor->owner;
    if (type->attributes.builtin != "nat") return pattern;
    const bool is_zero = pattern.parts.empty();
    return {.kind = is_zero ? Pattern::Kind::Number : Pattern::Kind::Offset,
            .type = type->term,
            .text = is_zero ? "0" : "1",
            .parts = std::move(pattern.parts)};
  }

  const Json json_;
  const std::vector<const SourceFile*> files_;
  const SourceFile library_{"Lean's library", "\n", true};
  core::Prelude& prelude_;
  core::Terms terms_;                             // by number; null until it is read
  std::vector<const Declaration*> declarations_;  // the same
  std::deque<Declaration> owned_;
};

Program::Program(std::string_view exported, std::vector<const SourceFile*> files, core::Prelude& prelude)
    : reader_(std::make_unique<Reader>(exported, std::move(files), prelude)) {}

Program::~Program() = default;

size_t Program::main_count() const { return reader_->mains().size(); }

const Declaration& Program::main_at(size_t index) {
  return *reader_->declaration(reader_->mains().at(index));
}

}  // namespace beans::import
