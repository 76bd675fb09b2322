/* Standard output and error. Whatever is printed to them has its control characters spelt out, as
 * \u001b, so that no text from a file or a name can command the terminal. */
#ifndef SEAHEAT_CLI_STREAMS_H
#define SEAHEAT_CLI_STREAMS_H

/* Before any file is opened. */
void streams_begin(void);

/* For text that a program will read back: standard output is left as it is from here on. */
void streams_keep_output_raw(void);

/* Flushes standard output. Returns 0, or the errno value of its first failed write. A reader that
 * has gone away, as `head` does, is no failure. */
int streams_end(void);

#endif
