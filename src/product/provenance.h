/* The global attributes that say how an output was made. */
#ifndef SEAHEAT_PRODUCT_PROVENANCE_H
#define SEAHEAT_PRODUCT_PROVENANCE_H

#include "cf/results.h"
#include "output/netcdf_writer.h"
#include "output/staging.h"
#include "product/baselines.h"
#include "source/source.h"

/* `command` may be NULL. */
void record_origin(netcdf_writer *netcdf, const char *title, const char *command);
void record_input(netcdf_writer *netcdf, const source_facts *source);
void record_traits(netcdf_writer *netcdf, curve_traits traits); /* which the next does too */
void record_climatology(netcdf_writer *netcdf, const seaheat_climatology_options *settings);

/* Those of a saved result that the job rests on, with the prefix before their names. */
void record_inherited(netcdf_writer *netcdf, const char *prefix, const variable *globals);

typedef void (*recorder)(netcdf_writer *netcdf, const void *context);

/* A CSV has no place for them, so the leader writes them beside it, as JSON. Does nothing for any
 * other output, or for NULL. */
seaheat_status record_beside_csv(staging *place, recorder record, const void *context,
                                 seaheat_error *error);

/* Those settings as their flags take them. */
extern const char *const trend_names[];
short_text days_text(seaheat_month_day first, seaheat_month_day last);
extern const char *const method_names[];
extern const char *const leap_day_names[];
extern const char *const edges_names[];
extern const char *const pool_names[];

/* Fails if the output at `path`, or that record beside it, would replace an input. */
seaheat_status protect_inputs(const day_source *source, const char *path, seaheat_error *error);

#endif
