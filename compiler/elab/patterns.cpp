// Patterns, read from term syntax under the type that they must match.
#include <gmpxx.h>

#include "compiler/core/print.h"
#include "compiler/elab/application.h"
#include "compiler/elab/names.h"
#include "compiler/elab/pending.h"
#include "compiler/elab/spelling.h"
#include "compiler/elab/terms.h"

namespace beans::elab {

using namespace core;

namespace {

// How many bits a fixed-width integer type has; 0 for any other type.
unsigned width_of(const Declaration* type) {
  const std::string& builtin = type->attributes.builtin;
  bool is_word = builtin == "u8" || builtin == "u16" || builtin == "u32" || builtin == "u64";
  return is_word && type->name != "Char" ? std::stoi(builtin.substr(1)) : 0;
}

class PatternReader {
 public:
  PatternReader(Elaborator& elaborator, Refinement& refinement)
      : elaborator_(elaborator), refinement_(refinement), arena_(elaborator.environment.arena) {}

  // A null node is a wildcard.
  Pattern read(const Node* node, const Term* type) {
    if (node == nullptr || node->is(Kind::Hole)) return {.type = type};
    if (is_proposition(type))
      return node->is(Kind::Ident) ? named({.type = type}, node) : Pattern{.type = type};
    switch (node->kind) {
      case Kind::Paren: return read((*node)[0], type);
      case Kind::NamedPattern: return named(read((*node)[0], type), node);
      case Kind::Ascription:
        if ((*node)[1] == nullptr) return read((*node)[0], type);
        return read_ascription(node, type);
      case Kind::Ident:
      case Kind::Global:
      case Kind::DotIdent:
      case Kind::Explicit: return read_application(node, node, {}, type);
      case Kind::App: return read_application(node, (*node)[0], std::span(node->kids).subspan(1), type);
      case Kind::NatLit: return read_number(node, mpz_class(node->text, 10), type);
      case Kind::CharLit:
        return literal(Pattern::Kind::Number, std::to_string(node->number), expect(node, "Char", type));
      case Kind::StringLit: return literal(Pattern::Kind::String, node->text, expect(node, "String", type));
      case Kind::Arithmetic: return read_arithmetic(node, type);
      case Kind::ListLit:
      case Kind::ArrayLit: return read_sequence(node, type);
      case Kind::AnonymousCtor: {
        elaborator_.postpone_if_unknown(type);
        auto [constructor, arguments] = unpack_anonymous_constructor(elaborator_, node, type);
        return read_constructor(node, constructor, {.positional = arguments}, type);
      }
      case Kind::Braces: return read_structure(as_structure_instance(elaborator_, node), type);
      case Kind::StructInst: return read_structure(node, type);
      case Kind::Choice: return read_choice(node, type);
      case Kind::Error: throw CompileError(node->span, "");
      default: throw invalid(node);
    }
  }

  Vars bound;

 private:
  static CompileError invalid(const Node* node) {
    return {node->span, "this is not a pattern: a pattern is made of constructors, literals and variables"};
  }

  static Pattern literal(Pattern::Kind kind, std::string text, const Term* type) {
    return {.kind = kind, .type = type, .text = std::move(text)};
  }

  const Term* expect(const Node* node, const Term* found, const Term* type) {
    if (elaborator_.unifier.unify(found, type)) return found;
    throw CompileError(node->span, "type mismatch in a pattern\n  expected: " + to_string(type) +
                                       "\n  found:    " + to_string(found));
  }

  const Term* expect(const Node* node, std::string_view name, const Term* type) {
    return expect(node, elaborator_.apply(name), type);
  }

  Pattern named(Pattern pattern, const Node* name) {
    if (name->text == "_") return pattern;
    for (const Var* var : bound) {
      if (var->name == name->text)
        throw CompileError(name->span, "'" + name->text + "' occurs twice in this pattern");
    }
    pattern.bound.push_back(bound.emplace_back(make_var(name->text, pattern.type)));
    return pattern;
  }

