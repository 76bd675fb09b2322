! libseaheat for Fortran: all of seaheat_c, and what spares its user C's sizes and strings.
module seaheat
    use seaheat_c
    implicit none

    private :: init_run_options, init_input_options, init_output_options, &
               init_climatology_options, init_detect_options, init_coral_options, init_array, &
               init_curves, init_report, describe, describe_int16, describe_float32, &
               describe_float64, text_at, error_text

    ! Gives any struct its defaults and its size.
    interface seaheat_init
        module procedure init_run_options, init_input_options, init_output_options, &
            init_climatology_options, init_detect_options, init_coral_options, init_array, &
            init_curves, init_report
    end interface

    ! Initialises a seaheat_array for `values`, whose last dimension is consecutive days. They must
    ! be a target, and contiguous: a job refuses any others as NULL. Of three dimensions, the first
    ! counts columns and the second rows.
    interface seaheat_describe
        module procedure describe_int16, describe_float32, describe_float64
    end interface

    ! The text of a seaheat_error, or of the C string that a callback is given.
    interface seaheat_message
        module procedure error_text, text_at
    end interface

    interface
        subroutine seaheat_string_free(string) bind(c, name='free')
            import
            type(c_ptr), value :: string
        end subroutine
    end interface

contains

    subroutine init_run_options(it)
        type(seaheat_run_options), intent(out) :: it
        call seaheat_run_options_init(it, c_sizeof(it))
    end subroutine

    subroutine init_input_options(it)
        type(seaheat_input_options), intent(out) :: it
        call seaheat_input_options_init(it, c_sizeof(it))
    end subroutine

    subroutine init_output_options(it)
        type(seaheat_output_options), intent(out) :: it
        call seaheat_output_options_init(it, c_sizeof(it))
    end subroutine

    subroutine init_climatology_options(it)
        type(seaheat_climatology_options), intent(out) :: it
        call seaheat_climatology_options_init(it, c_sizeof(it))
    end subroutine

    subroutine init_detect_options(it)
        type(seaheat_detect_options), intent(out) :: it
        call seaheat_detect_options_init(it, c_sizeof(it))
    end subroutine

    subroutine init_coral_options(it)
        type(seaheat_coral_options), intent(out) :: it
        call seaheat_coral_options_init(it, c_sizeof(it))
    end subroutine

    subroutine init_array(it)
        type(seaheat_array), intent(out) :: it
        call seaheat_array_init(it, c_sizeof(it))
    end subroutine

    subroutine init_curves(it)
        type(seaheat_curves), intent(out) :: it
        call seaheat_curves_init(it, c_sizeof(it))
    end subroutine

    subroutine init_report(it)
        type(seaheat_report), intent(out) :: it
        it%size = c_sizeof(it)
    end subroutine

    subroutine describe(array, type, extents, first_day)
        type(seaheat_array), intent(out) :: array
        integer(c_int), intent(in) :: type
        integer(c_size_t), intent(in) :: extents(:)
        type(seaheat_date), intent(in) :: first_day
        call init_array(array)
        array%type = type
        array%days = product(extents(max(size(extents), 1):))
        array%cells = product(extents(:size(extents) - 1))
        if (size(extents) == 3) array%rows = extents(2)
        array%first_day = first_day
    end subroutine

    subroutine describe_int16(array, values, first_day)
        type(seaheat_array), intent(out) :: array
        integer(c_int16_t), pointer, intent(in) :: values(..)
        type(seaheat_date), intent(in) :: first_day
        call describe(array, SEAHEAT_INT16, shape(values, c_size_t), first_day)
        if (is_contiguous(values)) array%values = c_loc(values)
    end subroutine

    subroutine describe_float32(array, values, first_day)
        type(seaheat_array), intent(out) :: array
        real(c_float), pointer, intent(in) :: values(..)
        type(seaheat_date), intent(in) :: first_day
        call describe(array, SEAHEAT_FLOAT32, shape(values, c_size_t), first_day)
        if (is_contiguous(values)) array%values = c_loc(values)
    end subroutine

    subroutine describe_float64(array, values, first_day)
        type(seaheat_array), intent(out) :: array
        real(c_double), pointer, intent(in) :: values(..)
        type(seaheat_date), intent(in) :: first_day
        call describe(array, SEAHEAT_FLOAT64, shape(values, c_size_t), first_day)
        if (is_contiguous(values)) array%values = c_loc(values)
    end subroutine

    ! A copy without trailing blanks, for a struct's member. It lasts until seaheat_string_free.
    type(c_ptr) function seaheat_string(text)
        character(*), intent(in) :: text
        interface
            type(c_ptr) function strdup(text) bind(c)
                import
                character(kind=c_char), intent(in) :: text(*)
            end function
        end interface
        seaheat_string = strdup(trim(text)//c_null_char)
    end function

    function text_at(string) result(text)
        type(c_ptr), intent(in) :: string
        character(:), allocatable :: text
        character(kind=c_char), pointer :: letters(:)
        interface
            integer(c_size_t) function strlen(string) bind(c)
                import
                type(c_ptr), value :: string
            end function
        end interface
        call c_f_pointer(string, letters, [strlen(string)])
        text = transfer(letters, repeat(' ', size(letters)))
    end function

    function error_text(error) result(text)
        type(seaheat_error), intent(in), target :: error
        character(:), allocatable :: text
        text = text_at(c_loc(error%message))
    end function

    ! A variable of what seaheat_array_detect found, or a null pointer where there is none.
    function seaheat_detection_values(found, part, name) result(values)
        type(c_ptr), intent(in) :: found
        integer(c_int), intent(in) :: part
        character(*), intent(in) :: name
        real(c_double), pointer :: values(:)
        type(seaheat_detection), pointer :: detection
        type(seaheat_variable), pointer :: variable
        type(c_ptr), pointer :: variables(:)
        integer :: i
        values => null()
        if (.not. c_associated(found)) return
        call c_f_pointer(found, detection)
        call c_f_pointer(detection%variables, variables, [detection%variable_count])
        do i = 1, size(variables)
            call c_f_pointer(variables(i), variable)
            if (variable%part /= part) cycle
            if (text_at(variable%name) == name) then
                call c_f_pointer(variable%values, values, [variable%count])
            end if
        end do
    end function
end module
