# `cmake --install`: the command, the headers, the libraries, and what find_package(neural) reads.
include(CMakePackageConfigHelpers)

set(config_folder ${CMAKE_INSTALL_LIBDIR}/cmake/neural)
set_target_properties(neural_neural PROPERTIES EXPORT_NAME neural)
set_target_properties(neural_metrics PROPERTIES EXPORT_NAME metrics)
install(TARGETS ${neural_libraries} EXPORT neural)
install(EXPORT neural NAMESPACE neural:: FILE neural-targets.cmake DESTINATION ${config_folder})
install(DIRECTORY ${PROJECT_SOURCE_DIR}/include/neural TYPE INCLUDE)

write_basic_package_version_file(${PROJECT_BINARY_DIR}/neural-config-version.cmake
  COMPATIBILITY SameMajorVersion)
install(FILES ${CMAKE_CURRENT_LIST_DIR}/neural-config.cmake
              ${CMAKE_CURRENT_LIST_DIR}/FindLibrary.cmake
              ${PROJECT_BINARY_DIR}/neural-config-version.cmake
  DESTINATION ${config_folder})
install(DIRECTORY ${NEURAL_FETCHED} DESTINATION ${config_folder} OPTIONAL)

if(NEURAL_BUILD_TOOLS)
  install(TARGETS neural_command)
endif()
