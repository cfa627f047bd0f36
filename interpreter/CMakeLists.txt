# The interpreter, linked once with each variant of the runtime. It shares only headers with the compiler.
find_library(FFI_LIBRARY ffi REQUIRED)
file(GLOB sources CONFIGURE_DEPENDS *.cpp)

foreach(variant "" _atomic _observed _tsan _asan)
  set(target beans_interpret${variant})
  add_executable(${target} ${sources})
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR})
  # Floats must round as they do in compiled programs.
  target_compile_options(${target} PRIVATE -O2 -ffp-contract=off -fno-math-errno)
  target_link_libraries(${target} PRIVATE beans_runtime${variant} ${FFI_LIBRARY})
  set_target_properties(${target} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/beans)
  add_dependencies(beans ${target})
  install(TARGETS ${target} DESTINATION lib/beans)
endforeach()
