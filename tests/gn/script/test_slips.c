/* Valid JavaScript that cannot mean what it seems to is refused, in either engine, and what is meant still runs. */
#include "tests/gn/script/scripts.h"

#include "base/text.h"
#include "gn/script/formula.h"
#include "gn/script/quickjs/engine.h"

#include <string.h>

#define FOR_EACH(item, table)                                                                                          \
    for (const __typeof__(*(table)) *(item) = (table); (item) < (table) + GNI_LENGTH(table); (item)++)

/* All on line 1: what the subset lacks must not hide what follows it. */
#define BEYOND                                                                                                         \
    "class Q extends Array { static #n = 1; get top() { return this.at(-1)?.x; } *all() { yield 1; } } "               \
    "const {k = 2, ...more} = {}, [, z] = [1n, /[/']/g]; try { new Map([...[]]); } catch ({message}) {} finally {} "   \
    "async function later(...v) { for await (const [i] of v) await i; } "

typedef enum way { COMPILED, FORCED_QUICKJS, BEYOND_SUBSET } way;

static way last_way(void)
{
    return gni_js_available() ? BEYOND_SUBSET : COMPILED;
}

/* The code is on line 2 and the predicate on line 3. */
static script_outcome run_predicate(way how, const char *code, const char *predicate)
{
    gni_text xml = {0};
    gni_text_printf(
        &xml,
        "<gn><params><param name='n' value='4'/><param name='p' value='0.3'/></params><functions><![CDATA[%s\n"
        "function isBig(t) { return t.x > 100; } function same(v) { return v; } %s]]></functions>\n"
        "<transitions><transition id='Z'><inputs><input ref='a'/></inputs><outputs><output ref='b'/></outputs>"
        "<predicates><predicate input='a' output='b'><![CDATA[%s]]></predicate></predicates></transition></transitions>"
        "<places><place id='a'/><place id='b'/></places><tokens><token id='t' host='a'><char name='x'>0</char>"
        "<char name='share'>0.25</char><char name='ok' type='string'>false</char>"
        "<char name='list' type='vector'>[10 9]</char></token></tokens></gn>",
        how == BEYOND_SUBSET ? BEYOND : "", code, predicate);
    choose_engine(how == COMPILED ? GN_ENGINE_SUBSET : how == FORCED_QUICKJS ? GN_ENGINE_QUICKJS : GN_ENGINE_AUTOMATIC);
    script_outcome outcome = run_model_text(gni_text_string(&xml), NULL);
    free(xml.items);
    return outcome;
}

static void expect_refusal(script_outcome outcome, const char *line, const char *message)
{
    EXPECT_CONTAINS(outcome.errors, message);
    CU_ASSERT(outcome.sim == NULL && strncmp(outcome.errors, line, strlen(line)) == 0);
}

static void refuses_slips_in_attributes_and_functions(void)
{
    static const char *const slips[][2] = {
        {"isBig && token.x == 0", "call it, as in 'isBig(token)'"},
        {"!isBig", "'isBig' is a function"},
        {"isBig == true", "'isBig' is a function"},
        {"Math.random < 0.5", "call it, as in 'random()'"},
        {"exponential + 1 > 2", "'exponential' is a function"},
        {"token.chars.x < 5", "'token.chars.NAME.value'"},
        {"token.chars.x === 0", "'token.chars.NAME.value'"},
        {"token.chars.x && true", "a characteristic is not a truth value"},
        {"gn.places.b < 3", "'.tokens.length'"},
        {"gn.places.b.tokens == 0", "a vector is not a number"},
        {"!gn.places.b.tokens", "even if it is empty"},
        {"gn.places.b.tokens.size < 1", "write 'length'"},
        {"token > 1", "name a characteristic"},
        {"token.list * 2 > 1", "a vector is not a number"},
        {"token.list[-1] > 1", "'.at(-1)'"},
        {"token.list == [10, 9]", "does not look inside"},
        {"token.x in [1, 2]", "includes"},
        {"!'x' in token", "left side alone"},
        {"!token.x == 5", "left side alone"},
        {"token.x < 0,5", "the decimal mark is '.'"},
        {"token.x < 1,000", "thousands"},
        {"token.x < 1, token.x > 5", "a comma throws"},
        {"same(0,5)", "the decimal mark is '.'"},
        {"Math.round(token.x, 2) == 0", "takes 1 argument"},
        {"token.x < 10^3", "write '**'"},
        {"token.x ^ 2 > 1", "write '**'"},
        {"(3 * token.x ^ 2 + 1) > 1", "write '**'"},
        {"((1 - p) ^ n) > 0", "write '**'"},
        {"((token.x + 1)^(n - 1)) > 0", "write '**'"},
        {"token.list.indexOf(5)", "write '>= 0'"},
        {"token.list.filter(x => x > 10)", "even if it is empty"},
        {"token.host === 'a'", "compare its 'id'"},
        {"token.ok == ('yes' || 'no')", "x == a || x == b"},
        {"token.x // 2 == 5\n", "'//' starts a comment"},
        {"token.x // n\n", "'//' starts a comment"},
        {"token.x < 010", "octal"},
        {"token.x = 1", "write '=='"},
        {"(token.x = 1) && true", "write '=='"},
        {"1 < token.x < 5", "cannot be chained"},
        {"token.x == n == 0", "cannot be chained"},
        {"token.x & 1 == 0", "write '&&'"},
        {"token.x == 1 | 2", "write '||'"},
        {"token.x == 1 || 2", "x == a || x == b"},
        {"~token.x", "write '!'"},
        {"token.x != NaN", "isNaN"},
        {"'false'", "text counts as true"},
        {"0.2", "not as a weight"},
        {"1 - p", "not as a weight"},
        {"token.share", "not as a weight"},
        {"Math.random()", "not as a weight"},
    };
    for (way how = COMPILED; how <= last_way(); how++) {
        FOR_EACH(slip, slips)
        {
            expect_refusal(run_predicate(how, "", (*slip)[0]), "3: ", (*slip)[1]);
            gni_text code = {0};
            gni_text_printf(&code, "function test(token) { return %s }", (*slip)[0]);
            expect_refusal(run_predicate(how, gni_text_string(&code), "test"), "2: ", (*slip)[1]);
            free(code.items);
        }
    }
}

