// What counting and marking need from an observed build. runtime/observe defines these.
#pragma once

#include <beans/program.h>

namespace beans::observed {

// Set by `start`.
inline Observation settings;

void note_persisted(Word object);

// Without the checked heap these do nothing.
void check_counted(Word object);   // its count is about to be read or changed
void take_ownership(Word object);  // it has been reclaimed

}  // namespace beans::observed
