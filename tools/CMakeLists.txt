file(GLOB sources CONFIGURE_DEPENDS neural/*.cpp)
add_executable(neural_command ${sources})
neural_set_build_options(neural_command)
set_target_properties(neural_command PROPERTIES
  OUTPUT_NAME neural RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_compile_definitions(neural_command PRIVATE NEURAL_VERSION="${PROJECT_VERSION}")
# Nothing here is hot, and CLI11 takes long to optimise.
target_compile_options(neural_command PRIVATE -O1)
# For the few private headers that docs/architecture.md lists.
target_include_directories(neural_command PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(neural_command PRIVATE neural::neural CLI11::CLI11 fmt::fmt)

add_executable(feedforward_net feedforward_net/main.cpp)
neural_set_build_options(feedforward_net)
set_target_properties(feedforward_net PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_link_libraries(feedforward_net PRIVATE neural::neural)