static void refuses_slips_in_statements(void)
{
    static const char *const slips[][2] = {
        {"var time = 0; function f() { return true; }", "the name 'time' already has a meaning"},
        {"function gn() {} const f = () => true", "the name 'gn' already has a meaning"},
        {"function f(t, time) { return time > 1; }", "does not pass 'time'"},
        {"function f(t) { var time = time + 1; return time > 1; }", "hides the clock"},
        {"function f(t) { t.x > 5; }", "'return ...'"},
        {"function f(t) { isBig(t); }", "no 'return'"},
        {"function g(t) { isBig(t); } function f(t) { return !g(t); }", "'g' has no 'return'"},
        {"function f(t) { t.x = 1,5; return true; }", "the decimal mark is '.'"},
        {"function f(t) { t.leaving = time + 5; return true; }", "assigning 'leaving'"},
        {"function f(t) { t.remove; return true; }", "call it"},
        {"function f(t) { if (t.x = 1) return true; }", "write '=='"},
        {"function f(t) { if (t.x > 1); return true; }", "ends this 'if'"},
        {"function f(t) { t.x //= 2\n return true; }", "'//' starts a comment"},
        {"const e = 2; function f(t) { t.x = t.x^e; return true; }", "write '**'"},
        {"const rules = {big(t) { return false; }}, f = t => rules.big && t.x == 0", "'big' is a function"},
        {"const g = t => t.x > 1, f = t => g || t.x > 5", "'g' is a function"},
    };
    for (way how = COMPILED; how <= last_way(); how++)
        FOR_EACH(slip, slips)
    expect_refusal(run_predicate(how, (*slip)[0], "f"), "2: ", (*slip)[1]);
}

static void fails_where_only_the_run_can_tell(void)
{
    static const char *const slips[][2] = {
        {"same(isBig) < 1", "a function is not a number"},
        {"same(isBig) + 1 > 0", "a function is not a number"},
        {"same(token.chars.x) == 0", "a characteristic is not a number"},
        {"same(token) < 1", "a token is not a number"},
        {"same(gn.places.a) * 2", "a place is not a number"},
        {"same([0]) * 5", "a vector is not a number"},
        {"Math.max(same({})) > 0", "a record is not a number"},
        {"same(isBig)", "the condition gives a function"},
        {"same(token.chars.x)", "the condition gives a characteristic"},
        {"token.ok", "the condition gives the text 'false'"},
        {"token.list.sort()[0] == 9", "orders numbers as text"},
        {"same(token).hold(1,5)", "takes at most 1 argument"},
    };
    for (way how = COMPILED; how <= last_way(); how++) {
        FOR_EACH(slip, slips)
        {
            script_outcome outcome = run_predicate(how, "", (*slip)[0]);
            EXPECT_CONTAINS(outcome.errors, (*slip)[1]);
            CU_ASSERT(outcome.status == GN_ERR_RUN);
        }
    }
    EXPECT_CONTAINS(run_predicate(COMPILED, "", "(same(0.5) ^ n) > 0").errors, "write '**'");
    EXPECT_CONTAINS(run_predicate(COMPILED, "", "same([1]) + same([2]) == 3").errors, "a vector is not a number");
}

