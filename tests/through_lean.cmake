# The tests that need Lean. Without it each says so, and ctest lists it as skipped.
add_executable(lean_survey survey/main.cpp)
# Beside the command, since it finds the prelude as that does.
set_target_properties(lean_survey PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
target_link_libraries(lean_survey PRIVATE beans_driver nlohmann_json::nlohmann_json)

function(beans_lean_test name)
  add_test(NAME lean/${name} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/with_lean ${ARGN}
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/commands)
  set_tests_properties(lean/${name} PROPERTIES TIMEOUT 1200 SKIP_RETURN_CODE 77
    ENVIRONMENT "${environment};BEANS_BUILD_DIR=${PROJECT_BINARY_DIR}")
  if(name STREQUAL exporter)
    set_tests_properties(lean/${name} PROPERTIES FIXTURES_SETUP exporter)
  else()
    set_tests_properties(lean/${name} PROPERTIES FIXTURES_REQUIRED exporter)
  endif()
endfunction()

# The first use builds the exporter, which the others then find in the cache.
beans_lean_test(exporter $<TARGET_FILE:beans> check --front=lean ${PROJECT_SOURCE_DIR}/examples/fork_join.lean)

file(GLOB folders CONFIGURE_DEPENDS programs/*)
foreach(folder ${folders} ${PROJECT_SOURCE_DIR}/examples ${PROJECT_SOURCE_DIR}/bench/workloads)
  cmake_path(GET folder FILENAME name)
  beans_lean_test(programs/${name} ${Python3_EXECUTABLE} ${CMAKE_CURRENT_SOURCE_DIR}/run_programs.py
    --beans $<TARGET_FILE:beans> --matrix lean --jobs 1 ${folder})
endforeach()

file(GLOB scripts CONFIGURE_DEPENDS commands/lean_*.py)
foreach(script ${scripts})
  cmake_path(GET script STEM module)
  string(REGEX REPLACE "^lean_" "" name ${module})
  beans_lean_test(${name} ${Python3_EXECUTABLE} -m unittest ${module})
endforeach()
