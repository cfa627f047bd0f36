// Shorthand for the syntax that expansions make up.
#include "compiler/syntax/builder.h"

namespace beans::syntax {

Node* Builder::node(Kind kind, Nodes kids) const { return arena_->make(kind, span_, {}, std::move(kids)); }

Node* Builder::named(Kind kind, std::string text, Nodes kids) const {
  return arena_->make(kind, span_, std::move(text), std::move(kids));
}

Node* Builder::argument(std::string name, const Node* value) const {
  return named(Kind::NamedArg, std::move(name), {value});
}

const Node* Builder::apply(const Node* function, const Nodes& arguments) const {
  if (arguments.empty()) return function;
  Nodes kids = function->is(Kind::App) ? function->kids : Nodes{function};
  kids.insert(kids.end(), arguments.begin(), arguments.end());
  return node(Kind::App, std::move(kids));
}

const Node* Builder::call(std::string function, const Nodes& arguments) const {
  return apply(global(std::move(function)), arguments);
}

const Node* Builder::project(const Node* receiver, std::string_view path) const {
  for (size_t dot = path.find('.'); dot != std::string_view::npos; dot = path.find('.')) {
    receiver = named(Kind::Proj, std::string(path.substr(0, dot)), {receiver});
    path.remove_prefix(dot + 1);
  }
  return named(Kind::Proj, std::string(path), {receiver});
}

const Node* Builder::nest(const std::string& pair, const Nodes& items, const std::string& empty) const {
  if (items.empty()) return global(empty);
  const Node* result = items.back();
  for (size_t index = items.size() - 1; index-- > 0;) result = call(pair, {items[index], result});
  return result;
}

Node* Builder::binder(std::string name, const Node* type, BinderStyle style) const {
  Node* result = named(Kind::Binder, std::move(name), {type, nullptr});
  result->number = static_cast<int64_t>(style);
  return result;
}

const Node* Builder::fun(Nodes binders, const Node* body) const {
  return binders.empty() ? body : node(Kind::Fun, {group(std::move(binders)), body});
}

const Node* Builder::thunk(const Node* body) const { return fun({binder("_", global("Unit"))}, body); }

Node* Builder::definition(std::string name, Nodes binders, const Node* type, const Node* value,
                          Nodes modifiers) const {
  return named(Kind::Definition, std::move(name),
               {group(std::move(binders)), type, value, group(std::move(modifiers))});
}

Node* Builder::let(std::string name, const Node* type, const Node* value, const Node* body) const {
  return node(Kind::Let, {definition(std::move(name), {}, type, value), body});
}

Node* Builder::alternative(Nodes patterns, const Node* body) const {
  return node(Kind::Alternative, {group({group(std::move(patterns))}), body});
}

Node* Builder::match(const Nodes& subjects, const Nodes& alternatives, Kind kind) const {
  Node* discriminants = group();
  for (const Node* subject : subjects) discriminants->kids.push_back(node(Kind::Discriminant, {subject}));
  Node* result = node(kind, {discriminants});
  result->kids.insert(result->kids.end(), alternatives.begin(), alternatives.end());
  return result;
}

bool is_simple_name(const Node* node) {
  return node->is(Kind::Ident) && node->text.find('.') == std::string::npos;
}

Nodes pattern_variables(const Node* pattern) {
  Nodes variables;
  Nodes pending{pattern};
  while (!pending.empty()) {
    const Node* node = pending.back();
    pending.pop_back();
    if (node == nullptr) continue;
    if (is_simple_name(node) || node->is(Kind::NamedPattern)) variables.push_back(node);
    if (node->is(Kind::Ascription)) {
      pending.push_back((*node)[0]);
    } else {
      pending.insert(pending.end(), node->kids.rbegin(), node->kids.rend() - (node->is(Kind::App) ? 1 : 0));
    }
  }
  return variables;
}

}  // namespace beans::syntax
