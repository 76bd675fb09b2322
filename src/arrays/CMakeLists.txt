target_sources(seaheat_objects PRIVATE
    climatology.c
    detect.c
    device_searcher.c
    findings.c
    host_searcher.c
    reducer.c
    search.c
    site.c
    source.c
)
