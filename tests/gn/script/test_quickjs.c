/* Full JavaScript: when it is chosen, what crosses between it and the net, its errors, its limits, and coming to rest.
 */
#include "tests/gn/script/scripts.h"

#include "base/text.h"
#include "gn/script/quickjs/engine.h"
#include "tests/gnrun.h"

#include <glob.h>
#include <stdio.h>
#include <string.h>

/* What the body of a characteristic function prints, or else its error. */
static const char *result_of(const char *body)
{
    gni_text code = {0};
    gni_text_printf(&code, "class Marker {} function act(t) { %s }", body);
    script_outcome outcome =
        run_script(gni_text_string(&code), "act", &(script_setup){.steps = 2000000, .memory = 8 << 20});
    free(code.items);
    return outcome.status == GN_OK ? outcome.output : outcome.errors;
}

static void is_chosen_by_the_first_line_beyond_the_subset(void)
{
    script_outcome outcome = run_script("let a = 1;\nconst [b, c] = [2, 3];", "print(a + b + c, n)", NULL);
    EXPECT_TEXT(outcome.output, "6 4\n");
    EXPECT_CONTAINS(outcome.warnings, "2: destructuring is outside the JavaScript subset that gnet compiles, so the "
                                      "model runs in QuickJS");
    CU_ASSERT(strstr(run_script("let a = 1", "print(a)", NULL).warnings, "QuickJS") == NULL);
    static const char *const cases[][2] = {
        {"print([[1], [2]].flatMap(x => x))", "[ 1, 2 ]\n"},
        {"print(Object.is(1, 1))", "true\n"},
        {"print({['a' + 1]: 2})", "{ a1: 2 }\n"},
        {"print('ab'.match('b').index)", "1\n"},
        {"print(encodeURIComponent('a b'))", "a%20b\n"},
        {"print(2n ** 70n)", "1180591620717411303424\n"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        EXPECT_TEXT(run_script("", cases[i][0], NULL).output, cases[i][1]);
}

static void calls_what_a_name_means_now(void)
{
    EXPECT_TEXT(run_script("function f() { print(1) } f = () => print(2)", "f", NULL).output, "2\n");
    EXPECT_TEXT(run_script("const escape = ({x}) => print(x)", "escape", NULL).output, "3\n");
    EXPECT_TEXT(run_script("const rules = {k: 2, show(t) { print(this.k * t.x) }}", "rules.show", NULL).output, "6\n");
}

static void agrees_with_node(void)
{
    choose_engine(GN_ENGINE_QUICKJS);
    script_outcome outcome = run_script(read_whole_file(SOURCE_DIR "/tests/gn/script/subset.js"), "true", NULL);
    choose_engine(GN_ENGINE_AUTOMATIC);
    EXPECT_TEXT(outcome.errors, "");
    EXPECT_TEXT(outcome.output, read_whole_file(SOURCE_DIR "/tests/gn/script/subset.expected"));
}

static void gives_every_model_the_same_trace(void)
{
    glob_t models;
    REQUIRE(glob(SOURCE_DIR "/{examples,examples/mpi,tests/data/nets}/*.xml", GLOB_BRACE, NULL, &models) == 0);
    for (size_t i = 0; i < models.gl_pathc; i++) {
        const char *model = models.gl_pathv[i];
        gnrun_result compiled = RUN_GNRUN(model, "--until", "100", "--trace", "compiled.jsonl");
        gnrun_result full = RUN_GNRUN(model, "--until", "100", "--trace", "full.jsonl", "--quickjs");
        EXPECT_STATUS(compiled, 0);
        EXPECT_STATUS(full, 0);
        EXPECT_TEXT(read_whole_file("full.jsonl"), read_whole_file("compiled.jsonl"));
    }
    CU_ASSERT(models.gl_pathc >= 24);
    globfree(&models);
}

static void shares_arrays_and_objects_with_tokens(void)
{
    EXPECT_TEXT(result_of("t.list.push(3); print(t.list, t.list === t.list, Array.isArray(t.list))"),
                "[ 1, 2, 3 ] true true\n");
    EXPECT_TEXT(result_of("const mine = {a: []}; t.r = mine; mine.a.push(1); print(t.r, t.r === mine)"),
                "{ a: [ 1 ] } true\n");
    EXPECT_TEXT(
        result_of("class P { x = [1]; twice() { return 2 * this.x[0] } } t.p = new P(); t.m = new Map([[1, [2]]]);"
                  "t.f = () => 5; const u = t.split(); u.p.x[0] = 4; u.m.get(1).push(3);"
                  "print(t.p.twice(), u.p.twice(), t.m, u.m, u.f())"),
        "2 8 [ [ 1, [ 2 ] ] ] [ [ 1, [ 2, 3 ] ] ] 5\n");
    EXPECT_TEXT(result_of("const v = [1]; v.push(v); print(v, new Set('ab'), /a/g, () => 1)"),
                "[ 1, [Circular] ] [ 'a', 'b' ] /a/g [function]\n");
    EXPECT_TEXT(result_of("class Bag extends Set { constructor(k) { super(); this.k = k } } t.b = new Bag(5).add(1);"
                          "const {b} = t.split(); print(b instanceof Bag, b.k, b, b == t.b)"),
                "true 5 [ 1 ] false\n");
    EXPECT_TEXT(result_of("t.word = '\\u{1F600}\\uD800'; print(t.word == '\\u{1F600}\\uFFFD')"), "true\n");
    EXPECT_CONTAINS(result_of("t.list.push(t.list); t.split()"), "a value that contains itself");
    EXPECT_TEXT(result_of("print(ifs.union({mu: 0.5, nu: 0.25}, [0.25, 0.125]).nu, choice([...'x']))"), "0.125 x\n");
}

/* The array is changed after the last time that any script has touched the token. */
static void shows_the_engine_what_is_there_now(void)
{
    gn_sim *sim =
        run_script("const log = new Set(); function act(t) { t.log = log; log.add(1).add('b') }", "act", NULL).sim;
    REQUIRE(sim != NULL);
    gn_value log = gn_token_get(sim, gn_sim_first_token(sim, gn_net_find_place(gn_sim_net(sim), "b")), "log");
    EXPECT_EQUAL(gn_value_length(log), 2);
    EXPECT_TEXT(gn_value_text(gn_value_item(log, 1)), "b");
}

static void makes_the_net_behave_like_objects(void)
{
    EXPECT_TEXT(result_of("const {x, word} = t; print(x, word, {...t}.list, JSON.stringify({t, at: t.host}), `${t}`)"),
                "3 hi [ 1, 2 ] {\"t\":\"t\",\"at\":\"b\"} t\n");
    EXPECT_TEXT(
        result_of("print(new WeakMap([[t, 1]]).get(gn.places.b.tokens[0]), t.hasOwnProperty('x'), t.chars.no?.value)"),
        "1 true undefined\n");
    EXPECT_TEXT(result_of("const [a, b] = [t.chars.x, t.chars.word]; t.kept = t.chars.list; t.chars.x; print(a.value, "
                          "b.value, t.kept.name)"),
                "3 hi list\n");
    EXPECT_CONTAINS(result_of("t.hold.call(t.host, 1)"), "the method 'hold' has been parted from its object");
    EXPECT_CONTAINS(result_of("t.x.value"), "cannot read 'value' of a number");
    EXPECT_CONTAINS(result_of("time = 1"), "'time' is built in");
    EXPECT_TEXT(
        result_of("const o = {tokens: [7, 8]}; o.tokens[1]++; print('a.tokens[0]', `b.tokens.length ${o.tokens[1]}`)"),
        "a.tokens[0] b.tokens.length 9\n");
    EXPECT_TEXT(result_of("const o = {chars: {x: {value: 1}}}; o.chars.x.value += t.chars.x.value; print(o)"),
                "{ chars: { x: { value: 4 } } }\n");
    EXPECT_TEXT(result_of("const o = Object.create(null); o.tokens = [7]; print(o.tokens[0], t.host.tokens.length)"),
                "7 1\n");
    EXPECT_TEXT(result_of("(async () => { await null; print('later') })(); print('first')"), "first\nlater\n");
}

static void reaches_nothing_outside_the_run(void)
{
    EXPECT_TEXT(
        result_of("print(typeof std, typeof os, typeof require, typeof performance, typeof WeakRef, typeof Atomics)"),
        "undefined undefined undefined undefined undefined undefined\n");
    EXPECT_CONTAINS(result_of("Date.now()"), "the model's clock is 'time'");
    EXPECT_CONTAINS(result_of("import('os')"), "could not load module");
}

static void locates_errors(void)
{
    EXPECT_TEXT(run_script("class A { inner(t) {\n  return t.wrod;\n} }\nfunction outer(t) { [t].map(new A().inner) }",
                           "outer", NULL)
                    .errors,
                "model.xml:2: the token 't' has no characteristic 'wrod'; did you mean 'word'? "
                "(in function 'inner', token 't', at time 1)\n");
    EXPECT_TEXT(run_script("class A {}\nfunction f() {\n\n  missing(); }", "f", NULL).errors,
                "model.xml:4: 'missing' is not defined (in function 'f', token 't', at time 1)\n");
    EXPECT_CONTAINS(run_script("class A {}\n\n", "null.x", NULL).errors,
                    "model.xml:4: cannot read property 'x' of null");
    EXPECT_CONTAINS(run_script("class A {}\nlet a = (1;", "true", NULL).errors, "2: syntax error");
    EXPECT_CONTAINS(run_script("class A {}", "print(...", NULL).errors, "2: syntax error in 'char'");
    EXPECT_CONTAINS(run_script("class A {} function tally() {}", "taly", NULL).errors,
                    "2: the model has no function 'taly'; did you mean 'tally'?");
    EXPECT_CONTAINS(result_of("throw {code: 5}"), "{ code: 5 }");
    EXPECT_CONTAINS(result_of("throw {get a() { throw this }}"), "cannot be described");
    EXPECT_CONTAINS(result_of("(async () => { throw new Error('lost') })()"), "model.xml:1: lost");
    EXPECT_CONTAINS(result_of("try { t.wrod } catch (e) {} print('on')"), "no characteristic 'wrod'");
}

static void stops_endless_work(void)
{
    static const char *const cases[][2] = {
        {"for (;;) {}", "limit of 2000000 steps"},
        {"for (;;) try { for (;;) {} } catch (e) {}", "limit of 2000000 steps"},
        {"const v = Array(5000).fill(1); while (true) v.indexOf(2)", "limit of 2000000 steps"},
        {"/(a*)*b/.test('a'.repeat(50))", "limit of 2000000 steps"},
        {"(async () => { for (;;) await 0 })()", "limit of 2000000 steps"},
        {"act(t)", "is a recursion endless?"},
        {"[1].forEach(act)", "is a recursion endless?"},
        {"for (const all = []; ; ) all.push({})", "limit of 8 MiB"},
        {"try { new ArrayBuffer(1e8) } catch (e) {}", "limit of 8 MiB"},
        {"eval('{ let a = () => 1; }'.repeat(1e5))", "limit of 8 MiB"},
        {"for (const all = []; ; ) try { all.push(new Function('a', 'return [a, ' + all.length + ']')) } catch (e) {}",
         "limit of 8 MiB"},
        {"t.list[4e9] = 1; print(t.list)", "limit of 8 MiB"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        EXPECT_CONTAINS(result_of(cases[i][0]), cases[i][1]);
}

/* 10,000 tokens pass with 16 KiB each, and every hundredth is kept by a variable after it has left. */
static void collects_garbage_on_both_sides(void)
{
    script_outcome outcome = run_model_text(
        "<gn name='litter' time='inf' onEnd='print(kept.size, [...kept].every(([t, view]) => t.id == view.value.id))'>"
        "<transitions><transition id='Z'><inputs><input ref='a'/></inputs><outputs><output ref='b'/></outputs>"
        "<predicates default='true'/></transition></transitions>"
        "<places><place id='a'/><place id='b' char='load'/></places>"
        "<tokens><generator id='g' host='a' type='periodic' count='10000'/></tokens>"
        "<functions>const kept = new Map(); function load(t) { t.cargo = {id: t.id, bulk: new ArrayBuffer(16384)};"
        "if (time % 100 == 0) kept.set(t, t.chars.cargo) }</functions></gn>",
        &(script_setup){.memory = 8 << 20});
    EXPECT_TEXT(outcome.errors, "");
    EXPECT_TEXT(outcome.output, "100 true\n");
}

static script_outcome run_gate(const char *predicate)
{
    char xml[1024];
    snprintf(
        xml, sizeof xml,
        "<gn name='gate' time='inf'><transitions><transition id='G' moves='all'><inputs><input ref='wait'/></inputs>"
        "<outputs><output ref='out'/></outputs><predicates default=\"%s\"/></transition></transitions>"
        "<places><place id='wait'/><place id='out'/><place id='side' char='open.add(1)'/></places>"
        "<tokens><token id='w' host='wait'/><token id='late' host='side' entering='1e12'/></tokens>"
        "<functions>const open = new Set(), count = (function* () { for (let i = 1; ; i++) yield i })();"
        "</functions></gn>",
        predicate);
    return run_model_text(xml, NULL);
}

/* Without rest, these runs would take 10^12 steps. */
static void comes_to_rest_unless_a_predicate_changes_something(void)
{
    script_outcome outcome = run_gate("[...open].some(x => x > 1) || `${token}` in {}");
    EXPECT_TEXT(outcome.trace, "");
    CU_ASSERT(outcome.sim != NULL && gn_sim_stop(outcome.sim) == GN_STOP_QUIESCENT);
    EXPECT_TEXT(run_gate("gn.places.side.tokens.length").trace, "1e+12 w>out ");
    EXPECT_TEXT(run_gate("count.next().value == 50").trace, "50 w>out ");
}

/* The token's x becomes 1 at time 3. At time 5 only a variable changes, which its box and a getter follow. */
static void lets_a_token_sleep_only_on_what_the_engine_sees(void)
{
    static const char *const cases[][2] = {
        {"token.x >= limit", "4 w>out "},      {"token.chars.x.value * 2 > 1.5", "4 w>out "},
        {"token.x < level", "6 w>out "},       {"token.box > limit", "6 w>out "},
        {"token.list.length > 0", "6 w>out "}, {"token.depth > limit", "6 w>out "},
        {"token.x.depth > limit", "6 w>out "}, {"token.x > limit", ""},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        gni_text xml = {0};
        gni_text_printf(
            &xml,
            "<gn name='sleep' time='9' onStep='step'><params><param name='limit' value='1'/></params>"
            "<transitions><transition id='G'><inputs><input ref='wait'/></inputs><outputs><output ref='out'/></outputs>"
            "<predicates><predicate input='wait' output='out'><![CDATA[%s]]></predicate></predicates></transition>"
            "<transition id='K'><inputs><input ref='clock'/></inputs><outputs><output ref='clock'/></outputs>"
            "<predicates default='time > 9'/></transition></transitions>"
            "<places><place id='wait'/><place id='out'/><place id='clock'/></places>"
            "<tokens><token id='w' host='wait'/><token id='k' host='clock'/></tokens>"
            "<functions>let level = 0; const list = [];"
            "Object.defineProperty(Object.prototype, 'depth', {get: () => level});"
            "function step() { const w = gn.tokens.w;"
            "if (time == 0) Object.assign(w, {x: 0, list, box: {valueOf: () => level}});"
            "if (time == 3) w.x = 1; if (time == 5) list.push(level = 2) }</functions></gn>",
            cases[i][0]);
        script_outcome outcome = run_model_text(gni_text_string(&xml), NULL);
        EXPECT_TEXT(outcome.errors, "");
        EXPECT_TEXT(outcome.trace, cases[i][1]);
        free(xml.items);
    }
}

int main(void)
{
    if (!gni_js_available()) {
        puts("Skipped: " GNI_JS_ADVICE);
        return TEST_SKIPPED;
    }
    choose_engine(GN_ENGINE_AUTOMATIC);
    return RUN_TESTS(TEST(is_chosen_by_the_first_line_beyond_the_subset), TEST(calls_what_a_name_means_now),
                     TEST(agrees_with_node), TEST(gives_every_model_the_same_trace),
                     TEST(shares_arrays_and_objects_with_tokens), TEST(shows_the_engine_what_is_there_now),
                     TEST(makes_the_net_behave_like_objects), TEST(reaches_nothing_outside_the_run),
                     TEST(locates_errors), TEST(stops_endless_work), TEST(collects_garbage_on_both_sides),
                     TEST(comes_to_rest_unless_a_predicate_changes_something),
                     TEST(lets_a_token_sleep_only_on_what_the_engine_sees));
}
