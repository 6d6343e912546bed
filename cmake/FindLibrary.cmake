# Finds a library that has no CMake package on most systems, as the target neural_uses::<name>.
# HEADER is one of its headers. With LINK it has a library file of its name, and BESIDE is what that
# file needs when it is static.
function(neural_find_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg LINK HEADER BESIDE)
  set(include_folder NEURAL_${name}_INCLUDE)
  set(library NEURAL_${name}_LIBRARY)
  find_path(${include_folder} ${arg_HEADER})
  if(arg_LINK)
    find_library(${library} ${name})
  endif()
  if(TARGET neural_uses::${name} OR NOT ${include_folder} OR (arg_LINK AND NOT ${library}))
    return()
  endif()
  add_library(neural_uses::${name} INTERFACE IMPORTED)
  target_include_directories(neural_uses::${name} INTERFACE ${${include_folder}})
  target_link_libraries(neural_uses::${name} INTERFACE ${${library}} ${arg_BESIDE})
endfunction()

# Those that a program which uses neural must link too.
set(neural_find_curl curl LINK HEADER curl/curl.h BESIDE OpenSSL::SSL)
set(neural_find_sentencepiece sentencepiece LINK HEADER sentencepiece_processor.h)
set(neural_find_exif exif LINK HEADER libexif/exif-data.h)
set(neural_find_webp webp LINK HEADER webp/decode.h)
set(neural_find_utf8proc utf8proc LINK HEADER utf8proc.h)
set(neural_find_zip zip LINK HEADER zip.h BESIDE ZLIB::ZLIB)
set(neural_find_zstd zstd LINK HEADER zstd.h)
