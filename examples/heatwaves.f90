! Finds the heatwave in thirty made-up years of two cells.
!
!     gfortran heatwaves.f90 -I PREFIX/include -L PREFIX/lib -lseaheat_fortran -lseaheat
module warnings
    use seaheat
    implicit none

contains

    ! Such as of absent days. Without a callback, a report still counts the warnings.
    subroutine print_warning(user, severity, text) bind(c)
        type(c_ptr), value :: user, text
        integer(c_int), value :: severity
        integer, pointer :: to
        call c_f_pointer(user, to)
        if (severity == SEAHEAT_WARNING) write (to, '(2a)') 'warning: ', seaheat_message(text)
    end subroutine
end module

program heatwaves
    use, intrinsic :: iso_fortran_env, only: error_unit
    use seaheat
    use warnings, only: print_warning
    implicit none
    real(c_float), target :: sst(2, 30*365)
    real(c_double), target :: mean(2, SEAHEAT_MAX_SLOTS), threshold(2, SEAHEAT_MAX_SLOTS)
    real(c_double), pointer :: cells(:), starts(:), durations(:)
    type(seaheat_array) :: array
    type(seaheat_curves) :: curves
    type(seaheat_run_options) :: run
    type(seaheat_error) :: error
    type(c_ptr) :: found
    integer, target :: unit = error_unit
    integer :: i

    do i = 1, size(sst, 2)
        sst(:, i) = 15 + 0.5*sin(2.0*(i - 1))
    end do
    sst(2, 9001:9020) = sst(2, 9001:9020) + 3

    call seaheat_describe(array, sst, seaheat_date(1991, 1, 1))
    array%calendar = seaheat_string('noleap')

    call seaheat_init(run)
    run%message = c_funloc(print_warning)
    run%user = c_loc(unit)

    call seaheat_init(curves)
    curves%slots = SEAHEAT_MAX_SLOTS
    curves%mean = c_loc(mean)
    curves%thresholds(1) = c_loc(threshold)
    call check(seaheat_array_climatology(array, climatology=curves, run=run, error=error))
    print '(a, f0.2, a, f0.2)', '1 January: mean ', mean(1, 1), ', threshold ', threshold(1, 1)

    call check(seaheat_array_detect(array, curves, parts=SEAHEAT_EVENTS, run=run, found=found, &
                                    error=error))
    cells => seaheat_detection_values(found, SEAHEAT_EVENTS, 'cell')
    starts => seaheat_detection_values(found, SEAHEAT_EVENTS, 'date_start')
    durations => seaheat_detection_values(found, SEAHEAT_EVENTS, 'duration')
    do i = 1, size(cells)
        print '(3(a, i0))', 'cell ', nint(cells(i)), ': ', nint(durations(i)), &
            ' days from day ', nint(starts(i))
    end do
    call seaheat_detection_free(found)
    call seaheat_string_free(array%calendar)

contains

    subroutine check(status)
        integer(c_int), intent(in) :: status
        if (status /= SEAHEAT_OK) then
            print '(a)', seaheat_message(error)
            error stop
        end if
    end subroutine
end program
