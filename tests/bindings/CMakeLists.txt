add_test(NAME example_c COMMAND example_c)
set(example_start "^1 January: mean 15.00, threshold 15.48\n")
set(example_output "${example_start}cell 1: 20 days from day 9000\n$")
set_tests_properties(example_c PROPERTIES PASS_REGULAR_EXPRESSION "${example_output}")

# Python cannot load a library that was built with a sanitizer, or for another machine.
if(SEAHEAT_SANITIZE OR CMAKE_CROSSCOMPILING)
    return()
endif()

set(environment "PYTHONPATH=${PROJECT_BINARY_DIR}/python:${PROJECT_SOURCE_DIR}/tests/commands"
    "BUILD=${PROJECT_BINARY_DIR}" "CC=${CMAKE_C_COMPILER}")

if(HAS_FORTRAN)
    add_test(NAME example_fortran COMMAND example_fortran)
    set_tests_properties(example_fortran PROPERTIES PASS_REGULAR_EXPRESSION "${example_output}")
    add_executable(fortran_user user.f90)
    target_link_libraries(fortran_user PRIVATE seaheat_fortran)
    use_fortran_options(fortran_user)
    list(APPEND environment "FC=${CMAKE_Fortran_COMPILER}")
endif()

add_test(NAME example_python COMMAND ${SEAHEAT_PYTHON} -B "${PROJECT_SOURCE_DIR}/examples/heatwaves.py")
set_tests_properties(example_python PROPERTIES ENVIRONMENT "${environment}"
    PASS_REGULAR_EXPRESSION "${example_start}south: 20 days from 2015-08-01\n$")

add_test(NAME bindings
    COMMAND ${SEAHEAT_PYTHON} -B -m pytest -q -rs -p no:cacheprovider "${CMAKE_CURRENT_SOURCE_DIR}")
set_tests_properties(bindings PROPERTIES ENVIRONMENT "${environment}")
