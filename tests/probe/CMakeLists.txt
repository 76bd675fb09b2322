foreach(name devices bandwidth latency ranks)
    seaheat_unit_test(probe_${name} ${name}.c rig.c)
    add_dependencies(test_probe_${name} fake_plugin)
    target_compile_definitions(test_probe_${name}
        PRIVATE FAKE_PLUGINS="$<TARGET_FILE_DIR:fake_plugin>")
endforeach()
# Both ends of a ping-pong spin, and each needs a core. A kernel that is never stopped would hang.
set_tests_properties(probe_latency probe_ranks PROPERTIES PROCESSORS 2 TIMEOUT 300)
