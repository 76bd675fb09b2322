/* Files as their producers wrote them are read directly, and as netCDF-C reads them. */
#include <glob.h>

#include "storage/checks.h"

static glob_t files;

/* netCDF 4.9.0 leaks a string from HDF5 on opening a file whose _NCProperties has variable length.
 * NOLINTBEGIN(bugprone-reserved-identifier): LeakSanitizer looks for this name. */
__attribute__((visibility("default"))) const char *__lsan_default_suppressions(void);
const char *__lsan_default_suppressions(void)
{
    return "leak:libhdf5";
}
/* NOLINTEND(bugprone-reserved-identifier) */

static void every_variable_of_every_file(void **state)
{
    (void)state;
    for (size_t i = 0; i < files.gl_pathc; i++) {
        if (assert_readers_agree(files.gl_pathv[i]) > 0) {
            fail_msg("%s is not read directly", files.gl_pathv[i]);
        }
    }
}

int main(void)
{
    if (glob(SEAHEAT_SHARED_DATA "/data/*/*.nc", 0, NULL, &files) != 0) {
        print_message("skipped: no files in " SEAHEAT_SHARED_DATA "/data\n");
        return 77;
    }
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_variable_of_every_file)};
    const int failures = cmocka_run_group_tests(tests, NULL, NULL);
    globfree(&files);
    return failures;
}
