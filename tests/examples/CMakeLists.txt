# Each example's exit status and output. The patterns are POSIX extended regular expressions.

function(add_example_test name pattern)
  add_test(NAME example.${name} COMMAND ${expect} "${pattern}" $<TARGET_FILE:${name}> ${ARGN})
endfunction()

add_example_test(backlinks "^page 0 got 3 from page 2\npage 1 got 5 from page 0\npage 2 got 8")
add_example_test(boost_molecules "^15\\.9846$")
add_example_test(boost_ring "^18 3$")
add_example_test(multigrid_levels "^10000 vertices in 5 colours\n1[0-9]{3} vertices")
add_example_test(quick_start "^15\\.9846$")
add_example_test(spam_filter "comes 2\\.5 times in a spam message\nspam\nham$")
add_example_test(shortest_paths "^7 6 4 0 $")

if(SPARSEWALK_HAS_CUDA)
  # From a dense solve in NumPy, and its central differences.
  set(value "^K = 0\\.1542[67][0-9]* for water and hydrogen sulfide, on the")
  set(slopes "q: 1\\.373[67][0-9]*\nvertex\\.h: 0\\.14096[0-9]*\nvertex\\.rate: -0\\.0678[23][0-9]*\nedge\\.width: 0\\.03290[0-9]*$")
  add_example_test(custom_functor "${value} [CG]PU\n${slopes}")
  add_gpu_program_test(example.custom_functor.gpu "${value} GPU\n${slopes}" $<TARGET_FILE:custom_functor>)
  set(follows ${PROJECT_SOURCE_DIR}/examples/follows.txt)
  set(found "PU: 2 components, 2 triangles, and 30 ranks first$")
  add_example_test(boost_network "${found}" ${follows})
  add_gpu_program_test(example.boost_network.gpu "G${found}" $<TARGET_FILE:boost_network> ${follows})
  # These are the sizes of PyAMG's smoothed_aggregation_solver.
  set(levels "PU: 65536 11008 1237 131 13 2")
  add_example_test(smoothed_aggregation "^C${levels}")
  add_gpu_program_test(example.smoothed_aggregation.gpu "G${levels}$" $<TARGET_FILE:smoothed_aggregation>)
  add_example_test(custom_search "${searched_on_cpu}")
  add_gpu_program_test(example.custom_search.gpu "${searched_on_both}" $<TARGET_FILE:custom_search>)
  add_gpu_program_test(example.count_routes.gpu "^2 routes of length 3$" $<TARGET_FILE:count_routes>)
endif()
