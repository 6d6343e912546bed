# neural_fetch(name) downloads a pinned library, builds it and installs it under NEURAL_FETCHED, where
# it is then found like any other. Each gets a CMake run of its own: some cannot be a subdirectory.
include(FetchContent)
include(ProcessorCount)

set(NEURAL_FETCHED ${PROJECT_BINARY_DIR}/fetched)

# A library is HEADERS alone, one HEADER or SCRIPT, or a CMake project: in a FOLDER of its source, or made by
# our own RECIPE. WITHOUT lists its options to turn off, WITH those to turn on, and CXX_FLAGS what it needs beside ours.
macro(neural_pin name)
  set(neural_pin_${name} ${ARGN})
endmacro()
include(${CMAKE_CURRENT_LIST_DIR}/Pins.cmake)

function(neural_run_cmake name)
  execute_process(COMMAND ${CMAKE_COMMAND} ${ARGN}
    OUTPUT_VARIABLE output ERROR_VARIABLE output RESULT_VARIABLE failed)
  if(failed)
    message(FATAL_ERROR "${output}\nCannot build ${name}. Install it from your system's packages.")
  endif()
endfunction()

# Reads the caller's pin_ variables.
function(neural_build_fetched name source)
  # A copy, because a recipe, and some builds, write into the source.
  set(work ${PROJECT_BINARY_DIR}/fetching)
  file(REMOVE_RECURSE ${work})
  file(COPY ${source}/ DESTINATION ${work}/source)
  if(pin_RECIPE)
    file(COPY_FILE ${pin_RECIPE} ${work}/source/CMakeLists.txt)
  endif()
  list(TRANSFORM pin_WITHOUT REPLACE "(.+)" "-D\\1=OFF" OUTPUT_VARIABLE options)
  list(TRANSFORM pin_WITH REPLACE "(.+)" "-D\\1=ON" OUTPUT_VARIABLE turned_on)
  list(APPEND options ${turned_on})
  if(pin_CXX_FLAGS)
    string(APPEND CMAKE_CXX_FLAGS " ${pin_CXX_FLAGS}")
  endif()
  foreach(setting CXX_COMPILER CXX_FLAGS MAKE_PROGRAM OSX_DEPLOYMENT_TARGET TOOLCHAIN_FILE)
    if(CMAKE_${setting})
      list(APPEND options -DCMAKE_${setting}=${CMAKE_${setting}})
    endif()
  endforeach()
  neural_run_cmake(${name} -S ${work}/source/${pin_FOLDER} -B ${work}/build -G ${CMAKE_GENERATOR}
    ${options} -DBUILD_SHARED_LIBS=OFF -DBUILD_TESTING=OFF -DCMAKE_BUILD_TYPE=Release
    -DCMAKE_POSITION_INDEPENDENT_CODE=ON -DCMAKE_POLICY_VERSION_MINIMUM=3.5
    -DCMAKE_INSTALL_PREFIX=${NEURAL_FETCHED} -DCMAKE_INSTALL_LIBDIR:STRING=lib
    -DCMAKE_PREFIX_PATH=${NEURAL_FETCHED})
  ProcessorCount(cores)
  neural_run_cmake(${name} --build ${work}/build --parallel ${cores})
  # find_library lists a folder again only if its time has changed, in whole seconds. After a quick
  # build it would miss this library, and take the machine's.
  neural_run_cmake(${name} -E sleep 1)
  neural_run_cmake(${name} --install ${work}/build)
  file(REMOVE_RECURSE ${work})
endfunction()

function(neural_fetch name)
  cmake_parse_arguments(pin HEADERS "URL;SHA256;HEADER;SCRIPT;FOLDER;RECIPE;CXX_FLAGS" "WITH;WITHOUT"
    ${neural_pin_${name}})
  set(stamp ${NEURAL_FETCHED}/share/doc/${name}/${pin_SHA256})
  if(EXISTS ${stamp})
    return()
  endif()
  message(NOTICE "Fetching ${name}")
  # The SOURCE_SUBDIR does not exist, which keeps the source out of this build.
  FetchContent_Declare(${name} URL ${pin_URL} URL_HASH SHA256=${pin_SHA256} SOURCE_SUBDIR none)
  FetchContent_MakeAvailable(${name})
  set(source ${${name}_SOURCE_DIR})
  if(pin_HEADERS)
    file(COPY ${source}/include DESTINATION ${NEURAL_FETCHED})
  elseif(pin_HEADER)
    file(COPY ${source}/${pin_HEADER} DESTINATION ${NEURAL_FETCHED}/include)
  elseif(pin_SCRIPT)
    file(COPY ${source}/${pin_SCRIPT} DESTINATION ${NEURAL_FETCHED}/share)
  else()
    neural_build_fetched(${name} ${source})
  endif()
  file(GLOB licences ${source}/LICENSE* ${source}/COPYING*)
  file(COPY ${licences} DESTINATION ${NEURAL_FETCHED}/share/doc/${name})
  file(WRITE ${stamp} "")
endfunction()
