#include "base/slots.h"

void list_slots(calendar_kind calendar, bool omit_leap_day, slot_table *table)
{
    const int year = first_full_year(calendar, 2000);
    table->count = 0;
    table->leap_day = -1;
    int number = 0;
    for (int month = 1; month <= 12; month++) {
        for (int day = 1; day <= month_length(calendar, year, month); day++) {
            const bool is_leap_day = month == 2 && day == 29 && calendar_has_leap_years(calendar);
            number++;
            if (is_leap_day && omit_leap_day) {
                continue;
            }
            table->leap_day = is_leap_day ? table->count : table->leap_day;
            table->slots[table->count++] = (slot){month, day, number};
        }
    }
}

int find_slot(const slot_table *table, int month, int day)
{
    for (int i = 0; i < table->count; i++) {
        if (table->slots[i].month == month && table->slots[i].day == day) {
            return i;
        }
    }
    return -1;
}
