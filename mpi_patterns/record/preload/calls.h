/* Every MPI function that is recorded. Its includer defines CALL(name, describer, detail, roles, is_large).
 *
 * The describer makes the call and notes what it did; the detail is for it to read. `roles` has a letter for each
 * argument, or '-' for one that is only passed on:
 *
 *   going out  b buffer   n count   v counts   t type   w types   p destination, root or target   g tag
 *   coming in             N count   V counts   T type   W types   P source                        G tag
 *   objects    c communicator   x window   u group   o operation   l label
 *   by address C communicator   X window   m message   r new request   q new persistent request
 *   completing R requests   k their number   f flag   i index, or indices   d number done   s status   S statuses
 *
 * The Fortran bindings of both libraries call these C functions, by one of their two names, so they need no rows. */

/* clang-format off */
#define ONE(name, describer, detail, roles) CALL(name, describer, detail, roles, false)
/* MPI 4 adds a form with large counts to most calls, and a persistent form to each collective. */
#define BOTH(name, describer, detail, roles) \
    ONE(name, describer, detail, roles) CALL(name##_c, describer, detail, roles, true)
#define FORMS(ROW, name, started, describer, detail, roles, info) \
    ROW(name, describer, detail, roles) ROW(started, describer, detail, roles "r") \
    ROW(name##_init, describer, detail, roles info "q")
#define SENDS(name, started, mode) FORMS(BOTH, name, started, rec_exchange, mode, "-ntpgc", "")
#define COLLECTIVE(name, started, kind, roles) FORMS(BOTH, name, started, rec_collective, GNMPI_##kind, roles, "-")
#define NEIGHBOURLY(name, roles) FORMS(BOTH, Neighbor_##name, Ineighbor_##name, rec_neighbourly, 0, roles, "-")
#define UNMODELLED(ROW, name) ROW(name, rec_time, GNMPII_CALL_UNMODELLED, "")
#define FILE_ACCESS(suffix) \
    UNMODELLED(BOTH, File_read##suffix) UNMODELLED(BOTH, File_write##suffix) \
    UNMODELLED(BOTH, File_iread##suffix) UNMODELLED(BOTH, File_iwrite##suffix)
#define SPLIT_ACCESS(suffix) \
    UNMODELLED(BOTH, File_read##suffix##_begin) UNMODELLED(ONE, File_read##suffix##_end) \
    UNMODELLED(BOTH, File_write##suffix##_begin) UNMODELLED(ONE, File_write##suffix##_end)

ONE(Init, rec_initialise, 0, "--")
ONE(Init_thread, rec_initialise, 0, "----")
ONE(Session_init, rec_initialise, REC_SESSION, "---")
ONE(Finalize, rec_finalise, 0, "")
ONE(Session_finalize, rec_finalise, REC_SESSION, "-")

/* From point to point */
SENDS(Send, Isend, 0)
SENDS(Rsend, Irsend, 0)
SENDS(Ssend, Issend, GNMPII_SYNCHRONOUS)
SENDS(Bsend, Ibsend, GNMPII_BUFFERED)
BOTH(Recv, rec_exchange, 0, "---PGcs")
BOTH(Irecv, rec_exchange, 0, "---PGcr")
BOTH(Recv_init, rec_exchange, 0, "---PGcq")
BOTH(Sendrecv, rec_exchange, 0, "-ntpg---PGcs")
BOTH(Isendrecv, rec_exchange, 0, "-ntpg---PGcr")
BOTH(Sendrecv_replace, rec_exchange, 0, "-ntpgPGcs")
BOTH(Isendrecv_replace, rec_exchange, 0, "-ntpgPGcr")
ONE(Probe, rec_probe, 0, "--cs")
ONE(Iprobe, rec_probe, 0, "--cfs")
ONE(Mprobe, rec_probe, 0, "--cms")
ONE(Improbe, rec_probe, 0, "--cfms")
BOTH(Mrecv, rec_receive_matched, 0, "---ms")
BOTH(Imrecv, rec_receive_matched, 0, "---mr")
BOTH(Buffer_detach, rec_time, GNMPII_CALL_DRAIN, "--")
BOTH(Comm_detach_buffer, rec_time, GNMPII_CALL_DRAIN, "---")
BOTH(Session_detach_buffer, rec_time, GNMPII_CALL_DRAIN, "---")
ONE(Buffer_flush, rec_time, GNMPII_CALL_DRAIN, "")
ONE(Comm_flush_buffer, rec_time, GNMPII_CALL_DRAIN, "-")
ONE(Session_flush_buffer, rec_time, GNMPII_CALL_DRAIN, "-")

/* Requests */
ONE(Start, rec_start, 0, "R")
ONE(Startall, rec_start, 0, "kR")
ONE(Wait, rec_complete, 0, "Rs")
ONE(Test, rec_complete, 0, "Rfs")
ONE(Waitany, rec_complete, 0, "kRis")
ONE(Testany, rec_complete, 0, "kRifs")
ONE(Waitall, rec_complete, 0, "kRS")
ONE(Testall, rec_complete, 0, "kRfS")
ONE(Waitsome, rec_complete, 0, "kRdiS")
ONE(Testsome, rec_complete, 0, "kRdiS")
ONE(Request_get_status, rec_inspect, 0, "-fs")
ONE(Cancel, rec_cancel, 0, "R")
ONE(Request_free, rec_free_request, 0, "R")

/* Collectives */
FORMS(ONE, Barrier, Ibarrier, rec_collective, GNMPI_BARRIER, "c", "-")
COLLECTIVE(Bcast, Ibcast, BCAST, "-NTpc")
COLLECTIVE(Reduce, Ireduce, REDUCE, "--NTopc")
COLLECTIVE(Allreduce, Iallreduce, ALLREDUCE, "--NToc")
COLLECTIVE(Scan, Iscan, SCAN, "--NToc")
COLLECTIVE(Exscan, Iexscan, EXSCAN, "--NToc")
COLLECTIVE(Reduce_scatter_block, Ireduce_scatter_block, REDUCE_SCATTER, "--NToc")
COLLECTIVE(Reduce_scatter, Ireduce_scatter, REDUCE_SCATTER, "--VToc")
COLLECTIVE(Gather, Igather, GATHER, "-nt-NTpc")
COLLECTIVE(Gatherv, Igatherv, GATHERV, "-nt-V-Tpc")
COLLECTIVE(Scatter, Iscatter, SCATTER, "-nt-NTpc")
COLLECTIVE(Scatterv, Iscatterv, SCATTERV, "-v-t-NTpc")
COLLECTIVE(Allgather, Iallgather, ALLGATHER, "----NTc")
COLLECTIVE(Allgatherv, Iallgatherv, ALLGATHERV, "----V-Tc")
COLLECTIVE(Alltoall, Ialltoall, ALLTOALL, "----NTc")
COLLECTIVE(Alltoallv, Ialltoallv, ALLTOALLV, "bv-t-V-Tc")
COLLECTIVE(Alltoallw, Ialltoallw, ALLTOALLV, "bv-w-V-Wc")
NEIGHBOURLY(allgather, "-nt---c")
NEIGHBOURLY(allgatherv, "-nt----c")
NEIGHBOURLY(alltoall, "-nt---c")
NEIGHBOURLY(alltoallv, "-v-t----c")
NEIGHBOURLY(alltoallw, "-v-w----c")

/* Communicators */
ONE(Comm_dup, rec_make, 0, "cC")
ONE(Comm_dup_with_info, rec_make, 0, "c-C")
ONE(Comm_idup, rec_make, 0, "cCr")
ONE(Comm_idup_with_info, rec_make, 0, "c-Cr")
ONE(Comm_split, rec_make, 0, "c--C")
ONE(Comm_split_type, rec_make, 0, "c---C")
ONE(Comm_create, rec_make, 0, "c-C")
ONE(Comm_create_group, rec_make, REC_MEMBERS_ONLY, "c-gC")
ONE(Comm_create_from_group, rec_make, REC_MEMBERS_ONLY, "-l--C")
ONE(Intercomm_merge, rec_make, REC_MEMBERS_ONLY, "--C")
ONE(Cart_create, rec_make, 0, "c----C")
ONE(Cart_sub, rec_make, 0, "c-C")
ONE(Graph_create, rec_make, 0, "c----C")
ONE(Dist_graph_create, rec_make, 0, "c-------C")
ONE(Dist_graph_create_adjacent, rec_make, 0, "c--------C")
ONE(Comm_free, rec_free, GNMPII_CALL_LOCAL, "C")
ONE(Comm_disconnect, rec_free, GNMPII_CALL_WAITING, "C")

/* One-sided */
BOTH(Win_create, rec_make, 0, "----cX")
BOTH(Win_allocate, rec_make, 0, "---c-X")
BOTH(Win_allocate_shared, rec_make, 0, "---c-X")
ONE(Win_create_dynamic, rec_make, 0, "-cX")
ONE(Win_free, rec_free, GNMPII_CALL_LOCAL, "X")
BOTH(Put, rec_access, REC_PUTS, "-ntp---x")
BOTH(Rput, rec_access, REC_PUTS, "-ntp---xr")
BOTH(Get, rec_access, REC_GETS, "-NTp---x")
BOTH(Rget, rec_access, REC_GETS, "-NTp---xr")
BOTH(Accumulate, rec_access, REC_PUTS, "-ntp---ox")
BOTH(Raccumulate, rec_access, REC_PUTS, "-ntp---oxr")
BOTH(Get_accumulate, rec_access, REC_PUTS | REC_GETS, "-nt-NTp---ox")
BOTH(Rget_accumulate, rec_access, REC_PUTS | REC_GETS, "-nt-NTp---oxr")
ONE(Fetch_and_op, rec_access, REC_PUTS | REC_GETS | REC_ONE_ELEMENT, "--tp-ox")
ONE(Compare_and_swap, rec_access, REC_PUTS | REC_GETS | REC_ONE_ELEMENT, "---tp-x")
ONE(Win_fence, rec_fence, 0, "-x")
ONE(Win_post, rec_open_epoch, REC_EXPOSURE, "u-x")
ONE(Win_start, rec_open_epoch, REC_ACCESS, "u-x")
ONE(Win_complete, rec_close_epoch, REC_ACCESS, "x")
ONE(Win_wait, rec_close_epoch, REC_EXPOSURE, "x")
ONE(Win_test, rec_close_epoch, REC_EXPOSURE, "xf")
ONE(Win_lock, rec_time, GNMPII_CALL_WAITING, "----")
ONE(Win_lock_all, rec_time, GNMPII_CALL_WAITING, "--")
ONE(Win_unlock, rec_flush, 0, "px")
ONE(Win_flush, rec_flush, 0, "px")
ONE(Win_flush_local, rec_flush, 0, "px")
ONE(Win_unlock_all, rec_flush, 0, "x")
ONE(Win_flush_all, rec_flush, 0, "x")
ONE(Win_flush_local_all, rec_flush, 0, "x")

/* Calls that may block without a message */
ONE(Win_sync, rec_spin, GNMPII_CALL_WAITING, "-")
ONE(Comm_set_info, rec_time, GNMPII_CALL_WAITING, "--")
ONE(Win_set_info, rec_time, GNMPII_CALL_WAITING, "--")
ONE(Abort, rec_time, GNMPII_CALL_WAITING, "--")
ONE(Lookup_name, rec_time, GNMPII_CALL_WAITING, "---")

/* Files, other processes and partitioned messages are only timed and counted */
FILE_ACCESS() FILE_ACCESS(_at) FILE_ACCESS(_all) FILE_ACCESS(_at_all) FILE_ACCESS(_shared)
SPLIT_ACCESS(_all) SPLIT_ACCESS(_at_all) SPLIT_ACCESS(_ordered)
UNMODELLED(BOTH, File_read_ordered) UNMODELLED(BOTH, File_write_ordered) UNMODELLED(ONE, File_seek_shared)
UNMODELLED(ONE, File_open) UNMODELLED(ONE, File_close) UNMODELLED(ONE, File_sync) UNMODELLED(ONE, File_set_view)
UNMODELLED(ONE, File_set_size) UNMODELLED(ONE, File_preallocate) UNMODELLED(ONE, File_set_info)
UNMODELLED(ONE, File_set_atomicity) UNMODELLED(ONE, File_get_position_shared) UNMODELLED(ONE, File_delete)
UNMODELLED(ONE, Comm_spawn) UNMODELLED(ONE, Comm_spawn_multiple) UNMODELLED(ONE, Comm_accept)
UNMODELLED(ONE, Comm_connect) UNMODELLED(ONE, Comm_join) UNMODELLED(ONE, Intercomm_create)
UNMODELLED(ONE, Intercomm_create_from_groups)
UNMODELLED(ONE, Psend_init) UNMODELLED(ONE, Precv_init) UNMODELLED(ONE, Pready) UNMODELLED(ONE, Pready_range)
UNMODELLED(ONE, Pready_list) UNMODELLED(ONE, Parrived)
/* clang-format on */

#undef CALL
