#include "mpi_patterns/collectives/algorithms.h"

/* The ranks that take part, numbered from the root. Each of the first `pairs` members also stands for the rank after
 * it, which sits out. */
typedef struct team {
    int me, size, pairs;
    bool is_mirrored; /* Members are numbered with their bits reversed. */
} team;

enum { SITS_OUT = -1 };

static team everyone(const gnmpii_exchange *x)
{
    return (team){.me = gnmpii_wrap(x->me - x->root, x->size), .size = x->size};
}

static team power_of_two(const gnmpii_exchange *x)
{
    int place = everyone(x).me, size = gnmpii_highest_bit(x->size), pairs = x->size - size;
    return (team){place >= 2 * pairs ? place - pairs : place % 2 == 0 ? place / 2 : SITS_OUT, size, .pairs = pairs};
}

static int mirror(team t, int member)
{
    if (!t.is_mirrored)
        return member;
    int reversed = 0;
    for (int bit = 1; bit < t.size; bit *= 2)
        reversed = 2 * reversed + ((member & bit) != 0);
    return reversed;
}

static int place_of(team t, int member)
{
    return member + (member < t.pairs ? member : t.pairs);
}

static int rank_of(const gnmpii_exchange *x, team t, int member)
{
    return gnmpii_wrap(place_of(t, mirror(t, member)) + x->root, x->size);
}

/* The share of up to `count` members from `first`, in a buffer with a block for each member or for each rank. */
static gnmpii_blocks share_of(const gnmpii_exchange *x, team t, int first, int count)
{
    int end = first + count < t.size ? first + count : t.size;
    if (x->block_count != x->size || t.is_mirrored)
        return (gnmpii_blocks){.first = first, .count = end - first};
    return (gnmpii_blocks){.first = rank_of(x, t, first), .count = place_of(t, end) - place_of(t, first)};
}

/* Trees for the whole vector. */

enum { MOST_CHILDREN = 48 };

/* A rank's neighbours in a tree, by their distance from it. Its children are in the order in which it sends to them. */
typedef struct branch {
    int to_parent; /* 0 at the root. */
    int child_count, to_child[MOST_CHILDREN];
} branch;

static void add_child(branch *own, team t, int distance)
{
    if (t.me + distance < t.size)
        own->to_child[own->child_count++] = distance;
}

/* A member's children lie 2^k further on, for each 2^k greater than it. */
static void grow_nearest_first(branch *own, team t)
{
    own->to_parent = t.me > 0 ? gnmpii_highest_bit(t.me) : 0;
    own->child_count = 0;
    for (int distance = t.me > 0 ? 2 * own->to_parent : 1; distance < t.size; distance *= 2)
        add_child(own, t, distance);
}

/* A subtree is a run of members. One's parent is its number without the lowest digit that is not 0. */
static void grow_farthest_first(branch *own, team t, int radix)
{
    int span = 1;
    while (span < t.size && t.me % (span * radix) == 0)
        span *= radix;
    own->to_parent = t.me % (span * radix);
    own->child_count = 0;
    while ((span /= radix) > 0)
        for (int digit = 1; digit < radix; digit++)
            add_child(own, t, digit * span);
}

/* Level after level. The first children of a level come before all its second ones. */
static void grow_binary(branch *own, team t)
{
    int width = gnmpii_highest_bit(t.me + 1);
    own->to_parent = t.me + 1 - width < width / 2 ? width / 2 : t.me > 0 ? width : 0;
    own->child_count = 0;
    add_child(own, t, width);
    add_child(own, t, 2 * width);
}

static void pass_down(gnmpii_exchange *x, const branch *own)
{
    if (own->to_parent > 0)
        gnmpii_receive(x, x->me - own->to_parent, gnmpii_all_blocks(x), GNMPII_STORE);
    gnmpii_end_round(x);
    for (int i = 0; i < own->child_count; i++)
        gnmpii_send(x, x->me + own->to_child[i], gnmpii_all_blocks(x));
    gnmpii_end_round(x);
}

