# The `beans` command. The build tree is laid out as an installation is, so it runs from either.
find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(Threads REQUIRED)
find_package(tomlplusplus REQUIRED) # its headers alone

file(GLOB sources CONFIGURE_DEPENDS *.cpp bench/*.cpp stress/*.cpp)
list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
add_library(beans_driver STATIC ${sources} ${PROJECT_SOURCE_DIR}/explorer/verdict.cpp)
target_link_libraries(beans_driver PUBLIC beans_elab beans_import beans_lower beans_pipeline beans_codegen beans_bytecode
  Threads::Threads PRIVATE Boost::headers nlohmann_json::nlohmann_json)

add_executable(beans main.cpp)
set_target_properties(beans PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
target_link_libraries(beans PRIVATE beans_driver CLI11::CLI11)
cmake_path(GET CMAKE_CXX_COMPILER FILENAME compiler_name)
set_source_files_properties(toolchain.cpp PROPERTIES COMPILE_DEFINITIONS BEANS_BUILD_CXX="${compiler_name}")

set_source_files_properties(installation.cpp PROPERTIES COMPILE_DEFINITIONS BEANS_VERSION="${PROJECT_VERSION}")

file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/beans ${PROJECT_BINARY_DIR}/include)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/compiler/prelude ${PROJECT_BINARY_DIR}/share/beans/prelude SYMBOLIC)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/lib ${PROJECT_BINARY_DIR}/share/beans/lib SYMBOLIC)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/lean ${PROJECT_BINARY_DIR}/share/beans/lean SYMBOLIC)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/mpi ${PROJECT_BINARY_DIR}/share/beans/mpi SYMBOLIC)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/include/beans ${PROJECT_BINARY_DIR}/include/beans SYMBOLIC)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/tools/gdb_values.py ${PROJECT_BINARY_DIR}/share/beans/gdb_values.py SYMBOLIC)

# The runtimes that it links programs with.
add_dependencies(beans
  beans_runtime beans_runtime_atomic beans_runtime_shared beans_runtime_observed beans_runtime_tsan
  beans_runtime_asan beans_explorer)

install(TARGETS beans DESTINATION bin)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/compiler/prelude ${PROJECT_SOURCE_DIR}/lib ${PROJECT_SOURCE_DIR}/lean
  ${PROJECT_SOURCE_DIR}/mpi DESTINATION share/beans PATTERN .lake EXCLUDE)
install(FILES ${PROJECT_SOURCE_DIR}/tools/gdb_values.py DESTINATION share/beans)
