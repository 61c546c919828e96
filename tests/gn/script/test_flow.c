/* What is followed through a model's scripts, and what both engines then do alike. */
#include "gn/script/quickjs/engine.h"
#include "tests/gn/script/scripts.h"

#include <string.h>

#define MOVE(predicate)                                                                                                \
    "<transitions><transition id='Z' moves='all'><inputs><input ref='a'/></inputs><outputs><output ref='b'/>"          \
    "</outputs><predicates><predicate input='a' output='b'><![CDATA[" predicate "]]></predicate></predicates>"         \
    "</transition></transitions>"

/* Token n is held from step n to step n + 3, so whole numbers tell what each test must give. */
static void times_act_as_whole_numbers_in_any_unit(void)
{
    static const char *const units[] = {"0.1", "0.0011", "1e-9", "1/60", "1"};
    static const char *const tests[] = {
        "time - token.since == 3 * u",
        "token.waited >= 3 * u &amp;&amp; !(token.waited > 3 * u)",
        "age(token) === 3 * u",
        "isThree(time - token.since)",
        "token.ended - token.chars.since.value == 3 * u",
        "log.at(-1).waits[0] == 3 * u",
        "Math.max(0, token.waited) == 3 * u",
        "(time % (3 * u) == 0) == (token.n % 3 == 0)",
        "Math.floor(time / u) == token.n + 3 &amp;&amp; Math.ceil((1 / u) * token.waited) == 3",
        "`${time >= token.since + 3 * u}` == `true`",
        "!(time - token.since - 3 * u)",
        "[token.since + 4 * u].includes(time + u)",
        "[token.since + 3 * u].includes(time)",
        "isTiny(1e-30) &amp;&amp; time > 0",
    };
    for (size_t i = 0; i < GNI_LENGTH(tests) * GNI_LENGTH(units); i++) {
        script_outcome outcome = run_model_format(
            "<gn clock='event' charOnEntry='true'><params><param name='u' value='%s'/></params><places>"
            "<place id='a' delay='3 * u' char='token.since = time; token.n = made++'/><place id='b' char='"
            "token.waited = time - token.since; token.ended = gn.time; log.push({waits: [token.waited]});"
            "if (!(%s)) print(token.n)'/></places>" MOVE("true") //
            "<tokens><generator id='g' host='a' interval='u' count='500'/></tokens><functions><![CDATA["
            "let made = 0, log = []; function age(t) { let x = time; x -= t.since; return x }\n"
            "const isThree = d => d == 3 * u\nfunction isTiny(x) { return x > 0 }]]></functions></gn>",
            units[i % GNI_LENGTH(units)], tests[i / GNI_LENGTH(units)]);
        EXPECT_TEXT(outcome.errors, "");
        EXPECT_TEXT(outcome.output, "");
        REQUIRE(outcome.sim != NULL);
        EXPECT_EQUAL(gn_sim_place_statistics(outcome.sim, 1).entered, 500);
    }
}

static void slips_that_only_a_run_can_see_fail(void)
{
    static const char *const cases[][2] = {{"token.half", "not as a chance"},
                                           {"token.half * 1.5", "not as a chance"},
                                           {"(token.half ^ token.whole) > 0", "'**'"},
                                           {"token.order + 1 != 5", "record"},
                                           {"token.order == token.whole", "record"},
                                           {"token.whole", NULL},
                                           {"(token.whole ^ 1) == 2 && token.id + token.whole == 't3'", NULL}};
    for (size_t i = 0; i < GNI_LENGTH(cases); i++) {
        script_outcome outcome =
            run_model_format("<gn charOnEntry='true'><places><place id='a' char='token.whole = 3; token.half = "
                             "token.whole / 6; token.order = {no: 1}'/><place id='b'/></places>" MOVE("%s") //
                             "<tokens><token id='t' host='a'/></tokens></gn>",
                             cases[i][0]);
        CU_ASSERT(cases[i][1] != NULL ? strstr(outcome.errors, cases[i][1]) != NULL
                                      : strstr(outcome.trace, "t>b") != NULL);
    }
}

