# Concurrent scenarios under each sanitizer, and small protocols under every schedule.
find_package(CLI11 REQUIRED)
find_package(Boost 1.74 REQUIRED COMPONENTS context)

add_library(stress_options OBJECT options.cpp)
target_include_directories(stress_options PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(stress_options PRIVATE CLI11::CLI11)

function(beans_stress_program name variant)
  add_executable(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE stress_options beans_runtime_${variant})
  target_compile_options(${name} PRIVATE -O2)
endfunction()

set(scenarios scenarios/heap.cpp scenarios/main.cpp scenarios/tasks.cpp)
beans_stress_program(scenarios_tsan tsan ${scenarios})
beans_stress_program(scenarios_asan asan ${scenarios})

# Compiled for ThreadSanitizer, but linked with the explorer in the place of its library.
add_executable(schedules schedules/fairness.cpp schedules/main.cpp schedules/races.cpp)
target_link_libraries(schedules PRIVATE stress_options "$<LINK_LIBRARY:WHOLE_ARCHIVE,beans_explorer>"
  $<TARGET_FILE:beans_runtime_tsan> Boost::context gmp)
add_dependencies(schedules beans_runtime_tsan)
target_compile_definitions(schedules PRIVATE BEANS_OBSERVED)
target_compile_options(schedules PRIVATE -O2 -g1 -fsanitize=thread)

beans_stress_program(unmarked_capture tsan unmarked_capture.cpp)

add_test(NAME stress.thread_sanitizer COMMAND scenarios_tsan --rounds 14)
# It is rare that the last act of a worker is to send an offer, and rarer on an idle machine.
add_test(NAME stress.thousands_of_stops COMMAND scenarios_tsan yield_and_stop --rounds 200 --threads 4)
add_test(NAME stress.address_sanitizer COMMAND scenarios_asan --rounds 14)
add_test(NAME stress.checked_heap COMMAND scenarios_asan --rounds 14 --seed 15 --check-heap)
add_test(NAME stress.every_schedule COMMAND schedules --preemptions 3)
add_test(NAME stress.marked_capture_is_clean COMMAND unmarked_capture)
add_test(NAME stress.unmarked_capture_is_reported COMMAND unmarked_capture unmarked)
set_tests_properties(stress.unmarked_capture_is_reported PROPERTIES
  PASS_REGULAR_EXPRESSION "ThreadSanitizer: data race")
# Planting the faults takes minutes, so this only sees that each still fits the source.
add_test(NAME stress.planted_faults_fit COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/planted_faults.py --list)
