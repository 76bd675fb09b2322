# The hip plugin's own sources on the host, as 32/hip.so and 64/hip.so for waves of so many lanes.

# The sanitizers cannot follow the lanes from stack to stack, and a C++ compiler of another make or
# version than the C compiler may be for another C library.
include(CheckLanguage)
if(NOT SEAHEAT_SANITIZE AND NOT CMAKE_CROSSCOMPILING)
    check_language(CXX)
    if(CMAKE_CXX_COMPILER)
        enable_language(CXX)
    endif()
endif()
if(NOT CMAKE_CXX_COMPILER_VERSION STREQUAL CMAKE_C_COMPILER_VERSION)
    return()
endif()

set(CMAKE_CXX_STANDARD 14)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
# In place of the project's options, which are C's. A fortified longjmp refuses another stack.
set_directory_properties(PROPERTIES COMPILE_OPTIONS "")
add_compile_options(-O1 -ffp-contract=off -U_FORTIFY_SOURCE -Wall -Wno-unknown-pragmas
    $<$<BOOL:${SEAHEAT_WERROR}>:-Werror>)
add_compile_definitions(__HIP__ ARCHITECTURES=host)
include_directories(BEFORE . "${PROJECT_SOURCE_DIR}/tests" ${kernel_includes})

file(GLOB sources CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/src/backend/gpu/*.cu")
set_source_files_properties(${sources} PROPERTIES LANGUAGE CXX COMPILE_OPTIONS -xc++)
# Cards differ in what they make of a shift by a whole word, and the host would hide one.
set_property(SOURCE "${PROJECT_SOURCE_DIR}/src/backend/gpu/inflate.cu" APPEND PROPERTY
    COMPILE_OPTIONS -fsanitize=shift -fsanitize-undefined-trap-on-error)
list(FILTER sources EXCLUDE REGEX "/kernel.cu$")
add_library(stand_in OBJECT ${sources} lanes.cpp runtime.cpp)
seaheat_kernels(stand_in PUBLIC sweep_gpu "${PROJECT_SOURCE_DIR}/src/backend/gpu/kernel.cu")

add_custom_target(stand_in_plugins)
foreach(lanes 32 64)
    seaheat_module(waves_of_${lanes} "${CMAKE_CURRENT_BINARY_DIR}/${lanes}/hip" wave_size.cpp)
    target_compile_definitions(waves_of_${lanes} PRIVATE LANES=${lanes})
    target_link_libraries(waves_of_${lanes} PRIVATE stand_in Threads::Threads)
    add_dependencies(stand_in_plugins waves_of_${lanes})
endforeach()
