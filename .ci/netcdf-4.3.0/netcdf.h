/* conda-forge's oldest netCDF is 4.4. This hides what came after 4.3.0, which clusters still have,
 * so that using any of it without a feature test fails to compile. */
#pragma GCC system_header
#include_next <netcdf.h>

#undef NC_HAVE_INQ_FORMAT_EXTENDED
#undef NC_HAVE_META_H
#undef NC_HAVE_RENAME_GRP

#undef NC_64BIT_DATA
#undef NC_CDF5
#undef NC_INMEMORY

#undef NC_FORMAT_64BIT_DATA
#undef NC_FORMAT_64BIT_OFFSET
#undef NC_FORMAT_CDF5
#undef NC_FORMAT_64BIT
#define NC_FORMAT_64BIT 2

#undef NC_EACCESS
#undef NC_EAUTH
#undef NC_ECANTEXTEND
#undef NC_ECANTREMOVE
#undef NC_EMPI
#undef NC_ENOTFOUND

#pragma GCC poison nc_finalize nc_inq_format_extended nc_open_mem nc_rename_grp
#pragma GCC poison NETCDF_MEM_H NETCDF_META_H
