/* What JavaScript sees of the net, and whether a blocked token wakes when what its predicate read changes.
 * All of it holds in both engines. */
#include "tests/gn/script/scripts.h"

#include "base/text.h"
#include "gn/script/quickjs/engine.h"

#include <stdio.h>
#include <string.h>

/* What the body of a characteristic function prints, or else its error. */
static const char *result_of(const char *body)
{
    char code[1024];
    snprintf(code, sizeof code, "function act(t) { %s }", body);
    script_outcome outcome = run_script(code, "act", NULL);
    return outcome.status == GN_OK ? outcome.output : outcome.errors;
}

static void shows_the_structure(void)
{
    EXPECT_TEXT(result_of("print(gn.name, gn.time, time, n, Object.keys(gn.places), Object.keys(gn.tokens))"),
                "demo 1 1 4 [ 'a', 'b', 'c', 'tight' ] [ 't' ]\n");
    EXPECT_TEXT(
        result_of(
            "const z = gn.transitions.Z; print(z.id, z.priority, z.inputs.a.id, z.inputs.b, Object.keys(z.outputs))"),
        "Z 2 a undefined [ 'b' ]\n");
    EXPECT_TEXT(
        result_of(
            "const b = t.host; print(b === gn.places['b'], b.input.id, b.output, b.capacity, gn.places.c.priority)"),
        "true Z null Infinity 5\n");
    EXPECT_CONTAINS(result_of("t.host.capasity"), "a place has no member 'capasity'; did you mean 'capacity'?");
}

static void reads_and_writes_characteristics(void)
{
    EXPECT_TEXT(result_of("t.x++; t.chars.x.value *= 2; t['x'] += 1; print(t.x, t.chars.x.history, t.chars.list.type)"),
                "9 [ 4, 8, 9 ] vector\n");
    EXPECT_TEXT(
        result_of("t.fresh = 1; delete t.word; t.delChar('list'); print(Object.keys(t.chars), 'x' in t, t.chars.word)"),
        "[ 'x', 'fresh' ] true undefined\n");
    EXPECT_TEXT(result_of("const c = t.addChar('n', 'double', 3); for (let i = 1; i <= 5; i++) t.n = i;"
                          "print(c.history.length, c.history[0], t.chars.n.history[2], c.history[3], c.history[0.5],"
                          "      c.history['1'], c.history.join('-'), ({history: [7]}).history[0])"),
                "3 3 5 undefined undefined 4 3-4-5 7\n");
    EXPECT_TEXT(result_of("t.addChar('s', 'string', 2).value += 'a'; t.s += 'b'; print(t.chars.s.history)"),
                "[ 'a', 'ab' ]\n");
    EXPECT_TEXT(result_of("const c = t.chars.word; c.name = 'other'; print(c.value, t.other, 'word' in t)"),
                "hi hi false\n");
    EXPECT_TEXT(result_of("t.Default = 1; t.Default.value += 1; print(t.Default, t.Default.name)"), "2 Default\n");
    EXPECT_TEXT(result_of("t.list.push(3); for (let i = 0; i < 40; i++) t['k' + i] = i; print(t.list, t.k39)"),
                "[ 1, 2, 3 ] 39\n");
    EXPECT_CONTAINS(result_of("t.id = 'u'"), "cannot set 'id' of a token");
    EXPECT_CONTAINS(result_of("t.chars.x.read()"), "--input x=VALUE");
    EXPECT_TEXT(run_script("", "print(token.chars.x.read('x?') + 1)",
                           &(script_setup){.answers = (gn_setting[]){{"x", "7"}, {0}}})
                    .output,
                "x?\n8\n");
}

static void creates_moves_and_removes_tokens(void)
{
    EXPECT_TEXT(result_of("const c = gn.places.c; gn.create('c', {size: 1, priority: 7}); print(c.tokens[0].priority);"
                          "gn.create(c, 'size', 2); print(c.tokens[1].id, c.tokens.length, gn.tokens.c_2.size);"
                          "c.tokens[0].remove(); print(c.tokens[0].size); c.tokens[0].host = 'tight';"
                          "print(c.tokens[0], gn.places.tight.capacity, t.split('u').id, t.host.tokens.map(k => k.x))"),
                "7\nc_2 2 2\n2\nundefined 0 u_1 [ 3, 3 ]\n");
    EXPECT_CONTAINS(result_of("gn.create('tight'); gn.create('tight')"), "full");
    EXPECT_CONTAINS(result_of("gn.create('tigt')"), "no place 'tigt'; did you mean 'tight'?");
    EXPECT_CONTAINS(result_of("gn.create('c', 'size', 1, 'colour')"), "needs a value after each");
}

