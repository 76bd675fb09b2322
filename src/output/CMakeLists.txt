target_sources(seaheat_objects PRIVATE
    chunk_writer.c
    netcdf_writer.c
    staging.c
)
