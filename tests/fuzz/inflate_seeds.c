/* Writes sound zlib streams into seeds/inflate/ of the working folder. */
#include <stdio.h>
#include <stdlib.h>

#include "base/text.h"
#include "inflate/cases.h"

int main(void)
{
    arena memory = {0};
    for (int seed = 1; seed < 200; seed++) {
        const deflated_chunk chunk = draw_sound_chunk((uint64_t)seed, &memory);
        if (chunk.stored_bytes > 2000) {
            continue;
        }
        FILE *file = fopen(short_print("seeds/inflate/%d", seed).text, "wb");
        if (!file || fwrite(chunk.stored, chunk.stored_bytes, 1, file) != 1 || fclose(file) != 0) {
            perror("seeds/inflate");
            return EXIT_FAILURE;
        }
    }
    arena_free(&memory);
    return EXIT_SUCCESS;
}
