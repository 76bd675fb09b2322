add_executable(test_identical identical.c trial.c)
target_include_directories(test_identical PRIVATE "${PROJECT_SOURCE_DIR}/tests")
target_link_libraries(test_identical PRIVATE seaheat_objects PkgConfig::CMOCKA)

function(seaheat_identical_test name folder)
    add_test(NAME identical_${name} COMMAND test_identical "${folder}" ${ARGN})
    set_tests_properties(identical_${name} PROPERTIES SKIP_RETURN_CODE 77)
endfunction()

foreach(name avx512 avx2 portable cuda hip openmp)
    seaheat_identical_test(${name} "${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/seaheat" ${name})
endforeach()
