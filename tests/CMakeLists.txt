find_package(GTest REQUIRED)
find_package(nlohmann_json REQUIRED)
include(GoogleTest)

# The GoogleTest program NAME_tests, from the sources in the directory NAME.
function(beans_unit_tests name)
  file(GLOB sources CONFIGURE_DEPENDS ${name}/*.cpp)
  add_executable(${name}_tests ${sources})
  target_include_directories(${name}_tests PRIVATE ${PROJECT_SOURCE_DIR})
  target_compile_definitions(${name}_tests PRIVATE BEANS_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  target_link_libraries(${name}_tests PRIVATE GTest::gmock GTest::gtest_main ${ARGN})
  gtest_discover_tests(${name}_tests DISCOVERY_MODE PRE_TEST PROPERTIES TIMEOUT 120)
endfunction()

beans_unit_tests(syntax beans_syntax)
beans_unit_tests(core beans_core)
beans_unit_tests(elab beans_elab)
beans_unit_tests(ir beans_ir)
beans_unit_tests(lower beans_lower beans_elab)
beans_unit_tests(opt beans_pipeline)
beans_unit_tests(rc beans_pipeline)
beans_unit_tests(lir beans_pipeline)
target_include_directories(rc_tests PRIVATE ${PROJECT_SOURCE_DIR}/include)
beans_unit_tests(runtime beans_runtime_observed nlohmann_json::nlohmann_json)
beans_unit_tests(values beans_runtime_observed)

# Programs compile it for their own MPI. This is so that warnings and the lint see it.
find_package(MPI COMPONENTS CXX)
if(MPI_FOUND)
  add_library(mpi_transport OBJECT ${PROJECT_SOURCE_DIR}/mpi/transport.cpp)
  target_include_directories(mpi_transport PRIVATE ${PROJECT_SOURCE_DIR}/include)
  target_include_directories(mpi_transport SYSTEM PRIVATE ${MPI_CXX_INCLUDE_DIRS})
  set_target_properties(mpi_transport PROPERTIES UNITY_BUILD OFF)
endif()

include(whole_programs.cmake)
include(through_lean.cmake)
add_test(NAME prelude/generated_files_are_current
  COMMAND Python3::Interpreter ${PROJECT_SOURCE_DIR}/scripts/generate-prelude --check)
