add_executable(bench_fit ${CMAKE_CURRENT_LIST_DIR}/fit.cpp)
target_link_libraries(bench_fit PRIVATE ilsvm_core)
# The program stands between the library and oneDNN, to count the arithmetic.
target_link_options(bench_fit PRIVATE LINKER:--wrap=dnnl_sgemm)

add_executable(bench_peak ${CMAKE_CURRENT_LIST_DIR}/peak.cpp)
target_link_libraries(bench_peak PRIVATE ilsvm_core)
