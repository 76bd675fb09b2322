# Sets HAS_FORTRAN where a compiler takes the Fortran module.

include(CheckLanguage)
set(fortran_sources "${PROJECT_SOURCE_DIR}/bindings/fortran/seaheat_c.f90"
                    "${PROJECT_SOURCE_DIR}/bindings/fortran/seaheat.f90")

# A cross build would find the host's compiler.
if(SEAHEAT_FORTRAN AND NOT SEAHEAT_SANITIZE AND (CMAKE_Fortran_COMPILER OR NOT CMAKE_CROSSCOMPILING))
    check_language(Fortran)
    if(CMAKE_Fortran_COMPILER)
        enable_language(Fortran)
        set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
        try_compile(takes_module "${PROJECT_BINARY_DIR}/fortran_trial" SOURCES ${fortran_sources})
        unset(CMAKE_TRY_COMPILE_TARGET_TYPE)
        set(HAS_FORTRAN ${takes_module})
    endif()
    if(NOT HAS_FORTRAN)
        message(STATUS "The Fortran module is not built: no Fortran 2018 compiler was found")
    endif()
endif()

# In place of the project's options, which are C's.
function(use_fortran_options target)
    set(options "")
    if(CMAKE_Fortran_COMPILER_ID STREQUAL "GNU")
        set(options -Wall -Wextra $<$<BOOL:${SEAHEAT_WERROR}>:-Werror>)
    endif()
    set_target_properties(${target} PROPERTIES COMPILE_OPTIONS "${options}")
endfunction()
