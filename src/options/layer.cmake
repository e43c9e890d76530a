set_source_files_properties(src/options/version.cpp PROPERTIES COMPILE_DEFINITIONS ILSVM_VERSION="${PROJECT_VERSION}")

# Link ilsvm_commit into a program to make ilsvm::commit() name the commit that it was built from.
set(commit_source ${PROJECT_BINARY_DIR}/generated/commit.cpp)
add_custom_target(ilsvm_find_commit
  COMMAND ${CMAKE_COMMAND} -DSOURCE_DIR=${PROJECT_SOURCE_DIR} -DOUTPUT=${commit_source}
          -P ${PROJECT_SOURCE_DIR}/cmake/WriteCommit.cmake
  BYPRODUCTS ${commit_source} VERBATIM)
add_library(ilsvm_commit OBJECT ${commit_source})
target_include_directories(ilsvm_commit PRIVATE include)
add_dependencies(ilsvm_commit ilsvm_find_commit)
