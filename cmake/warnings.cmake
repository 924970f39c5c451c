function(sparsewalk_enable_warnings target)
  target_compile_options(
    ${target} PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wpedantic>"
                      "$<$<COMPILE_LANGUAGE:CUDA>:SHELL:--Werror cross-execution-space-call>")
  set_target_properties(${target} PROPERTIES COMPILE_WARNING_AS_ERROR ${SPARSEWALK_WERROR})
endfunction()
