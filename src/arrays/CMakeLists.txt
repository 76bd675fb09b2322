target_sources(seaheat_objects PRIVATE
    climatology.c
    detect.c
    findings.c
    reducer.c
    searcher.c
    site.c
    source.c
)
