option(ILSVM_PYTHON "Build the Python extension; pip and scripts/test-python set this" OFF)
if(NOT ILSVM_PYTHON)
  return()
endif()

find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
  OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
find_package(nanobind CONFIG REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/src/*.cpp)
nanobind_add_module(ilsvm_python NOMINSIZE NB_SUPPRESS_WARNINGS ${sources})
target_link_libraries(ilsvm_python PRIVATE ilsvm_core ilsvm_commit)
set_target_properties(ilsvm_python PROPERTIES
  OUTPUT_NAME _core EXCLUDE_FROM_ALL ON UNITY_BUILD ON INSTALL_RPATH_USE_LINK_PATH ON)
if(NOT APPLE)
  # Other extensions in the process may hold their own Eigen or fmt, built with other flags.
  target_link_options(ilsvm_python PRIVATE LINKER:--exclude-libs,ALL)
endif()

install(TARGETS ilsvm_python DESTINATION ilsvm COMPONENT python EXCLUDE_FROM_ALL)
if(SKBUILD)
  install(TARGETS ilsvm DESTINATION ${SKBUILD_SCRIPTS_DIR} COMPONENT python EXCLUDE_FROM_ALL)
endif()
