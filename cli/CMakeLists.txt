add_executable(seaheat_command
    arguments.c
    console.c
    main.c
    run_flags.c
    synth.c
    values.c
)
set_target_properties(seaheat_command PROPERTIES OUTPUT_NAME seaheat)
target_link_libraries(seaheat_command PRIVATE seaheat PkgConfig::POPT PkgConfig::JANSSON m)
