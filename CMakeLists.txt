cmake_minimum_required(VERSION 3.25)
project(beans VERSION 0.1.0 LANGUAGES CXX
  DESCRIPTION "A compiler for Lean 4 programs, and its parallel reference-counting runtime")

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

option(BEANS_WERROR "Treat warnings as errors" OFF)
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers $<$<BOOL:${BEANS_WERROR}>:-Werror>)

add_subdirectory(runtime)
# Another project, as through FetchContent, gets the runtime alone, and builds only the variant it links.
if(NOT PROJECT_IS_TOP_LEVEL)
  set_property(DIRECTORY runtime PROPERTY EXCLUDE_FROM_ALL TRUE)
  return()
endif()
option(BEANS_FUZZ "With Clang: instrument the compiler, and build the libFuzzer targets" OFF)
option(BUILD_TESTING "Build tests, stress scenarios and benchmarks" ON)
# The standard headers cost more than our own files, so an optimised build of the compiler and the tests
# takes several files at a time. Names local to a file must therefore differ within a directory.
if(CMAKE_BUILD_TYPE MATCHES "^Rel" AND NOT DEFINED CMAKE_UNITY_BUILD)
  set(CMAKE_UNITY_BUILD ON)
  set(CMAKE_UNITY_BUILD_BATCH_SIZE 16)
endif()
add_subdirectory(compiler)
add_subdirectory(interpreter)
include(cmake/install.cmake)
if(BUILD_TESTING)
  enable_testing()
  add_subdirectory(tests)
  set(CMAKE_UNITY_BUILD OFF)
  add_subdirectory(stress)
  add_subdirectory(bench)
endif()
