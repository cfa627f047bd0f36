// Checks that a file is text of a size we take, and hands it to the grammar.
#include "compiler/syntax/parser.h"

#include <fmt/core.h>
#include <utf8.h>

#include "compiler/syntax/grammar.h"
#include "compiler/syntax/limits.h"

namespace beans::syntax {
namespace {

bool readable(const SourceFile& file, Diagnostics& diagnostics) {
  const std::string& text = file.text();
  if (text.size() > limits::file_bytes) {
    diagnostics.report(
        {{&file}, fmt::format("the file is larger than the limit of {} MB", limits::file_bytes >> 20)});
    return false;
  }
  // Lines that end in CR alone would vanish into a first `--` comment.
  if (const size_t lone = text.find('\r');
      lone != std::string::npos && text.find('\n') == std::string::npos) {
    const auto offset = static_cast<uint32_t>(lone);
    diagnostics.report({{&file, offset, offset + 1}, "lines must end in LF or CRLF, not in CR alone"});
    return false;
  }
  const auto invalid = static_cast<uint32_t>(utf8::find_invalid(text.begin(), text.end()) - text.begin());
  if (invalid == text.size()) return true;
  diagnostics.report({{&file, invalid, invalid + 1}, "invalid UTF-8; save the file in that encoding"});
  return false;
}

}  // namespace

Parser::Parser(Arena& arena, Diagnostics& diagnostics)
    : arena_(arena), diagnostics_(diagnostics), notations_(std::make_unique<Notations>()) {}

Parser::~Parser() = default;

Header Parser::header(const SourceFile& file) {
  if (!readable(file, diagnostics_)) return {};
  return Grammar(file, arena_, *notations_, diagnostics_).header();
}

std::vector<const Node*> Parser::parse(const SourceFile& file,
                                       const std::function<bool(const SourceFile*)>& sees) {
  if (!readable(file, diagnostics_)) return {};
  notations_->hide_unless(sees);
  notations_->start_file();
  Grammar grammar(file, arena_, *notations_, diagnostics_);
  grammar.header();
  return grammar.commands();
}

std::vector<const Node*> Parser::outline(const SourceFile& file) {
  notations_->start_file();
  return Grammar(file, arena_, *notations_, diagnostics_).outline();
}

const Node* Parser::command_at(const SourceFile& file, uint32_t offset,
                               const std::string& current_namespace) {
  notations_->start_file();
  if (!current_namespace.empty()) notations_->enter(current_namespace, true);
  return Grammar(file, arena_, *notations_, diagnostics_, offset).command();
}

const Node* Parser::parse_term(const SourceFile& file) {
  if (!readable(file, diagnostics_)) return arena_.make(Kind::Error, {&file});
  return Grammar(file, arena_, *notations_, diagnostics_).whole_term();
}

}  // namespace beans::syntax
