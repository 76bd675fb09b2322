/* Where an HDF5 file begins. */
#ifndef SEAHEAT_STORAGE_HDF5_SUPERBLOCK_H
#define SEAHEAT_STORAGE_HDF5_SUPERBLOCK_H

#include "storage/parser.h"

/* NO_ADDRESS in a file that is not HDF5. */
seaheat_status find_superblock(parser *p, uint64_t *start);

/* The address of the root group, in a file that has a superblock. */
seaheat_status find_root(parser *p, uint64_t *root);

#endif