  // The first reading of an overloaded notation that fits.
  Pattern read_choice(const Node* node, const Term* type) {
    elaborator_.postpone_if_unknown(type);
    const size_t known = bound.size();
    for (const Node* reading : std::span(node->kids).first(node->kids.size() - 1)) {
      Pattern pattern;
      if (!elaborator_.attempt([&] { pattern = read(reading, type); })) return pattern;
      bound.resize(known);
    }
    return read(node->kids.back(), type);
  }

  Pattern read_ascription(const Node* node, const Term* type) {
    const Term* written = elaborator_.infer_type((*node)[1]).term;
    // The coercion from Nat to Int is a constructor, so it may stand in a pattern.
    if (elaborator_.is_named(written, "Nat") && elaborator_.is_named(type, "Int")) {
      return read_constructor(node, elaborator_.environment.get("Int.ofNat"), {.positional = {node}}, type);
    }
    return read((*node)[0], expect(node, written, type));
  }

  Pattern read_number(const Node* node, mpz_class value, const Term* type) {
    elaborator_.postpone_if_unknown(type);
    if (is_unknown(type)) expect(node, value < 0 ? "Int" : "Nat", type);
    const Term* reduced = whnf(type);
    const Declaration* head = constant_of(reduced);
    if (head != nullptr && width_of(head) != 0) {
      mpz_fdiv_r_2exp(value.get_mpz_t(), value.get_mpz_t(), width_of(head));
    } else if (elaborator_.is_named(reduced, "Fin") && value >= 0) {
      const Term* size = whnf(reduced->items[0]);
      if (size->is(TermKind::NatLit) && *size->text != "0") value %= mpz_class(*size->text, 10);
      Nodes fields = {arena_.make(Kind::NatLit, node->span, value.get_str()), nullptr};
      return read_constructor(node, head->constructors[0], {.positional = fields}, type);
    } else if (elaborator_.is_named(reduced, "BitVec") && value >= 0) {
      return read_constructor(node, head->constructors[0], {.positional = {node}}, type);
    } else if (!elaborator_.is_named(reduced, "Int") &&
               (value < 0 || !elaborator_.is_named(reduced, "Nat"))) {
      const Node* written = node->is(Kind::NatLit) ? node : nullptr;
      if (written == nullptr) throw invalid(node);
      return read_unfolded(node, elaborator_.check(written, type).term, type);
    }
    return literal(Pattern::Kind::Number, value.get_str(), type);
  }

  static const Node* numeral_in(const Node* node) {
    node = without_parentheses(node);
    return node->is(Kind::NatLit) ? node : nullptr;
  }

  // `-[n+1]` and `-(n + 1 : Nat)`.
  Pattern read_negative(const Node* node, const Term* type) {
    const Node* sum = (*node)[0];
    while (sum->is(Kind::Paren) || sum->is(Kind::Ascription) ||
           (sum->is(Kind::ListLit) && sum->kids.size() == 1))
      sum = (*sum)[0];
    const Node* one = sum->is(Kind::Arithmetic) && sum->text == "HAdd.hAdd" ? numeral_in((*sum)[1]) : nullptr;
    if (one == nullptr || one->text != "1") throw invalid(node);
    return read_constructor(node, elaborator_.environment.get("Int.negSucc"), {.positional = {(*sum)[0]}},
                            type);
  }

  Pattern read_arithmetic(const Node* node, const Term* type) {
    const Node* numeral = numeral_in(node->kids.back());
    if (numeral == nullptr && node->text == "Neg.neg") return read_negative(node, type);
    if (numeral == nullptr) throw invalid(node);
    mpz_class value(numeral->text, 10);
    if (node->text == "Neg.neg") return read_number(node, -value, type);
    if (node->text != "HAdd.hAdd") throw invalid(node);
    return offset(read((*node)[0], expect(node, "Nat", type)), value);
  }

  static Pattern offset(Pattern rest, const mpz_class& amount) {
    Pattern pattern = literal(Pattern::Kind::Offset, amount.get_str(), rest.type);
    pattern.parts.push_back(std::move(rest));
    return pattern;
  }

