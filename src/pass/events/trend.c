#include "pass/events/trend.h"

#include "kernel/events/chance.h"

double student_quantile(int degrees)
{
    double low = 0;
    double high = 16;
    for (int bit = 0; bit < 56; bit++) {
        const double middle = (low + high) / 2;
        if (student_chance(degrees, middle * middle, degrees) > 0.05) {
            low = middle;
        } else {
            high = middle;
        }
    }
    return high;
}

const double *list_quantiles(int years, arena *memory)
{
    double *quantiles = arena_array(memory, (size_t)years, sizeof *quantiles);
    for (int degrees = 1; quantiles && degrees <= years - 2; degrees++) {
        quantiles[degrees] = student_quantile(degrees);
    }
    return quantiles;
}
