find_package(OpenMP REQUIRED COMPONENTS CXX)
find_package(Eigen3 REQUIRED NO_MODULE)
find_package(Boost REQUIRED)
find_package(fmt REQUIRED)
find_package(yaml-cpp REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(LibArchive REQUIRED)
find_package(OpenSSL REQUIRED COMPONENTS Crypto)

# oneDNN's own package file asks for OpenCL's headers, which its CPU products do not need.
find_path(DNNL_INCLUDE_DIR dnnl.h REQUIRED)
find_library(DNNL_LIBRARY dnnl REQUIRED)

add_library(ilsvm_dependencies INTERFACE)
target_include_directories(ilsvm_dependencies SYSTEM INTERFACE ${DNNL_INCLUDE_DIR})
target_compile_definitions(ilsvm_dependencies INTERFACE EIGEN_DONT_PARALLELIZE)
target_link_libraries(ilsvm_dependencies INTERFACE
  OpenMP::OpenMP_CXX Eigen3::Eigen Boost::headers fmt::fmt nlohmann_json::nlohmann_json LibArchive::LibArchive
  OpenSSL::Crypto ${DNNL_LIBRARY} $<IF:$<TARGET_EXISTS:yaml-cpp::yaml-cpp>,yaml-cpp::yaml-cpp,yaml-cpp>)
