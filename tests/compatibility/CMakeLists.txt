# BEFORE, so that the release's headers hide today's, which come with the library.
add_executable(test_old_program old_program.c)
target_include_directories(test_old_program BEFORE PRIVATE 0.1.0/include)
target_compile_definitions(test_old_program PRIVATE RELEASE="${CMAKE_CURRENT_SOURCE_DIR}/0.1.0")
target_link_libraries(test_old_program PRIVATE seaheat PkgConfig::CMOCKA)
add_test(NAME old_program COMMAND test_old_program)
