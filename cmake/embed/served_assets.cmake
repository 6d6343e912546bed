# Holds the files of the labelling pages in a C++ source.
foreach(path IN LISTS INPUTS)
  cmake_path(GET path FILENAME name)
  file(READ ${path} text)
  string(APPEND cases "  if (name == \"${name}\") return R\"asset(${text})asset\";\n")
endforeach()
file(WRITE ${OUTPUT} "// Made by cmake/embed/served_assets.cmake.
#include \"serve/assets.h\"
std::string_view neural::serve::AssetNamed(std::string_view name) {
${cases}  return {};
}
")
