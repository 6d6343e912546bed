# Someone else's project, which uses neural either installed or from its source folder.
cmake_minimum_required(VERSION 3.25)
project(outside LANGUAGES CXX)

if(NEURAL_SOURCE)
  add_subdirectory(${NEURAL_SOURCE} neural EXCLUDE_FROM_ALL)
else()
  find_package(neural 0.1 REQUIRED)
endif()

add_executable(measure measure.cpp)
target_link_libraries(measure PRIVATE neural::metrics)

add_executable(evaluate_file evaluate_file.cpp)
target_link_libraries(evaluate_file PRIVATE neural::neural)