static void runs_what_is_meant(void)
{
    static const char *const truths[][2] = {
        {"", "(token.x ^ 1) == 1 && (n ^ token.x) == 4 && (n ^ 0b10) == 6 && (n ^ 1 << 1) == 6 && ((n ^ 2) & 7) == 6"},
        {"", "token.x == 0 // only the empty ones"},
        {"", "token.x < n // limit"},
        {"const most = 3 // at most 3\nlet count = 1; // 2\n", "count < most"},
        {"function f() { let s = 0; for (let i = 0, j = 3; i < j; i++, j--) s++; return s == 2; }", "f"},
        {"", "typeof isBig == 'function' && isBig && !isBig(token)"},
        {"", "!token.chars.y && token.chars.x && token.chars.x.value == 0"},
        {"", "token.x < 1 & n > 1 | false"},
        {"", "(n & 4) != 0 && token.x < 1 == n > 1 && ~[1].indexOf(1)"},
        {"", "Math.max(0,5) == 5 && [1,5].length == 2"},
        {"", "token == 't' && token.host == 'a' && 'at ' + token.host + token.list == 'at a10,9' && isNaN(token)"},
        {"function f(t) { if (t.x == 0) return true; }", "f"},
        {"function f(t) { let v = [1], item; while (item = v.pop()) t.x += item; return t.x; }", "f"},
        {"function wait(time) { return time + 1; } var beta = 0.5, normal = 2;", "wait(beta) < normal"},
        {"const rules = {check: t => t.x == 0}", "rules.check"},
        {"const rules = {check: t => t.x == 0}", "rules.check(token) && token.list.indexOf(9) >= 0"},
        {"var ran = 0; !function () { ran++; }();", "ran == 1"},
        {"", "1"},
        {"", "n"},
        {"", "[0.9, 0.1]"},
    };
    for (way how = COMPILED; how <= last_way(); how++) {
        FOR_EACH(truth, truths)
        {
            script_outcome outcome = run_predicate(how, (*truth)[0], (*truth)[1]);
            EXPECT_TEXT(outcome.errors, "");
            EXPECT_TEXT(outcome.trace, "1 t>b ");
        }
        EXPECT_TEXT(run_predicate(how, "const rules = {check: t => t.x == 1}", "rules.check").trace, "");
    }
    if (gni_js_available())
        EXPECT_TEXT(
            run_predicate(BEYOND_SUBSET, "const tank = {get full() { return true; }}", "tank.full && true").trace,
            "1 t>b ");
}

static const char *errors_with_char(const char *name, const char *action)
{
    gni_text xml = {0};
    gni_text_printf(&xml,
                    "<gn><places><place id='a' char='%s'/></places>\n"
                    "<tokens><token id='t' host='a'><char name='%s'>9</char></token></tokens></gn>",
                    action, name);
    const char *errors = run_model_text(gni_text_string(&xml), NULL).errors;
    free(xml.items);
    return errors;
}

static void refuses_a_characteristic_that_passes_for_a_member(void)
{
    choose_engine(GN_ENGINE_SUBSET);
    EXPECT_CONTAINS(errors_with_char("priority", ""), "2: a characteristic named 'priority' is not the token's own");
    EXPECT_CONTAINS(errors_with_char("leaving", ""), "2: a characteristic named 'leaving'");
    EXPECT_CONTAINS(errors_with_char("id", "print(token.id)"), "2: a characteristic named 'id'");
    EXPECT_TEXT(errors_with_char("id", ""), "");
    EXPECT_TEXT(errors_with_char("priority", "token.priority = token.chars.priority.value"), "");
}

static void refuses_slips_in_formulas(void)
{
    static const char *const slips[][2] = {
        {"10^3", "write '**'"}, {"2 ^ k", "write '**'"}, {"n // 2", "'//' starts"}, {"0 < i < n", "chained"}};
    FOR_EACH(slip, slips)
    {
        gni_formula *formula;
        gn_error error;
        REQUIRE(gni_formula_parse((*slip)[0], strlen((*slip)[0]), &formula, &error) == GN_ERR_MODEL);
        EXPECT_CONTAINS(error.message, (*slip)[1]);
    }
}

static void gives_the_same_in_both_engines(void)
{
    static const char code[] = "let o = {a: 1, b: 2, c: 3}, r = []; for (const k in o) { delete o.b; r.push(k) }"
                               "const v = [1, 2, 3], last = v.findIndex((x, i) => v.pop() && i == 2);"
                               "print(r.join(), '10'.lastIndexOf('0', NaN), last)";
    for (way how = COMPILED; how <= last_way(); how++)
        EXPECT_TEXT(run_predicate(how, code, "true").output, "a,c 1 2\n");
    if (!gni_js_available())
        return;
    choose_engine(GN_ENGINE_AUTOMATIC);
    EXPECT_TEXT(run_script("print({valueOf: () => 2} + 1)", "true", NULL).output, "3\n");
    EXPECT_TEXT(run_script("print('' + new Error('x'))", "true", NULL).output, "Error: x\n");
}

int main(void)
{
    return RUN_TESTS(TEST(refuses_slips_in_attributes_and_functions), TEST(refuses_slips_in_statements),
                     TEST(fails_where_only_the_run_can_tell), TEST(runs_what_is_meant),
                     TEST(refuses_a_characteristic_that_passes_for_a_member), TEST(refuses_slips_in_formulas),
                     TEST(gives_the_same_in_both_engines));
}
