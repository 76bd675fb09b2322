add_executable(example_c heatwaves.c)
target_link_libraries(example_c PRIVATE seaheat m)

if(HAS_FORTRAN)
    add_executable(example_fortran heatwaves.f90)
    target_link_libraries(example_fortran PRIVATE seaheat_fortran)
    use_fortran_options(example_fortran)
endif()
