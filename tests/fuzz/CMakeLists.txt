# One libFuzzer program a file, fuzz_<name>; run.py gives each its seeds and runs it.
add_library(fuzz_entry OBJECT entry.cpp)
neural_set_build_options(fuzz_entry)
target_link_libraries(fuzz_entry PRIVATE neural_core)

file(GLOB harnesses CONFIGURE_DEPENDS fuzz_*.cpp)
foreach(source IN LISTS harnesses)
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} ${source})
  neural_set_build_options(${name})
  target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR}/src)
  target_link_libraries(${name} PRIVATE fuzz_entry neural_model neural_report fmt::fmt
    neural_uses::json)
  target_link_options(${name} PRIVATE -fsanitize=fuzzer)
endforeach()
