# Compiles the pages' files into the libraries, so that the command needs no others.
set(neural_page ${PROJECT_SOURCE_DIR}/src/report/page/assets)

# Adds to `target` the source that embed/<name>.cmake makes of `inputs`. Other arguments go to it.
function(neural_embed target name inputs)
  set(script ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/embed/${name}.cmake)
  set(output ${PROJECT_BINARY_DIR}/generated/${name}.cpp)
  add_custom_command(OUTPUT ${output}
    COMMAND ${CMAKE_COMMAND} "-DINPUTS=${inputs}" -DOUTPUT=${output} ${ARGN} -P ${script}
    DEPENDS ${inputs} ${script}
    COMMENT "Embedding ${name}"
    VERBATIM)
  target_sources(${target} PRIVATE ${output})
  set_source_files_properties(${output} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endfunction()

function(neural_embed_page target)
  file(GLOB_RECURSE files CONFIGURE_DEPENDS ${neural_page}/*)
  neural_embed(${target} report_page "${files};${NEURAL_CHART_JS}"
    -DPAGE=${neural_page} -DCHART_JS=${NEURAL_CHART_JS})
endfunction()

function(neural_embed_assets target)
  file(GLOB files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/serve/assets/*)
  list(APPEND files
    ${neural_page}/style/base.css ${neural_page}/script/dom.js ${neural_page}/script/format.js)
  neural_embed(${target} served_assets "${files}")
endfunction()
