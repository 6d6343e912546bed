# Defines neural::metrics and neural::neural. They are static, so a program links what they use.
include(CMakeFindDependencyMacro)

find_dependency(Threads)
find_dependency(fmt)
find_dependency(hwy)
find_dependency(simdjson)
find_dependency(ZLIB)
find_dependency(PkgConfig)
pkg_check_modules(minizip QUIET IMPORTED_TARGET minizip)
if(NOT minizip_FOUND)
  set(neural_FOUND FALSE)
  set(neural_NOT_FOUND_MESSAGE "neural needs minizip: on Debian, libminizip-dev.")
  return()
endif()

include(${CMAKE_CURRENT_LIST_DIR}/neural-targets.cmake)
