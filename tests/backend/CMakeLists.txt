seaheat_unit_test(reference reference.c trial.c)

set(fake_plugins "${CMAKE_CURRENT_BINARY_DIR}/fake")
seaheat_module(fake_plugin "${fake_plugins}/cuda" fake.c fake_probes.c)
target_include_directories(fake_plugin PRIVATE "${PROJECT_SOURCE_DIR}/tests")
target_link_libraries(fake_plugin PRIVATE Threads::Threads)
# Without OpenMP, that plugin's kernel is a plain loop over the devices' algorithm.
seaheat_kernels(fake_plugin PRIVATE sweep_fake "${PROJECT_SOURCE_DIR}/src/backend/openmp/kernel.c"
    -O1 -Wno-unknown-pragmas -Wno-unused-parameter)
file(WRITE "${fake_plugins}/openmp.so" "")

seaheat_unit_test(devices devices.c trial.c ../ranks/threads_as_ranks.c)
add_dependencies(test_devices fake_plugin)
target_compile_definitions(test_devices PRIVATE FAKE_PLUGINS="${fake_plugins}"
    TWO_NODES="${CMAKE_CURRENT_SOURCE_DIR}/two_nodes.xml")

add_executable(test_identical identical.c trial.c)
target_include_directories(test_identical PRIVATE "${PROJECT_SOURCE_DIR}/tests")
target_link_libraries(test_identical PRIVATE seaheat_objects PkgConfig::CMOCKA)

# The sanitizers look for what any few jobs show, and take many times as long over each.
set(random_jobs 150)
if(SEAHEAT_SANITIZE)
    set(random_jobs 30)
endif()

function(seaheat_identical_test name folder backend)
    add_test(NAME identical_${name} COMMAND test_identical "${folder}" ${backend} ${random_jobs})
    set_tests_properties(identical_${name} PROPERTIES SKIP_RETURN_CODE 77)
endfunction()

foreach(name avx512 avx2 portable cuda hip openmp)
    seaheat_identical_test(${name} "${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/seaheat" ${name})
endforeach()
# From here on, the host computes one cell at a time.
math(EXPR random_jobs "${random_jobs} / 2")
add_subdirectory(stand_in)
set(stand_ins "${CMAKE_CURRENT_BINARY_DIR}/stand_in")
seaheat_identical_test(waves_of_64 "${stand_ins}/64" hip)
if(NOT TARGET stand_in_plugins)
    seaheat_identical_test(fake "${fake_plugins}" cuda)
endif()

# The openmp plugin's own objects, with the host in the place of a device.
if(TARGET openmp_plugin)
    set(host_plugins "${CMAKE_CURRENT_BINARY_DIR}/host")
    seaheat_openmp_module(openmp_on_host "${host_plugins}")
    target_compile_definitions(openmp_on_host PRIVATE HOST_IS_DEVICE=true)
    seaheat_identical_test(openmp_on_host "${host_plugins}" openmp)
    set_tests_properties(identical_openmp_on_host PROPERTIES ENVIRONMENT OMP_WAIT_POLICY=passive)
endif()

set(random_jobs 10)
seaheat_identical_test(waves_of_32 "${stand_ins}/32" hip)

add_test(NAME hip_toolkit COMMAND "${CMAKE_COMMAND}" "-DSITE=${CMAKE_CURRENT_BINARY_DIR}/site"
    -P "${CMAKE_CURRENT_SOURCE_DIR}/toolkit.cmake")