static void a_merge_key_follows_changes_to_its_record(void)
{
    static const char *const changes[] = {"first.line.no = 7", "first.line = {no: 7}",
                                          "Object.assign(first.line, {no: 7})",
                                          "delete first.line.no; first.line.no = 7"};
    for (size_t i = 0; i < GNI_LENGTH(changes); i++) {
        script_outcome outcome = run_model_format(
            "<gn clock='event' charOnEntry='true'><places><place id='a' char='make(token)'/><place id='b' keep='true' "
            "merge='true' mergeKey='token.order.line.no' mergeRule='print(absorber.id, newcomer.id)'/></places>" //
            MOVE("true") "<tokens><generator id='g' host='a' interval='1' count='8'/></tokens><functions>"
                         "let k = 0, first; function make(t) { t.order = {line: {no: k}}; if (k == 0) first = t.order;"
                         "if (k++ == 5) { %s } }</functions></gn>",
            changes[i]);
        EXPECT_TEXT(outcome.errors, "");
        EXPECT_TEXT(outcome.output, "g_1 g_8\n");
    }
}

/* Were every key taken again at each change to the table, this would take an hour. */
static void a_merge_key_follows_its_own_part_of_a_table(void)
{
    static const char *const tables[][3] = {{"[]", "table.push(k)", "table[3] = k"},
                                            {"[]", "table[k] = k", "table.fill(k, 3, 4)"},
                                            {"{}", "table[k] = k", "table[3] = k"}};
    for (size_t i = 0; i < GNI_LENGTH(tables); i++) {
        script_outcome outcome = run_model_format(
            "<gn clock='event' charOnEntry='true'><places><place id='a' char='%s; if (k == 99999) %s; token.no = k++'/>"
            "<place id='b' keep='true' merge='true' mergeKey='table[token.no]' "
            "mergeRule='print(absorber.id)'/></places>" //
            MOVE("true") "<tokens><generator id='g' host='a' interval='1' count='100000'/></tokens>"
                         "<functions>let k = 0; const table = %s</functions></gn>",
            tables[i][1], tables[i][2], tables[i][0]);
        EXPECT_TEXT(outcome.errors, "");
        EXPECT_TEXT(outcome.output, "g_4\n");
    }
}

static void a_drawn_delay_is_found_wherever_it_is_drawn(void)
{
    static const struct {
        const char *delay;
        bool is_real;
    } cases[] = {{"outer", true},        {"2 * outer(token)", true},    {"token.need", true},
                 {"arrow", true},        {"Math.ceil(outer())", false}, {"Math.random() &lt; 0.5 ? 1 : 2", false},
                 {"t => inner()", true}, {"randomInt(1, 3)", false}};
    for (size_t i = 0; i < GNI_LENGTH(cases); i++) {
        script_outcome outcome = run_model_format(
            "<gn><places><place id='a' char='token.need = inner()'/><place id='b' delay='%s'/></places>" MOVE("true") //
            "<functions>function outer() { const d = inner(); return Math.floor(1.5) + d }\n"
            "function inner() { return exponential(1) }\nconst arrow = () => uniform(1, 2)</functions></gn>",
            cases[i].delay);
        EXPECT_TEXT(outcome.errors, "");
        EXPECT_EQUAL(strstr(outcome.warnings, "between steps") != NULL, cases[i].is_real);
    }
}

/* Each is compiled again, since it names a variable that nothing declares. */
static void equal_scripts_all_ignore_rounding(void)
{
    const char *script = "late = time / 0.1; print(late)";
    script_outcome outcome = run_model_format(
        "<gn clock='event' charOnEntry='true'><places><place id='a' delay='0.1' char='%s'/><place id='b' char='%s'/>"
        "</places>" MOVE("true") "<tokens><token id='t' host='a' entering='0.2'/></tokens></gn>",
        script, script);
    EXPECT_TEXT(outcome.output, "2\n3\n");
}

static void quickjs_does_the_same(void)
{
    if (!gni_js_available())
        return;
    choose_engine(GN_ENGINE_QUICKJS);
    times_act_as_whole_numbers_in_any_unit();
    slips_that_only_a_run_can_see_fail();
    a_merge_key_follows_changes_to_its_record();
}

int main(void)
{
    return RUN_TESTS(TEST(times_act_as_whole_numbers_in_any_unit), TEST(slips_that_only_a_run_can_see_fail),
                     TEST(a_merge_key_follows_changes_to_its_record), TEST(a_merge_key_follows_its_own_part_of_a_table),
                     TEST(a_drawn_delay_is_found_wherever_it_is_drawn), TEST(equal_scripts_all_ignore_rounding),
                     TEST(quickjs_does_the_same));
}
