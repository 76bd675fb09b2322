target_sources(seaheat_objects PRIVATE
    daily_series.c
    excerpt.c
    map.c
    result.c
    series.c
    units.c
)
