#include "base/listener.h"

#include "base/error.h"

static void hear(void *user, seaheat_severity severity, const char *text)
{
    listener *self = user;
    if (severity == SEAHEAT_WARNING && self->warnings++ == 0) {
        error_set(&self->first_warning, "%s", text);
    }
    tell(&self->caller, severity, "%s", text);
}

static bool pass_progress(void *user, const char *stage, double fraction)
{
    const seaheat_run_options *caller = &((listener *)user)->caller;
    return !caller->progress || caller->progress(caller->user, stage, fraction);
}

static bool ask_will_resume(void *user)
{
    const seaheat_run_options *caller = &((listener *)user)->caller;
    return caller->will_resume && caller->will_resume(caller->user);
}

void listen_to(listener *self, seaheat_run_options *run)
{
    *self = (listener){.caller = *run};
    run->message = hear;
    run->progress = pass_progress;
    run->will_resume = ask_will_resume;
    run->user = self;
}

seaheat_status heed_warnings(const seaheat_run_options *run, seaheat_error *error)
{
    const listener *self = run->message == hear ? run->user : NULL;
    if (!self || !run->strict || self->warnings == 0) {
        return SEAHEAT_OK;
    }
    return FAIL(error, SEAHEAT_ERROR_INPUT, "--strict ends the job at this warning: %s",
                self->first_warning.message);
}
