cmake_minimum_required(VERSION 3.25)
project(neural VERSION 0.3.0 LANGUAGES CXX
  DESCRIPTION "Train a classifier, measure any classifier, certify a decision and watch it")

option(NEURAL_BUILD_TOOLS "Build the neural command and the example" ${PROJECT_IS_TOP_LEVEL})
option(NEURAL_BUILD_TESTS "Build the tests and the benchmark programs" OFF)
option(NEURAL_BUILD_PYTHON "Build the Python package, in <build>/python" OFF)
option(NEURAL_INSTALL "Install neural with cmake --install" ${PROJECT_IS_TOP_LEVEL})
option(NEURAL_WARNINGS_AS_ERRORS "Fail the build on a compiler warning" OFF)
set(NEURAL_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

include(GNUInstallDirs)
include(cmake/Dependencies.cmake)
include(cmake/Embed.cmake)
include(cmake/Parts.cmake)

# Includes point one way: a part may use only the parts that it names here.
neural_add_part(core LIBRARIES fmt::fmt Threads::Threads neural_uses::utf8proc
  HEADERS neural_uses::fast_float neural_uses::json)
neural_add_part(policy PARTS core LIBRARIES fmt::fmt HEADERS neural_uses::json)
neural_add_part(kernels PARTS core LIBRARIES hwy::hwy hwy::hwy_contrib)
neural_add_part(measure PARTS core kernels LIBRARIES fmt::fmt HEADERS neural_uses::boost_math)
neural_add_part(certify PARTS measure policy LIBRARIES fmt::fmt HEADERS neural_uses::boost_math)
neural_add_part(compare PARTS certify LIBRARIES fmt::fmt HEADERS neural_uses::boost_math)
neural_add_part(audit PARTS measure policy LIBRARIES fmt::fmt HEADERS neural_uses::boost_math)
neural_add_part(data PARTS core kernels LIBRARIES fmt::fmt)
neural_add_part(nn PARTS core kernels data LIBRARIES fmt::fmt)
neural_add_part(train PARTS nn LIBRARIES fmt::fmt)
neural_add_part(text PARTS nn LIBRARIES neural_uses::utf8proc)
neural_add_part(read PARTS core kernels data
  LIBRARIES fmt::fmt simdjson::simdjson ZLIB::ZLIB Iconv::Iconv
    neural_uses::utf8proc neural_uses::zip neural_uses::zstd
    TIFF::TIFF JPEG::JPEG PNG::PNG neural_uses::webp neural_uses::exif
  HEADERS neural_uses::fast_float)
neural_add_part(predictions PARTS read LIBRARIES fmt::fmt neural_uses::utf8proc)
neural_add_part(encoders PARTS core kernels
  LIBRARIES fmt::fmt OpenSSL::Crypto neural_uses::curl neural_uses::sentencepiece
    neural_uses::utf8proc
  HEADERS neural_uses::json)
neural_add_part(model PARTS encoders text policy predictions
  LIBRARIES fmt::fmt HEADERS neural_uses::json neural_uses::protozero)
neural_add_part(report PARTS compare audit LIBRARIES fmt::fmt HEADERS neural_uses::json)
neural_embed_page(neural_report)
neural_add_part(workflows PARTS train text model report
  LIBRARIES fmt::fmt HEADERS neural_uses::json)

# Highway compiles a kernel file once a SIMD target, by having the file include itself.
set_target_properties(neural_kernels PROPERTIES UNITY_BUILD OFF)

# The two targets that users link.
add_library(neural_metrics INTERFACE)
add_library(neural::metrics ALIAS neural_metrics)
target_link_libraries(neural_metrics INTERFACE neural_compare neural_audit)
add_library(neural_neural INTERFACE)
add_library(neural::neural ALIAS neural_neural)
target_link_libraries(neural_neural INTERFACE neural_workflows)

# What only the command and Python need is not installed.
get_directory_property(neural_libraries BUILDSYSTEM_TARGETS)
if(NEURAL_BUILD_TOOLS)
  neural_add_part(options PARTS workflows LIBRARIES fmt::fmt)
  neural_add_part(serve PARTS workflows
    LIBRARIES fmt::fmt neural_uses::httplib Threads::Threads HEADERS neural_uses::json)
  neural_embed_assets(neural_serve)
  add_subdirectory(tools)
endif()
if(NEURAL_BUILD_PYTHON)
  add_subdirectory(python)
endif()
if(NEURAL_INSTALL)
  include(cmake/Install.cmake)
endif()
if(NEURAL_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(bench)
endif()
if(NEURAL_SANITIZE MATCHES fuzzer)
  add_subdirectory(tests/fuzz)
endif()
