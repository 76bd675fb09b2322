# The device back ends, as plugins in the folder `seaheat` beside the library.

include(CheckCSourceCompiles)
include("${CMAKE_CURRENT_LIST_DIR}/HipToolkit.cmake")

# Vendors' runtimes do not run under the sanitizers.
set(plugin_default AUTO)
if(SEAHEAT_SANITIZE)
    set(plugin_default OFF)
endif()
foreach(name CUDA HIP OPENMP)
    set(SEAHEAT_${name} ${plugin_default}
        CACHE STRING "Build this plugin: ON, OFF, or AUTO for wherever its compiler works")
endforeach()
set(SEAHEAT_CUDA_ARCHITECTURES "" CACHE STRING
    "Compute capabilities, oldest first; where empty, those of 70, 75, 80 and 90 that nvcc knows")
set(SEAHEAT_OPENMP_FLAGS "-fopenmp -foffload=nvptx-none -foffload-options=nvptx-none=-misa=sm_80"
    CACHE STRING "What makes the C compiler offload OpenMP target regions")

set(plugin_folder "${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/seaheat")
set(gpu_sources "${PROJECT_SOURCE_DIR}/src/backend/gpu")
add_custom_target(plugins ALL)

# seaheat_module(TARGET FOLDER/NAME SOURCE...) is a plugin in C, which becomes FOLDER/NAME.so.
function(seaheat_module target path)
    get_filename_component(folder "${path}" DIRECTORY)
    get_filename_component(name "${path}" NAME)
    add_library(${target} MODULE ${ARGN})
    target_include_directories(${target}
        PRIVATE "${PROJECT_SOURCE_DIR}/include" "${PROJECT_SOURCE_DIR}/src")
    target_link_libraries(${target} PRIVATE m)
    set_target_properties(${target}
        PROPERTIES PREFIX "" OUTPUT_NAME ${name} LIBRARY_OUTPUT_DIRECTORY "${folder}")
endfunction()

function(pass_over_plugin name reason)
    string(TOUPPER ${name} option)
    if(NOT SEAHEAT_${option} STREQUAL "AUTO")
        message(FATAL_ERROR "The ${name} plugin cannot be built: ${reason}")
    endif()
    message(STATUS "The ${name} plugin is not built: ${reason}")
endfunction()

# A toolkit may be present and yet refuse the host compiler or an architecture. Sets `complaint`.
function(try_gpu_compiler name)
    set(complaint "" PARENT_SCOPE)
    if(NOT "${ARGN}" STREQUAL "${working_${name}_command}")
        set(trial "${CMAKE_CURRENT_BINARY_DIR}/${name}_trial")
        file(WRITE "${trial}.cu" "#ifdef __HIP__\n#include <hip/hip_runtime.h>\n#endif\n"
                                 "__global__ void trial() {}\n")
        execute_process(COMMAND ${ARGN} -c "${trial}.cu" -o "${trial}.o"
            RESULT_VARIABLE status OUTPUT_VARIABLE output ERROR_VARIABLE output)
        if(status EQUAL 0)
            set(working_${name}_command "${ARGN}" CACHE INTERNAL "")
        else()
            set(complaint "its compiler fails on an empty kernel:\n${output}" PARENT_SCOPE)
        endif()
    endif()
endfunction()