/* The indexes must follow tokens that are made, removed and put back out of order. */
static void finds_tokens_by_age_and_id(void)
{
    EXPECT_TEXT(result_of("const c = gn.places.c, alive = []; let wrong = 0;"
                          "for (let i = 0; i < 4000; i++) {"
                          "  const choice = Math.random(), k = Math.floor(Math.random() * alive.length);"
                          "  if (alive.length == 0 || choice < (i % 1000 < 500 ? 0.6 : 0.2)) alive.push(gn.create(c));"
                          "  else if (choice < 0.7) { alive[k].host = 'tight'; alive[k].host = c; }"
                          "  else { const gone = alive.splice(k, 1)[0], id = gone.id; gone.remove();"
                          "         wrong += gn.tokens[id] !== undefined; }"
                          "  if (Math.random() < 0.5) continue;"
                          "  wrong += c.tokens[0] !== alive[0];"
                          "  wrong += c.tokens[alive.length - 1] !== alive[alive.length - 1];"
                          "  if (k < alive.length) wrong += gn.tokens[alive[k].id] !== alive[k];"
                          "}"
                          "print(wrong, gn.tokens.hasOwnProperty('t'))"),
                "0 true\n");
}

/* The usher is visited between the fourth line and the fifth, so it is the fifth that finds the desk free. */
static void a_removal_makes_room_for_the_inputs_still_to_be_visited(void)
{
    EXPECT_TEXT(run_model_text("<gn time='4'><transitions><transition id='serve'><inputs>"
                               "<repeat var='i' from='1' to='8'><input ref='line{i}'/></repeat></inputs>"
                               "<outputs><output ref='desk'/></outputs><predicates default='true'/></transition>"
                               "<transition id='act'><inputs><input ref='door'/></inputs>"
                               "<outputs><output ref='hall'/></outputs><predicates default='true'/></transition>"
                               "</transitions><places>"
                               "<repeat var='i' from='1' to='4'><place id='line{i}'/></repeat><place id='door'/>"
                               "<repeat var='i' from='5' to='8'><place id='line{i}'/></repeat>"
                               "<place id='desk' capacity='1' keep='true'/>"
                               "<place id='hall' char='gn.tokens.t1.remove()'/></places><tokens>"
                               "<repeat var='i' from='1' to='8'><token id='t{i}' host='line{i}'/></repeat>"
                               "<token id='usher' host='door' entering='2'/></tokens></gn>",
                               NULL)
                    .trace,
                "1 t1>desk 3 usher>hall 3 t5>desk ");
}

/* Listing the place anew for each item would take 10^9 steps. */
static void walks_a_long_place_in_linear_time(void)
{
    EXPECT_TEXT(
        result_of("for (let i = 0; i < 30000; i++) gn.create('c', 'k', i); let sum = 0;"
                  "for (let i = 0; i < gn.places.c.tokens.length; i++) sum += gn.places.c.tokens[i].k; print(sum)"),
        "449985000\n");
}

static void indexes_a_place_as_its_list(void)
{
    /* Tokens join, go to the back and leave at random, so the place falls in and out of order. */
    EXPECT_TEXT(
        result_of("let wrong = 0, read = 0; const c = gn.places.c;"
                  "for (let turn = 0; turn < 3000; turn++) {"
                  "  const all = c.tokens, dice = Math.random();"
                  "  for (let i = -1; i <= all.length; i++, read++) wrong += c.tokens[i] !== all[i];"
                  "  if (all.length < 20) gn.create('c');"
                  "  else if (dice < 0.05) { const k = all[Math.floor(dice * 400)]; k.host = 'a'; k.host = 'c'; }"
                  "  else all[0].remove();"
                  "}"
                  "print(wrong, read > 50000)"),
        "0 true\n");
}

static void calls_every_form_of_attribute(void)
{
    EXPECT_TEXT(run_script("const show = t => print(t.x)", " show ", NULL).output, "3\n");
    EXPECT_TEXT(run_script("", "k => print(k.word)", NULL).output, "hi\n");
    EXPECT_TEXT(run_script("function f(t, second, third) { print(second, third) }", "f", NULL).output,
                "undefined undefined\n");
}

/* Three tokens wait behind `predicate`, while another goes round a loop and runs `change` at time 5. */
static void run_gate(const char *predicate, const char *change, gni_text *trace)
{
    gni_text xml = {0};
    gni_text_printf(
        &xml,
        "<gn name='gate' time='12'><transitions>"
        "<transition id='G' moves='all'><inputs><input ref='wait'/></inputs><outputs><output ref='out'/></outputs>"
        "<predicates><predicate input='wait' output='out'><![CDATA[%s]]></predicate></predicates></transition>"
        "<transition id='L'><inputs><input ref='loop'/></inputs><outputs><output ref='loop'/></outputs>"
        "<predicates default='true'/></transition></transitions>"
        "<places><place id='wait'/><place id='out'/><place id='loop' char='tick'/><place id='side' "
        "capacity='2'/></places>"
        "<tokens><repeat var='i' from='1' to='3'><token id='w{i}' host='wait'><char name='k' type='double'>{i}</char>"
        "<char name='v' type='vector'>[0]</char></token></repeat><token id='clock' host='loop'/></tokens>"
        "<functions><![CDATA[var tests = 0, flag = false, chosen = null, v = [0], nested = [[0]], record = {a: 0};"
        "var cell = (() => { let kept = 0; return {get: () => kept, put: x => { kept = x }} })();"
        "function tick(clock) { if (time == 5) { %s } }]]></functions></gn>",
        predicate, change);
    script_outcome outcome = run_model_text(gni_text_string(&xml), NULL);
    EXPECT_TEXT(outcome.errors, "");
    gni_text_add(trace, outcome.trace);
    free(xml.items);
}

