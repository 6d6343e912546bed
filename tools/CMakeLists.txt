# The command's code, which both the native program and Python's entry point run.
file(GLOB sources CONFIGURE_DEPENDS neural/*.cpp)
list(FILTER sources EXCLUDE REGEX "/native_main.cpp$")
add_library(neural_cli STATIC ${sources})
neural_set_build_options(neural_cli)
target_compile_definitions(neural_cli PRIVATE NEURAL_VERSION="${PROJECT_VERSION}")
# Nothing here is hot, and CLI11 takes long to optimise.
target_compile_options(neural_cli PRIVATE -O1)
# src/ is for the few private headers that docs/architecture.md lists.
target_include_directories(neural_cli PRIVATE ${PROJECT_SOURCE_DIR}/src INTERFACE neural)
target_link_libraries(neural_cli PRIVATE neural_options neural_serve neural_uses::cli11 fmt::fmt)

add_executable(neural_command neural/native_main.cpp)
neural_set_build_options(neural_command)
set_target_properties(neural_command PROPERTIES
  OUTPUT_NAME neural RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_link_libraries(neural_command PRIVATE neural_cli)

add_executable(feedforward_net feedforward_net/main.cpp)
neural_set_build_options(feedforward_net)
set_target_properties(feedforward_net PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_link_libraries(feedforward_net PRIVATE neural::neural)