# add_gpu_plugin(NAME ARCHITECTURES name... COMMAND compiler option... LINK option...)
function(add_gpu_plugin name)
    cmake_parse_arguments(PARSE_ARGV 1 given "" "" "ARCHITECTURES;COMMAND;LINK")
    try_gpu_compiler(${name} ${given_COMMAND})
    if(complaint)
        pass_over_plugin(${name} "${complaint}")
        return()
    endif()
    list(JOIN given_ARCHITECTURES "+" architectures)
    list(TRANSFORM kernel_includes PREPEND -I OUTPUT_VARIABLE includes)
    file(GLOB_RECURSE headers "${PROJECT_SOURCE_DIR}/src/backend/*.h"
        "${PROJECT_SOURCE_DIR}/src/kernel/*.h")
    set(objects "")
    foreach(part plugin inflate probes ${sample_bits})
        set(source "${gpu_sources}/kernel.cu")
        set(definitions -DSAMPLE_BITS=${part} -DKERNEL=sweep_gpu_${part})
        if(NOT part IN_LIST sample_bits)
            set(source "${gpu_sources}/${part}.cu")
            set(definitions -DARCHITECTURES=${architectures})
        endif()
        set(object "${CMAKE_CURRENT_BINARY_DIR}/${name}_${part}.o")
        add_custom_command(OUTPUT "${object}"
            COMMAND ${given_COMMAND} ${includes} ${definitions} -c "${source}" -o "${object}"
            DEPENDS "${source}" ${headers} "${networks_header}"
                    "${PROJECT_SOURCE_DIR}/src/grid/grid.h" "${PROJECT_SOURCE_DIR}/src/base/samples.h"
            VERBATIM)
        list(APPEND objects "${object}")
    endforeach()
    add_custom_command(OUTPUT "${plugin_folder}/${name}.so"
        COMMAND "${CMAKE_COMMAND}" -E make_directory "${plugin_folder}"
        COMMAND ${given_COMMAND} -shared ${objects} ${given_LINK} -o "${plugin_folder}/${name}.so"
        DEPENDS ${objects} VERBATIM)
    add_custom_target(${name}_plugin DEPENDS "${plugin_folder}/${name}.so")
    add_dependencies(${name}_plugin seaheat_networks)
    add_dependencies(plugins ${name}_plugin)
    message(STATUS "The ${name} plugin is built for ${architectures}")
endfunction()

# CUDA 13 has dropped 70, and 90 came with 11.8.
function(cuda_architectures nvcc result)
    set(numbers ${SEAHEAT_CUDA_ARCHITECTURES})
    if(NOT numbers)
        execute_process(COMMAND "${nvcc}" --help OUTPUT_VARIABLE help ERROR_QUIET)
        foreach(number 70 75 80 90)
            if(help MATCHES "'sm_${number}'")
                list(APPEND numbers ${number})
            endif()
        endforeach()
    endif()
    set(${result} ${numbers} PARENT_SCOPE)
endfunction()

function(add_cuda_plugin)
    find_program(SEAHEAT_NVCC nvcc HINTS ENV CUDA_HOME ENV CUDA_PATH PATHS /usr/local/cuda
        PATH_SUFFIXES bin)
    if(NOT SEAHEAT_NVCC)
        pass_over_plugin(cuda "nvcc was not found; set SEAHEAT_NVCC")
        return()
    endif()
    cuda_architectures("${SEAHEAT_NVCC}" numbers)
    if(NOT numbers)
        pass_over_plugin(cuda "nvcc knows no default architecture; set SEAHEAT_CUDA_ARCHITECTURES")
        return()
    endif()
    set(options -O3 -std=c++14 -fmad=false -Xcompiler=-fPIC,-fvisibility=hidden,-Wall,-Wextra)
    foreach(number IN LISTS numbers)
        list(APPEND options -gencode=arch=compute_${number},code=sm_${number})
    endforeach()
    # The driver compiles this for cards newer than any listed.
    list(GET numbers -1 newest)
    list(APPEND options -gencode=arch=compute_${newest},code=compute_${newest})
    if(SEAHEAT_WERROR)
        list(APPEND options -Werror=all-warnings)
    endif()
    list(TRANSFORM numbers PREPEND sm_ OUTPUT_VARIABLE architectures)
    add_gpu_plugin(cuda ARCHITECTURES ${architectures} COMMAND "${SEAHEAT_NVCC}" ${options} LINK -ldl)
endfunction()

