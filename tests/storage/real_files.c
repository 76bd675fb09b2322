/* Files as their producers wrote them are read directly, and as netCDF-C reads them. */
#include <glob.h>

#include "storage/checks.h"

static glob_t files;

#ifdef __SANITIZE_ADDRESS__
#include <dlfcn.h>
#include <sanitizer/lsan_interface.h>

/* This function of netCDF 4.9.0 leaks a string where a file's _NCProperties has variable length. A
 * suppression could name it only with the slow unwinder, which takes ten times as long. */
__attribute__((visibility("default"))) int NC4_read_provenance(void *file);
int NC4_read_provenance(void *file)
{
    int (*original)(void *);
    *(void **)&original = dlsym(RTLD_NEXT, "NC4_read_provenance");
    __lsan_disable();
    const int code = original(file);
    __lsan_enable();
    return code;
}
#endif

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
