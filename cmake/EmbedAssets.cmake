# Holds the files of the labelling pages in a C++ source, so that the command needs no others.
# Included, this file defines neural_embed_assets; the build then runs it as a script.

function(neural_embed_assets target)
  set(shared ${PROJECT_SOURCE_DIR}/src/report/page/assets)
  set(output ${PROJECT_BINARY_DIR}/generated/served_assets.cpp)
  file(GLOB files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/serve/assets/*)
  list(APPEND files ${shared}/style/base.css ${shared}/script/dom.js ${shared}/script/format.js)
  add_custom_command(OUTPUT ${output}
    COMMAND ${CMAKE_COMMAND} "-DFILES=${files}" -DOUTPUT=${output}
            -P ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
    DEPENDS ${files} ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
    COMMENT "Embedding the labelling pages"
    VERBATIM)
  target_sources(${target} PRIVATE ${output})
  set_source_files_properties(${output} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endfunction()

if(NOT CMAKE_SCRIPT_MODE_FILE)
  return()
endif()

foreach(path IN LISTS FILES)
  cmake_path(GET path FILENAME name)
  file(READ ${path} text)
  string(APPEND cases "  if (name == \"${name}\") return R\"asset(${text})asset\";\n")
endforeach()
file(WRITE ${OUTPUT} "// Made by cmake/EmbedAssets.cmake.
#include \"serve/assets.h\"
std::string_view neural::serve::AssetNamed(std::string_view name) {
${cases}  return {};
}
")
