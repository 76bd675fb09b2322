# The search for DTK and ROCm, on mock toolkit trees: cmake -DSITE=SCRATCH_FOLDER -P toolkit.cmake
cmake_minimum_required(VERSION 3.18)
include("${CMAKE_CURRENT_LIST_DIR}/../../cmake/HipToolkit.cmake")

function(mock_program path script)
    get_filename_component(folder "${SITE}/${path}" DIRECTORY)
    get_filename_component(name "${path}" NAME)
    file(WRITE "${SITE}/${name}" "#!/bin/sh\n${script}\n")
    file(COPY "${SITE}/${name}" DESTINATION "${folder}" FILE_PERMISSIONS OWNER_READ OWNER_EXECUTE)
endfunction()

function(expect variable expected)
    find_hip_toolkit()
    if(NOT "${${variable}}" STREQUAL "${expected}")
        message(SEND_ERROR "${variable} is \"${${variable}}\", not \"${expected}\"")
    endif()
endfunction()

file(REMOVE_RECURSE "${SITE}")
file(MAKE_DIRECTORY "${SITE}")
get_filename_component(SITE "${SITE}" REALPATH)
set(SEAHEAT_HIP_SITE_FOLDERS "${SITE}/opt" "${SITE}/compiler/dtk" "${SITE}/compiler/rocm")
foreach(name PATH DTKROOT ROCM_PATH HIP_PATH)
    unset(ENV{${name}})
endforeach()
expect(HIP_COMPILER "")

# The newest of the site's folders, by number and not by spelling, if it has a compiler.
mock_program(opt/rocm/bin/hipcc "")
expect(HIP_COMPILER "${SITE}/opt/rocm/bin/hipcc")
mock_program(opt/rocm-5.10.0/bin/hipcc "")
mock_program(opt/rocm-5.7.1/bin/hipcc "")
expect(HIP_ROOT "${SITE}/opt/rocm-5.10.0")
set(old "${SITE}/compiler/dtk/dtk-22.10.1")
set(new "${SITE}/compiler/rocm/dtk-25.04.4")
mock_program(compiler/dtk/dtk-22.10.1/bin/hipcc "")
mock_program(compiler/rocm/dtk-25.04.4/hip/bin/hipcc "")
file(MAKE_DIRECTORY "${new}/lib" "${new}/hip/lib" "${SITE}/opt/dtk-26.04/lib")
expect(HIP_COMPILER "${new}/hip/bin/hipcc")
expect(HIP_RUN_PATH "${new}/lib;${new}/hip/lib")

# Architectures: the option, then the cards, then the default.
mock_program(compiler/rocm/dtk-25.04.4/bin/rocminfo "exit 1")
expect(HIP_ARCHITECTURES gfx906)
file(REMOVE "${new}/bin/rocminfo")
mock_program(compiler/rocm/dtk-25.04.4/bin/rocminfo [[echo "
  Name:                    Hygon C86 7185 32-core Processor
  Name:                    gfx928
      Name:                    amdgcn-amd-amdhsa--gfx928:sramecc+:xnack-
  Name:                    gfx928
  Name:                    gfx90a"]])
expect(HIP_ARCHITECTURES "gfx928;gfx90a")
set(SEAHEAT_HIP_ARCHITECTURES gfx936)
expect(HIP_ARCHITECTURES gfx936)

# The environment comes before the site, and the option before both.
set(ENV{PATH} "${SITE}/nowhere/bin:${old}/bin")
expect(HIP_ROOT "${old}")
set(ENV{HIP_PATH} "${new}/hip")
expect(HIP_ROOT "${new}")
set(ENV{ROCM_PATH} "${SITE}/opt/rocm-5.7.1/")
expect(HIP_ROOT "${SITE}/opt/rocm-5.7.1")
set(ENV{DTKROOT} "${old}")
expect(HIP_ROOT "${old}")
set(SEAHEAT_HIP_ROOT "${SITE}/opt/rocm")
expect(HIP_COMPILER "${SITE}/opt/rocm/bin/hipcc")
