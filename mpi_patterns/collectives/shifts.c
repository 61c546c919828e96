#include "mpi_patterns/collectives/algorithms.h"

/* A rank may hear of another twice, so this suits a barrier but not a sum. */
void gnmpii_barrier_dissemination(gnmpii_exchange *x)
{
    gnmpii_blocks all = gnmpii_all_blocks(x);
    for (int distance = 1; distance < x->size; distance *= 2)
        gnmpii_send_and_receive(x, x->me + distance, all, x->me - distance, all, GNMPII_COMBINE);
}

void gnmpii_allgather_bruck(gnmpii_exchange *x)
{
    for (int distance = 1; distance < x->size; distance *= 2) {
        int count = distance < x->size - distance ? distance : x->size - distance;
        int from = gnmpii_wrap(x->me + distance, x->size);
        gnmpii_send_and_receive(x, x->me - distance, (gnmpii_blocks){.first = x->me, .count = count}, from,
                                (gnmpii_blocks){.first = from, .count = count}, GNMPII_STORE);
    }
}

/* Block j has j ranks to travel, and does so one binary digit at a time. */
void gnmpii_alltoall_bruck(gnmpii_exchange *x)
{
    for (int distance = 1; distance < x->size; distance *= 2) {
        gnmpii_blocks moving = {.count = x->size, .bit = distance};
        gnmpii_send_and_receive(x, x->me + distance, moving, x->me - distance, moving, GNMPII_STORE);
    }
}

void gnmpii_scan_doubling(gnmpii_exchange *x)
{
    for (int distance = 1; distance < x->size; distance *= 2) {
        if (x->me + distance < x->size)
            gnmpii_send(x, x->me + distance, gnmpii_all_blocks(x));
        if (x->me >= distance)
            gnmpii_receive(x, x->me - distance, gnmpii_all_blocks(x), GNMPII_PREPEND);
        gnmpii_end_round(x);
    }
}
