/* OnlineGN's models: that tool's conventions, and what is said of a wrong file. */
#include "tests/gn/script/scripts.h"

#include "base/text.h"
#include "gn/script/quickjs/engine.h"
#include "tests/gnrun.h"

#include <stdio.h>
#include <string.h>

/* The four parts stand on lines 2 to 5, with ' for " outside the code. */
static script_outcome run_parts(const char *places, const char *transitions, const char *tokens, const char *functions)
{
    gni_text json = {0};
    gni_text_printf(&json, "{'genNetRaw': {\n'places': [%s],\n'transitions': [%s],\n'tokens': [%s]},\n'code': '",
                    places, transitions, tokens);
    for (size_t i = 0; i < json.count; i++)
        if (json.items[i] == '\'')
            json.items[i] = '"';
    gni_text_printf(&json, "this.globalObj = {%s}\"}", functions);
    script_outcome outcome = run_model_text(gni_text_string(&json), NULL);
    free(json.items);
    return outcome;
}

#define PLACES "{'id': 'a'}, {'id': 'b'}, {'id': 'x', 'capacity': 9}, {'id': 'y', 'capacity': 9}"
#define T_IN_A "{'id': 't', 'name': 'T', 'host': 'a', 'initialChars': {'deep': {'list': [0.30000000000000004, true]}}}"
#define U_IN_B "{'id': 'u', 'host': 'b'}"

static void the_automaton_accepts_the_words_that_end_in_ab(void)
{
    gnrun_result result = RUN_GNRUN(SOURCE_DIR "/examples/automaton.json", "--json");
    EXPECT_STATUS(result, 0);
    EXPECT_TEXT(result.err, "");
    EXPECT_TEXT(json_text(result.json, "stop"), "quiescent");
    EXPECT_EQUAL(json_number(result.json, "time"), 5);
    EXPECT_EQUAL(json_number(result.json, "places/accepted/tokens"), 1);
    EXPECT_CONTAINS(result.out, "{\"words\": [\"bab\", \"abab\"]}");
}

static void transitions_outrank_places_and_arcs_break_ties(void)
{
    EXPECT_TEXT(run_parts("{'id': 'a', 'priority': 5}, {'id': 'b'}, {'id': 'x'}, {'id': 'y'}",
                          "{'id': 'A', 'data': [{'source': 'a', 'target': 'x'}]},"
                          "{'id': 'B', 'priority': 2, 'data': [{'source': 'b', 'target': 'y'}]}",
                          T_IN_A "," U_IN_B, "")
                    .trace,
                "1 u>y 1 t>x ");
    EXPECT_TEXT(run_parts(PLACES,
                          "{'id': 'Z', 'data': [{'source': 'b', 'target': 'y'}, {'source': 'a', 'target': 'x'},"
                          "{'source': 'a', 'target': 'y'}, {'source': 'b', 'target': 'x'}]}",
                          T_IN_A "," U_IN_B, "")
                    .trace,
                "1 u>y 1 t>x ");
}

static void a_capacity_is_one_unless_given_and_does_not_stop_entry(void)
{
    const char *three = T_IN_A ", {'id': 'v', 'host': 'a'}, {'id': 'w', 'host': 'a', 'priority': 2}";
    EXPECT_TEXT(
        run_parts(PLACES, "{'id': 'Z', 'data': [{'source': 'a', 'target': 'x', 'capacity': 2}]}", three, "").trace,
        "1 w>x 1 t>x 2 v>x ");
    EXPECT_TEXT(
        run_parts(PLACES, "{'id': 'Z', 'data': [{'source': 'a', 'target': 'b', 'capacity': 0}]}", three, "").trace,
        "1 w>b ");
}

static void a_split_numbers_its_parts_and_gives_each_its_own_values(void)
{
    script_outcome outcome = run_parts(
        "{'id': 'a'}, {'id': 'x', 'charFunc': 'show'}, {'id': 'y', 'priority': 2, 'charFunc': 'show'}",
        "{'id': 'Z', 'splitFunction': 'yes', 'data': [{'source': 'a', 'target': 'x'}, {'source': 'a', 'target': 'y'}]}",
        T_IN_A,
        "yes: () => 1, show(t) { t.chars.deep.list.push(t.id); console.log(t.name, t.currentPositionsId, t.chars) }");
    EXPECT_TEXT(outcome.output, "T_0 y { deep: { list: [ 0.30000000000000004, true, 't_0' ] } }\n"
                                "T_1 x { deep: { list: [ 0.30000000000000004, true, 't_1' ] } }\n");
}

