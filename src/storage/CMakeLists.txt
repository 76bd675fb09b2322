target_sources(seaheat_objects PRIVATE array.c file.c header.c library.c values.c)
