# Finds the parts of RDKit's C++ library that read and describe molecules, as the target RDKitLibraries::all.
# Debian's RDKit has no CMake package of its own.

find_path(RDKitLibraries_HEADERS GraphMol/RDKitBase.h PATH_SUFFIXES rdkit)
set(RDKitLibraries_PARTS Descriptors FileParsers SmilesParse CIPLabeler GraphMol RDGeometryLib RDGeneral)
set(RDKitLibraries_NEEDED RDKitLibraries_HEADERS)
foreach(part ${RDKitLibraries_PARTS})
  find_library(RDKitLibraries_${part} RDKit${part})
  list(APPEND RDKitLibraries_NEEDED RDKitLibraries_${part})
endforeach()

include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(RDKitLibraries REQUIRED_VARS ${RDKitLibraries_NEEDED})
if(RDKitLibraries_FOUND AND NOT TARGET RDKitLibraries::all)
  add_library(RDKitLibraries::all INTERFACE IMPORTED)
  target_include_directories(RDKitLibraries::all INTERFACE ${RDKitLibraries_HEADERS})
  foreach(part ${RDKitLibraries_PARTS})
    target_link_libraries(RDKitLibraries::all INTERFACE ${RDKitLibraries_${part}})
  endforeach()
endif()
