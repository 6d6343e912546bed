# Stands in as libexif's CMakeLists.txt, since its own build needs Autoconf.
cmake_minimum_required(VERSION 3.25)
project(exif C)

file(WRITE config.h "#define GETTEXT_PACKAGE \"libexif-12\"\n")
file(WRITE libexif/_stdint.h "#include <stdint.h>\n")
file(GLOB_RECURSE sources libexif/*.c)
add_library(exif STATIC ${sources})
target_include_directories(exif PRIVATE .)
install(TARGETS exif)
install(DIRECTORY libexif TYPE INCLUDE FILES_MATCHING PATTERN *.h)
