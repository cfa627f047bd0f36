# Microbenchmarks of the runtime, on Google Benchmark.
find_package(benchmark REQUIRED)
find_package(TBB REQUIRED)
add_executable(micro_benchmarks micro/heap.cpp micro/tasks.cpp)
target_include_directories(micro_benchmarks PRIVATE ${PROJECT_SOURCE_DIR})
target_compile_options(micro_benchmarks PRIVATE -O2)
target_link_libraries(micro_benchmarks PRIVATE beans_runtime benchmark::benchmark_main ${CMAKE_DL_LIBS})
