# Defines neural::metrics and neural::neural. They are static, so a program links what they use.
include(CMakeFindDependencyMacro)
include(${CMAKE_CURRENT_LIST_DIR}/FindLibrary.cmake)

# The libraries that neural's own build fetched, if any, were installed here.
list(PREPEND CMAKE_PREFIX_PATH ${CMAKE_CURRENT_LIST_DIR}/fetched)
# The package file of a static libtiff names a target that it lacks, so CMake must search by itself.
set(CMAKE_DISABLE_FIND_PACKAGE_Tiff TRUE)
foreach(package Threads Iconv fmt hwy simdjson ZLIB PNG JPEG TIFF OpenSSL)
  find_dependency(${package})
endforeach()
unset(CMAKE_DISABLE_FIND_PACKAGE_Tiff)
foreach(library curl sentencepiece exif webp utf8proc zip zstd)
  neural_find_library(${neural_find_${library}})
endforeach()
list(POP_FRONT CMAKE_PREFIX_PATH)

include(${CMAKE_CURRENT_LIST_DIR}/neural-targets.cmake)
