#include "probe/findings.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "console.h"
#include "json.h"

const seaheat_finding *member_of(const seaheat_finding *group, const char *name)
{
    const seaheat_finding *member = group->first;
    while (member && !(member->name && strcmp(member->name, name) == 0)) {
        member = member->next;
    }
    return member;
}

static json_t *number_json(double number)
{
    const bool is_whole = number == trunc(number) && fabs(number) < 0x1p53;
    return is_whole ? json_integer((json_int_t)number) : json_measure(number);
}

json_t *findings_json(const seaheat_finding *findings)
{
    if (findings->kind == SEAHEAT_FINDING_TEXT) {
        return json_text(findings->text);
    }
    if (findings->kind == SEAHEAT_FINDING_NUMBER) {
        return number_json(findings->number);
    }
    const bool is_list = findings->kind == SEAHEAT_FINDING_LIST;
    json_t *all = allocated(is_list ? json_array() : json_object());
    for (const seaheat_finding *next = findings->first; next; next = next->next) {
        if (is_list) {
            json_array_append_new(all, findings_json(next));
        } else {
            json_object_set_new(all, next->name, findings_json(next));
        }
    }
    return all;
}

static void free_tree(const seaheat_finding *first)
{
    while (first) {
        const seaheat_finding *next = first->next;
        free_tree(first->first);
        free((void *)first);
        first = next;
    }
}

/* Jansson limits the depth. true, false and null become empty groups. */
static seaheat_finding *make_tree(const char *name, json_t *value)
{
    seaheat_finding *made = allocated(malloc(sizeof *made));
    *made = (seaheat_finding){.kind = json_is_array(value)    ? SEAHEAT_FINDING_LIST
                                      : json_is_string(value) ? SEAHEAT_FINDING_TEXT
                                      : json_is_number(value) ? SEAHEAT_FINDING_NUMBER
                                                              : SEAHEAT_FINDING_GROUP,
                              .name = name,
                              .text = json_string_value(value),
                              .number = json_number_value(value)};
    const seaheat_finding **end = &made->first;
    for (size_t i = 0; i < json_array_size(value); i++) {
        seaheat_finding *item = make_tree(NULL, json_array_get(value, i));
        *end = item;
        end = &item->next;
    }
    for (void *at = json_object_iter(value); at; at = json_object_iter_next(value, at)) {
        seaheat_finding *member = make_tree(json_object_iter_key(at), json_object_iter_value(at));
        *end = member;
        end = &member->next;
    }
    return made;
}

bool load_findings(const char *path, saved_findings *saved)
{
    json_error_t fault;
    *saved = (saved_findings){.json = json_load_file(path, 0, &fault)};
    if (!saved->json) {
        complain("%s: %s; pass a file that seaheat probe bandwidth --json wrote", path, fault.text);
        return false;
    }
    saved->findings = make_tree(NULL, saved->json);
    return true;
}

void free_findings(saved_findings *saved)
{
    free_tree(saved->findings);
    json_decref(saved->json);
}
