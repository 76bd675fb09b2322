target_sources(seaheat_objects PRIVATE
    day_file.c
    land.c
    noise.c
    ocean.c
    product.c
    synth.c
)
