/* The objects of a file: where they are, and the messages that describe a group or a dataset. */
#ifndef SEAHEAT_STORAGE_HDF5_OBJECT_H
#define SEAHEAT_STORAGE_HDF5_OBJECT_H

#include "storage/parser.h"

typedef enum {
    MESSAGE_NIL = 0,
    MESSAGE_DATASPACE = 1,
    MESSAGE_LINK_INFO = 2,
    MESSAGE_DATATYPE = 3,
    MESSAGE_OLD_FILL = 4,
    MESSAGE_FILL = 5,
    MESSAGE_LINK = 6,
    MESSAGE_EXTERNAL_FILES = 7,
    MESSAGE_LAYOUT = 8,
    MESSAGE_FILTERS = 11,
    MESSAGE_ATTRIBUTE = 12,
    MESSAGE_CONTINUATION = 16,
    MESSAGE_SYMBOL_TABLE = 17,
    MESSAGE_ATTRIBUTE_INFO = 21,
    LAST_KNOWN_MESSAGE = 23
} message_kind;

enum {
    MESSAGE_IS_SHARED = 0x02 /* a flag: the body only points to the message */
};

typedef struct {
    message_kind kind;
    bool is_shared;
    cursor body;
} message;

/* In the parser's scratch memory. */
typedef struct {
    uint64_t address;
    message *messages;
    size_t count;
} object;

/* NO_ADDRESS in a file that is not HDF5. */
seaheat_status find_superblock(parser *p, uint64_t *start);

/* The address of the root group, in a file that has a superblock. */
seaheat_status find_root(parser *p, uint64_t *root);

seaheat_status object_read(parser *p, uint64_t address, object *result);
seaheat_status object_add(parser *p, object *owner, message added);

/* Finds the first message of that kind, if there is one. */
bool object_find(const object *owner, message_kind kind, cursor *body);

/* Adds the object's dense messages of one `kind`, MESSAGE_LINK or MESSAGE_ATTRIBUTE, to those of
 * its header. */
seaheat_status add_dense_messages(parser *p, object *owner, message_kind kind);

typedef struct {
    cursor name;
    uint64_t address;
} group_link;

/* In the parser's scratch memory. */
typedef struct {
    group_link *links;
    size_t count;
} link_list;

bool is_group(const object *candidate);
seaheat_status group_links(parser *p, object *group, link_list *result);

#endif
