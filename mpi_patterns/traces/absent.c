/* What stands in for the readers whose libraries the build did not find. */
#include "base/error.h"
#include "mpi_patterns/traces/anchor.h"
#include "mpi_patterns/traces/kernels.h"

#ifndef GNET_YAJL_FILE
gn_status gnmpii_read_kineto(gnmpii_kernels *kernels, gnmpii_kineto_file *file, gn_error *error)
{
    (void)kernels;
    return gni_fail_at(error, GN_ERR_FILE, (gn_origin){.file = file->path},
                       "PyTorch traces need zlib and YAJL (Debian: zlib1g-dev libyajl-dev); install them, and build "
                       "gnet again");
}
#endif

#ifndef GNET_OTF2_FILE
gn_status gnmpii_read_otf2_anchor(const char *anchor, gnmpi_recording **out, gn_error *error)
{
    *out = NULL;
    return gni_fail_at(error, GN_ERR_FILE, (gn_origin){.file = anchor},
                       "OTF2 traces need libotf2 3 (Debian: libopen-trace-format2-dev); install it, and build gnet "
                       "again");
}
#endif
