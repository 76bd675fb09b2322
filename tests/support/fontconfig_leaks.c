/* Linked into the command in sanitized builds: fontconfig, which cairo starts, loses some of what
 * it allocates for its configuration. */

/* NOLINTBEGIN(bugprone-reserved-identifier): LeakSanitizer looks for this name */
__attribute__((visibility("default"))) const char *__lsan_default_suppressions(void);
const char *__lsan_default_suppressions(void)
{
    return "leak:libfontconfig.so\n";
}
/* NOLINTEND(bugprone-reserved-identifier) */
