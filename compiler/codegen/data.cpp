// Each datum is a row of words. Users' text appears only as numbers.
#include "compiler/codegen/data.h"

#include "compiler/lir/data_layout.h"

namespace beans::codegen {

using namespace lir;

namespace {

std::string label_of(uint64_t datum) { return fmt::format(".Ldatum{}", datum); }

std::string address(const Names& names, DatumId within, const DataLayout::Pointer& pointer) {
  using Kind = DataLayout::Pointer::Kind;
  if (pointer.kind == Kind::Inside) return fmt::format("{}+{}", label_of(within.index), pointer.target);
  if (pointer.kind != Kind::Datum) return '"' + names.symbol(FunctionId(pointer.target)) + '"';
  return fmt::format("{}+{}", label_of(pointer.target), tag_of(names.program.data[pointer.target]));
}

// As Catalogue lays it out.
std::string write_catalogue(const Names& names, const std::vector<Listing>& listings) {
  static_assert(sizeof(CatalogueEntry) == 32 && offsetof(CatalogueEntry, constants) == 16);
  std::string entries = fmt::format(
      ".globl beans_catalogue; .hidden beans_catalogue; beans_catalogue:\n.quad .Lentries, {}\n.Lentries:\n",
      listings.size());
  std::string lists = ".Lconstants:\n";
  size_t listed = 0;
  for (const Listing& listing : listings) {
    using Kind = DataLayout::Pointer::Kind;
    const Kind kind = listing.kind == Listed::Code ? Kind::Callback : Kind::Datum;
    entries += fmt::format(".quad {}\n.long {}, {}\n.quad .Lconstants+{}, {}\n",
                           address(names, {}, {0, kind, listing.index}), static_cast<int>(listing.kind),
                           static_cast<int>(listing.tie), listed * 8, listing.constants.size());
    for (const uint32_t constant : listing.constants) lists += fmt::format(".quad {}\n", constant);
    listed += listing.constants.size();
  }
  return entries + lists;
}

}  // namespace

std::string write_data(const Names& names) {
  constexpr size_t kWordsInLine = 16;
  std::vector<std::string> aliases(names.program.data.size());
  for (FunctionId user : names.needed.functions) {
    for (DatumId id : names.uses(user).data)
      aliases[id.index] += fmt::format(".globl {0}; .hidden {0}; {0}:\n", names.datum(user, id));
  }
  std::string constant = ".pushsection .data.rel.ro,\"aw\"\n.balign 8\n";
  std::string written = ".popsection\n.pushsection .data,\"aw\"\n.balign 8\n";
  for (DatumId id : names.needed.data) {
    const Datum& datum = names.program.data[id.index];
    const DataLayout layout(datum);
    if (datum.kind == Datum::Kind::Code) continue;
    Expressions words;
    for (uint64_t word : layout.words) words.push_back(fmt::format("{:#x}", word));
    for (const DataLayout::Pointer& pointer : layout.pointers)
      words[pointer.word] = address(names, id, pointer);
    std::string& text = datum.kind == Datum::Kind::Lazy ? written : constant;
    text += aliases[id.index] + label_of(id.index) + ':';
    for (size_t i = 0; i < words.size(); ++i) text += (i % kWordsInLine == 0 ? "\n.quad " : ", ") + words[i];
    text += '\n';
  }
  if (names.program.catalogue) constant += write_catalogue(names, *names.program.catalogue);
  return constant + written + ".popsection\n";
}

}  // namespace beans::codegen
