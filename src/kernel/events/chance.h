/* The probabilities behind p-values. They take only arithmetic that every processor rounds alike,
 * which the C library's exp, erfc and atan are not. */
#ifndef SEAHEAT_KERNEL_EVENTS_CHANCE_H
#define SEAHEAT_KERNEL_EVENTS_CHANCE_H

#include <math.h>

#include "kernel/reals.h"

/* 1 + x a/b + x^2 a(a+1) / (b(b+1)) + ..., where that converges. */
INLINE double rising_series(double x, double a, double b)
{
    double sum = 1;
    double term = 1;
    for (int n = 0; term > product(sum, 1e-17); n++) {
        term = product(term, product(x, a + n) / (b + n));
        sum += term;
    }
    return sum;
}

/* That Student's t is larger in size than one whose square is degrees * explained / unexplained. It
 * is an incomplete beta function, taken from the end at which its series is short. */
INLINE double student_chance(int degrees, double explained, double unexplained)
{
    const double x = unexplained / (explained + unexplained);
    const double y = explained / (explained + unexplained);
    const double half = degrees / 2.0;
    double factor = degrees % 2 ? sqrt(product(x, y)) / M_PI : product(x, sqrt(y)) / 2;
    for (int fewer = 2 - degrees % 2; fewer < degrees; fewer += 2) {
        factor = product(factor, product(x, fewer + 1.0) / fewer);
    }
    return y < 0.5 && product(y, degrees + 9.0) < 9
               ? 1 - product(2 * factor, rising_series(y, half + 0.5, 1.5))
               : product(factor / half, rising_series(x, half + 0.5, half + 1));
}

/* Of a value from 0 up: that of a small part of it, squared again and again. */
INLINE double exp_of_minus(double value)
{
    int halvings = 0;
    for (; value > 0.5; halvings++) {
        value /= 2;
    }
    double sum = 1;
    for (int n = 16; n > 0; n--) {
        sum = 1 - product(sum, value) / n;
    }
    for (; halvings > 0; halvings--) {
        sum = product(sum, sum);
    }
    return sum;
}

/* erfc of a value from 0 up: by a series, and in the tail by a continued fraction. */
INLINE double normal_chance(double z)
{
    const double square = product(z, z);
    const double density = product(exp_of_minus(square), M_2_SQRTPI);
    if (z < 2) {
        double sum = 1;
        for (int n = 40; n > 0; n--) {
            sum = 1 + product(sum, square) / (n + 0.5);
        }
        return 1 - product(density, product(z, sum));
    }
    double fraction = z;
    for (int n = 80; n > 0; n--) {
        fraction = z + n / 2.0 / fraction;
    }
    return density / 2 / fraction;
}

#endif
