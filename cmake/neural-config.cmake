# Defines neural::metrics and neural::neural. They are static, so a program links what they use.
include(CMakeFindDependencyMacro)

find_dependency(Threads)
find_dependency(fmt)
find_dependency(hwy)
find_dependency(simdjson)
find_dependency(ZLIB)
find_dependency(Iconv)
find_dependency(PkgConfig)
foreach(library libexif libturbojpeg libutf8proc libzip libzstd spng)
  pkg_check_modules(${library} REQUIRED QUIET IMPORTED_TARGET ${library})
endforeach()

include(${CMAKE_CURRENT_LIST_DIR}/neural-targets.cmake)
