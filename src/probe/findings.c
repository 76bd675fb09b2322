#include "probe/findings.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/arena.h"

struct finding {
    seaheat_finding shown; /* first, so that the caller's pointer leads back here */
    finding *last;
    struct tree *whole;
};

typedef struct tree {
    finding root; /* first, likewise */
    arena memory;
    bool is_out_of_memory;
} tree;

finding *findings_begin(void)
{
    tree *whole = calloc(1, sizeof *whole);
    if (whole) {
        whole->root.whole = whole;
    }
    return (finding *)whole;
}

bool are_complete(const finding *root)
{
    return !root->whole->is_out_of_memory;
}

void seaheat_findings_free(seaheat_finding *findings)
{
    tree *whole = (tree *)findings;
    if (whole) {
        arena_free(&whole->memory);
        free(whole);
    }
}

static finding *add(finding *parent, seaheat_finding shown)
{
    if (!parent) {
        return NULL;
    }
    finding *added = arena_array(&parent->whole->memory, 1, sizeof *added);
    if (!added) {
        parent->whole->is_out_of_memory = true;
        return NULL;
    }
    *added = (finding){.shown = shown, .whole = parent->whole};
    *(parent->last ? &parent->last->shown.next : &parent->shown.first) = &added->shown;
    parent->last = added;
    return added;
}

finding *add_group(finding *parent, const char *name)
{
    return add(parent, (seaheat_finding){.kind = SEAHEAT_FINDING_GROUP, .name = name});
}

finding *add_list(finding *parent, const char *name)
{
    return add(parent, (seaheat_finding){.kind = SEAHEAT_FINDING_LIST, .name = name});
}

void add_text(finding *parent, const char *name, const char *text)
{
    if (parent && text && *text) {
        const char *copy = arena_print(&parent->whole->memory, "%s", text);
        parent->whole->is_out_of_memory |= !copy;
        add(parent, (seaheat_finding){.kind = SEAHEAT_FINDING_TEXT, .name = name, .text = copy});
    }
}

void add_number(finding *parent, const char *name, double number)
{
    if (isfinite(number)) {
        add(parent,
            (seaheat_finding){.kind = SEAHEAT_FINDING_NUMBER, .name = name, .number = number});
    }
}

void mark_absent(finding *group, const char *reason)
{
    add_text(group, "state", "absent");
    add_text(group, "reason", reason);
}

seaheat_status mark_outcome(finding *group, seaheat_status status, const seaheat_error *cause)
{
    add_text(group, "state", status == SEAHEAT_OK ? "ok" : "failed");
    add_text(group, "reason", status == SEAHEAT_OK ? NULL : cause->message);
    return status == SEAHEAT_CANCELLED ? status : SEAHEAT_OK;
}

const seaheat_finding *find_member(const seaheat_finding *group, const char *name)
{
    const seaheat_finding *member = group ? group->first : NULL;
    while (member && !(member->name && strcmp(member->name, name) == 0)) {
        member = member->next;
    }
    return member;
}

const seaheat_finding *find_first_item(const seaheat_finding *group, const char *list)
{
    const seaheat_finding *member = find_member(group, list);
    return member ? member->first : NULL;
}

const char *find_text(const seaheat_finding *group, const char *name)
{
    const seaheat_finding *member = find_member(group, name);
    return member && member->kind == SEAHEAT_FINDING_TEXT ? member->text : "";
}

double find_number(const seaheat_finding *group, const char *name)
{
    const seaheat_finding *member = find_member(group, name);
    return member && member->kind == SEAHEAT_FINDING_NUMBER ? member->number : NAN;
}
