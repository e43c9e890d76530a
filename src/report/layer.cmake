find_package(PNG REQUIRED)
target_link_libraries(ilsvm_dependencies INTERFACE PNG::PNG)