function(add_hip_plugin)
    find_hip_toolkit()
    if(NOT HIP_COMPILER)
        pass_over_plugin(hip "hipcc was not found; set SEAHEAT_HIP_ROOT")
        return()
    endif()
    set(environment HIP_PLATFORM=amd)
    if(NOT HIP_ROOT STREQUAL "/usr")
        # hipcc would otherwise mix in the toolkit that the environment names.
        list(PREPEND environment --unset=HIP_PATH --unset=HIP_CLANG_PATH "ROCM_PATH=${HIP_ROOT}")
    endif()
    # The loops of the general path have no fixed count, and so cannot be unrolled as asked.
    set(options -O3 -std=c++14 -ffp-contract=off -fPIC -fvisibility=hidden -Wall -Wno-pass-failed
        -Wno-unused-function -Wno-unused-command-line-argument)
    # Hoisting the offsets of the lists' entries would spill scalar registers.
    list(APPEND options -mllvm -disable-machine-licm)
    if(SEAHEAT_WERROR)
        list(APPEND options -Werror)
    endif()
    list(TRANSFORM HIP_ARCHITECTURES PREPEND --offload-arch= OUTPUT_VARIABLE targets)
    list(TRANSFORM HIP_RUN_PATH PREPEND "-Wl,-rpath," OUTPUT_VARIABLE link)
    find_path(roctx_folder roctx.h PATHS "${HIP_ROOT}" NO_DEFAULT_PATH
        PATH_SUFFIXES include/roctracer roctracer/include)
    find_library(roctx_library roctx64 PATHS "${HIP_ROOT}" NO_DEFAULT_PATH
        PATH_SUFFIXES lib roctracer/lib)
    if(roctx_folder AND roctx_library)
        get_filename_component(folder "${roctx_library}" DIRECTORY)
        list(APPEND options -DHAVE_ROCTX "-I${roctx_folder}")
        list(APPEND link "-L${folder}" -lroctx64 "-Wl,-rpath,${folder}")
    endif()
    unset(roctx_folder CACHE)
    unset(roctx_library CACHE)
    message(STATUS "Found hipcc: ${HIP_COMPILER}")
    add_gpu_plugin(hip ARCHITECTURES ${HIP_ARCHITECTURES} LINK ${link}
        COMMAND "${CMAKE_COMMAND}" -E env ${environment} "${HIP_COMPILER}" ${options} ${targets})
endfunction()

function(seaheat_openmp_module target folder)
    seaheat_module(${target} "${folder}/openmp" "${PROJECT_SOURCE_DIR}/src/backend/openmp/plugin.c")
    target_link_libraries(${target} PRIVATE openmp_kernels)
endfunction()

function(add_openmp_plugin)
    if(NOT SEAHEAT_OPENMP_FLAGS STREQUAL "${tried_openmp_flags}")
        unset(SEAHEAT_OPENMP_OFFLOADS CACHE)
        set(tried_openmp_flags "${SEAHEAT_OPENMP_FLAGS}" CACHE INTERNAL "")
    endif()
    set(CMAKE_REQUIRED_FLAGS "${SEAHEAT_OPENMP_FLAGS}")
    check_c_source_compiles("int main(void) { int x = 1;
        _Pragma(\"omp target map(tofrom : x)\") x--;
        return x; }" SEAHEAT_OPENMP_OFFLOADS)
    if(NOT SEAHEAT_OPENMP_OFFLOADS)
        pass_over_plugin(openmp "the compiler does not take ${SEAHEAT_OPENMP_FLAGS}")
        return()
    endif()
    # Unoptimised kernels call functions that a card lacks.
    separate_arguments(flags UNIX_COMMAND "-O3 ${SEAHEAT_OPENMP_FLAGS}")
    add_library(openmp_kernels INTERFACE)
    # GCC 12 does not compile its table of target regions as position-independent code.
    target_link_options(openmp_kernels INTERFACE ${flags} LINKER:-z,notext)
    # GCC needs these only to link, and clang-tidy does not know them.
    list(FILTER flags EXCLUDE REGEX "^-foffload(-options)?=")
    target_compile_options(openmp_kernels INTERFACE ${flags})
    seaheat_kernels(openmp_kernels INTERFACE sweep_openmp openmp/kernel.c ${flags})
    seaheat_openmp_module(openmp_plugin "${plugin_folder}")
    add_dependencies(plugins openmp_plugin)
endfunction()

if(SEAHEAT_CUDA)
    add_cuda_plugin()
endif()
if(SEAHEAT_HIP)
    add_hip_plugin()
endif()
if(SEAHEAT_OPENMP)
    add_openmp_plugin()
endif()
