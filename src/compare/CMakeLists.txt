target_sources(seaheat_objects PRIVATE
    alignment.c
    compare.c
    tally.c
)
