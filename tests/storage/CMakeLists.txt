add_library(storage_checks OBJECT checks.c hdf5_writing.c)
target_include_directories(storage_checks PRIVATE "${PROJECT_SOURCE_DIR}/tests")
target_link_libraries(storage_checks PRIVATE seaheat_objects PkgConfig::CMOCKA)
foreach(codec ZSTD BLOSC)
    if(${codec}_FOUND)
        target_compile_definitions(storage_checks PRIVATE HAVE_${codec})
    endif()
endforeach()

foreach(name changes chunk_indexes damage random_layouts real_files resources structures)
    seaheat_unit_test(storage_${name} ${name}.c $<TARGET_OBJECTS:storage_checks>)
endforeach()
target_compile_definitions(test_storage_real_files
    PRIVATE SEAHEAT_SHARED_DATA="${SEAHEAT_SHARED_DATA}")
