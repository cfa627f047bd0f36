// The catalogue, looked up in both directions. Any thread may.
#pragma once

#include <beans/abi/catalogue.h>
#include <beans/abi/lazy.h>

#include <unordered_map>

#include "runtime/ranks/message.h"

namespace beans::detail {

class Numbering {
 public:
  explicit Numbering(const Catalogue& catalogue) : entries_(catalogue.entries, catalogue.size) {
    for (const CatalogueEntry& entry : entries_) by_address_[entry.address] = &entry;
  }

  // Null if it is not listed.
  const CatalogueEntry* find(const void* address) const {
    const auto found = by_address_.find(address);
    return found != by_address_.end() ? found->second : nullptr;
  }
  uint64_t number_of(const CatalogueEntry& entry) const { return &entry - entries_.data(); }

  // For a number from a message.
  const CatalogueEntry& entry(uint64_t number, Listed kind) const {
    if (number >= entries_.size() || entries_[number].kind != kind)
      throw Malformed("it names what is not in the program");
    return entries_[number];
  }
  template <class Pointer>
  Pointer at(uint64_t number, Listed kind) const {
    return reinterpret_cast<Pointer>(const_cast<void*>(entry(number, kind).address));
  }

  // A site may be null.
  uint64_t number_of_site(const Site* site) const {
    const CatalogueEntry* listed = find(site);
    return listed != nullptr ? number_of(*listed) : kNoSite;
  }
  const Site* site(uint64_t number) const {
    return number != kNoSite ? at<const Site*>(number, Listed::Site) : nullptr;
  }

 private:
  static constexpr uint64_t kNoSite = UINT64_MAX;

  std::span<const CatalogueEntry> entries_;
  std::unordered_map<const void*, const CatalogueEntry*> by_address_;
};

}  // namespace beans::detail
