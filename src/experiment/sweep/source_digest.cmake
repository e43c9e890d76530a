# A sweep reuses a finished run only if the same sources made it. The commit alone cannot tell, since
# researchers edit and rebuild without committing. As a script, this file writes the sources' digest.
if(CMAKE_SCRIPT_MODE_FILE)
  file(GLOB_RECURSE sources ${ROOT}/src/*.?pp ${ROOT}/include/*.hpp)
  list(SORT sources)
  foreach(source IN LISTS sources)
    file(SHA256 ${source} digest)
    string(APPEND digests ${digest})
  endforeach()
  string(SHA256 digest "${digests}")
  file(WRITE ${OUTPUT} "namespace ilsvm {\nconst char* source_digest() { return \"${digest}\"; }\n}\n")
else()
  file(GLOB_RECURSE digested CONFIGURE_DEPENDS src/*.?pp include/*.hpp)
  set(digest_source ${PROJECT_BINARY_DIR}/generated/source_digest.cpp)
  add_custom_command(OUTPUT ${digest_source} DEPENDS ${digested} VERBATIM
    COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} -DOUTPUT=${digest_source} -P ${CMAKE_CURRENT_LIST_FILE})
  target_sources(ilsvm_core PRIVATE ${digest_source})
endif()
