seaheat_unit_test(ranks jobs.c threads_as_ranks.c)
seaheat_unit_test(ranks_releases releases.c)
