cmake_minimum_required(VERSION 3.22)
project(ilsvm VERSION 0.1.0 LANGUAGES C CXX DESCRIPTION "Regularised Bayesian inference and infinite latent SVMs")

option(ILSVM_BUILD_TESTS "Build the tests and examples" ${PROJECT_IS_TOP_LEVEL})
option(ILSVM_WERROR "Treat warnings as errors" OFF)
option(ILSVM_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)

include(cmake/Compiler.cmake)
include(cmake/Dependencies.cmake)
include(cmake/Unity.cmake)

# One folder for each layer; a folder includes only from those before it.
set(ILSVM_LAYERS numeric options data evaluation regbayes svm ibp model io report experiment)
add_library(ilsvm_core STATIC)
target_include_directories(ilsvm_core PUBLIC include src)
target_link_libraries(ilsvm_core PUBLIC ilsvm_dependencies)
foreach(layer IN LISTS ILSVM_LAYERS)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/${layer}/*.cpp)
  target_sources(ilsvm_core PRIVATE ${sources})
  include(src/${layer}/layer.cmake OPTIONAL)
endforeach()
ilsvm_compile_by_folder(ilsvm_core)

include(src/cli/program.cmake)
ilsvm_compile_by_folder(ilsvm)

if(ILSVM_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
  include(examples/examples.cmake)
endif()
include(tests/fuzz/fuzz.cmake)
include(cmake/Install.cmake OPTIONAL)
include(python/module.cmake OPTIONAL)
