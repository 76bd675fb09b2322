/* Writing a climatology's curves, in either layout. */
#ifndef SEAHEAT_PRODUCT_CURVE_WRITER_H
#define SEAHEAT_PRODUCT_CURVE_WRITER_H

#include "base/slots.h"
#include "output/field_file.h"
#include "source/source.h"

/* What is to be written. All of it must outlive the writer. */
typedef struct {
    const seaheat_output_options *output;
    const seaheat_climatology_options *settings; /* with its baseline and days settled */
    const archive_facts *source;
    const slot *slots; /* in ascending order */
    int slot_count;
} curve_contents;

typedef struct curve_writer curve_writer;

/* Fails if the layout cannot hold that input, or if the output would replace part of it. */
seaheat_status check_curve_output(const curve_contents *contents, const day_source *source,
                                  seaheat_error *error);

/* Of the values, before compression. */
uint64_t curve_bytes(const curve_contents *contents);

/* Sets `opened` even on failure, to be destroyed. */
seaheat_status curve_writer_open(staging *stage, const curve_contents *contents,
                                 curve_writer **opened, seaheat_error *error);

/* Both are thread-safe, and take an index among the contents' slots. Variable 0 is the mean, and
 * 1 + p is percentile p. `spare` has room for the values, and may be them. */
seaheat_status write_curve(const curve_writer *writer, int variable, int slot_index,
                           const cell_span *cells, const double *values, void *spare,
                           seaheat_error *error);
seaheat_status write_samples(const curve_writer *writer, int slot_index, const cell_span *cells,
                             const int32_t *samples, seaheat_error *error);

/* As field_file_finish. */
seaheat_status curve_writer_finish(curve_writer *writer, const seaheat_run_options *run,
                                   seaheat_error *error);
void curve_writer_destroy(curve_writer *writer); /* takes NULL */

#endif