static void the_parts_of_a_split_have_copies_of_its_own_properties(void)
{
    script_outcome outcome =
        run_parts("{'id': 'a'}, {'id': 'x', 'charFunc': 'show'}, {'id': 'y', 'charFunc': 'show'}",
                  "{'id': 'Z', 'splitFunction': 'mark', 'data': [{'source': 'a', 'target': 'x'}, {'source': 'a', "
                  "'target': 'y'}]}",
                  T_IN_A, "mark: t => t.seen = [5], show(t) { t.seen.push(t.id); console.log(t.seen.join()) }");
    EXPECT_TEXT(outcome.output, "5,t_0\n5,t_1\n");
}

static void the_code_may_add_and_replace_tokens(void)
{
    script_outcome outcome = run_parts(
        "{'id': 'a'}, {'id': 'b'}, {'id': 'x', 'capacity': 2, 'charFunc': 'add'}, {'id': 'y', 'capacity': 9, "
        "'charFunc': 'show'}",
        "{'id': 'Z', 'data': [{'source': 'a', 'target': 'x'}]}, {'id': 'Y', 'data': [{'source': 'x', 'target': 'y', "
        "'capacity': 9}]}",
        T_IN_A "," U_IN_B,
        "mover: this.tokenMover, add() { var time = {id: 'n', name: 'N', chars: {k: 1}};"
        "this.mover.addTokenToPlace('x', time); time.chars.k++; this.mover.setTokensAtPlace('b', new Set()) },"
        "show(t) { console.log(t.id, t.name, t.chars.k, this.mover.tokens.size) }");
    EXPECT_TEXT(outcome.output, "t T undefined 2\nn N 2 2\n");
}

static void characteristic_functions_run_after_all_moves(void)
{
    EXPECT_TEXT(run_parts("{'id': 'a'}, {'id': 'b'}, {'id': 'x', 'charFunc': 'shut'}, {'id': 'y'}",
                          "{'id': 'Z', 'data': [{'source': 'a', 'target': 'x'}, {'source': 'b', 'target': 'y', "
                          "'predicate': 'isOpen'}]}",
                          T_IN_A "," U_IN_B,
                          "all: this.tokenMover.tokens, open: true, shut() { this.open = false },"
                          "isOpen() { return this.open && [...this.all].some(t => t.currentPositionsId == 'a') }")
                    .trace,
                "1 t>x 1 u>y ");
}

static void the_first_step_without_a_move_is_the_last(void)
{
    script_outcome outcome =
        run_parts(PLACES, "{'id': 'Z', 'data': [{'source': 'a', 'target': 'x', 'predicate': 'late'}]}", T_IN_A,
                  "tests: 0, late() { return ++this.tests > 1 }");
    EXPECT_TEXT(outcome.trace, "");
    CU_ASSERT(outcome.sim != NULL && gn_sim_stop(outcome.sim) == GN_STOP_QUIESCENT);
}

static void the_set_of_all_tokens_is_in_order_whenever_it_is_first_read(void)
{
    script_outcome outcome = run_parts(
        "{'id': 'a'}, {'id': 'b'}, {'id': 'x', 'charFunc': 'show'}, {'id': 'y', 'charFunc': 'show'}",
        "{'id': 'Z', 'data': [{'source': 'a', 'target': 'x'}]},"
        "{'id': 'Y', 'data': [{'source': 'b', 'target': 'y', 'predicate': 'later'}]}",
        T_IN_A "," U_IN_B,
        "later() { return this.shown }, show: t => { this.globalObj.shown = true; t.chars.none = null;"
        "console.log([...this.tokenMover.tokens].map(t => t.id).join(), t.chars.none, t.chars.absent, '' + t.chars) }");
    EXPECT_TEXT(outcome.output, "u,t null undefined [object Object]\nt,u null undefined [object Object]\n");
}

