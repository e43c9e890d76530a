# The examples see the public headers alone, as an outside program does.
add_library(ilsvm_public INTERFACE)
target_include_directories(ilsvm_public INTERFACE ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(ilsvm_public INTERFACE $<LINK_ONLY:ilsvm_core>)

foreach(part loss prior likelihood statistic)
  add_executable(custom_${part} ${CMAKE_CURRENT_LIST_DIR}/custom_${part}.cpp)
  target_link_libraries(custom_${part} PRIVATE ilsvm_public)
  add_test(NAME example_custom_${part} COMMAND custom_${part})
endforeach()

# Each problem of the tutorial must print a figure that docs/regbayes.md quotes.
function(add_posterior_example name expected)
  add_test(NAME example_${name} COMMAND ilsvm posterior ${CMAKE_CURRENT_LIST_DIR}/posterior/${name}.yaml)
  set_tests_properties(example_${name} PROPERTIES PASS_REGULAR_EXPRESSION "\"converged\": true.*${expected}")
endfunction()
add_posterior_example(bayes "\"objective\": 3.3124.*\"posterior\": 0.5622")
add_posterior_example(knowledge "\"dual\": -4.7195.*\"posterior\": 0.7130")
add_posterior_example(margin-near "\"dual\": 2.*\"posterior\": 0.7185")
add_posterior_example(margin-far "\"dual\": 0.*\"posterior\": 0.4993")
