# Stands in as Highway's CMakeLists.txt. Its own builds 22 sorts, which takes minutes; we call two.
cmake_minimum_required(VERSION 3.25)
project(hwy CXX)

add_library(hwy STATIC
  hwy/aligned_allocator.cc hwy/per_target.cc hwy/print.cc hwy/targets.cc)
add_library(hwy_contrib STATIC
  hwy/contrib/sort/vqsort.cc hwy/contrib/sort/vqsort_u32a.cc hwy/contrib/sort/vqsort_u64a.cc)
target_compile_features(hwy PUBLIC cxx_std_17)
target_include_directories(hwy PUBLIC
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}> $<INSTALL_INTERFACE:include>)
target_link_libraries(hwy_contrib PUBLIC hwy)

install(TARGETS hwy hwy_contrib EXPORT hwy)
install(EXPORT hwy NAMESPACE hwy:: FILE hwy-config.cmake DESTINATION lib/cmake/hwy)
install(DIRECTORY hwy TYPE INCLUDE FILES_MATCHING PATTERN *.h)
