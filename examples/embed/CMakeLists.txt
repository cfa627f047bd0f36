# A project of its own, on an installed beans:
#   cmake -S . -B build -DCMAKE_PREFIX_PATH=PREFIX && cmake --build build && build/embed
cmake_minimum_required(VERSION 3.25)
project(embed LANGUAGES CXX)

find_package(beans REQUIRED)
add_executable(embed embed.cpp)
target_link_libraries(embed PRIVATE beans::runtime)
