/* The input is an array's metadata, then after a tab its attributes, and after another its chunk.
 */
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/numbers.h"
#include "base/text.h"
#include "fuzz/netcdf_input.h"

static cursor take_field(cursor *from)
{
    const uint8_t *tab = memchr(from->next, '\t', from->left);
    const cursor field = take_part(from, tab ? (size_t)(tab - from->next) : from->left);
    skip_bytes(from, tab != NULL);
    return field;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t count)
{
    cursor rest = {bytes, .left = count};
    const cursor array = take_field(&rest);
    const cursor attributes = take_field(&rest);
    const struct {
        const char *key;
        cursor contents;
    } files[] = {
        {".zgroup", rest},
        {".zattrs", attributes},
        {memmem(array.next, array.left, "node_type", 9) ? "a/zarr.json" : "a/.zarray", array},
        {"a/.zattrs", attributes},
        {"a/0", rest},
        {"a/0.0", rest},
        {"a/c.0.0", rest}};
    char store[] = "/tmp/seaheat-fuzz-XXXXXX";
    require(mkdtemp(store) && mkdir(short_print("%s/a", store).text, 0700) == 0);
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        const int descriptor = creat(short_print("%s/%s", store, files[i].key).text, 0600);
        require(write(descriptor, files[i].contents.next, files[i].contents.left) >= 0);
        close(descriptor);
    }
    read_as_format(&zarr_format, store);
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        unlink(short_print("%s/%s", store, files[i].key).text);
    }
    rmdir(short_print("%s/a", store).text);
    rmdir(store);
    return 0;
}