static void pass_up(gnmpii_exchange *x, const branch *own)
{
    for (int i = 0; i < own->child_count; i++)
        gnmpii_receive(x, x->me + own->to_child[i], gnmpii_all_blocks(x), GNMPII_COMBINE);
    gnmpii_end_round(x);
    if (own->to_parent > 0)
        gnmpii_send(x, x->me - own->to_parent, gnmpii_all_blocks(x));
    gnmpii_end_round(x);
}

void gnmpii_bcast_binomial(gnmpii_exchange *x)
{
    branch own;
    if (x->library == GNMPII_LIBRARY_MPICH)
        grow_farthest_first(&own, everyone(x), 2);
    else
        grow_nearest_first(&own, everyone(x));
    pass_down(x, &own);
}

void gnmpii_reduce_binomial(gnmpii_exchange *x)
{
    branch own;
    if (x->library != GNMPII_LIBRARY_UNKNOWN)
        grow_farthest_first(&own, everyone(x), 2);
    else
        grow_nearest_first(&own, everyone(x));
    pass_up(x, &own);
}

void gnmpii_bcast_4nomial(gnmpii_exchange *x)
{
    branch own;
    grow_farthest_first(&own, everyone(x), 4);
    pass_down(x, &own);
}

void gnmpii_bcast_binary(gnmpii_exchange *x)
{
    branch own;
    grow_binary(&own, everyone(x));
    pass_down(x, &own);
}

void gnmpii_reduce_binary(gnmpii_exchange *x)
{
    branch own;
    grow_binary(&own, everyone(x));
    pass_up(x, &own);
}

void gnmpii_allreduce_binomial(gnmpii_exchange *x)
{
    gnmpii_reduce_binomial(x);
    gnmpii_bcast_binomial(x);
}

/* Binomial trees for shares. Here a subtree is a run of members, so that its shares are adjacent. */

static int subtree_span(team t)
{
    return t.me == 0 ? 2 * gnmpii_highest_bit(t.size) : t.me & -t.me;
}

static void gather(gnmpii_exchange *x, team t)
{
    int span = subtree_span(t);
    for (int distance = 1; distance < span && t.me + distance < t.size; distance *= 2)
        gnmpii_receive(x, rank_of(x, t, t.me + distance), share_of(x, t, t.me + distance, distance), GNMPII_STORE);
    gnmpii_end_round(x);
    if (t.me > 0)
        gnmpii_send(x, rank_of(x, t, t.me - span), share_of(x, t, t.me, span));
    gnmpii_end_round(x);
}

void gnmpii_gather_binomial(gnmpii_exchange *x)
{
    gather(x, everyone(x));
}

void gnmpii_scatter_binomial(gnmpii_exchange *x)
{
    team t = everyone(x);
    int span = subtree_span(t);
    if (t.me > 0)
        gnmpii_receive(x, x->me - span, share_of(x, t, t.me, span), GNMPII_STORE);
    gnmpii_end_round(x);
    for (int distance = span / 2; distance > 0; distance /= 2)
        if (t.me + distance < t.size)
            gnmpii_send(x, x->me + distance, share_of(x, t, t.me + distance, distance));
    gnmpii_end_round(x);
}

void gnmpii_bcast_scatter_allgather(gnmpii_exchange *x)
{
    gnmpii_cut(x, x->size);
    gnmpii_scatter_binomial(x);
    gnmpii_allgather_ring(x);
}

/* Butterflies. A rank that sits out hands its data to its pair first, and gets its result from it last. */

static void hand_in(gnmpii_exchange *x, team t, gnmpii_blocks blocks, gnmpii_effect effect)
{
    if (t.me == SITS_OUT)
        gnmpii_send(x, x->me - 1, blocks);
    else if (t.me < t.pairs)
        gnmpii_receive(x, x->me + 1, blocks, effect);
    gnmpii_end_round(x);
}

static void hand_back(gnmpii_exchange *x, team t, gnmpii_blocks blocks)
{
    if (t.me == SITS_OUT)
        gnmpii_receive(x, x->me - 1, blocks, GNMPII_STORE);
    else if (t.me < t.pairs)
        gnmpii_send(x, x->me + 1, blocks);
    gnmpii_end_round(x);
}

/* The block of the rank in this pair that sits out. */
static gnmpii_blocks absent_block(const gnmpii_exchange *x, team t)
{
    return gnmpii_block(x, t.me == SITS_OUT ? x->me : x->me + 1);
}

