#include "pass/events/trend.h"

#include <math.h>

/* That |t| is below sqrt(degrees) * tan(angle). For whole degrees this is a finite series in the
 * angle's cosine, over its odd or its even powers. */
static double central_probability(int degrees, double angle)
{
    const int is_odd = degrees % 2;
    const double cosine = cos(angle);
    double term = is_odd ? cosine : 1;
    double sum = 0;
    for (int power = is_odd; power <= degrees - 2; power += 2) {
        sum += term;
        term *= cosine * cosine * (power + 1) / (power + 2);
    }
    return is_odd ? (angle + sin(angle) * sum) / M_PI_2 : sin(angle) * sum;
}

double student_quantile(int degrees)
{
    double low = 0;
    double high = M_PI_2;
    for (int bit = 0; bit < 56; bit++) {
        const double middle = (low + high) / 2;
        if (central_probability(degrees, middle) < 0.95) {
            low = middle;
        } else {
            high = middle;
        }
    }
    return sqrt(degrees) * tan(high);
}

const double *list_quantiles(int years, arena *memory)
{
    double *quantiles = arena_array(memory, (size_t)years, sizeof *quantiles);
    for (int degrees = 1; quantiles && degrees <= years - 2; degrees++) {
        quantiles[degrees] = student_quantile(degrees);
    }
    return quantiles;
}
