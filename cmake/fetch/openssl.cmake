# Gives OpenSSL a CMakeLists.txt, which runs its own build. That needs Perl and make.
cmake_minimum_required(VERSION 3.25)
project(openssl NONE)

include(ProcessorCount)
ProcessorCount(cores)
add_custom_target(libraries ALL
  COMMAND perl Configure no-shared no-module no-dso no-tests -fPIC
    --prefix=${CMAKE_INSTALL_PREFIX} --libdir=lib --openssldir=/etc/ssl
  COMMAND make -j${cores} build_libs
  WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
install(FILES libcrypto.a libssl.a TYPE LIB)
install(DIRECTORY include/openssl TYPE INCLUDE FILES_MATCHING PATTERN *.h)
