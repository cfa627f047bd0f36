// Derives Repr, BEq, DecidableEq, Hashable and Ord, with the layout, hashes and order that Lean's have.
//
// Each type of a group gets one function, and the instance wraps it. A field of a type in the group
// calls that function; one that holds such a type inside another finds a local instance.
#include "compiler/elab/deriving.h"

#include <algorithm>

#include "compiler/core/reduce.h"
#include "compiler/elab/deriving_subject.h"
#include "compiler/support/diagnostics.h"
#include "compiler/syntax/lexer.h"

namespace beans::elab {
namespace {

using syntax::Builder;
using syntax::Kind;
using syntax::Node;
using syntax::Nodes;
using Constructor = DerivingSubject::Constructor;

constexpr int kArgumentPrecedence = 1024;

bool is_data(const core::Var* field) {
  return !core::is_proposition(field->type) && !core::is_type_former(field->type);
}

// A name as Lean prints it: a component that is no identifier goes in quotes.
std::string printed_name(std::string_view name) {
  const size_t dot = name.find('.');
  std::string component(name.substr(0, dot));
  if (syntax::identifier_length(component) != component.size()) component = "«" + component + "»";
  return dot == std::string_view::npos ? component : component + "." + printed_name(name.substr(dot + 1));
}

class Deriver {
 public:
  Deriver(const Builder& make, std::string class_name, const std::vector<DerivingSubject>& group)
      : make_(make), class_(std::move(class_name)), group_(group) {
    for (size_t index = 0; index < group.size(); ++index) functions_.push_back(make.fresh("derived"));
  }

  Nodes commands() {
    Nodes functions;
    Nodes result{nullptr};
    for (size_t index = 0; index < group_.size(); ++index) {
      const DerivingSubject& subject = group_[index];
      functions.push_back(function(subject, functions_[index]->text));
      result.push_back(subject.instance(class_, subject.binders(class_), instance_value(index)));
      if (class_ == "DecidableEq" && subject.is_enumeration()) result.push_back(of_nat(subject));
    }
    result[0] = functions.size() == 1 ? functions[0] : make_.node(Kind::Mutual, functions);
    return result;
  }

 private:
  const Node* function(const DerivingSubject& subject, const std::string& name) {
    Nodes binders = subject.binders(class_);
    const bool reads_json = class_ == "Lean.FromJson";
    binders.push_back(make_.binder(left_->text, reads_json ? make_.global("Lean.Json") : subject.type()));
    const Node* result = make_.global("Bool");
    const Node* body = nullptr;
    needs_local_instances_ = reads_json || class_ == "Lean.ToJson";
    if (reads_json) {
      result = make_.call("Except", {make_.global("String"), subject.type()});
      body = from_json(make_, subject, left_);
    } else if (class_ == "Lean.ToJson") {
      result = make_.global("Lean.Json");
      body = to_json(make_, subject, left_);
    } else if (class_ == "Hashable") {
      result = make_.global("UInt64");
      body = hash(subject);
    } else if (class_ == "Repr") {
      binders.push_back(make_.binder(right_->text, make_.global("Nat")));
      result = make_.global("Std.Format");
      body = subject.declaration().is_structure ? format_structure(subject) : format_inductive(subject);
    } else {
      binders.push_back(make_.binder(right_->text, subject.type()));
      if (class_ == "Ord") result = make_.global("Ordering");
      body = compare(subject);
    }
    for (size_t index = 0; index < group_.size() && needs_local_instances_; ++index) {
      body = make_.let(make_.fresh("instance")->text, make_.call(class_, {group_[index].type()}),
                       instance_value(index), body);
    }
    Nodes marks{make_.named(Kind::Modifier, "partial"), make_.named(Kind::Modifier, "def")};
    if (class_ == "Repr" || reads_json || class_ == "Lean.ToJson")
      marks.push_back(make_.named(Kind::Modifier, "cold code"));
    return make_.definition(name, binders, result, body, std::move(marks));
  }

  const Node* instance_value(size_t index) const {
    if (class_ != "DecidableEq") return make_.node(Kind::AnonymousCtor, {functions_[index]});
    const Node* a = make_.fresh("a");
    const Node* b = make_.fresh("b");
    return make_.fun({make_.binder(a->text), make_.binder(b->text)},
                     make_.call("Beans.decidableOfBool", {make_.apply(functions_[index], {a, b})}));
  }

