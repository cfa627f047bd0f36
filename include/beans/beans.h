// The typed C++ API: values, tasks, and the runtime that runs them.
#pragma once

#include <beans/atomic.h>
#include <beans/futures.h>
#include <beans/handles.h>
#include <beans/parallel.h>
#include <beans/program.h>
#include <beans/runtime.h>
#include <beans/shared_ref.h>
#include <beans/text.h>

namespace beans {

#if defined(BEANS_OBSERVED) && \
    (defined(BEANS_CHECK_HEAP) || defined(BEANS_STATS) || defined(BEANS_ALL_SHARED))
// Before any global of the including file, so that every object is seen, and the report follows their ends.
static const bool host_is_observed = (observed::start_for_host(compiled_observation()), true);
#endif

}  // namespace beans
