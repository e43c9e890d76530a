add_dependencies(test_cli ilsvm)
target_compile_definitions(test_cli PRIVATE ILSVM_PROGRAM="$<TARGET_FILE:ilsvm>")
