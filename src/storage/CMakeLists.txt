target_sources(seaheat_objects PRIVATE
    array.c block_cache.c classic.c file.c hdf5_library.c header.c layout.c library.c parser.c
    reader.c unwritten.c values.c
    hdf5/attributes.c hdf5/btree.c hdf5/checksum.c hdf5/chunk_index.c hdf5/dataset.c hdf5/dense.c
    hdf5/filters.c hdf5/global_heap.c hdf5/group.c hdf5/object.c hdf5/old_btree.c hdf5/root.c
    hdf5/types.c)
