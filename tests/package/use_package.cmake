# Builds and runs the project in this folder, against an unpacked CPack archive or a git repository.

macro(run)
  execute_process(COMMAND ${ARGN} OUTPUT_VARIABLE output ECHO_OUTPUT_VARIABLE COMMAND_ERROR_IS_FATAL ANY)
endmacro()

set(work ${build}/package/${route})
file(REMOVE_RECURSE ${work})
if(route STREQUAL "installed")
  run(${CMAKE_COMMAND} -E chdir ${build} cpack -B ${work} -D CPACK_PACKAGE_FILE_NAME=moved)
  file(REMOVE_RECURSE ${work}/_CPack_Packages)
  file(ARCHIVE_EXTRACT INPUT ${work}/moved.tar.gz DESTINATION ${work})
  run(${work}/moved/bin/sparsewalk info)
  set(options -D CMAKE_PREFIX_PATH=${work}/moved)
  if(nvcc)
    list(APPEND options -D CMAKE_CUDA_COMPILER=${nvcc})
  endif()
else()
  # A repository of the sources as they are now, committed or not.
  file(COPY ${source}/CMakeLists.txt ${source}/cmake ${source}/include ${source}/lib DESTINATION ${work}/repository)
  set(git git -C ${work}/repository -c user.name=test -c user.email=test -c commit.gpgsign=false)
  run(${git} init --quiet --initial-branch main)
  run(${git} add .)
  run(${git} commit --quiet --message Sources)
  set(options -D SPARSEWALK_CUDA=OFF -D CMAKE_BUILD_TYPE=None -D repository=file://${work}/repository)
  # This also proves that the library builds without CUDA, and without what models and molecules need.
  foreach(package cereal LibLBFGS RDKitLibraries)
    list(APPEND options -D CMAKE_DISABLE_FIND_PACKAGE_${package}=ON)
  endforeach()
endif()

cmake_host_system_information(RESULT cores QUERY NUMBER_OF_LOGICAL_CORES)
run(${CMAKE_COMMAND} -S ${CMAKE_CURRENT_LIST_DIR} -B ${work}/build -D route=${route} -D source=${source}
    -D CMAKE_CXX_COMPILER=${compiler} ${options})
run(${CMAKE_COMMAND} --build ${work}/build --parallel ${cores})

function(check_output program expected)
  run(${work}/build/${program})
  if(NOT output STREQUAL "${expected}\n")
    message(FATAL_ERROR "${program} printed '${output}'")
  endif()
endfunction()

check_output(user "15.9846")
check_output(ring "18 3")
if(route STREQUAL "installed" AND nvcc)
  check_output(thrust_on_host "14")
endif()
