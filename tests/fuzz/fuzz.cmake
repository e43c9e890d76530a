option(ILSVM_FUZZ "Build the libFuzzer programs (needs Clang); scripts/fuzz sets this" OFF)
set(fuzz_folder ${CMAKE_CURRENT_LIST_DIR})

if(ILSVM_BUILD_TESTS)
  add_executable(test_fuzz ${fuzz_folder}/replay.cpp ${fuzz_folder}/reader_targets.cpp ${fuzz_folder}/stored_targets.cpp)
  target_link_libraries(test_fuzz PRIVATE ilsvm_test_support)
  add_test(NAME fuzz COMMAND test_fuzz)
endif()

if(ILSVM_FUZZ)
  # The readers need little of the library, so their fuzzer is built without the models.
  file(GLOB_RECURSE reader_sources CONFIGURE_DEPENDS src/io/formats/*.cpp)
  add_executable(fuzz_readers ${fuzz_folder}/fuzzer.cpp ${fuzz_folder}/reader_targets.cpp ${reader_sources}
    src/data/rows.cpp src/data/targets.cpp src/numeric/memory.cpp src/numeric/parallel.cpp)
  target_include_directories(fuzz_readers PRIVATE include src)
  target_link_libraries(fuzz_readers PRIVATE ilsvm_dependencies -fsanitize=fuzzer)
  set_target_properties(fuzz_readers PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 18)

  add_executable(fuzz_stored ${fuzz_folder}/fuzzer.cpp ${fuzz_folder}/stored_targets.cpp)
  target_link_libraries(fuzz_stored PRIVATE ilsvm_core -fsanitize=fuzzer)
endif()
