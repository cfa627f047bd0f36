// The typed C++ API: values, tasks, and the runtime that runs them.
#pragma once

#include <beans/futures.h>
#include <beans/handles.h>
#include <beans/program.h>
#include <beans/runtime.h>

namespace beans {

#if defined(BEANS_OBSERVED) && defined(BEANS_CHECK_HEAP)
// Before any global of the including file, so that every object is made in the checked heap.
static const bool heap_is_checked = (observed::start({.check_heap = true}), true);
#endif

}  // namespace beans
