#include "pass/curves/recipe.h"

#include <limits.h>

#include "base/numbers.h"
#include "base/ranks.h"
#include "pass/curves/settings.h"
#include "source/array/device.h"

seaheat_status choose_backend(curve_recipe *self, const day_source *source, const sea_map *sea,
                              seaheat_report *report, seaheat_error *error)
{
    if (source->card) {
        report_device(source->card, report);
        return SEAHEAT_OK;
    }
    const rectangle all = whole_grid(source->facts->grid);
    const size_t cells = divide_up(count_sea(sea, &all), (size_t)rank_count(source->run));
    engine_choice choice;
    TRY(engine_choose(self->backend, &self->order, cells, self->slots.pool_count, &choice, error));
    announce_choice(&choice, source->run, report);
    self->band_cells = choice.band_cells;
    return SEAHEAT_OK;
}

/* Those of the record that a window of the baseline can reach. */
static day_range reached_days(const day_filter *wanted, const source_facts *facts)
{
    const int first = day_from_date(facts->calendar, (date){wanted->first_year, 1, 1});
    const int end = day_from_date(facts->calendar, (date){wanted->last_year + 1, 1, 1});
    const day_range allowed = common_days((day_range){wanted->first, wanted->last},
                                          (day_range){facts->first_day, facts->last_day});
    return common_days(allowed, (day_range){first - wanted->margin, end - 1 + wanted->margin});
}

seaheat_status settle_recipe(curve_recipe *self, const seaheat_climatology_options *settings,
                             const day_source *source, const day_range *searched, arena *memory,
                             seaheat_report *report, seaheat_error *error)
{
    self->wanted = filter_for_slots(&self->slots, settings);
    self->order = reduction_for(settings, source->facts->encoding);
    settle_needs(&self->slots, settings, source, source->run);
    report->first_year = settings->first_year;
    report->last_year = settings->last_year;
    report->slots = (size_t)self->slots.written_count;
    if (!needs_whole_records(settings)) {
        return SEAHEAT_OK;
    }
    TRY(ALLOCATE(memory, self->baselines, 1, error));
    return plan_baselines(self->baselines, settings, &self->slots, source,
                          searched ? *searched : reached_days(&self->wanted, source->facts), memory,
                          error);
}

int pooled_day(const curve_recipe *self, int column, int year)
{
    const int day = column_day(&self->slots, column, self->wanted.first_year + year);
    return day >= self->wanted.first && day <= self->wanted.last ? day : INT_MIN;
}

size_t slab_row_stride(size_t cells, sample_type type)
{
    const size_t line = 64 / sample_bytes(type);
    const size_t padded = round_up(cells, CELL_ALIGNMENT);
    return padded + (padded / line % 2 == 0 ? line : 0);
}
