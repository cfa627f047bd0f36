// Reading a program's files in the order of their imports.
#pragma once

#include <deque>
#include <functional>
#include <string>
#include <unordered_map>

#include "compiler/elab/scope.h"
#include "compiler/syntax/parser.h"

namespace beans::elab {

// The bytes of a file. Throws CompileError at `span` if it cannot be read.
std::string read_source(const std::string& path, Span span);

// The text that the FileText `node` names. The file is added to `included`.
std::string read_included(const syntax::Node* node, std::deque<SourceFile>& included);

class Modules {
 public:
  using Visit = std::function<void(const SourceFile& file)>;

  Modules(syntax::Parser& parser, Diagnostics& diagnostics) : parser_(parser), diagnostics_(diagnostics) {}

  // Visits each module once, after its imports. Stops at an import that cannot be followed.
  void load(const std::string& path, std::string_view bytes, const Visit& visit);
  const std::vector<const SourceFile*>& in_order() const { return in_order_; }
  const std::string& name_of(const SourceFile* file) const { return names_.at(file); }
  bool is_module(const SourceFile* file) const { return headers_.at(file).is_module; }
  // Whether `other` is `file`, or imported by it, directly or not.
  bool imports(const SourceFile* file, const SourceFile* other) const;
  // How much of `other` the text of `file` can name.
  Sight sight(const SourceFile* file, const SourceFile* other) const;
  const std::vector<std::string>& absent_paths() const { return absent_paths_; }

  std::function<void()> on_lean_import;  // called before a module that imports from `Lean` is read
  std::vector<std::string> more_roots;   // searched last

 private:
  struct Loading {
    std::string name;
    std::string real_path;
    const SourceFile* file = nullptr;
  };

  bool load_module(Loading module, const SourceFile& file, const Visit& visit);
  bool follow(const syntax::Header::Import& how, const Visit& visit);
  void note_import(const SourceFile* file, const SourceFile* imported, const syntax::Header::Import& how);
  // Empty if there is no such file.
  std::string find_module(const std::string& name);

  syntax::Parser& parser_;
  Diagnostics& diagnostics_;
  std::string root_path_;
  std::deque<SourceFile> files_;
  std::vector<const SourceFile*> in_order_;
  std::vector<std::string> absent_paths_;
  std::vector<Loading> loading_;
  std::unordered_map<std::string, const SourceFile*> loaded_;  // by real path
  std::unordered_map<const SourceFile*, std::string> names_;
  std::unordered_map<const SourceFile*, syntax::Header> headers_;

  // What one file has of another. A `module` hands on only its public imports.
  struct Reached {
    Sight sight = Sight::Nothing;
    bool is_handed_on = false;
  };
  std::unordered_map<const SourceFile*, std::unordered_map<const SourceFile*, Reached>> reached_;
};

}  // namespace beans::elab
