! What the example leaves out: files, options, the other types, and failures.
program user
    use seaheat
    implicit none
    type(seaheat_error) :: error

    call use_files()
    call use_arrays()
    call use_selection()
    call use_coral()
    call use_baselines()

contains

    subroutine use_files()
        type(c_ptr), target :: paths(1)
        type(seaheat_input_options) :: input
        type(seaheat_climatology_options) :: options
        type(seaheat_detect_options) :: rules
        type(seaheat_output_options) :: output
        type(seaheat_run_options) :: run
        type(seaheat_report) :: report
        integer(c_int) :: layout
        call seaheat_init(input)
        call seaheat_init(options)
        call seaheat_init(rules)
        call seaheat_init(output)
        call seaheat_init(run)
        call seaheat_init(report)
        paths(1) = seaheat_string('sst.nc   ')
        input%paths = c_loc(paths)
        input%path_count = 1
        print '(i0)', seaheat_preset('mcc2026'//c_null_char, options, layout)
        options%has_baseline = .false.
        output%path = seaheat_string('climatology.nc')
        run%threads = 1
        print '(i0)', seaheat_climatology(input, options, output, run, report)
        print '(i0)', report%slots

        rules%events = seaheat_string('events.nc')
        rules%min_duration = 2
        print '(i0)', seaheat_detect(input, options=rules)
    end subroutine

    subroutine use_arrays()
        integer(c_int16_t), target :: packed(3, 2, 40)
        real(c_double), target :: series(40)
        type(seaheat_array) :: array
        packed = 1250
        series = 7.25
        call seaheat_describe(array, packed, seaheat_date(2001, 1, 1))
        array%scale = 0.01_c_double
        call print_mean(array)
        call seaheat_describe(array, series, seaheat_date(2001, 1, 1))
        call print_mean(array)
        call seaheat_describe(array, packed(1:2, :, :), seaheat_date(2001, 1, 1))
        call print_mean(array)
        print '(a)', seaheat_message(seaheat_string('a warning'))
        print '(l1)', associated(seaheat_detection_values(c_null_ptr, SEAHEAT_EVENTS, 'cell'))
    end subroutine

    subroutine use_coral()
        real(c_double), target :: series(90)
        real(c_double), pointer :: weeks(:)
        type(seaheat_array) :: array
        type(seaheat_coral_options) :: coral
        type(c_ptr) :: found
        series = 30
        call seaheat_describe(array, series, seaheat_date(2001, 1, 1))
        array%quantity = SEAHEAT_QUANTITY_WATER
        call seaheat_init(coral)
        coral%mmm = 28
        if (seaheat_array_coral(array, coral, parts=SEAHEAT_DAILY, found=found) /= 0) error stop 1
        weeks => seaheat_detection_values(found, SEAHEAT_DAILY, 'dhw')
        if (nint(weeks(90)) /= 24) error stop 2
        call seaheat_detection_free(found)
    end subroutine

    ! Each year is a degree warmer than the last, and so one heatwave by that one's baseline.
    subroutine use_baselines()
        real(c_double), target :: values(365, 3)
        real(c_double), pointer :: series(:), days(:)
        type(seaheat_array) :: array
        type(seaheat_climatology_options) :: options
        type(c_ptr) :: found
        values = spread([10, 11, 12], 1, 365)
        series(1:size(values)) => values
        call seaheat_describe(array, series, seaheat_date(2001, 1, 1))
        call seaheat_init(options)
        options%moving_years = 1
        if (seaheat_array_search(array, options, parts=SEAHEAT_EVENTS, found=found) /= 0) stop 3
        days => seaheat_detection_values(found, SEAHEAT_EVENTS, 'duration')
        if (size(days) /= 1 .or. nint(days(1)) /= 730) error stop 4
        call seaheat_detection_free(found)
    end subroutine

    subroutine use_selection()
        real(c_double), target :: values(3, 2, 40), latitudes(2), longitudes(3)
        type(seaheat_array) :: array
        type(seaheat_window) :: window
        values(:, 1, :) = 10
        values(:, 2, :) = 16
        latitudes = [0, 60]
        longitudes = [10, 11, 12]
        call seaheat_describe(array, values, seaheat_date(2001, 1, 1))
        array%places = SEAHEAT_LATITUDES_OF_ROWS
        array%latitudes = c_loc(latitudes)
        array%longitudes = c_loc(longitudes)
        array%area_mean = .true.
        call print_mean(array)
        array%area_mean = .false.
        array%has_point = .true.
        array%longitude = 12
        array%latitude = 60
        if (seaheat_array_window(array, window) == SEAHEAT_OK) print '(4i2)', window
        call print_mean(array)
    end subroutine

    subroutine print_mean(array)
        type(seaheat_array), intent(in) :: array
        real(c_double), target :: mean(array%cells * 366), threshold(array%cells * 366)
        type(seaheat_curves) :: curves
        call seaheat_init(curves)
        curves%slots = 366
        curves%mean = c_loc(mean)
        curves%thresholds(1) = c_loc(threshold)
        if (seaheat_array_climatology(array, climatology=curves, error=error) == SEAHEAT_OK) then
            print '(i0, a, f0.2)', curves%cells, ' cells of ', mean(20 * curves%cells)
        else
            print '(a)', seaheat_message(error)
        end if
    end subroutine
end program
