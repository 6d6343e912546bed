# Finds what the build needs. All that is missing is reported at once, by its Debian package.
set(neural_missing_packages "")

macro(neural_require found debian_package)
  if(NOT ${found})
    list(APPEND neural_missing_packages ${debian_package})
  endif()
endmacro()

macro(neural_find debian_package name)
  find_package(${name} ${ARGN} QUIET)
  neural_require(${name}_FOUND ${debian_package})
endmacro()

find_package(Threads REQUIRED)
neural_find(libboost-dev Boost CONFIG)
neural_find(libfast-float-dev FastFloat)
neural_find(libfmt-dev fmt)
neural_find(libhwy-dev hwy)
neural_find(libsimdjson-dev simdjson)
neural_find(nlohmann-json3-dev nlohmann_json)
neural_find(zlib1g-dev ZLIB)

find_path(NEURAL_PROTOZERO protozero/pbf_writer.hpp DOC "The folder of protozero's headers")
neural_require(NEURAL_PROTOZERO libprotozero-dev)
find_file(NEURAL_CHART_JS chart.min.js PATH_SUFFIXES share/javascript/chart.js
  DOC "chart.min.js of Chart.js 3.9")
neural_require(NEURAL_CHART_JS libjs-chart.js)

if(NEURAL_BUILD_TOOLS)
  neural_find(libcli11-dev CLI11)
endif()
if(NEURAL_BUILD_TESTS)
  neural_find(libgmock-dev GTest)
endif()
if(NEURAL_BUILD_PYTHON)
  neural_find(python3-dev Python 3.11 COMPONENTS Interpreter Development.Module)
endif()

if(neural_missing_packages)
  list(JOIN neural_missing_packages " " neural_missing_packages)
  message(FATAL_ERROR "Packages that neural needs are missing. On Debian or Ubuntu, run:\n"
    "  sudo apt-get install ${neural_missing_packages}\n")
endif()
