# Stands in as zlib's CMakeLists.txt, which always makes a shared library too.
cmake_minimum_required(VERSION 3.25)
project(zlib C)

file(GLOB sources *.c)
add_library(z STATIC ${sources})
target_compile_definitions(z PRIVATE HAVE_UNISTD_H)
install(TARGETS z)
install(FILES zconf.h zlib.h TYPE INCLUDE)