  // Our own function if `field` is of a type in the group, else the class's `method`.
  const Node* on_field(const core::Var* field, const char* method, const Nodes& arguments) {
    for (size_t index = 0; index < group_.size(); ++index) {
      const core::Declaration* type = &group_[index].declaration();
      if (core::constant_of(core::resolve(field->type)) == type)
        return make_.apply(functions_[index], arguments);
      needs_local_instances_ |= core::any_part(
          field->type, [&](const core::Term* part) { return core::constant_of(part) == type; });
    }
    const Node* call = make_.call(method, arguments);
    return class_ == "DecidableEq" ? make_.call("Decidable.decide", {call}) : call;
  }

  Nodes variables(const Constructor& constructor) const {
    Nodes result;
    for (const core::Var* field : constructor.fields)
      result.push_back(is_data(field) ? make_.fresh(field->name) : make_.hole());
    return result;
  }

  const Node* index_of(const DerivingSubject& subject, const Node* value) const {
    return make_.apply(subject.constant(subject.declaration().name + ".ctorIdx"), {value});
  }

  // Equality and order: field by field for equal constructors, else by the constructors' places.
  const Node* compare(const DerivingSubject& subject) {
    const bool orders = class_ == "Ord";
    const Node* by_index =
        make_.call(orders ? "Ord.compare" : "Nat.beq", {index_of(subject, left_), index_of(subject, right_)});
    Nodes cases;
    for (const Constructor& constructor : subject.constructors()) {
      if (constructor.fields.empty()) continue;
      const Nodes lefts = variables(constructor);
      const Nodes rights = variables(constructor);
      const Node* result = nullptr;
      for (size_t index = lefts.size(); index-- > 0;) {
        if (!is_data(constructor.fields[index])) continue;
        const char* method = orders ? "Ord.compare" : class_ == "BEq" ? "BEq.beq" : "Eq";
        const Node* test = on_field(constructor.fields[index], method, {lefts[index], rights[index]});
        result = result == nullptr ? test
                 : orders          ? order_then(test, result)
                                   : make_.call("Bool.and", {test, result});
      }
      if (result == nullptr) result = make_.global(orders ? "Ordering.eq" : "Bool.true");
      cases.push_back(make_.alternative(
          {subject.construct(constructor, lefts), subject.construct(constructor, rights)}, result));
    }
    if (cases.empty() && subject.constructors().size() == 1)
      return make_.global(orders ? "Ordering.eq" : "Bool.true");
    if (cases.empty()) return by_index;
    if (subject.constructors().size() > 1)
      cases.push_back(make_.alternative({make_.hole(), make_.hole()}, by_index));
    return make_.match({left_, right_}, cases);
  }

  const Node* order_then(const Node* first, const Node* rest) const {
    const Node* decided = make_.fresh("order");
    return make_.match({first}, {make_.alternative({make_.global("Ordering.eq")}, rest),
                                 make_.alternative({decided}, decided)});
  }

  const Node* hash(const DerivingSubject& subject) {
    Nodes cases;
    for (const Constructor& constructor : subject.constructors()) {
      const Nodes fields = variables(constructor);
      const Node* result = make_.natural(cases.size());
      for (size_t index = 0; index < fields.size(); ++index) {
        const core::Var* field = constructor.fields[index];
        result = make_.call(
            "mixHash",
            {result, is_data(field) ? on_field(field, "Hashable.hash", {fields[index]}) : make_.natural(0)});
      }
      cases.push_back(make_.alternative({subject.construct(constructor, fields)}, result));
    }
    return make_.match({left_}, cases);
  }

  const Node* text(std::string value) const {
    return make_.call("Std.Format.text", {make_.string(std::move(value))});
  }

  const Node* append(const Node* first, const Nodes& rest) const {
    for (const Node* part : rest) first = make_.call("Std.Format.append", {first, part});
    return first;
  }

  const Node* indented_group(const Node* indent, const Node* content) const {
    return make_.call("Std.Format.group", {make_.call("Std.Format.nest", {indent, content})});
  }

