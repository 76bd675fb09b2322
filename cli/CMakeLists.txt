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
    plot.c
    report.c
    run_flags.c
    synth.c
    values.c
)
set_target_properties(seaheat_command PROPERTIES OUTPUT_NAME seaheat)
target_link_libraries(seaheat_command PRIVATE seaheat PkgConfig::POPT PkgConfig::JANSSON m)

if(SEAHEAT_PICTURES AND CAIRO_FOUND)
    target_sources(seaheat_command PRIVATE
        picture/axes.c
        picture/canvas.c
        picture/cells.c
        picture/colours.c
        picture/days.c
        picture/map.c
        picture/picture.c
        picture/scale.c
        picture/years.c
    )
    target_link_libraries(seaheat_command PRIVATE PkgConfig::CAIRO)
    if(SEAHEAT_SANITIZE)
        target_sources(seaheat_command PRIVATE ../tests/support/fontconfig_leaks.c)
    endif()
else()
    message(STATUS "Building without cairo: seaheat will draw no pictures")
    target_sources(seaheat_command PRIVATE picture/without_cairo.c)
endif()

if(NOT CMAKE_CROSSCOMPILING AND NOT SEAHEAT_SANITIZE)
    set(man_page_writer "${CMAKE_CURRENT_SOURCE_DIR}/write-man-page")
    set_property(TARGET seaheat_command APPEND PROPERTY LINK_DEPENDS "${man_page_writer}")
    add_custom_command(TARGET seaheat_command POST_BUILD VERBATIM
        COMMAND sh "${man_page_writer}" "$<TARGET_FILE:seaheat_command>"
                "${PROJECT_BINARY_DIR}/seaheat.1")
endif()