  Pattern read_sequence(const Node* node, const Term* type) {
    const Term* element = Elaborator::fresh_type();
    bool is_list = node->is(Kind::ListLit);
    const Term* whole = expect(node, elaborator_.apply(is_list ? "List" : "Array", {element}), type);
    std::vector<Pattern> items;
    for (const Node* item : node->kids) items.push_back(read(item, element));
    if (!is_list) return {.kind = Pattern::Kind::Array, .type = whole, .parts = std::move(items)};
    Pattern list{.kind = Pattern::Kind::Constructor,
                 .type = whole,
                 .constructor = elaborator_.environment.get("List.nil")};
    for (auto item = items.rbegin(); item != items.rend(); ++item) {
      Pattern cell{.kind = Pattern::Kind::Constructor,
                   .type = whole,
                   .constructor = elaborator_.environment.get("List.cons")};
      cell.parts.push_back(std::move(*item));
      cell.parts.push_back(std::move(list));
      list = std::move(cell);
    }
    return list;
  }

  static bool is_matchable(const Declaration* declaration) {
    return declaration->kind == DeclarationKind::Constructor || declaration->attributes.match_pattern;
  }

  // The constructor that `head` names, or null.
  const Declaration* resolve_head(const Node* head, const Term* type) {
    if (head->is(Kind::Global)) return elaborator_.environment.get(head->text);
    if (head->is(Kind::DotIdent)) return resolve_dot_identifier(elaborator_, head, type);
    if (!head->is(Kind::Ident)) throw invalid(head);
    GlobalName name = resolve_global(elaborator_.environment, scope_of(elaborator_, head), head->text);
    std::erase_if(name.candidates, [](const Declaration* candidate) { return !is_matchable(candidate); });
    if (!name.fields.empty() || name.candidates.empty()) return nullptr;
    if (name.candidates.size() > 1) elaborator_.postpone_if_unknown(type);
    for (const Declaration* candidate : name.candidates) {
      if (candidate->owner == constant_of(whnf(type))) return candidate;
    }
    return name.candidates[0];
  }

  Pattern read_application(const Node* node, const Node* head, std::span<const Node* const> written,
                           const Term* type) {
    if (head->is(Kind::Global) && head->text == "BitVec.ofNat") return read(written.back(), type);  // 5#3
    Arguments arguments{.all_explicit = head->is(Kind::Explicit)};
    if (arguments.all_explicit) head = (*head)[0];
    const Declaration* constructor = resolve_head(head, type);
    if (constructor == nullptr) {
      if (node == head && head->text.find('.') == std::string::npos) return named({.type = type}, head);
      const Scope& scope = *elaborator_.context.scope;
      throw CompileError(head->span, "'" + head->text + "' is not a constructor" +
                                         suggest(head->text, spellings(elaborator_.environment, scope)));
    }
    arguments.add(written);
    return read_constructor(node, constructor, arguments, type);
  }

  // The syntax for each parameter of the constructor; null where none is written.
  static Nodes align(const Node* node, const Declaration* constructor, const Arguments& arguments) {
    Nodes aligned;
    size_t next = 0;
    size_t named_count = 0;
    for (const Term* pi = resolve(constructor->type); pi->is(TermKind::Pi); pi = resolve(pi->body)) {
      auto named =
          std::find_if(arguments.named.begin(), arguments.named.end(),
                       [pi](const NamedArgument& argument) { return argument.name == pi->var->name; });
      bool is_written = pi->var->style == BinderStyle::Explicit || arguments.all_explicit;
      if (named != arguments.named.end()) {
        aligned.push_back(named->value);
        ++named_count;
      } else if (is_written && next < arguments.positional.size()) {
        aligned.push_back(arguments.positional[next++]);
      } else if (!is_written || arguments.ellipsis || pi->var->default_value != nullptr) {
        aligned.push_back(nullptr);
      } else {
        throw CompileError(node->span, "too few arguments for '" + constructor->name + "' in this pattern");
      }
    }
    if (next < arguments.positional.size() || named_count < arguments.named.size()) {
      throw CompileError(node->span, "too many arguments for '" + constructor->name + "' in this pattern");
    }
    return aligned;
  }

