/* The slots of a climatology: the months and days of a calendar's fullest year. */
#ifndef SEAHEAT_BASE_SLOTS_H
#define SEAHEAT_BASE_SLOTS_H

#include "base/calendar.h"

typedef struct {
    int month;
    int day;
    int number; /* from 1; it does not change where 29 February is left out */
} slot;

typedef struct {
    slot slots[MAX_SLOTS];
    int count;
    int leap_day; /* the index of 29 February if only some years have it, or -1 */
} slot_table;

void list_slots(calendar_kind calendar, bool omit_leap_day, slot_table *table);

/* The index of a month and day, or -1. */
int find_slot(const slot_table *table, int month, int day);

/* Around the circle of the year; `index` may be negative. */
static inline int wrap_slot(const slot_table *table, int index)
{
    return (index % table->count + table->count) % table->count;
}

#endif
