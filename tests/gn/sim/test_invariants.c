/* The check of the engine's invariants notices a state that has been spoiled. */
#include "gn/sim/invariants.h"
#include "gn/sim/state.h"
#include "nets.h"

enum { A, B };

static void miscount(gn_sim *sim)
{
    sim->population++;
}

static void lose_a_waiter(gn_sim *sim)
{
    sim->places[A].waits[0].place = NULL;
}

static void lose_a_hold(gn_sim *sim)
{
    gni_place_first_token(&sim->places[B])->due++;
}

/* One token is held in b, which is full, and two wait in a. */
static void expect_caught(void (*spoil)(gn_sim *), const char *invariant)
{
    static const double delay = 10;
    line_spec spec = line_defaults(GN_CLOCK_STEPPED, 3);
    spec.places[B].capacity = 1;
    spec.places[B].delay = constant_measure(&delay);
    gn_sim *sim = start_run(build_line(&spec), NULL);
    gn_error error;
    gni_sim_check_every_step(sim);
    REQUIRE(gn_sim_advance(sim, 5, &error) == GN_OK);
    spoil(sim);
    EXPECT_EQUAL(gni_sim_tick(sim, &error), GN_ERR_RUN);
    EXPECT_CONTAINS(error.message, invariant);
    discard_run(sim);
}

static void a_broken_invariant_fails_the_run(void)
{
    expect_caught(miscount, "the run counts the tokens of its places");
    expect_caught(lose_a_waiter, "waits for what blocks it");
    expect_caught(lose_a_hold, "the end of a hold is in the agenda");
}

int main(void)
{
    return RUN_TESTS(TEST(a_broken_invariant_fails_the_run));
}
