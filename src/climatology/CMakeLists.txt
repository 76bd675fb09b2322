target_sources(seaheat_objects PRIVATE
    agenda.c
    batches.c
    finishing.c
    job.c
    pipeline.c
    plan.c
    plan_shape.c
    price.c
    reporting.c
    settings.c
)
