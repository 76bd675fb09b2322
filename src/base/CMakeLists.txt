target_sources(seaheat_objects PRIVATE
    arena.c
    calendar.c
    error.c
    machine.c
    memory_limit.c
    netcdf_lock.c
    options.c
    parcel.c
    ranks.c
    slots.c
    text.c
    threads.c
    units.c
)