  const Node* format_field(const core::Var* field, const Node* value, int precedence) {
    return is_data(field) ? on_field(field, "Repr.reprPrec", {value, make_.natural(precedence)}) : text("_");
  }

  const Node* format_structure(const DerivingSubject& subject) {
    const Constructor& constructor = subject.constructors()[0];
    const Nodes fields = variables(constructor);
    const Node* content = make_.global("Std.Format.nil");
    for (size_t index = 0; index < fields.size(); ++index) {
      const std::string label = printed_name(subject.declaration().fields[index].name) + " := ";
      const size_t width = std::count_if(label.begin(), label.end(), starts_character);
      const Node* value = format_field(constructor.fields[index], fields[index], 0);
      if (index > 0) content = append(content, {text(","), make_.global("Std.Format.line")});
      content = append(content, {text(label), indented_group(make_.natural(width), value)});
    }
    const Node* whole = make_.call("Std.Format.bracket", {make_.string("{ "), content, make_.string(" }")});
    return make_.match({left_}, {make_.alternative({subject.construct(constructor, fields)}, whole)});
  }

  const Node* format_inductive(const DerivingSubject& subject) {
    const Node* is_argument = make_.call("Nat.ble", {make_.natural(kArgumentPrecedence), right_});
    const Node* indent = make_.node(Kind::If, {is_argument, make_.natural(1), make_.natural(2)});
    Nodes cases;
    for (const Constructor& constructor : subject.constructors()) {
      const Nodes fields = variables(constructor);
      const Node* content = text(printed_name(constructor.declaration->name));
      for (size_t index = 0; index < fields.size(); ++index) {
        const core::Var* field = constructor.fields[index];
        if (field->style != core::BinderStyle::Explicit) continue;
        content = append(content, {make_.global("Std.Format.line"),
                                   format_field(field, fields[index], kArgumentPrecedence)});
      }
      cases.push_back(make_.alternative({subject.construct(constructor, fields)}, content));
    }
    return make_.call("Repr.addAppParen", {indented_group(indent, make_.match({left_}, cases)), right_});
  }

  // `T.ofNat`, which comes with DecidableEq. Numbers past the end give the last constructor.
  const Node* of_nat(const DerivingSubject& subject) const {
    Nodes cases;
    for (const Constructor& constructor : subject.constructors()) {
      const bool last = &constructor == &subject.constructors().back();
      cases.push_back(make_.alternative({last ? make_.hole() : make_.natural(cases.size())},
                                        subject.construct(constructor, {})));
    }
    return make_.definition(subject.declaration().name + ".ofNat",
                            {make_.binder(left_->text, make_.global("Nat"))}, subject.type(),
                            make_.match({left_}, cases), {make_.named(Kind::Modifier, "def")});
  }

  Builder make_;
  std::string class_;
  const std::vector<DerivingSubject>& group_;
  Nodes functions_;
  const Node* left_ = make_.fresh("x");
  const Node* right_ = make_.fresh("y");  // the other value, or the precedence
  bool needs_local_instances_ = false;
};

}  // namespace

Nodes derive(syntax::Arena& arena, const std::string& class_name,
             const std::vector<const core::Declaration*>& types, Span span) {
  const auto is_one_of = [&](std::initializer_list<std::string_view> names) {
    return std::find(names.begin(), names.end(), class_name) != names.end();
  };
  if (is_one_of({"Nonempty", "ReflBEq", "LawfulBEq"})) return {};  // propositions need no instance
  const Builder make(arena, span);
  Nodes parameter_names;
  std::vector<DerivingSubject> group;
  group.reserve(types.size());
  for (const core::Declaration* type : types) group.emplace_back(make, type, parameter_names);
  if (class_name == "Inhabited") return derive_inhabited(make, group, span);
  if (is_one_of({"Repr", "BEq", "DecidableEq", "Hashable", "Ord", "Lean.ToJson", "Lean.FromJson"}))
    return Deriver(make, class_name, group).commands();
  throw CompileError(span,
                     "cannot derive '" + class_name +
                         "'; the classes that can be derived are Repr, BEq, DecidableEq, Hashable, Ord, "
                         "Inhabited, Nonempty, ToJson and FromJson");
}

}  // namespace beans::elab
