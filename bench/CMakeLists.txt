add_executable(bench_kernel kernel.c)
target_link_libraries(bench_kernel PRIVATE seaheat_objects)
