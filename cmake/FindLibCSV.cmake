# Finds libcsv, as the target LibCSV::csv.

find_path(LibCSV_HEADERS csv.h)
find_library(LibCSV_LIBRARY csv)

include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(LibCSV REQUIRED_VARS LibCSV_LIBRARY LibCSV_HEADERS
                                  REASON_FAILURE_MESSAGE "On Debian and Ubuntu, install libcsv-dev.")
if(LibCSV_FOUND AND NOT TARGET LibCSV::csv)
  add_library(LibCSV::csv UNKNOWN IMPORTED)
  set_target_properties(LibCSV::csv PROPERTIES IMPORTED_LOCATION ${LibCSV_LIBRARY} INTERFACE_INCLUDE_DIRECTORIES
                                                                                   ${LibCSV_HEADERS})
endif()
