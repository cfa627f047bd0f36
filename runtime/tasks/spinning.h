// Strands that wait by looking again and again.
#pragma once

namespace beans::detail {

// The strand has looked at something that another may change. Time slices alone would let that other run,
// but only at the next tick. So after many looks the strand gives way of its own accord.
void note_look();

}  // namespace beans::detail
