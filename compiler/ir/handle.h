// Typed indices: passing one kind of handle for another does not compile.
#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <string_view>  // the lightest header that declares std::hash

namespace beans::ir {

template <class Tag>
struct Handle {
  static constexpr uint32_t kNone = UINT32_MAX;

  constexpr Handle() = default;
  constexpr explicit Handle(size_t position) : index(static_cast<uint32_t>(position)) {}
  constexpr bool valid() const { return index != kNone; }
  constexpr auto operator<=>(const Handle&) const = default;  // NOLINT(modernize-use-nullptr): misfires

  uint32_t index = kNone;
};

using TypeId = Handle<struct TypeTag>;
using FunctionId = Handle<struct FunctionTag>;
using VarId = Handle<struct VarTag>;    // local to a function
using JoinId = Handle<struct JoinTag>;  // local to a function

}  // namespace beans::ir

template <class Tag>
struct std::hash<beans::ir::Handle<Tag>> {
  size_t operator()(beans::ir::Handle<Tag> handle) const noexcept { return handle.index; }
};
