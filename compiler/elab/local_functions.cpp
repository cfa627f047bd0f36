#include "compiler/elab/local_functions.h"

#include <algorithm>

#include "compiler/core/reduce.h"

namespace beans::elab {

using namespace core;

namespace {

// The group cut down to the function at `index` and those that it calls, with that function as its body.
const Term* isolate(const Term* group, size_t index) {
  size_t count = group->items.size() / 2;
  Vars vars = {group->items[index]->var};
  Terms values = {group->items[count + index]};
  for (size_t reached = 0; reached < values.size(); ++reached) {
    for (size_t i = 0; i < count; ++i) {
      Var* other = group->items[i]->var;
      if (std::find(vars.begin(), vars.end(), other) != vars.end() || !mentions(values[reached], other))
        continue;
      vars.push_back(other);
      values.push_back(group->items[count + i]);
    }
  }
  return make_let_rec(vars, values, vars[0]->term, group->span);
}

}  // namespace

void publish_local_functions(Environment& environment, const Declaration* definition, const Scope* scope) {
  Vars parameters;
  const Term* group = definition->known_value;
  for (; group->is(TermKind::Lambda); group = group->body) parameters.push_back(group->var);
  if (!group->is(TermKind::LetRec)) return;
  for (size_t index = 0; index < group->items.size() / 2; ++index) {
    const Var* function = group->items[index]->var;
    std::string name = qualify(definition->name, function->name);
    if (environment.contains(name, *scope)) continue;
    const Term* value = isolate(group, index);
    const Term* type = function->type;
    for (auto parameter = parameters.rbegin(); parameter != parameters.rend(); ++parameter) {
      if (!mentions(value, *parameter) && !mentions(type, *parameter)) continue;
      value = make_lambda(*parameter, value, group->span);
      type = make_pi(*parameter, type);
    }
    Declaration* declaration = environment.create(DeclarationKind::Definition, name, definition->span);
    declaration->attributes = {.is_private = definition->attributes.is_private, .is_partial = true};
    declaration->attributes.never_extract = function->never_extract;
    declaration->attributes.extracts_closed = definition->attributes.extracts_closed;
    declaration->type = type;
    declaration->known_value = value;
    environment.publish(declaration, *scope);
    environment.replacements.add_definition(declaration, scope);
  }
}

}  // namespace beans::elab
