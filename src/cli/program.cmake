find_package(CLI11 REQUIRED)
file(GLOB sources CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/*.cpp)
add_executable(ilsvm ${sources})
target_link_libraries(ilsvm PRIVATE ilsvm_core ilsvm_commit CLI11::CLI11)
# Parsing a command line takes no time, but optimising CLI11 takes the compiler long.
set_source_files_properties(${CMAKE_CURRENT_LIST_DIR}/dispatch.cpp PROPERTIES
  COMPILE_OPTIONS -O0 SKIP_UNITY_BUILD_INCLUSION ON)
