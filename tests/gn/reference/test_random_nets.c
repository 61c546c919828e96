/* The engine sleeps and skips; the reference stepper does neither. On random nets they must agree in everything.
 *
 * GNET_SEEDS=FIRST-LAST runs other nets than the usual ones, and GNET_SEEDS=N just one of each kind. The first net
 * on which they differ is printed as XGN. */
#include "stepper.h"

#include "gn/script/quickjs/engine.h"
#include "tests/harness.h"

#include <stdio.h>
#include <string.h>

enum { USUAL_NETS = 1500, MOST_REPORTS = 10 };

#define NAME(situation) #situation,
static const char *const situation_names[] = {REF_SITUATIONS(NAME)};

/** In how many nets each thing occurred. */
typedef struct tally {
    unsigned nets, differences;
    unsigned situations[REF_SITUATION_COUNT], ops[REF_THEN + 1], stops[2][GN_STOP_FAILED + 1];
} tally;

static void report(const ref_family *family, const gni_text *difference, bool in_full)
{
    const char *text = gni_text_string(difference);
    printf("\nseed %llu: %.*s", (unsigned long long)family->nets[0].seed,
           (int)(in_full ? strlen(text) : strcspn(text, "\n")), text);
    if (!in_full)
        return;
    gni_text xml = {0};
    for (int i = 0; i < family->count; i++) {
        gni_text_printf(&xml, "<!-- " REF_FILE_NAME " -->\n", i);
        ref_write_xgn(&xml, &family->nets[i]);
    }
    fputs(gni_text_string(&xml), stdout);
    free(xml.items);
}

static void check_net(const ref_family *family, tally *t)
{
    const ref_model *model = &family->nets[0];
    ref_outcome expected = {0}, actual = {0};
    ref_coverage coverage = {0};
    ref_run_stepper(model, false, &expected, &coverage);
    ref_run_engine(family, false, &expected, &actual);
    if (expected.stop == GN_STOP_HORIZON && actual.stop == GN_STOP_QUIESCENT) {
        ref_outcome_free(&expected);
        expected = (ref_outcome){0};
        ref_run_stepper(model, true, &expected, &coverage);
    }

    /* Checking keeps the engine off its fastest path, so it gets a run of its own. */
    ref_outcome checked = {0};
    ref_run_engine(family, true, &expected, &checked);
    gni_text difference = {0};
    if (strstr(checked.error.message, "invariant") != NULL)
        gni_text_printf(&difference, "%s\n", checked.error.message);
    if ((difference.count > 0 || ref_outcomes_differ(model, &expected, &actual, &difference)) &&
        t->differences++ < MOST_REPORTS)
        report(family, &difference, t->differences == 1);
    t->nets++;
    t->stops[model->clock][expected.stop]++;
    for (int i = 0; i < REF_SITUATION_COUNT; i++)
        t->situations[i] += coverage.situations[i];
    for (int op = 0; op <= REF_THEN; op++)
        t->ops[op] += coverage.ops >> op & 1;
    free(difference.items);
    ref_outcome_free(&expected);
    ref_outcome_free(&actual);
    ref_outcome_free(&checked);
}

static void expect_often(const tally *t, unsigned nets, const char *what, int which)
{
    bool often = nets * 500 >= t->nets;
    if (!often)
        printf("\n%s (%d) occurs in only %u of %u nets", what, which, nets, t->nets);
    CU_ASSERT(often);
}

static bool can_express(ref_binding binding, ref_op op)
{
    if (op == REF_GLOBAL || op == REF_CELL || op == REF_SET_GLOBAL || op == REF_SET_CELL)
        return binding != REF_C_READS_RUN;
    return op != REF_RELOCATE || binding == REF_JAVASCRIPT;
}

static void expect_coverage(const tally *t, ref_binding binding)
{
    for (int i = 0; i < REF_SITUATION_COUNT; i++)
        expect_often(t, t->situations[i], situation_names[i], i);
    for (int op = 0; op <= REF_THEN; op++)
        if (can_express(binding, op))
            expect_often(t, t->ops[op], "an operation", op);
    for (int clock = GN_CLOCK_STEPPED; clock <= GN_CLOCK_EVENT; clock++) {
        for (int stop = GN_STOP_QUIESCENT; stop <= GN_STOP_CONDITION; stop++)
            expect_often(t, t->stops[clock][stop], gn_stop_name(stop), clock);
        /* Runs that fail or are cut short have only their traces compared. */
        CU_ASSERT((t->stops[clock][GN_RUNNING] + t->stops[clock][GN_STOP_FAILED]) * 8 < t->nets);
    }
}

static void check_nets(ref_binding binding, gn_engine engine)
{
    uint64_t first = 1, last = engine == GN_ENGINE_QUICKJS ? USUAL_NETS / 3 : USUAL_NETS;
    const char *seeds = getenv("GNET_SEEDS");
    if (seeds != NULL) {
        char *rest;
        first = strtoull(seeds, &rest, 10);
        last = *rest == '-' ? strtoull(rest + 1, NULL, 10) : first;
    }
    REQUIRE(first <= last);
    ref_family *family = malloc(sizeof *family);
    REQUIRE(family != NULL);
    tally t = {0};
    for (uint64_t seed = first; seed <= last; seed++) {
        ref_random_family(family, seed, binding, engine);
        check_net(family, &t);
    }
    free(family);
    EXPECT_EQUAL(t.differences, 0);
    if (t.nets >= USUAL_NETS)
        expect_coverage(&t, binding);
}

static void c_functions_that_may_read_anything(void)
{
    check_nets(REF_C_READS_ANYTHING, GN_ENGINE_SUBSET);
}

static void c_functions_that_read_only_the_run(void)
{
    check_nets(REF_C_READS_RUN, GN_ENGINE_SUBSET);
}

static void javascript_functions(void)
{
    check_nets(REF_JAVASCRIPT, GN_ENGINE_SUBSET);
}

static void javascript_functions_in_quickjs(void)
{
    if (gni_js_available())
        check_nets(REF_JAVASCRIPT, GN_ENGINE_QUICKJS);
}

int main(void)
{
    return RUN_TESTS(TEST(c_functions_that_may_read_anything), TEST(c_functions_that_read_only_the_run),
                     TEST(javascript_functions), TEST(javascript_functions_in_quickjs));
}
