include(CMakePackageConfigHelpers)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/sparsewalk)

install(TARGETS sparsewalk EXPORT sparsewalk-targets)
install(DIRECTORY include/sparsewalk TYPE INCLUDE)
install(EXPORT sparsewalk-targets NAMESPACE sparsewalk:: DESTINATION ${package_dir})

if(SPARSEWALK_CLI)
  if(BUILD_SHARED_LIBS)
    file(RELATIVE_PATH library_from_command ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
    set_target_properties(sparsewalk_cli PROPERTIES INSTALL_RPATH "$ORIGIN/${library_from_command}")
  endif()
  install(TARGETS sparsewalk_cli)
endif()

find_package(OpenMP REQUIRED COMPONENTS CXX)
configure_package_config_file(cmake/sparsewalk-config.cmake.in sparsewalk-config.cmake
                              INSTALL_DESTINATION ${package_dir})
write_basic_package_version_file(sparsewalk-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES cmake/FindLibCSV.cmake cmake/FindLibLBFGS.cmake cmake/FindRDKitLibraries.cmake cmake/thrust.cmake
              ${PROJECT_BINARY_DIR}/sparsewalk-config.cmake
              ${PROJECT_BINARY_DIR}/sparsewalk-config-version.cmake DESTINATION ${package_dir})

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR TGZ)
  include(CPack)
endif()
