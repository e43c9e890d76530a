# An outside project, which `check` builds against an installed ilsvm.
cmake_minimum_required(VERSION 4.4)
project(consumer LANGUAGES CXX)

find_package(ilsvm 0.1 REQUIRED)

add_executable(consumer consumer.cpp)
target_link_libraries(consumer PRIVATE ilsvm::ilsvm)
