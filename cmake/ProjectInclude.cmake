# With -DCMAKE_PROJECT_INCLUDE="$(kerf cmake)", each project() reads this file, and kerf serves all
# targets. The file sets no variable and no policy of the project's.

include_guard(GLOBAL)
if(CMAKE_VERSION VERSION_LESS 3.21)
  message(WARNING "kerf needs CMake 3.21, and so will not serve this build.")
  return()
endif()
include("${CMAKE_CURRENT_LIST_DIR}/Launch.cmake")
_kerf_serve("${CMAKE_CURRENT_LIST_DIR}/../../../bin/kerf" GLOBAL)
