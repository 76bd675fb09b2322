/* Dense storage: the fractal heap that holds an object's links or attributes once they are many. */
#ifndef SEAHEAT_STORAGE_HDF5_DENSE_H
#define SEAHEAT_STORAGE_HDF5_DENSE_H

#include "storage/hdf5/object.h"

/* Adds the object's dense messages of one `kind`, MESSAGE_LINK or MESSAGE_ATTRIBUTE, to those of
 * its header. */
seaheat_status add_dense_messages(parser *p, object *owner, message_kind kind);

#endif
