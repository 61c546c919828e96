/* What a run says about tokens that cannot move, and merge keys that read more than a token's own values. */
#include "tests/gn/script/scripts.h"

#include <stdio.h>

enum { A, B };

/** The token t waits in a for the predicate. */
static const char *reason_for(const char *predicate, const char *code)
{
    static char reason[512];
    char xml[2048];
    snprintf(xml, sizeof xml,
             "<gn><params><param name='limit' value='5'/></params>"
             "<places><place id='a'/><place id='b'/><place id='apart'/></places><transitions><transition id='Z'>"
             "<inputs><input ref='a'/></inputs><outputs><output ref='b'/></outputs><predicates default='%s'/>"
             "</transition></transitions><tokens><token id='t' host='a'><char name='x' type='double'>3</char>"
             "<char name='word' type='string'>hi</char></token><token id='u' host='apart'/></tokens>"
             "<functions>%s</functions></gn>",
             predicate, code);
    script_outcome outcome = run_model_text(xml, NULL);
    EXPECT_TEXT(outcome.errors, "");
    REQUIRE(outcome.sim != NULL);
    EXPECT_EQUAL(gn_sim_stuck_count(outcome.sim), 2);
    gn_token_obstacle(outcome.sim, gn_sim_first_token(outcome.sim, 2), reason, sizeof reason);
    EXPECT_CONTAINS(reason, "no transition feeds it");
    gn_token_obstacle(outcome.sim, gn_sim_first_token(outcome.sim, A), reason, sizeof reason);
    return reason;
}

static void a_false_predicate_is_shown_with_its_values(void)
{
    EXPECT_TEXT(reason_for("token.x > limit", ""),
                "no predicate of transition 'Z' holds for it: `token.x > limit` is false, with token.x = 3, limit = 5");
    EXPECT_CONTAINS(reason_for("mayGo", "let door = {open: false}; function other(t) { return t.x }\n"
                                        "function mayGo(t) { return door.open || t.word == 'go' }"),
                    "`mayGo` is false, with door.open = false, token.word = \"hi\"");
    EXPECT_CONTAINS(reason_for("gn.places.apart.tokens.length == 0", ""), "with apart.tokens.length = 1");
}

static gn_sim *run_merges(const char *entry, const char *key, const char *code, int tokens)
{
    char xml[2048];
    snprintf(xml, sizeof xml,
             "<gn clock='event' charOnEntry='true'><places><place id='a' char='%s'/>"
             "<place id='b' keep='true' merge='true' mergeKey='%s'/></places><transitions><transition id='Z'>"
             "<inputs><input ref='a'/></inputs><outputs><output ref='b'/></outputs><predicates default='true'/>"
             "</transition></transitions><tokens><generator id='g' host='a' interval='1' count='%d'/></tokens>"
             "<functions>let k = 0; %s</functions></gn>",
             entry, key, tokens, code);
    script_outcome outcome = run_model_text(xml, NULL);
    EXPECT_TEXT(outcome.errors, "");
    REQUIRE(outcome.sim != NULL);
    return outcome.sim;
}

static void a_key_follows_writes_to_what_it_read(void)
{
    /* The fourth token renumbers the first, which is in the index by then, and so merges into it. */
    gn_sim *sim =
        run_merges("token.order = {no: k++}; if (k == 4) gn.places.b.tokens[0].order.no = 3", "token.order.no", "", 5);
    EXPECT_EQUAL(gn_sim_token_count(sim, B), 4);
    sim = run_merges("token.n = k++; if (k == 4) names[1] = 8", "names[token.n]", "let names = [5, 6, 7, 8, 6]", 5);
    EXPECT_EQUAL(gn_sim_token_count(sim, B), 4);
}

int main(void)
{
    return RUN_TESTS(TEST(a_false_predicate_is_shown_with_its_values), TEST(a_key_follows_writes_to_what_it_read));
}
