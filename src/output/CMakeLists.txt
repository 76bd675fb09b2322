target_sources(seaheat_objects PRIVATE
    alignment.c
    chunk_writer.c
    csv.c
    curve_layouts.c
    curve_table.c
    curve_writer.c
    field_compression.c
    field_file.c
    netcdf_writer.c
    output_options.c
    provenance.c
    saved.c
    staging.c
)
