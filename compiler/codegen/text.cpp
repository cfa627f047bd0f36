// Escaping and indentation.
#include "compiler/codegen/text.h"

#include <fmt/format.h>

#include <boost/crc.hpp>

#include "compiler/codegen/debug_info.h"

namespace beans::codegen {

using repr::Slot;

uint64_t stable_hash(std::string_view bytes) {
  boost::crc_32_type checksum;
  checksum.process_bytes(bytes.data(), bytes.size());
  return checksum.checksum();
}

std::string quote(std::string_view bytes) {
  std::string literal = "\"";
  for (const char byte : bytes) {
    // An octal escape ends after three digits, whatever follows. '?' could start a trigraph.
    const bool plain = byte >= ' ' && byte <= '~' && byte != '"' && byte != '\\' && byte != '?';
    literal += plain ? std::string(1, byte) : fmt::format("\\{:03o}", static_cast<unsigned char>(byte));
  }
  return literal + '"';
}

std::string identifier(std::string_view name) {
  constexpr size_t kLongest = 60;
  std::string result;
  for (const char c : name.substr(0, kLongest)) {
    const bool letter = (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
    if (letter || (c >= '0' && c <= '9' && !result.empty())) {
      result += c;
    } else if (!result.empty() && result.back() != '_') {
      result += '_';
    }
  }
  if (result.ends_with('_')) result.pop_back();
  return result;
}

std::string join(const std::vector<std::string>& parts) { return fmt::to_string(fmt::join(parts, ", ")); }

std::string_view cpp_type(Slot slot) {
  switch (slot) {
    case Slot::Address: return "Word*";
    case Slot::U64: return "uint64_t";
    case Slot::F64: return "double";
    case Slot::U32: return "uint32_t";
    case Slot::F32: return "float";
    case Slot::U16: return "uint16_t";
    case Slot::U8: return "uint8_t";
    default: return "Word";
  }
}

void Code::write(std::string_view line) {
  if (file_ != nullptr) {
    text_ += fmt::format("#line {}", line_);
    if (file_ != announced_file_) text_ += ' ' + quote(file_->path());
    text_ += '\n';
    announced_file_ = file_;
  }
  text_.append(2 * depth_, ' ');
  text_ += line;
  text_ += '\n';
}

void Code::open(std::string_view head) {
  line("{} {{", head);
  ++depth_;
}

void Code::close() {
  --depth_;
  write("}");
}

void Code::attribute_to(Span span) {
  if (span.file == nullptr) return;
  file_ = span.file;
  line_ = file_->locate(span.begin).line;
  if (debug_info_ != nullptr) line_ = debug_info_->placeholder_for(file_, line_);
}

}  // namespace beans::codegen