static void a_merge_function_may_keep_drop_and_make_tokens(void)
{
    script_outcome outcome =
        run_parts("{'id': 'a'}, {'id': 'b'}, {'id': 'x', 'capacity': 2, 'mergeFunction': 'mix'}, {'id': 'y', "
                  "'capacity': 9, 'charFunc': 'show'}",
                  "{'id': 'Z', 'data': [{'source': 'a', 'target': 'x'}, {'source': 'b', 'target': 'x'}]},"
                  "{'id': 'Y', 'data': [{'source': 'x', 'target': 'y', 'capacity': 9}]}",
                  T_IN_A "," U_IN_B,
                  "all: this.tokenMover.tokens, mix: ([t, u]) => [u, {name: 'mixed', chars: {from: t.name}}],"
                  "show(t) { console.log(t.name, t.chars, this.all.size) }");
    EXPECT_TEXT(outcome.output, "u {} 2\nmixed { from: 'T' } 2\n");
}

static void mistakes_are_told_with_their_lines(void)
{
    const char *errors =
        run_parts("{'id': 'a', 'capasity': 2}, {'id': 'x', 'priority': [], 'charFunc': 'cont'}, 5",
                  "{'id': 'Z', 'data': [{'source': 'a', 'target': 'xx'}, {'source': 'a', 'target': 'xx'}]}",
                  "{'id': 't'}", "count() {}")
            .errors;
    EXPECT_CONTAINS(errors, "2: a place has no field 'capasity'; did you mean 'capacity'?");
    EXPECT_CONTAINS(errors, "2: 'priority' must be a number");
    EXPECT_CONTAINS(errors, "2: the model has no function 'cont'; did you mean 'count'?");
    EXPECT_CONTAINS(errors, "2: a place must be an object");
    EXPECT_CONTAINS(errors, "3: there is already an arc from 'a' to 'xx'");
    EXPECT_CONTAINS(errors, "4: the field 'host' is missing");
    EXPECT_CONTAINS(run_parts(PLACES, "{'id' 'Z'}", "", "").errors, "3: this is not valid JSON");
    EXPECT_CONTAINS(run_model_text("{\"L\": 2500}", NULL).errors, "1: this JSON is not an OnlineGN model");

    const char *arc = "{'id': 'Z', 'data': [{'source': 'a', 'target': 'x', 'predicate': 'f'}]}";
    EXPECT_CONTAINS(run_parts(PLACES, arc, T_IN_A, "\\n\\nf(t) { ) }").errors, "3: syntax error");
    EXPECT_TEXT(run_parts(PLACES, arc, T_IN_A, "\\nf(t) { t.chars.none.x }").errors,
                "model.xml (code):2: cannot read property 'x' of undefined (in function 'f', token 't', at time 1)\n");
    EXPECT_CONTAINS(run_parts(PLACES, arc, T_IN_A, "f: 5").errors, "this.globalObj has no function 'f'");
}

static void a_file_may_be_saved_in_many_ways(void)
{
    script_outcome outcome =
        run_model_text("\xEF\xBB\xBF\r\n{\"GenNetRaw\": {\"_id\": 1, \"places\": [{\"ID\": \"a\", \"charFunc\": \"\"}, "
                       "{\"id\": \"b\", \"capacity\": \"2\"}],\r\n"
                       "\"transitions\": [{\"id\": \"Z\", \"splitFunction\": null, \"data\": [{\"source\": \"a\", "
                       "\"target\": \"b\"}]}],\r\n"
                       "\"tokens\": [{\"id\": \"t\", \"host\": \"a\"}, {\"id\": \"u\", \"host\": \"a\"}]}}\r\n",
                       NULL);
    EXPECT_TEXT(outcome.errors, "");
    EXPECT_TEXT(outcome.warnings, "");
    EXPECT_TEXT(outcome.trace, "1 t>b 2 u>b ");
}

int main(void)
{
    if (!gni_js_available()) {
        puts("Skipped: " GNI_JS_ADVICE);
        return TEST_SKIPPED;
    }
    return RUN_TESTS(
        TEST(the_automaton_accepts_the_words_that_end_in_ab), TEST(transitions_outrank_places_and_arcs_break_ties),
        TEST(a_capacity_is_one_unless_given_and_does_not_stop_entry),
        TEST(a_split_numbers_its_parts_and_gives_each_its_own_values),
        TEST(the_parts_of_a_split_have_copies_of_its_own_properties), TEST(the_code_may_add_and_replace_tokens),
        TEST(characteristic_functions_run_after_all_moves), TEST(the_first_step_without_a_move_is_the_last),
        TEST(the_set_of_all_tokens_is_in_order_whenever_it_is_first_read),
        TEST(a_merge_function_may_keep_drop_and_make_tokens), TEST(mistakes_are_told_with_their_lines),
        TEST(a_file_may_be_saved_in_many_ways));
}
