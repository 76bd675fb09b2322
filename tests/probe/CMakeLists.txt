foreach(name devices bandwidth latency ranks)
    seaheat_unit_test(probe_${name} ${name}.c rig.c)
    add_dependencies(test_probe_${name} fake_plugin)
    target_compile_definitions(test_probe_${name}
        PRIVATE FAKE_PLUGINS="$<TARGET_FILE_DIR:fake_plugin>")
endforeach()
# Both ends of a ping-pong spin, and each needs a core. A kernel that is never stopped would hang.
set_tests_properties(probe_latency probe_ranks PROPERTIES PROCESSORS 2 TIMEOUT 300)

add_executable(test_probe_kernels kernels.c)
target_include_directories(test_probe_kernels PRIVATE "${PROJECT_SOURCE_DIR}/tests")
target_link_libraries(test_probe_kernels PRIVATE seaheat_objects PkgConfig::CMOCKA)
foreach(lanes 32 64)
    add_test(NAME probe_waves_of_${lanes}
        COMMAND test_probe_kernels "${PROJECT_BINARY_DIR}/tests/backend/stand_in/${lanes}")
    set_tests_properties(probe_waves_of_${lanes} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 300)
endforeach()
