# find_package(beans) gives the target beans::runtime, and its checked variants beside it.
include(CMakeFindDependencyMacro)
find_dependency(Threads)
find_dependency(TBB)
find_dependency(Boost 1.74 COMPONENTS context)
include("${CMAKE_CURRENT_LIST_DIR}/beans-targets.cmake")
