# Checks what a program prints, or skips it on a machine with no GPU.

execute_process(COMMAND ${command} info OUTPUT_VARIABLE backends)
if(NOT backends MATCHES "backend: cuda" AND NOT DEFINED ENV{SPARSEWALK_REQUIRE_GPU})
  message("Skipped: there is no GPU")
  return()
endif()
execute_process(COMMAND ${program} OUTPUT_VARIABLE output COMMAND_ERROR_IS_FATAL ANY)
if(NOT output STREQUAL "${expected}\n")
  message(FATAL_ERROR "The program printed '${output}'")
endif()
