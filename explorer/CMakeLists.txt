# The schedule explorer. It takes the place of oneTBB, of the clock and of ThreadSanitizer's library, and stands
# before the C library's threads. So it is linked whole, and before an observed runtime.
find_package(nlohmann_json REQUIRED)
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(beans_explorer STATIC ${sources})
beans_runtime_settings(beans_explorer)
target_compile_definitions(beans_explorer PRIVATE BEANS_OBSERVED)
# It defines the guards of statics itself. Only one of its threads runs at a time.
target_compile_options(beans_explorer PRIVATE -fno-threadsafe-statics -U_FORTIFY_SOURCE)
set_target_properties(beans_explorer PROPERTIES UNITY_BUILD OFF)
target_link_libraries(beans_explorer PRIVATE nlohmann_json::nlohmann_json)
set_target_properties(beans_explorer PROPERTIES ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/beans)
install(TARGETS beans_explorer ARCHIVE DESTINATION lib/beans)
