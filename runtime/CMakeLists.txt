# The runtime, prebuilt once for each way in which a program can be compiled. A program is compiled
# with `-std=c++20 -fno-strict-aliasing -I include` and its variant's flags, and linked with the
# variant's archive and `-ltbb -lboost_context -lgmp -pthread`.
#
#   beans_runtime            no flags
#   beans_runtime_atomic     -DBEANS_ALL_ATOMIC
#   beans_runtime_shared     -DBEANS_ALL_SHARED
#   beans_runtime_observed   -DBEANS_OBSERVED
#   beans_runtime_tsan       -DBEANS_OBSERVED -fsanitize=thread
#   beans_runtime_asan       -DBEANS_OBSERVED -fsanitize=address,undefined -fno-sanitize-recover=all
#
# The last three also obey -DBEANS_STATS, -DBEANS_CHECK_HEAP and the two -DBEANS_ALL_* on the program.
find_package(Threads REQUIRED)
find_package(TBB REQUIRED)
find_package(Boost 1.74 REQUIRED COMPONENTS context)
find_package(nlohmann_json REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS */*.cpp)
# Compiled once, without sanitizers: ThreadSanitizer cannot see how oneTBB and Boost.Lockfree
# synchronise, and the JSON writers and the readers of files are the same in every variant.
set(common_sources ${sources})
list(FILTER common_sources INCLUDE REGEX "/(thread_pool|shared_stack|json_[a-z_]+|control_group|kernel_files|source_lines)\\.cpp$")
list(REMOVE_ITEM sources "" ${common_sources})
set(plain_sources ${sources})
list(FILTER plain_sources EXCLUDE REGEX "/observed_[a-z_]+\\.cpp$")

function(beans_runtime_settings target)
  target_include_directories(${target}
    PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:include>
    PRIVATE ${PROJECT_SOURCE_DIR})
  target_compile_features(${target} PUBLIC cxx_std_20)
  # Programs are timed against this code, so it is optimised whatever the build type.
  # It may go into a shared library. In an executable the linker removes most of what that costs.
  target_compile_options(${target} PUBLIC -fno-strict-aliasing
    PRIVATE -O2 -ffp-contract=off -fPIC -fno-semantic-interposition -ftls-model=initial-exec)
endfunction()

add_library(beans_runtime_common OBJECT ${common_sources})
beans_runtime_settings(beans_runtime_common)
target_link_libraries(beans_runtime_common PRIVATE TBB::tbb Boost::headers nlohmann_json::nlohmann_json)

function(beans_runtime_variant target)
  cmake_parse_arguments(PARSE_ARGV 1 variant "" "" "SOURCES;DEFINE;SANITIZE")
  add_library(${target} STATIC ${variant_SOURCES} $<TARGET_OBJECTS:beans_runtime_common>)
  string(REPLACE beans_ beans:: alias ${target})
  add_library(${alias} ALIAS ${target})
  beans_runtime_settings(${target})
  set_target_properties(${target} PROPERTIES ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/beans)
  target_compile_definitions(${target} PUBLIC ${variant_DEFINE})
  if(variant_SANITIZE)
    target_compile_options(${target} PUBLIC ${variant_SANITIZE} -g1 -fno-omit-frame-pointer)
    target_link_options(${target} PUBLIC ${variant_SANITIZE})
  endif()
  target_link_libraries(${target} PUBLIC TBB::tbb Boost::context gmp Threads::Threads)
endfunction()

beans_runtime_variant(beans_runtime SOURCES ${plain_sources})
beans_runtime_variant(beans_runtime_atomic SOURCES ${plain_sources} DEFINE BEANS_ALL_ATOMIC)
beans_runtime_variant(beans_runtime_shared SOURCES ${plain_sources} DEFINE BEANS_ALL_SHARED)
beans_runtime_variant(beans_runtime_observed SOURCES ${sources} DEFINE BEANS_OBSERVED)
beans_runtime_variant(beans_runtime_tsan SOURCES ${sources} DEFINE BEANS_OBSERVED SANITIZE -fsanitize=thread)
beans_runtime_variant(beans_runtime_asan SOURCES ${sources} DEFINE BEANS_OBSERVED
  SANITIZE -fsanitize=address,undefined -fno-sanitize-recover=all)
