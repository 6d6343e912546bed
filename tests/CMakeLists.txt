add_custom_target(cpp_tests)

# One program a part, from the files tests/<part>/*_test.cpp. Each links its own part and no more,
# which shows that the metrics, for one, stand without the training code.
file(GLOB parts RELATIVE ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/src/*)
foreach(part IN LISTS parts)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${part}/*_test.cpp)
  if(NOT sources OR NOT TARGET neural_${part})
    continue()
  endif()
  set(target ${part}_tests)
  add_executable(${target} ${sources})
  neural_set_build_options(${target})
  # Unoptimised, the tests compile in half the time; the code under test stays optimised.
  target_compile_options(${target} PRIVATE -O0)
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/src .)
  target_link_libraries(${target} PRIVATE neural_${part} fmt::fmt hwy::hwy neural_uses::json GTest::gmock_main)
  add_dependencies(cpp_tests ${target})
  add_test(NAME ${part} COMMAND ${target} --gtest_brief=1 WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
endforeach()

# ctest hides what a passing program prints, so the one test that may skip gets a line of its own.
add_test(NAME "read on ../shared" COMMAND read_tests --gtest_filter=*CsvSpectrum
  WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
set_tests_properties("read on ../shared" PROPERTIES SKIP_REGULAR_EXPRESSION "needs the outside data")
