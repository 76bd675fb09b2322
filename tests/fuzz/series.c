/* Any bytes as a CSV: they are refused with a message, or give a series that keeps its promises. */
#include <math.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "cf/time_units.h"
#include "fuzz/fuzz.h"
#include "source/table/table.h"

static void check_series(const table_series *series)
{
    require(series->count > 0 && *series->name);
    for (size_t i = 0; i < series->count; i++) {
        const int year = date_from_day(series->calendar, day_of(series->instants[i])).year;
        require(year >= 0 && year <= 10000);
        require(!isinf(series->values[i]));
        require(series->lines[i] > 1);
        require(i == 0 || series->instants[i] >= series->instants[i - 1]);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t count)
{
    const int descriptor = (int)syscall(SYS_memfd_create, "series", 0);
    require(descriptor >= 0 && write(descriptor, bytes, count) == (ssize_t)count);
    const short_text path = short_print("/proc/self/fd/%d", descriptor);
    const seaheat_input_options input = {.date_order = (seaheat_date_order)(count % 4),
                                         .variable = count % 5 == 0 ? "value" : NULL};
    arena memory = {0};
    table_series series;
    seaheat_error error = {""};
    const seaheat_status status = table_read(&(const char *){path.text}, 1, &input,
                                             &(seaheat_run_options){0}, &memory, &series, &error);
    if (status == SEAHEAT_OK) {
        check_series(&series);
    } else {
        require(status == SEAHEAT_ERROR_INPUT && *error.message);
    }
    arena_free(&memory);
    close(descriptor);
    return 0;
}
