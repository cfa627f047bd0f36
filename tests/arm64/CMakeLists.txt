# The project that scripts/test-arm64 cross-builds. ARM64_ROOT holds the libraries, and BEANS is the command.
cmake_minimum_required(VERSION 3.25)
project(beans_arm64 CXX)
set(source ${CMAKE_CURRENT_SOURCE_DIR}/../..)
set(libraries ${ARM64_ROOT}/usr/lib/aarch64-linux-gnu)
set(CMAKE_CROSSCOMPILING_EMULATOR qemu-aarch64)
set(TBB_DIR ${libraries}/cmake/TBB)
set(nlohmann_json_DIR /usr/share/cmake/nlohmann_json)
set(Boost_NO_BOOST_CMAKE ON)
set(BOOST_LIBRARYDIR ${libraries})
include_directories(SYSTEM ${ARM64_ROOT}/usr/include/aarch64-linux-gnu)
link_directories(${libraries})
add_subdirectory(${source} beans)
enable_testing()

include(GoogleTest)
file(GLOB tests ${source}/tests/runtime/*.cpp)
add_executable(runtime_tests ${tests})
target_include_directories(runtime_tests PRIVATE ${source})
target_link_libraries(runtime_tests PRIVATE beans::runtime_observed gmock gtest_main gtest)
set_target_properties(runtime_tests PROPERTIES UNITY_BUILD ON)
# A death test starts its own program again, by the name that it was given, and the system cannot run that.
set(again ${CMAKE_BINARY_DIR}/emulated_tests)
file(GENERATE OUTPUT ${again} CONTENT "#!/bin/sh\nexec qemu-aarch64 -0 \"$0\" '$<TARGET_FILE:runtime_tests>' \"$@\"\n"
  FILE_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE)
set_target_properties(runtime_tests PROPERTIES CROSSCOMPILING_EMULATOR "qemu-aarch64;-0;${again}")
# qemu ignores limits on memory, and its own tables, of megabytes for each stack, count as the program's.
set(about_memory Memory.* MemoryLimit.* *RunningOutOfStackOrMemory* *LimitsOnAddressSpace *GiveTheirPagesBack
  *BlockedTasksCostNoThreads* *KeepMemoryFlat*)
list(JOIN about_memory ":" about_memory)
gtest_discover_tests(runtime_tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 TEST_FILTER "-${about_memory}"
  PROPERTIES TIMEOUT 120)

function(add_program name file)
  add_custom_command(OUTPUT ${name}.cpp DEPENDS ${BEANS} ${file} COMMAND ${BEANS} emit --stage=cpp ${file} > ${name}.cpp)
  add_executable(${name} ${name}.cpp)
  target_compile_options(${name} PRIVATE -O2 -g1 -w -ffp-contract=off)
  target_link_libraries(${name} PRIVATE beans::runtime)
endfunction()

foreach(name bank mandelbrot worker_pool)
  add_program(${name} ${source}/examples/${name}.lean)
  add_test(NAME examples/${name} COMMAND sh -c "qemu-aarch64 ./${name} | cmp - \"$0\"" ${source}/examples/${name}.out)
endforeach()

# Only a guard that is really there turns this into a message.
add_program(endless ${CMAKE_CURRENT_SOURCE_DIR}/endless.lean)
add_test(NAME a_stack_has_its_guard COMMAND endless)
set_tests_properties(a_stack_has_its_guard PROPERTIES PASS_REGULAR_EXPRESSION "beans: stack overflow")
