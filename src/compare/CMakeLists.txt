target_sources(seaheat_objects PRIVATE
    compare.c
    tally.c
)
