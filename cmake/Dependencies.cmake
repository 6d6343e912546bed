# Finds each library that the build needs, and fetches those that the machine lacks.
set(NEURAL_FETCH missing CACHE STRING
  "Which libraries to fetch and build: missing, all, none, or some names beside the missing")
include(${CMAKE_CURRENT_LIST_DIR}/FindLibrary.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/fetch/Fetch.cmake)
list(PREPEND CMAKE_PREFIX_PATH ${NEURAL_FETCHED})
set(neural_missing_packages "")

# `result` is the target or variable that `finder` defines if it succeeds with the other arguments.
macro(neural_need name debian_package result finder)
  set(neural_must_fetch FALSE)
  if(NEURAL_FETCH STREQUAL all OR NEURAL_FETCH MATCHES "(^|,)${name}(,|$)")
    set(neural_must_fetch TRUE)
  else()
    cmake_language(CALL ${finder} ${ARGN})
  endif()
  if(neural_must_fetch OR NOT (TARGET ${result} OR ${result}))
    if(NEURAL_FETCH STREQUAL none)
      list(APPEND neural_missing_packages ${debian_package})
    else()
      neural_fetch(${name})
      cmake_language(CALL ${finder} ${ARGN})
    endif()
  endif()
endmacro()

macro(neural_need_headers name debian_package header)
  neural_need(${name} ${debian_package} neural_uses::${name}
    neural_find_library ${name} HEADER ${header})
endmacro()

macro(neural_need_library name debian_package)
  neural_need(${name} ${debian_package} neural_uses::${name}
    neural_find_library ${neural_find_${name}})
endmacro()

find_package(Threads REQUIRED)
find_package(Iconv REQUIRED)
neural_need(fmt libfmt-dev fmt::fmt find_package fmt 9 QUIET)
neural_need(hwy libhwy-dev hwy::hwy find_package hwy QUIET)
neural_need(simdjson libsimdjson-dev simdjson::simdjson find_package simdjson QUIET)
neural_need(zlib zlib1g-dev ZLIB::ZLIB find_package ZLIB QUIET)
neural_need(png libpng-dev PNG::PNG find_package PNG QUIET)
neural_need(openssl libssl-dev OpenSSL::SSL find_package OpenSSL QUIET)
neural_need_library(curl libcurl4-openssl-dev)
neural_need_library(sentencepiece libsentencepiece-dev)
neural_need(jpeg libjpeg-dev JPEG::JPEG find_package JPEG QUIET)
# The package file of a static libtiff names a target that it lacks, so CMake must search by itself.
set(CMAKE_DISABLE_FIND_PACKAGE_Tiff TRUE)
neural_need(tiff libtiff-dev TIFF::TIFF find_package TIFF 4.5 QUIET)
neural_need_library(webp libwebp-dev)
neural_need_library(exif libexif-dev)
neural_need_library(utf8proc libutf8proc-dev)
neural_need_library(zip libzip-dev)
neural_need_library(zstd libzstd-dev)
neural_need_headers(boost_math libboost-dev boost/math/special_functions/beta.hpp)
neural_need_headers(fast_float libfast-float-dev fast_float/fast_float.h)
neural_need_headers(json nlohmann-json3-dev nlohmann/json.hpp)
neural_need_headers(protozero libprotozero-dev protozero/pbf_writer.hpp)
neural_need(chart_js libjs-chart.js NEURAL_CHART_JS find_file NEURAL_CHART_JS chart.min.js
  PATH_SUFFIXES share share/javascript/chart.js)

if(NEURAL_BUILD_PYTHON)
  set(NEURAL_BUILD_TOOLS ON)  # The package holds the command.
  # scikit-build-core names the component for the stable ABI when it builds for that.
  find_package(Python 3.11 QUIET
    COMPONENTS Interpreter Development.Module ${SKBUILD_SABI_COMPONENT})
  if(NOT Python_FOUND)
    list(APPEND neural_missing_packages python3-dev)
  endif()
endif()
if(NEURAL_BUILD_TOOLS)
  neural_need_headers(cli11 libcli11-dev CLI/CLI.hpp)
  neural_need_headers(httplib libcpp-httplib-dev httplib.h)
  # Debian splits that header, and its library must be used with the features that it was built with.
  find_library(NEURAL_httplib_LIBRARY cpp-httplib)
  if(NEURAL_httplib_LIBRARY AND NEURAL_httplib_INCLUDE STREQUAL /usr/include)
    target_link_libraries(neural_uses::httplib INTERFACE ${NEURAL_httplib_LIBRARY})
    target_compile_definitions(neural_uses::httplib INTERFACE
      CPPHTTPLIB_OPENSSL_SUPPORT CPPHTTPLIB_ZLIB_SUPPORT CPPHTTPLIB_BROTLI_SUPPORT)
  endif()
endif()
if(NEURAL_BUILD_TESTS)
  neural_need(gtest libgmock-dev GTest::gmock_main find_package GTest CONFIG QUIET)
endif()

if(neural_missing_packages)
  list(JOIN neural_missing_packages " " neural_missing_packages)
  message(FATAL_ERROR "Packages that neural needs are missing. On Debian or Ubuntu, run:\n"
    "  sudo apt-get install ${neural_missing_packages}\n")
endif()
