target_sources(seaheat_objects PRIVATE
    checker.c
    climatology.c
    curve_scale.c
    detect.c
    device_searcher.c
    findings.c
    host_searcher.c
    limits.c
    reducer.c
    search.c
    site.c
    source.c
)
