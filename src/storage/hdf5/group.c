/* The links of a group, however it stores them. */
#include "storage/hdf5/btree.h"
#include "storage/hdf5/object.h"

static const char what[] = "group";

static seaheat_status add_link(parser *p, group_link added, link_list *list)
{
    if (added.name.left == 0 || added.name.left > MAX_NAME_BYTES) {
        return CORRUPT(p, "name", added.name.offset);
    }
    return APPEND(&p->scratch, list->links, list->count, added, p->error);
}

static seaheat_status read_link(parser *p, cursor body, link_list *list)
{
    enum {
        LENGTH_WIDTH = 0x03,
        HAS_ORDER = 0x04,
        HAS_KIND = 0x08,
        HAS_ENCODING = 0x10
    };
    const uint64_t version = take_number(&body, 1);
    const uint64_t flags = take_number(&body, 1);
    if (flags & HAS_KIND && take_number(&body, 1) != 0) {
        return UNUSUAL(p, "symbolic links");
    }
    skip_bytes(&body, (flags & HAS_ORDER ? 8 : 0) + (flags & HAS_ENCODING ? 1 : 0));
    const uint64_t length = take_number(&body, (size_t)1 << (flags & LENGTH_WIDTH));
    const cursor name = take_part(&body, length);
    const uint64_t address = take_number(&body, 8);
    if (version != 1 || body.overran) {
        return CORRUPT(p, what, body.offset);
    }
    return add_link(p, (group_link){name, address}, list);
}

static seaheat_status read_symbols(parser *p, uint64_t address, cursor names, link_list *list)
{
    enum {
        PREFIX_BYTES = 8,
        SYMBOL_BYTES = 40,
        SYMBOLIC_LINK = 2
    };
    cursor node;
    TRY(parser_fetch(p, address, PREFIX_BYTES, &node));
    if (!take_signature(&node, "SNOD") || take_number(&node, 2) != 1) {
        return CORRUPT(p, what, address);
    }
    const size_t count = take_number(&node, 2);
    TRY(parser_fetch(p, address + PREFIX_BYTES, count * SYMBOL_BYTES, &node));
    for (size_t i = 0; i < count; i++) {
        cursor symbol = take_part(&node, SYMBOL_BYTES);
        cursor name = names;
        skip_bytes(&name, take_number(&symbol, 8));
        name.left = strnlen((const char *)name.next, name.left);
        const uint64_t target = take_number(&symbol, 8);
        if (take_number(&symbol, 4) == SYMBOLIC_LINK) {
            return target == NO_ADDRESS ? UNUSUAL(p, "symbolic links") : CORRUPT(p, what, address);
        }
        TRY(add_link(p, (group_link){name, target}, list));
    }
    return SEAHEAT_OK;
}

static seaheat_status read_symbol_tree(parser *p, uint64_t address, int level, cursor names,
                                       link_list *list)
{
    enum {
        KEY_BYTES = 8
    };
    tree_node node;
    TRY(node_read(p, address, NODE_OF_LINKS, level, KEY_BYTES, &node));
    for (size_t i = 0; i < node.count; i++) {
        skip_bytes(&node.entries, KEY_BYTES);
        const uint64_t child = take_number(&node.entries, 8);
        TRY(node.level == 0 ? read_symbols(p, child, names, list)
                            : read_symbol_tree(p, child, node.level - 1, names, list));
    }
    return SEAHEAT_OK;
}

static seaheat_status read_symbol_table(parser *p, cursor table, link_list *list)
{
    enum {
        HEAP_HEADER_BYTES = 32
    };
    const uint64_t tree = take_number(&table, 8);
    cursor heap;
    TRY(parser_fetch(p, take_number(&table, 8), HEAP_HEADER_BYTES, &heap));
    if (!take_signature(&heap, "HEAP") || take_number(&heap, 4) != 0) {
        return CORRUPT(p, what, heap.offset);
    }
    const uint64_t bytes = take_number(&heap, 8);
    skip_bytes(&heap, 8); /* free space */
    cursor names;
    TRY(parser_fetch(p, take_number(&heap, 8), bytes, &names));
    return read_symbol_tree(p, tree, ANY_LEVEL, names, list);
}

bool is_group(const object *candidate)
{
    cursor body;
    return object_find(candidate, MESSAGE_SYMBOL_TABLE, &body) ||
           object_find(candidate, MESSAGE_LINK_INFO, &body);
}

seaheat_status group_links(parser *p, object *group, link_list *result)
{
    *result = (link_list){0};
    if (!is_group(group)) {
        return CORRUPT(p, what, group->address);
    }
    cursor table;
    if (object_find(group, MESSAGE_SYMBOL_TABLE, &table)) {
        return read_symbol_table(p, table, result);
    }
    TRY(add_dense_messages(p, group, MESSAGE_LINK));
    for (size_t i = 0; i < group->count; i++) {
        if (group->messages[i].kind == MESSAGE_LINK) {
            TRY(read_link(p, group->messages[i].body, result));
        }
    }
    return SEAHEAT_OK;
}
