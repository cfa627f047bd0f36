// Why a task stays on its rank.
#pragma once

#include <beans/abi/catalogue.h>

#include <array>

namespace beans::detail {

enum class Stay : uint8_t {
  No,
  HasEffects,
  ReachesEffects,
  WritesRange,
  Reference,
  Promise,
  Handle,
  UnfinishedTask,
  RunningThunk,
  Cycle,
  Constant,
  TooLarge,
  TooShort,
};
inline constexpr Stay kLastStay = Stay::TooShort;

struct StayText {
  const char* name;  // in JSON
  const char* sentence;
};

inline constexpr std::array<StayText, static_cast<size_t>(kLastStay) + 1> kStayTexts = {{
    {"", ""},
    {"effects", "it has effects"},
    {"reaches_effects", "it reaches code that has effects"},
    {"range", "it fills part of a parallel array"},
    {"reference", "it or its result holds a reference"},
    {"promise", "it or its result holds a promise"},
    {"handle", "it or its result holds a handle"},
    {"task", "it or its result holds an unfinished task"},
    {"thunk", "it or its result holds a thunk that is being evaluated"},
    {"cycle", "it or its result holds a cycle"},
    {"constant", "it reads a constant that has effects and is not yet computed"},
    {"too_large", "not worth the trip: too much data"},
    {"too_short", "not worth the trip: too little work"},
}};

constexpr Stay stay_for(Tie tie) {
  return tie == Tie::None ? Stay::No : tie == Tie::Effects ? Stay::ReachesEffects : Stay::WritesRange;
}

}  // namespace beans::detail
