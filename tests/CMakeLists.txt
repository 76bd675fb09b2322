# seaheat_unit_test(NAME SOURCE...) builds the cmocka program build/bin/test_NAME, which sees the
# library's internals. It exits with 77 where the hardware that it needs is absent.
function(seaheat_unit_test name)
    add_executable(test_${name} ${ARGN})
    target_include_directories(test_${name} PRIVATE "${PROJECT_SOURCE_DIR}/tests")
    target_link_libraries(test_${name} PRIVATE seaheat_objects PkgConfig::CMOCKA)
    add_test(NAME ${name} COMMAND test_${name})
    set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77)
endfunction()

add_subdirectory(unit)

add_subdirectory(storage)
add_subdirectory(fuzz)

add_subdirectory(backend)
add_subdirectory(inflate)
add_subdirectory(ranks)
add_subdirectory(arrays)
add_subdirectory(probe)

add_subdirectory(compatibility)
add_subdirectory(commands)
add_subdirectory(bindings)
