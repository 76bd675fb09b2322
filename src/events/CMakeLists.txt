target_sources(seaheat_objects PRIVATE
    annual.c
    band.c
    curves.c
    daily.c
    destinations.c
    ice.c
    job.c
    marks.c
    pipeline.c
    plan.c
    rules.c
    spill.c
    spill_index.c
    tracking.c
    trend.c
)
