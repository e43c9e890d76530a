option(ILSVM_FUZZ "Build the libFuzzer programs (needs Clang); scripts/fuzz sets this" OFF)
set(fuzz_folder ${CMAKE_CURRENT_LIST_DIR})

if(ILSVM_BUILD_TESTS)
  add_executable(test_fuzz ${fuzz_folder}/replay.cpp ${fuzz_folder}/reader_targets.cpp ${fuzz_folder}/stored_targets.cpp)
  target_link_libraries(test_fuzz PRIVATE ilsvm_test_support)
  set_target_properties(test_fuzz PROPERTIES UNITY_BUILD ${ILSVM_UNITY})
  add_test(NAME fuzz COMMAND test_fuzz)
endif()

if(ILSVM_FUZZ)
  # A static library of the sources that match the patterns.
  function(add_fuzzed_library name)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${ARGN})
    add_library(${name} STATIC ${sources})
    ilsvm_compile_by_folder(${name})
    target_include_directories(${name} PUBLIC include src)
    target_link_libraries(${name} PUBLIC ilsvm_dependencies -fsanitize=fuzzer)
  endfunction()

  add_fuzzed_library(fuzzed_readers src/io/formats/*.cpp src/numeric/*.cpp src/data/*.cpp)
  add_executable(fuzz_readers ${fuzz_folder}/fuzzer.cpp ${fuzz_folder}/reader_targets.cpp)
  target_link_libraries(fuzz_readers PRIVATE fuzzed_readers)

  add_fuzzed_library(fuzzed_models src/options/*.cpp src/evaluation/*.cpp src/regbayes/*.cpp src/svm/*.cpp
    src/prior/*.cpp src/likelihood/*.cpp src/tuning/*.cpp src/inference/*.cpp
    src/model/*.cpp src/io/config/*.cpp src/io/store/*.cpp)
  add_executable(fuzz_stored ${fuzz_folder}/fuzzer.cpp ${fuzz_folder}/stored_targets.cpp)
  target_link_libraries(fuzz_stored PRIVATE fuzzed_models fuzzed_readers)
endif()
