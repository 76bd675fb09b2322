#include "picture/picture.h"

#include "console.h"

bool can_draw(void)
{
    return false;
}

bool save_picture(const char *path, picture_format format, const panel *panels, size_t count,
                  int dpi)
{
    (void)format;
    (void)panels;
    (void)count;
    (void)dpi;
    complain("%s: this seaheat was built without cairo, and cannot draw; install cairo "
             "(libcairo2-dev on Debian), and build it again",
             path);
    return false;
}
