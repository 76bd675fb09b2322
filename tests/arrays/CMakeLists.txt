# tests/bindings holds the results to those of files.
set(fake_plugins "${PROJECT_BINARY_DIR}/tests/backend/fake")

seaheat_unit_test(array_faults faults.c specimen.c)
add_dependencies(test_array_faults fake_plugin)
target_compile_definitions(test_array_faults PRIVATE FAKE_PLUGINS="${fake_plugins}")

add_executable(test_resident resident.c specimen.c values.c)
target_include_directories(test_resident PRIVATE "${PROJECT_SOURCE_DIR}/tests")
target_link_libraries(test_resident PRIVATE seaheat_objects PkgConfig::CMOCKA)

foreach(test test_array_faults test_resident)
    target_link_options(${test} PRIVATE "LINKER:--wrap=default_plugin_folder")
endforeach()

set(random_jobs 24)
if(SEAHEAT_SANITIZE)
    set(random_jobs 4)
endif()

function(seaheat_resident_test name folder backend)
    add_test(NAME resident_${name} COMMAND test_resident "${folder}" ${backend} ${random_jobs})
    set_tests_properties(resident_${name} PROPERTIES SKIP_RETURN_CODE 77)
endfunction()

foreach(name cuda hip openmp)
    seaheat_resident_test(${name} "${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/seaheat" ${name})
endforeach()
if(NOT TARGET stand_in_plugins)
    seaheat_resident_test(fake "${fake_plugins}" cuda)
endif()
seaheat_resident_test(waves_of_64 "${PROJECT_BINARY_DIR}/tests/backend/stand_in/64" hip)
set(random_jobs 4)
seaheat_resident_test(waves_of_32 "${PROJECT_BINARY_DIR}/tests/backend/stand_in/32" hip)
if(TARGET openmp_on_host)
    seaheat_resident_test(openmp_on_host "${PROJECT_BINARY_DIR}/tests/backend/host" openmp)
    set_tests_properties(resident_openmp_on_host PROPERTIES ENVIRONMENT OMP_WAIT_POLICY=passive)
endif()
