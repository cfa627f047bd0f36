// A type whose instances are being derived, seen as syntax.
#pragma once

#include <string>
#include <vector>

#include "compiler/core/declaration.h"
#include "compiler/syntax/builder.h"

namespace beans::elab {

class DerivingSubject {
 public:
  struct Constructor {
    const core::Declaration* declaration;
    std::vector<const core::Var*> fields;
  };

  // The types of one mutual group share `parameter_names`, to which this adds as needed.
  DerivingSubject(syntax::Builder make, const core::Declaration* type, syntax::Nodes& parameter_names);

  const core::Declaration& declaration() const { return *type_; }
  const std::vector<const core::Var*>& parameters() const { return parameters_; }
  const std::vector<Constructor>& constructors() const { return constructors_; }
  bool is_enumeration() const;

  // The constant, whatever else is in scope.
  const syntax::Node* constant(const std::string& full_name) const {
    return make_.ident("_root_." + full_name);
  }
  // The type applied to its parameters.
  const syntax::Node* type() const;
  // The parameters, and an instance of `class_name` for each one in `constrained` that is a type.
  syntax::Nodes binders(const std::string& class_name, const std::vector<bool>& constrained) const;
  syntax::Nodes binders(const std::string& class_name) const;
  // The constructor applied to one term or pattern for each field.
  const syntax::Node* construct(const Constructor& constructor, const syntax::Nodes& fields) const;
  const syntax::Node* instance(const std::string& class_name, syntax::Nodes binders,
                               const syntax::Node* value) const;

 private:
  syntax::Builder make_;
  const core::Declaration* type_;
  std::vector<const core::Var*> parameters_;
  syntax::Nodes parameter_names_;
  std::vector<Constructor> constructors_;
};

// The variables of a function type, after it is given `arguments`.
std::vector<const core::Var*> binders_of(const core::Term* type,
                                         std::span<const core::Term* const> arguments);

// The bodies of `toJson value` and `fromJson? json`.
const syntax::Node* to_json(const syntax::Builder& make, const DerivingSubject& subject,
                            const syntax::Node* value);
const syntax::Node* from_json(const syntax::Builder& make, const DerivingSubject& subject,
                              const syntax::Node* json);

// Instances of Inhabited for a mutual group, each after those that it needs.
syntax::Nodes derive_inhabited(const syntax::Builder& make, const std::vector<DerivingSubject>& group,
                               Span span);

}  // namespace beans::elab
