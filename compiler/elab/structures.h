// The fields, parents, projections and defaults of a structure or class.
//
// As in Lean, a parent is one field, `toParent`, unless it shares fields with an earlier parent:
// then the fields that are new are copied, and `toParent` is a function.
#pragma once

#include "compiler/elab/inductives.h"

namespace beans::elab {

class StructureBuilder {
 public:
  StructureBuilder(std::shared_ptr<DeclarationGroup> group, const TypeHeader& header);

  // The type of the constructor, after the parameters.
  const core::Term* elaborate_fields();
  // To be called once the constructor is declared.
  void declare_projections();
  StructureInfo& info() { return info_; }

 private:
  struct WrittenDefault {
    size_t leaf;
    const Node* value;
  };

  void add_parent(const Node* node);
  void add_field(const Node* node);
  void add_direct_field(core::Var* var, const core::Declaration* parent, const Node* node);
  core::Declaration* declare_function(const std::string& name, core::Var* self, Typed result, Span span);
  void defer_defaults();

  std::shared_ptr<DeclarationGroup> group_;
  Elaborator& elaborator_;
  const TypeHeader& header_;
  StructureInfo& info_;
  core::Vars direct_fields_;
  Nodes field_nodes_;  // by direct field; null where inherited
  Context inside_fields_;
  core::Substitution parents_by_leaves_;  // each `toParent` variable, built from the leaves
  core::Substitution leaves_by_fields_;   // each inherited leaf, projected from its `toParent` field
  std::vector<WrittenDefault> defaults_;
};

std::string constructor_name_of(const Node* structure);

// The value of the structure `type` that has these leaves.
const core::Term* construct(const core::Term* type,
                            const std::function<const core::Term*(const std::string& leaf)>& value_of);

}  // namespace beans::elab
