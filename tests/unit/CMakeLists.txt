seaheat_unit_test(calendar calendar.c)
seaheat_unit_test(csv_writing csv_writing.c)
seaheat_unit_test(interface interface.c)
seaheat_unit_test(plan plan.c)
