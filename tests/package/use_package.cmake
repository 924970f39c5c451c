# Builds and runs the project in this folder, against a moved installation or against the sources.

macro(run)
  execute_process(COMMAND ${ARGN} OUTPUT_VARIABLE output ECHO_OUTPUT_VARIABLE COMMAND_ERROR_IS_FATAL ANY)
endmacro()

set(work ${build}/package/${route})
if(route STREQUAL "installed")
  file(REMOVE_RECURSE ${work})
  run(${CMAKE_COMMAND} --install ${build} --prefix ${work}/before)
  file(RENAME ${work}/before ${work}/moved)
  run(${work}/moved/bin/sparsewalk info)
  set(options -D CMAKE_PREFIX_PATH=${work}/moved)
else()
  # This also proves that the library builds without CUDA.
  set(options -D SPARSEWALK_CUDA=OFF)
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