/* Leaves each member with its own share, reduced. */
static void halve(gnmpii_exchange *x, team t)
{
    for (int distance = t.size / 2; distance > 0 && t.me != SITS_OUT; distance /= 2) {
        int partner = t.me ^ distance, peer = rank_of(x, t, partner);
        gnmpii_send_and_receive(x, peer, share_of(x, t, partner & -distance, distance), peer,
                                share_of(x, t, t.me & -distance, distance), GNMPII_COMBINE);
    }
}

/* Leaves each member with all shares. */
static void redouble(gnmpii_exchange *x, team t)
{
    for (int distance = 1; distance < t.size && t.me != SITS_OUT; distance *= 2) {
        int partner = t.me ^ distance, peer = rank_of(x, t, partner);
        gnmpii_send_and_receive(x, peer, share_of(x, t, t.me & -distance, distance), peer,
                                share_of(x, t, partner & -distance, distance), GNMPII_STORE);
    }
}

void gnmpii_allreduce_doubling(gnmpii_exchange *x)
{
    team t = power_of_two(x);
    gnmpii_blocks all = gnmpii_all_blocks(x);
    hand_in(x, t, all, GNMPII_COMBINE);
    for (int distance = 1; distance < t.size && t.me != SITS_OUT; distance *= 2) {
        int peer = rank_of(x, t, t.me ^ distance);
        gnmpii_send_and_receive(x, peer, all, peer, all, GNMPII_COMBINE);
    }
    hand_back(x, t, all);
}

void gnmpii_allgather_doubling(gnmpii_exchange *x)
{
    team t = power_of_two(x);
    gnmpii_blocks absent = absent_block(x, t);
    hand_in(x, t, absent, GNMPII_STORE);
    redouble(x, t);
    hand_back(x, t, (gnmpii_blocks){.first = gnmpii_wrap(absent.first + 1, x->size), .count = x->size - 1});
}

void gnmpii_reduce_scatter_halving(gnmpii_exchange *x)
{
    team t = power_of_two(x);
    hand_in(x, t, gnmpii_all_blocks(x), GNMPII_COMBINE);
    halve(x, t);
    hand_back(x, t, absent_block(x, t));
}

void gnmpii_bcast_scatter_doubling(gnmpii_exchange *x)
{
    gnmpii_cut(x, x->size);
    gnmpii_scatter_binomial(x);
    gnmpii_allgather_doubling(x);
}

/* The two of a pair each reduce one half, before the one that sits out hands its half in. */
static void hand_in_by_halves(gnmpii_exchange *x, team t)
{
    gnmpii_blocks lower = {.count = t.size / 2}, upper = {.first = t.size / 2, .count = t.size / 2};
    if (t.me == SITS_OUT)
        gnmpii_send_and_receive(x, x->me - 1, lower, x->me - 1, upper, GNMPII_COMBINE);
    else if (t.me < t.pairs)
        gnmpii_send_and_receive(x, x->me + 1, upper, x->me + 1, lower, GNMPII_COMBINE);
    hand_in(x, t, upper, GNMPII_STORE);
}

/* The first half of Rabenseifner's algorithms. The libraries send the largest shares to the nearest ranks. */
static team reduce_into_shares(gnmpii_exchange *x)
{
    team t = power_of_two(x);
    gnmpii_cut(x, t.size);
    if (x->library == GNMPII_LIBRARY_OPEN_MPI)
        hand_in_by_halves(x, t);
    else
        hand_in(x, t, gnmpii_all_blocks(x), GNMPII_COMBINE);
    t.is_mirrored = x->library != GNMPII_LIBRARY_UNKNOWN && t.me != SITS_OUT;
    t.me = mirror(t, t.me);
    halve(x, t);
    return t;
}

void gnmpii_allreduce_rabenseifner(gnmpii_exchange *x)
{
    redouble(x, reduce_into_shares(x));
    hand_back(x, power_of_two(x), gnmpii_all_blocks(x));
}

void gnmpii_reduce_rabenseifner(gnmpii_exchange *x)
{
    team t = reduce_into_shares(x);
    if (t.me != SITS_OUT)
        gather(x, t);
}
