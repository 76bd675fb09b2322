/* The probes of the cuda and hip plugins. */
#ifndef SEAHEAT_BACKEND_GPU_PROBES_H
#define SEAHEAT_BACKEND_GPU_PROBES_H

#include "backend/gpu/vendor.h"

#include "backend/device/probes.h"

/* hipcc passes its arguments through a shell, which would take the quotes of a string. */
#define QUOTED(text) #text
#define AS_TEXT(macro) QUOTED(macro)

const probe_calls *gpu_probes();

#endif
