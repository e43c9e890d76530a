# Defines ilsvm::commit() in OUTPUT, which is touched only when the commit of SOURCE_DIR has changed.
if(EXISTS ${SOURCE_DIR}/.git)
  execute_process(COMMAND git --no-optional-locks describe --always --dirty --abbrev=40 --exclude=*
    WORKING_DIRECTORY ${SOURCE_DIR} OUTPUT_VARIABLE commit OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
endif()
if(NOT commit)
  set(commit unknown)
endif()
file(CONFIGURE OUTPUT ${OUTPUT} CONTENT [[
#include "ilsvm/version.hpp"

std::string_view ilsvm::commit() { return "@commit@"; }
]])