  // `pi` is the constructor's type after its parameters, and `indices` are those of the value's type.
  std::vector<Pattern> read_fields(std::span<const Node* const> written, const Term* pi,
                                   const Terms& indices) {
    Terms types;
    Vars fields;  // null where nothing depends on the field
    for (pi = resolve(pi); types.size() < written.size(); pi = resolve(pi)) {
      types.push_back(pi->var->type);
      bool is_needed = pi->var->style == BinderStyle::Instance || mentions(pi->body, pi->var);
      fields.push_back(is_needed ? make_var("_", pi->var->type) : nullptr);
      pi = is_needed ? substitute(pi->body, pi->var, fields.back()->term) : pi->body;
    }
    for (size_t i = 0; i < indices.size(); ++i)
      refinement_.equate(indices[i], pi->items.last(indices.size())[i], fields);
    std::vector<Pattern> parts;
    for (size_t i = 0; i < written.size(); ++i) {
      Pattern& part = parts.emplace_back(read(written[i], refinement_.refine(types[i])));
      if (fields[i] == nullptr) continue;
      if (part.bound.empty()) {
        part.bound.push_back(bound.emplace_back(fields[i]));
      } else {
        fields[i]->name = part.bound[0]->name;
        std::replace(bound.begin(), bound.end(), part.bound[0], fields[i]);
        part.bound[0] = fields[i];
      }
      refinement_.learn(fields[i]->term, part, types);
    }
    return parts;
  }

  Pattern read_constructor(const Node* node, const Declaration* constructor, const Arguments& arguments,
                           const Term* type) {
    Nodes aligned = align(node, constructor, arguments);
    if (constructor->name == "Array.mk" && aligned.back() != nullptr && aligned.back()->is(Kind::ListLit)) {
      return read_sequence(arena_.make(Kind::ArrayLit, node->span, "", aligned.back()->kids), type);
    }
    if (constructor->kind != DeclarationKind::Constructor)
      return read_definition(node, constructor, aligned, type);
    const Declaration* owner = constructor->owner;
    if (elaborator_.environment.is_broken(owner)) throw CompileError({}, "");
    Terms parameters;
    for (const Term* pi = whnf(owner->type); parameters.size() < owner->parameter_count;
         pi = whnf(pi->body)) {
      parameters.push_back(make_meta(pi->var->type));
    }
    Terms indices;
    for (const Term* pi = instantiate_pi(owner->type, parameters); indices.size() < owner->index_count;
         pi = pi->body) {
      pi = whnf(pi);
      indices.push_back(make_meta(pi->var->type));
    }
    expect(node, make_app(make_app(owner->term, parameters), indices), type);
    Pattern pattern{.kind = Pattern::Kind::Constructor, .type = type, .constructor = constructor};
    pattern.parts = read_fields(std::span(aligned).subspan(parameters.size()),
                                instantiate_pi(constructor->type, parameters), indices);
    if (owner->attributes.builtin != "nat") return pattern;
    return pattern.parts.empty() ? literal(Pattern::Kind::Number, "0", type)
                                 : offset(std::move(pattern.parts[0]), 1);
  }

  // A @[match_pattern] definition is unfolded around variables that stand for its arguments.
  Pattern read_definition(const Node* node, const Declaration* definition, const Nodes& aligned,
                          const Term* type) {
    if (!definition->attributes.match_pattern) throw invalid(node);
    Terms arguments;
    const Term* pi = definition->type;
    for (const Node* argument : aligned) {
      pi = resolve(pi);
      arguments.push_back(argument == nullptr ? make_meta(pi->var->type)
                                              : make_var("_", pi->var->type)->term);
      if (argument != nullptr) stand_ins_.emplace_back(arguments.back(), argument);
      pi = substitute(pi->body, pi->var, arguments.back());
    }
    expect(node, pi, type);
    return read_unfolded(node, make_app(definition->term, arguments), type);
  }

  Pattern read_unfolded(const Node* node, const Term* term, const Term* type) {
    solve_pending(elaborator_);
    const Node* unfolded = as_syntax(node, term);
    if (unfolded->is(Kind::NatLit)) expect(node, "Nat", type);
    return read(unfolded, type);
  }

