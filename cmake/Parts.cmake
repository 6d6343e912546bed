# The compiler settings of every target of ours.
function(neural_set_build_options target)
  target_compile_features(${target} PUBLIC cxx_std_20)
  set_target_properties(${target} PROPERTIES CXX_EXTENSIONS OFF POSITION_INDEPENDENT_CODE ON)
  # Without contraction, a multiply-add is fused only where a kernel asks for it, so results do
  # not change with the optimiser's choices.
  target_compile_options(${target} PRIVATE
    -ffp-contract=off -fno-semantic-interposition
    -Wall -Wextra -Wshadow -Wno-missing-field-initializers
    # g++ 12 reports overlaps and overflows inside std::string and std::vector that cannot happen.
    $<$<CXX_COMPILER_ID:GNU>:-Wno-restrict -Wno-stringop-overflow -Wno-maybe-uninitialized>
    # In a grouped build, g++ takes each source file for a header.
    $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>
    # clang objects to the inside of g++ 12's std::stable_sort.
    $<$<CXX_COMPILER_ID:Clang>:-Wno-deprecated-declarations>
    $<$<BOOL:${NEURAL_WARNINGS_AS_ERRORS}>:-Werror>)
  if(NEURAL_SANITIZE)
    target_compile_options(${target} PRIVATE
      -fsanitize=${NEURAL_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
    target_link_options(${target} PUBLIC -fsanitize=${NEURAL_SANITIZE})
  endif()
endfunction()

# Makes the static library neural::<name> from src/<name>/. PARTS are the parts that it builds on,
# LIBRARIES the outside libraries that it links, and HEADERS those needed only to compile it.
function(neural_add_part name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "PARTS;LIBRARIES;HEADERS")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/${name}/*.cpp)
  set(target neural_${name})
  add_library(${target} STATIC ${sources})
  add_library(neural::${name} ALIAS ${target})
  set_target_properties(${target} PROPERTIES EXPORT_NAME ${name})
  neural_set_build_options(${target})
  target_include_directories(${target}
    PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
           $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>
    PRIVATE ${PROJECT_SOURCE_DIR}/src)
  list(TRANSFORM arg_PARTS PREPEND neural_)
  list(TRANSFORM arg_HEADERS REPLACE "(.+)" "$<BUILD_INTERFACE:\\1>")
  target_link_libraries(${target} PUBLIC ${arg_PARTS} PRIVATE ${arg_LIBRARIES} ${arg_HEADERS})
endfunction()
