# Leaves an importable package in <build>/python/neural: the extension, and links to the sources.
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
  OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
find_package(nanobind CONFIG QUIET)
if(NOT nanobind_FOUND)
  message(FATAL_ERROR "nanobind is missing. Run: ${Python_EXECUTABLE} -m pip install nanobind")
endif()

set(package ${CMAKE_CURRENT_BINARY_DIR}/neural)
file(GLOB sources CONFIGURE_DEPENDS bindings/*.cpp)
# NOMINSIZE: the passes over labels and scores need the optimiser's vector loops.
nanobind_add_module(neural_python NOMINSIZE STABLE_ABI NB_SUPPRESS_WARNINGS NB_DOMAIN neural
  ${sources})
neural_set_build_options(neural_python)
set_target_properties(neural_python PROPERTIES
  OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY ${package})
get_directory_property(nanobind_library BUILDSYSTEM_TARGETS)
list(FILTER nanobind_library INCLUDE REGEX "^nanobind")
set_target_properties(${nanobind_library} PROPERTIES UNITY_BUILD OFF)
target_compile_definitions(neural_python PRIVATE NEURAL_VERSION="${PROJECT_VERSION}")
# For the few private headers that docs/architecture.md lists.
target_include_directories(neural_python PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(neural_python PRIVATE neural_options neural_cli neural_uses::json)
# Other extensions in the process may hold other versions of the same header libraries.
target_link_options(neural_python PRIVATE $<$<PLATFORM_ID:Linux>:LINKER:--exclude-libs,ALL>)

if(SKBUILD)
  install(TARGETS neural_python LIBRARY DESTINATION neural COMPONENT wheel)
  return()
endif()

file(GLOB_RECURSE modules CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/neural
  neural/*.py neural/*.pyi neural/py.typed)
foreach(module ${modules})
  cmake_path(GET module PARENT_PATH folder)
  file(MAKE_DIRECTORY ${package}/${folder})
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/neural/${module} ${package}/${module} SYMBOLIC)
endforeach()