  const Node* as_syntax(const Node* node, const Term* term) {
    term = whnf(term);
    for (const auto& [stand_in, argument] : stand_ins_) {
      if (stand_in == term) return argument;
    }
    Span span = node->span;
    switch (term->kind) {
      case TermKind::NatLit: return arena_.make(Kind::NatLit, span, *term->text);
      case TermKind::StringLit: return arena_.make(Kind::StringLit, span, *term->text);
      case TermKind::Meta:
      case TermKind::Erased: return arena_.make(Kind::Hole, span);
      case TermKind::CharLit: {
        Node* character = arena_.make(Kind::CharLit, span);
        character->number = term->index;
        return character;
      }
      case TermKind::ListLit: {
        Node* list = arena_.make(Kind::ListLit, span);
        for (const Term* item : term->items) list->kids.push_back(as_syntax(node, item));
        return list;
      }
      default: break;
    }
    const Declaration* constructor = constant_of(term);
    if (constructor == nullptr || constructor->kind != DeclarationKind::Constructor) throw invalid(node);
    const Node* name = arena_.make(Kind::Ident, span, std::string(kRootPrefix) + constructor->name);
    Node* call = arena_.make(Kind::App, span, "", {arena_.make(Kind::Explicit, span, "", {name})});
    for (const Term* argument : arguments_of(term)) {
      bool is_parameter = call->kids.size() <= constructor->owner->parameter_count;
      call->kids.push_back(is_parameter ? arena_.make(Kind::Hole, span) : as_syntax(node, argument));
    }
    return call;
  }

  Pattern read_structure(const Node* node, const Term* type) {
    if ((*node)[1] != nullptr) expect(node, elaborator_.infer_type((*node)[1]).term, type);
    elaborator_.postpone_if_unknown(type);
    const Declaration* structure = constant_of(whnf(type));
    if (structure == nullptr || !structure->is_structure || !(*node)[0]->kids.empty()) throw invalid(node);
    Arguments arguments{.ellipsis = true};
    // The fields that belong to a parent, or that are written `a.b`, become a nested pattern.
    std::map<std::string, Node*> nested;
    for (const Node* field : std::span(node->kids).subspan(2)) {
      if (field->is(Kind::Ellipsis)) continue;
      std::string name = components_of(field->text).front();
      const Field& holder = holder_of(structure, name, field);
      if (holder.name == field->text) {
        arguments.named.push_back({name, (*field)[0]});
        continue;
      }
      Node*& inner = nested[holder.name];
      if (inner == nullptr) {
        inner = arena_.make(Kind::StructInst, field->span, "", {(*node)[0], nullptr});
        arguments.named.push_back({holder.name, inner});
      }
      std::string path = holder.name == name ? field->text.substr(name.size() + 1) : field->text;
      inner->kids.push_back(arena_.make(Kind::Field, field->span, path, field->kids));
    }
    return read_constructor(node, structure->constructors[0], arguments, type);
  }

  const Field& holder_of(const Declaration* structure, const std::string& name, const Node* written) {
    for (const Field& field : structure->fields) {
      if (field.name == name) return field;
      if (field.parent != nullptr && elaborator_.environment.structures.at(field.parent).has_leaf(name))
        return field;
    }
    throw CompileError(written->span, "'" + name + "' is not a field of '" + structure->name + "'");
  }

  Elaborator& elaborator_;
  Refinement& refinement_;
  syntax::Arena& arena_;
  std::vector<std::pair<const Term*, const Node*>> stand_ins_;
};

}  // namespace

std::vector<Pattern> elaborate_patterns(Elaborator& elaborator, const Node* row, const Terms& subjects,
                                        const Terms& types, Refinement& refinement) {
  PatternReader reader(elaborator, refinement);
  std::vector<Pattern> patterns;
  for (size_t i = 0; i < subjects.size(); ++i) {
    patterns.push_back(reader.read((*row)[i], refinement.refine(types[i])));
    refinement.learn(subjects[i], patterns.back(), types);
  }
  for (Var* var : reader.bound) elaborator.bind(var);
  return patterns;
}

}  // namespace beans::elab
