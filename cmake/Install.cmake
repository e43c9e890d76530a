# What `cmake --install` and `cpack` deliver: the program, and the library that find_package(ilsvm) finds.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

# The library is shared, so that a consumer needs none of its dependencies and cannot mix code into it.
add_library(ilsvm_shared SHARED $<TARGET_OBJECTS:ilsvm_core>)
add_library(ilsvm::ilsvm ALIAS ilsvm_shared)
add_dependencies(ilsvm_shared ilsvm_core)
target_link_libraries(ilsvm_shared PRIVATE ilsvm_dependencies ilsvm_commit)
target_include_directories(ilsvm_shared INTERFACE
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_compile_features(ilsvm_shared INTERFACE cxx_std_20)
set_target_properties(ilsvm_shared PROPERTIES OUTPUT_NAME ilsvm EXPORT_NAME ilsvm LINKER_LANGUAGE CXX
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
if(NOT APPLE)
  # A consumer compiles inline functions and templates again, with its own vector flags. The library must keep
  # to its own copies: another's could round differently, or assume another alignment.
  set(exports ${CMAKE_CURRENT_LIST_DIR}/exports.map)
  target_link_options(ilsvm_shared PRIVATE LINKER:-Bsymbolic-functions LINKER:--version-script=${exports})
  set_property(TARGET ilsvm_shared PROPERTY LINK_DEPENDS ${exports})
endif()
# Dependencies outside the system's folders, as in a conda environment, are still found once installed.
set_target_properties(ilsvm ilsvm_shared PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)

install(TARGETS ilsvm)
install(TARGETS ilsvm_shared EXPORT ilsvm)
install(DIRECTORY include/ilsvm TYPE INCLUDE)
install(DIRECTORY datasets examples experiments DESTINATION ${CMAKE_INSTALL_DATADIR}/ilsvm PATTERN *.cmake EXCLUDE)
install(DIRECTORY docs/ TYPE DOC)
install(FILES CITATION.cff TYPE DOC)
install(FILES LICENSE TYPE DOC RENAME copyright)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/ilsvm)
install(EXPORT ilsvm NAMESPACE ilsvm:: FILE ilsvmConfig.cmake DESTINATION ${package_folder})
write_basic_package_version_file(ilsvmConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${PROJECT_BINARY_DIR}/ilsvmConfigVersion.cmake DESTINATION ${package_folder})

if(ILSVM_BUILD_TESTS AND NOT ILSVM_SANITIZE AND CMAKE_SYSTEM_NAME STREQUAL Linux)
  set(test_prefix ${PROJECT_BINARY_DIR}/installed)
  add_test(NAME install COMMAND ${CMAKE_COMMAND} --install ${PROJECT_BINARY_DIR} --prefix ${test_prefix})
  add_test(NAME consumer COMMAND ${PROJECT_SOURCE_DIR}/tests/consumer/check ${test_prefix})
  set_tests_properties(install PROPERTIES FIXTURES_SETUP installed)
  set_tests_properties(consumer PROPERTIES FIXTURES_REQUIRED installed)
endif()

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR DEB)
  set(CPACK_STRIP_FILES ON)
  set(CPACK_PACKAGE_CONTACT "The ilsvm authors")
  set(CPACK_PACKAGE_DESCRIPTION "The ilsvm program, its C++ library and headers, and example experiments.")
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SECTION science)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
  set(CPACK_DEBIAN_PACKAGE_RECOMMENDS ca-certificates)
  set(CPACK_DEBIAN_PACKAGE_SUGGESTS dataset-fashion-mnist)
  include(CPack)
endif()
