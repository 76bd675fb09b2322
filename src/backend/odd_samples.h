/* Samples that are present, but stand for a value that their quantity cannot have. */
#ifndef SEAHEAT_BACKEND_ODD_SAMPLES_H
#define SEAHEAT_BACKEND_ODD_SAMPLES_H

#include "backend/cpu/isa.h"
#include "base/water.h"
#include "kernel/values/oddity.h"

/* Their low is above their high where no sample is possible. */
sample_limits limits_of(const sample_encoding *declared, value_range possible);

bool has_odd_sample(const instruction_set *isa, const sample_limits *limits, const void *samples,
                    size_t count);

#endif
