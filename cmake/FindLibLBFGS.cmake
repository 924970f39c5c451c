# Finds libLBFGS, which fits models, as the target LibLBFGS::all.

find_path(LibLBFGS_HEADERS lbfgs.h)
find_library(LibLBFGS_LIBRARY lbfgs)

include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(LibLBFGS REQUIRED_VARS LibLBFGS_LIBRARY LibLBFGS_HEADERS
                                  REASON_FAILURE_MESSAGE "On Debian and Ubuntu, install liblbfgs-dev.")
if(LibLBFGS_FOUND AND NOT TARGET LibLBFGS::all)
  add_library(LibLBFGS::all INTERFACE IMPORTED)
  target_include_directories(LibLBFGS::all INTERFACE ${LibLBFGS_HEADERS})
  target_link_libraries(LibLBFGS::all INTERFACE ${LibLBFGS_LIBRARY})
endif()
