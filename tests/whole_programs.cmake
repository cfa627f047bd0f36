# The tests that go through the `beans` command: one for each program, and one for each file in commands/.
find_package(Python3 3.10 REQUIRED COMPONENTS Interpreter)
option(BEANS_FULL_MATRIX "Build every test program in every variant, and with each pass off in turn" OFF)

set(matrix usual)
set(seconds 300)
if(BEANS_FULL_MATRIX)
  set(matrix full)
  set(seconds 3000)
endif()
set(environment BEANS_CACHE_DIR=${CMAKE_CURRENT_BINARY_DIR}/cache PYTHONDONTWRITEBYTECODE=1)

file(GLOB_RECURSE records CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}
  programs/*.out ${PROJECT_SOURCE_DIR}/examples/*.out ${PROJECT_SOURCE_DIR}/bench/workloads/*.small.out)
list(FILTER records EXCLUDE REGEX /through_lean/)
foreach(record ${records})
  string(REGEX REPLACE "(\\.small)?\\.out$" "" program ${record})
  string(REGEX REPLACE "^(tests/programs|bench)/" "" name ${program})
  add_test(NAME programs/${name}
    COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/run_programs.py --beans $<TARGET_FILE:beans>
      --matrix ${matrix} --jobs 1 ${PROJECT_SOURCE_DIR}/${program}.lean)
  set_tests_properties(programs/${name} PROPERTIES TIMEOUT ${seconds} ENVIRONMENT "${environment}")
endforeach()

file(GLOB scripts CONFIGURE_DEPENDS commands/test_*.py)
foreach(script ${scripts})
  cmake_path(GET script STEM module)
  string(REGEX REPLACE "^test_" "" name ${module})
  add_test(NAME commands/${name} COMMAND Python3::Interpreter -m unittest ${module}
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/commands)
  set_tests_properties(commands/${name} PROPERTIES TIMEOUT 600
    ENVIRONMENT "${environment};BEANS_BUILD_DIR=${PROJECT_BINARY_DIR}")
endforeach()

add_test(NAME programs/random
  COMMAND Python3::Interpreter ${PROJECT_SOURCE_DIR}/stress/random_programs.py --beans $<TARGET_FILE:beans>
    --count 20 --jobs 1)
set_tests_properties(programs/random PROPERTIES TIMEOUT 600 ENVIRONMENT "${environment}")

add_test(NAME programs/traced
  COMMAND Python3::Interpreter ${PROJECT_SOURCE_DIR}/stress/random_programs.py --beans $<TARGET_FILE:beans>
    --kind traced --seed 1 --count 80 --against ${PROJECT_SOURCE_DIR}/stress/traced_on_lean.json --jobs 1)
set_tests_properties(programs/traced PROPERTIES TIMEOUT 600 ENVIRONMENT "${environment}")

add_test(NAME programs/effects
  COMMAND Python3::Interpreter ${PROJECT_SOURCE_DIR}/stress/effect_programs.py --beans $<TARGET_FILE:beans>
    --count 60 --jobs 1)
set_tests_properties(programs/effects PROPERTIES TIMEOUT 600 ENVIRONMENT "${environment}")

add_subdirectory(fuzz)
