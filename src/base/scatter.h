/* Choosing a few days that stand for a record. */
#ifndef SEAHEAT_BASE_SCATTER_H
#define SEAHEAT_BASE_SCATTER_H

#include <math.h>
#include <stddef.h>

/* An index in one of the equal parts of `count`, at a place in it that no number of years repeats.
 */
static inline size_t scattered_index(size_t count, size_t part, size_t parts)
{
    const double place = (double)part + fmod((double)part * 0.618034, 1);
    return (size_t)(place * (double)count / (double)parts);
}

#endif