/* A predicate that counts its tests has an effect, so it is tested in every step and no token sleeps. */
static void sleeping_changes_nothing(void)
{
    static const char *const cases[][2] = {
        {"flag", "flag = true"},
        {"v[0] > 0", "v[0] = 1"},
        {"v[1] > 0", "v[1] = 1"},
        {"v.length > 1", "v.push(0)"},
        {"v.length == 0", "v.length = 0"},
        {"v.includes(token.k)", "v.fill(2)"},
        {"v.some(x => x == token.k)", "v.splice(0, 1, 3)"},
        {"nested + '' == '1'", "nested[0][0]++"},
        {"(() => { for (const x of v) if (x) return true })()", "v.unshift(1)"},
        {"record.a", "record.a = 1"},
        {"'b' in record", "Object.assign(record, {b: 1})"},
        {"Object.keys(record).length == 0", "delete record.a"},
        {"cell.get() == token.k", "cell.put(2)"},
        {"token === chosen", "chosen = gn.tokens.w2"},
        {"token == gn.tokens.w3 && flag", "flag = true"},
        {"[gn.tokens.w2].includes(token)", ""},
        {"token.id == 'w3'", ""},
        {"`${token}` == 'w2'", ""},
        {"token.k > 5", "gn.tokens.w2.k = 6"},
        {"token.v[0]", "gn.tokens.w3.v[0] = 1"},
        {"token.priority > 0", "gn.tokens.w2.priority = 1"},
        {"'late' in token", "gn.tokens.w2.late = 1"},
        {"Object.keys(token.chars).length > 2", "gn.tokens.w2['a' + 1] = 1"},
        {"gn.tokens.clock.chars.done !== undefined", "clock.done = 1"},
        {"gn.places.side.tokens.length", "gn.create('side')"},
        {"gn.places.side.tokens[0]", "gn.create('side')"},
        {"gn.places.side.capacity < 2", "gn.create('side')"},
        {"gn.tokens.side_1", "gn.create('side')"},
        {"gn.tokens.clock.host == gn.places.side", "clock.host = 'side'"},
        {"time > 2 * token.k", ""},
        {"token.k + 3 == gn.time", ""},
        {"!(time <= 4.5) && time != 5", ""},
        {"time % 7 == 0", ""},
        {"Math.random() < 0.3", ""},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        gni_text asleep = {0}, awake = {0};
        char counting[128];
        snprintf(counting, sizeof counting, "tests++, %s", cases[i][0]);
        run_gate(cases[i][0], cases[i][1], &asleep);
        run_gate(counting, cases[i][1], &awake);
        EXPECT_CONTAINS(gni_text_string(&awake), ">out");
        EXPECT_TEXT(gni_text_string(&asleep), gni_text_string(&awake));
        free(asleep.items);
        free(awake.items);
    }
}

static void refuses_slips_in_attributes(void)
{
    static const char *const cases[][2] = {
        {"token.x = 1", "to compare, write '=='"},
        {"token.x > 0,5", "the decimal mark is '.'"},
        {"var a = 1", "needs an expression"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        char xml[256];
        snprintf(xml, sizeof xml, "<gn name='slip' stop='%s'><places><place id='a'/></places></gn>", cases[i][0]);
        EXPECT_CONTAINS(run_model_text(xml, NULL).errors, cases[i][1]);
    }
    const char *idle = "<gn name='slip'><places><place id='a' char='token.x + 1'/></places></gn>";
    EXPECT_CONTAINS(run_model_text(idle, NULL).errors, "computes a value that nothing takes");
}

static int run_all(void)
{
    return RUN_TESTS(TEST(shows_the_structure), TEST(reads_and_writes_characteristics),
                     TEST(creates_moves_and_removes_tokens), TEST(walks_a_long_place_in_linear_time),
                     TEST(indexes_a_place_as_its_list), TEST(finds_tokens_by_age_and_id),
                     TEST(a_removal_makes_room_for_the_inputs_still_to_be_visited), TEST(calls_every_form_of_attribute),
                     TEST(sleeping_changes_nothing), TEST(refuses_slips_in_attributes));
}

int main(void)
{
    int status = run_all();
    choose_engine(GN_ENGINE_QUICKJS);
    return status != 0 || !gni_js_available() ? status : run_all();
}
