add_executable(seaheat_command
    arguments.c
    climatology.c
    compare.c
    console.c
    demo.c
    detect.c
    inspect.c
    job_flags.c
    json.c
    main.c
    report.c
    run_flags.c
    synth.c
    values.c
)
set_target_properties(seaheat_command PROPERTIES OUTPUT_NAME seaheat)
target_link_libraries(seaheat_command PRIVATE seaheat PkgConfig::POPT PkgConfig::JANSSON m)
