seaheat_unit_test(calendar calendar.c)
