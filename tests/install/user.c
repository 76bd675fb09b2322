/* user INPUT OUTPUT writes a climatology. */
#include <seaheat.h>
#include <stdio.h>

int main(int count, char **words)
{
    if (count != 3) {
        return 2;
    }
    const char *paths[] = {words[1]};
    seaheat_input_options input;
    seaheat_input_options_init(&input, sizeof input);
    input.paths = paths;
    input.path_count = 1;

    seaheat_output_options output;
    seaheat_output_options_init(&output, sizeof output);
    output.path = words[2];

    seaheat_error error;
    if (seaheat_climatology(&input, NULL, &output, NULL, NULL, &error) != SEAHEAT_OK) {
        fprintf(stderr, "%s\n", error.message);
        return 1;
    }
    return 0;
}
