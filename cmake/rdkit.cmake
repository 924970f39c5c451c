# Finds RDKit's C++ library and the Boost headers that it includes, and sets SPARSEWALK_HAS_RDKIT.

set(SPARSEWALK_HAS_RDKIT OFF)
if(NOT SPARSEWALK_RDKIT)
  return()
endif()

find_package(RDKitLibraries QUIET)
find_package(Boost CONFIG QUIET)
if(RDKitLibraries_FOUND AND Boost_FOUND)
  set(SPARSEWALK_HAS_RDKIT ON)
elseif(SPARSEWALK_RDKIT STREQUAL "AUTO")
  message(STATUS "sparsewalk: no RDKit; building without the readers of SDF, MOL2 and SMILES")
else()
  message(FATAL_ERROR "SPARSEWALK_RDKIT is on, but RDKit or Boost was not found (librdkit-dev, libboost-dev)")
endif()
