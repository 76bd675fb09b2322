! The structs, constants and functions of seaheat.h and seaheat_array.h, under their own names. The
! headers describe them. An absent optional argument is C's NULL.
module seaheat_c
    use, intrinsic :: iso_c_binding
    implicit none

    integer(c_int), parameter :: &
        SEAHEAT_OK = 0, SEAHEAT_ERROR_USAGE = 1, SEAHEAT_ERROR_INPUT = 2, &
        SEAHEAT_ERROR_DAMAGED = 3, SEAHEAT_ERROR_OUTPUT = 4, SEAHEAT_ERROR_MEMORY = 5, &
        SEAHEAT_ERROR_BACKEND = 6, SEAHEAT_CANCELLED = 7, &
        SEAHEAT_NOTE = 0, SEAHEAT_WARNING = 1, &
        SEAHEAT_MAX_PERCENTILES = 16, SEAHEAT_MAX_MISSING_VALUES = 8, SEAHEAT_MAX_DEVICES = 64, &
        SEAHEAT_MAX_MARKERS = 8, SEAHEAT_MAX_SLOTS = 366, SEAHEAT_MAX_CURVES = 19, &
        SEAHEAT_AREA_NUMBERS = 5, &
        SEAHEAT_DATE_ORDER_EVIDENT = 0, SEAHEAT_DATE_ORDER_DMY = 1, SEAHEAT_DATE_ORDER_MDY = 2, &
        SEAHEAT_DATE_ORDER_YMD = 3, &
        SEAHEAT_QUANTITY_NAMED = 0, SEAHEAT_QUANTITY_WATER = 1, SEAHEAT_QUANTITY_OTHER = 2, &
        SEAHEAT_LAYOUT_CF = 0, SEAHEAT_LAYOUT_MCC2026 = 1, &
        SEAHEAT_METHOD_LINEAR = 0, SEAHEAT_METHOD_HAZEN = 1, SEAHEAT_METHOD_MEDIAN_UNBIASED = 2, &
        SEAHEAT_LEAP_DAY_AVERAGE = 0, SEAHEAT_LEAP_DAY_OMIT = 1, &
        SEAHEAT_EDGES_RECORD = 0, SEAHEAT_EDGES_BASELINE = 1, &
        SEAHEAT_POOL_VALUES = 0, SEAHEAT_POOL_ANOMALIES = 1, &
        SEAHEAT_TREND_LINEAR = 0, SEAHEAT_TREND_SEN = 1, &
        SEAHEAT_FLOAT64 = 0, SEAHEAT_FLOAT32 = 1, SEAHEAT_INT16 = 2, &
        SEAHEAT_PLACES_OF_CELLS = 0, SEAHEAT_LATITUDES_OF_ROWS = 1, &
        SEAHEAT_LATITUDES_OF_COLUMNS = 2, &
        SEAHEAT_EVENTS = 1, SEAHEAT_ANNUAL = 2, SEAHEAT_DAILY = 4, SEAHEAT_COVERAGE = 8, &
        SEAHEAT_TRACKS = 16, SEAHEAT_OBJECTS = 32, SEAHEAT_LABELS = 64, SEAHEAT_LATEST = 128, &
        SEAHEAT_SERIES = 256

    type, bind(c) :: seaheat_error
        character(kind=c_char) :: message(2048)
    end type

    type, bind(c) :: seaheat_month_day
        integer(c_int) :: month, day
    end type

    type, bind(c) :: seaheat_date
        integer(c_int) :: year, month, day
    end type

    type, bind(c) :: seaheat_run_options
        integer(c_size_t) :: size
        type(c_ptr) :: backend, isa
        integer(c_int) :: threads
        type(c_ptr) :: devices
        integer(c_size_t) :: device_count
        integer(c_int64_t) :: memory_bytes
        logical(c_bool) :: dry_run
        type(c_funptr) :: progress, message
        type(c_ptr) :: user
        type(c_funptr) :: will_resume
        logical(c_bool) :: resume
        type(c_ptr) :: ranks
        logical(c_bool) :: strict, no_sync
        character(kind=c_char) :: reserved(6)
        integer(c_int64_t) :: granted_cores, granted_bytes, device_memory_bytes
    end type

    type, bind(c) :: seaheat_report
        integer(c_size_t) :: size
        character(kind=c_char) :: variable(256)
        integer(c_int) :: first_year, last_year
        integer(c_int64_t) :: cells
        integer(c_size_t) :: slots, days, absent_days, files, skipped_files
        character(kind=c_char) :: reader(16)
        integer(c_int64_t) :: bytes_read, bytes_written
        character(kind=c_char) :: backend(16), isa(16)
        integer(c_size_t) :: device_count
        character(kind=c_char) :: devices(96, SEAHEAT_MAX_DEVICES)
        integer(c_int) :: threads, ranks
        integer(c_int64_t) :: tiles, tile_rows, tile_columns
        integer(c_int) :: teams, batch_slots
        integer(c_int64_t) :: planned_memory_bytes, peak_memory_bytes
        real(c_double) :: catalog_seconds, read_seconds, transfer_seconds, compute_seconds
        real(c_double) :: write_seconds, total_seconds
        type(seaheat_date) :: first_day, last_day
        real(c_double) :: percentile
        integer(c_int64_t) :: events, scratch_bytes, bytes_exchanged, marker_values
        real(c_double) :: markers(SEAHEAT_MAX_MARKERS)
        integer(c_size_t) :: marker_count
        integer(c_int64_t) :: flagged_values, zero_land_cells
        integer(c_size_t) :: warnings
        integer(c_int64_t) :: bytes_written_mapped, bytes_inflated_on_devices, tracks, objects
        real(c_double) :: area_mean_cells(SEAHEAT_AREA_NUMBERS)
    end type

    type, bind(c) :: seaheat_input_options
        integer(c_size_t) :: size
        type(c_ptr) :: paths
        integer(c_size_t) :: path_count
        type(c_ptr) :: variable
        integer(c_int) :: level
        type(c_ptr) :: mask_variable
        real(c_double) :: mask_value
        type(c_ptr) :: ice_variable
        real(c_double) :: ice_limit
        logical(c_bool) :: has_region
        real(c_double) :: west, east, south, north
        logical(c_bool) :: has_point
        real(c_double) :: longitude, latitude
        logical(c_bool) :: area_mean
        real(c_double) :: missing_values(SEAHEAT_MAX_MISSING_VALUES)
        integer(c_size_t) :: missing_value_count
        logical(c_bool) :: daily_mean, skip_bad_files, library_reader
        integer(c_int) :: date_order, fill_gaps
        type(c_ptr) :: quality
        integer(c_int) :: quantity
        character(kind=c_char) :: reserved(4)
        type(c_ptr) :: regions, sites
        integer(c_int) :: member
        logical(c_bool) :: all_levels
        character(kind=c_char) :: also_reserved(3)
    end type

    type, bind(c) :: seaheat_output_options
        integer(c_size_t) :: size
        type(c_ptr) :: path
        integer(c_int) :: layout
        logical(c_bool) :: float32
        integer(c_int) :: compress
        type(c_ptr) :: command
    end type

    type, bind(c) :: seaheat_climatology_options
        integer(c_size_t) :: size
        logical(c_bool) :: has_baseline
        integer(c_int) :: first_year, last_year
        logical(c_bool) :: has_days
        type(seaheat_month_day) :: first_day, last_day
        integer(c_int) :: half_window
        real(c_double) :: percentiles(SEAHEAT_MAX_PERCENTILES)
        integer(c_size_t) :: percentile_count
        integer(c_int) :: method, smooth, leap_day, edges, min_samples
        character(kind=c_char) :: reserved(4)
        logical(c_bool) :: keeps_season_ends, detrends, is_like_heatwaver, leaves_out
        integer(c_int) :: moving_years
        logical(c_bool) :: is_centred
        character(kind=c_char) :: also_reserved(3)
        integer(c_int) :: pool
    end type

    type, bind(c) :: seaheat_detect_options
        integer(c_size_t) :: size
        type(c_ptr) :: climatology
        real(c_double) :: percentile
        type(c_ptr) :: events, annual, daily, scratch
        logical(c_bool) :: has_period
        type(seaheat_date) :: first_day, last_day
        integer(c_int) :: min_duration, max_gap
        real(c_double) :: min_coverage, ice_margin
        type(c_ptr) :: save_climatology
        real(c_double) :: threshold, above, below
        type(seaheat_month_day) :: season_first, season_last
        integer(c_int) :: trend
        logical(c_bool) :: has_season, ranks_events
        character(kind=c_char) :: reserved(2)
        type(c_ptr) :: coverage, tracks, objects, labels, latest
        real(c_double) :: min_area, overlap
        integer(c_int) :: neighbours
        logical(c_bool) :: links_touching, updates
        character(kind=c_char) :: also_reserved(2)
    end type

    type, bind(c) :: seaheat_coral_options
        integer(c_size_t) :: size
        integer(c_int) :: first_year, last_year
        real(c_double) :: reference_year, mmm
        type(c_ptr) :: mmm_file, mmm_values
        integer(c_size_t) :: mmm_count
        type(c_ptr) :: mmm_origin
    end type

    type, bind(c) :: seaheat_array
        integer(c_size_t) :: size
        type(c_ptr) :: values
        integer(c_int) :: type
        integer(c_size_t) :: days, cells
        integer(c_intptr_t) :: day_stride, cell_stride
        type(c_ptr) :: calendar
        type(seaheat_date) :: first_day
        type(c_ptr) :: dates
        real(c_double) :: missing_value, valid_min, valid_max, scale, offset
        type(c_ptr) :: units, device_backend
        integer(c_int) :: device
        type(c_ptr) :: name, standard_name, long_name
        integer(c_int) :: quantity
        character(kind=c_char) :: reserved(4)
        real(c_double) :: level
        integer(c_int) :: fill_gaps
        character(kind=c_char) :: also_reserved(4)
        logical(c_bool) :: has_region, has_point, area_mean, daily_mean
        integer(c_int) :: places
        real(c_double) :: west, east, south, north, longitude, latitude
        integer(c_size_t) :: rows
        type(c_ptr) :: latitudes, longitudes, areas, seconds, stripes
        integer(c_size_t) :: stripe_count
        integer(c_int) :: descriptor
        logical(c_bool) :: is_part, is_kelvin
        character(kind=c_char) :: last_reserved(2)
    end type

    type, bind(c) :: seaheat_window
        integer(c_size_t) :: first_row, first_column, rows, columns
    end type

    type, bind(c) :: seaheat_curves
        integer(c_size_t) :: size
        type(c_ptr) :: mean, thresholds(SEAHEAT_MAX_PERCENTILES), samples
        integer(c_size_t) :: slots
        type(seaheat_month_day) :: days(SEAHEAT_MAX_SLOTS)
        integer(c_size_t) :: percentile_count
        real(c_double) :: percentiles(SEAHEAT_MAX_PERCENTILES)
        type(c_ptr) :: calendar, units, name, standard_name, long_name
        real(c_double) :: level
        integer(c_int) :: quantity
        character(kind=c_char) :: reserved(4)
        integer(c_size_t) :: cells
        type(c_ptr) :: slope
        integer(c_int) :: first_year, last_year
        logical(c_bool) :: is_like_heatwaver
        character(kind=c_char) :: also_reserved(7)
        character(kind=c_char) :: variable_names(32, SEAHEAT_MAX_CURVES)
        character(kind=c_char) :: long_names(48, SEAHEAT_MAX_CURVES)
        real(c_double) :: area_mean_cells(SEAHEAT_AREA_NUMBERS)
    end type

    type, bind(c) :: seaheat_detection
        type(seaheat_date) :: first_day
        integer(c_size_t) :: days, years
        real(c_double) :: percentile
        integer(c_size_t) :: events
        type(c_ptr) :: variables
        integer(c_size_t) :: variable_count
        real(c_double) :: ice_margin
        integer(c_int) :: first_year
        type(c_ptr) :: year_bounds
        integer(c_ptrdiff_t) :: latest_day
    end type

    type, bind(c) :: seaheat_variable
        integer(c_int) :: part
        type(c_ptr) :: name, long_name, units
        logical(c_bool) :: is_whole, is_trend
        integer(c_size_t) :: count
        type(c_ptr) :: values, texts
    end type

    interface
        subroutine seaheat_run_options_init(it, size) bind(c)
            import
            type(seaheat_run_options), intent(out) :: it
            integer(c_size_t), value :: size
        end subroutine

        subroutine seaheat_input_options_init(it, size) bind(c)
            import
            type(seaheat_input_options), intent(out) :: it
            integer(c_size_t), value :: size
        end subroutine

        subroutine seaheat_output_options_init(it, size) bind(c)
            import
            type(seaheat_output_options), intent(out) :: it
            integer(c_size_t), value :: size
        end subroutine

        subroutine seaheat_climatology_options_init(it, size) bind(c)
            import
            type(seaheat_climatology_options), intent(out) :: it
            integer(c_size_t), value :: size
        end subroutine

        subroutine seaheat_detect_options_init(it, size) bind(c)
            import
            type(seaheat_detect_options), intent(out) :: it
            integer(c_size_t), value :: size
        end subroutine

        subroutine seaheat_coral_options_init(it, size) bind(c)
            import
            type(seaheat_coral_options), intent(out) :: it
            integer(c_size_t), value :: size
        end subroutine

        subroutine seaheat_array_init(it, size) bind(c)
            import
            type(seaheat_array), intent(out) :: it
            integer(c_size_t), value :: size
        end subroutine

        subroutine seaheat_curves_init(it, size) bind(c)
            import
            type(seaheat_curves), intent(out) :: it
            integer(c_size_t), value :: size
        end subroutine

        subroutine seaheat_netcdf_lock() bind(c)
        end subroutine

        subroutine seaheat_netcdf_unlock() bind(c)
        end subroutine

        integer(c_int) function seaheat_preset(name, options, layout, error) bind(c)
            import
            character(kind=c_char), intent(in) :: name(*)
            type(seaheat_climatology_options), intent(inout) :: options
            integer(c_int), intent(out) :: layout
            type(seaheat_error), intent(out), optional :: error
        end function

        integer(c_int) function seaheat_named_quantity(name, standard_name, long_name, units) &
            bind(c)
            import
            character(kind=c_char), intent(in), optional :: name(*), standard_name(*), long_name(*)
            character(kind=c_char), intent(in), optional :: units(*)
        end function

        integer(c_int) function seaheat_keeps_flag(quality, meaning, is_kept, error) bind(c)
            import
            character(kind=c_char), intent(in), optional :: quality(*)
            character(kind=c_char), intent(in) :: meaning(*)
            logical(c_bool), intent(out) :: is_kept
            type(seaheat_error), intent(out), optional :: error
        end function

        integer(c_int) function seaheat_climatology(input, options, output, run, report, error) &
            bind(c)
            import
            type(seaheat_input_options), intent(in) :: input
            type(seaheat_climatology_options), intent(in), optional :: options
            type(seaheat_output_options), intent(in) :: output
            type(seaheat_run_options), intent(in), optional :: run
            type(seaheat_report), intent(inout), optional :: report
            type(seaheat_error), intent(out), optional :: error
        end function

        integer(c_int) function seaheat_detect(input, climatology, options, output, run, report, &
                                               error) bind(c)
            import
            type(seaheat_input_options), intent(in) :: input
            type(seaheat_climatology_options), intent(in), optional :: climatology
            type(seaheat_detect_options), intent(in) :: options
            type(seaheat_output_options), intent(in), optional :: output
            type(seaheat_run_options), intent(in), optional :: run
            type(seaheat_report), intent(inout), optional :: report
            type(seaheat_error), intent(out), optional :: error
        end function

        integer(c_int) function seaheat_coral(input, coral, options, output, run, report, error) &
            bind(c)
            import
            type(seaheat_input_options), intent(in) :: input
            type(seaheat_coral_options), intent(in), optional :: coral
            type(seaheat_detect_options), intent(in) :: options
            type(seaheat_output_options), intent(in), optional :: output
            type(seaheat_run_options), intent(in), optional :: run
            type(seaheat_report), intent(inout), optional :: report
            type(seaheat_error), intent(out), optional :: error
        end function

        integer(c_int) function seaheat_track(input, options, output, run, report, error) bind(c)
            import
            type(seaheat_input_options), intent(in) :: input
            type(seaheat_detect_options), intent(in) :: options
            type(seaheat_output_options), intent(in), optional :: output
            type(seaheat_run_options), intent(in), optional :: run
            type(seaheat_report), intent(inout), optional :: report
            type(seaheat_error), intent(out), optional :: error
        end function

        integer(c_int) function seaheat_array_window(array, window, error) bind(c)
            import
            type(seaheat_array), intent(in) :: array
            type(seaheat_window), intent(out) :: window
            type(seaheat_error), intent(out), optional :: error
        end function

        integer(c_int) function seaheat_array_climatology(array, options, climatology, run, &
                                                          report, error) bind(c)
            import
            type(seaheat_array), intent(in) :: array
            type(seaheat_climatology_options), intent(in), optional :: options
            type(seaheat_curves), intent(inout) :: climatology
            type(seaheat_run_options), intent(in), optional :: run
            type(seaheat_report), intent(inout), optional :: report
            type(seaheat_error), intent(out), optional :: error
        end function

        integer(c_int) function seaheat_array_detect(array, climatology, options, parts, run, &
                                                     found, report, error) bind(c)
            import
            type(seaheat_array), intent(in) :: array
            type(seaheat_curves), intent(in) :: climatology
            type(seaheat_detect_options), intent(in), optional :: options
            integer(c_int), value :: parts
            type(seaheat_run_options), intent(in), optional :: run
            type(c_ptr), intent(out) :: found
            type(seaheat_report), intent(inout), optional :: report
            type(seaheat_error), intent(out), optional :: error
        end function

        integer(c_int) function seaheat_array_search(array, climatology, options, parts, run, &
                                                     found, report, error) bind(c)
            import
            type(seaheat_array), intent(in) :: array
            type(seaheat_climatology_options), intent(in), optional :: climatology
            type(seaheat_detect_options), intent(in), optional :: options
            integer(c_int), value :: parts
            type(seaheat_run_options), intent(in), optional :: run
            type(c_ptr), intent(out) :: found
            type(seaheat_report), intent(inout), optional :: report
            type(seaheat_error), intent(out), optional :: error
        end function

        integer(c_int) function seaheat_array_coral(array, coral, options, parts, run, found, &
                                                    report, error) bind(c)
            import
            type(seaheat_array), intent(in) :: array
            type(seaheat_coral_options), intent(in), optional :: coral
            type(seaheat_detect_options), intent(in), optional :: options
            integer(c_int), value :: parts
            type(seaheat_run_options), intent(in), optional :: run
            type(c_ptr), intent(out) :: found
            type(seaheat_report), intent(inout), optional :: report
            type(seaheat_error), intent(out), optional :: error
        end function

        subroutine seaheat_detection_free(found) bind(c)
            import
            type(c_ptr), value :: found
        end subroutine
    end interface
end module
