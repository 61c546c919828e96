/* The fuzzer's targets on their seeds, and on the inputs with which it has found faults. */
#include "base/text.h"
#include "gn/script/quickjs/engine.h"
#include "tests/fuzz/targets.h"
#include "tests/harness.h"
#include "tests/scratch.h"

#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>
#include <wordexp.h>

static bool is_available(const fuzz_target *target)
{
    return gni_js_available() || (strcmp(target->name, "quickjs") != 0 && strcmp(target->name, "onlinegn") != 0);
}

static void expect_accepted(const fuzz_target *target, const char *seed)
{
    gni_text path = {0}, bytes = {0};
    gn_error error;
    gni_text_printf(&path, "%s/%s", SOURCE_DIR, seed);
    CU_ASSERT(gni_text_read_bytes(&bytes, path.items, 1 << 20, NULL) == GN_OK);
    if (run_fuzz_target(target, gni_text_string(&bytes), bytes.count, &error) != GN_OK)
        EXPECT_TEXT(error.message, seed);
    free(path.items);
    free(bytes.items);
}

/* A seed that is refused would lead the fuzzer no further than the refusal. */
static void seeds_are_read_and_run(void)
{
    enter_scratch_folder();
    char *scratch = get_current_dir_name();
    for (const fuzz_target *target = fuzz_targets; target->name != NULL; target++) {
        if (!is_available(target))
            continue;
        wordexp_t seeds;
        REQUIRE(chdir(SOURCE_DIR) == 0 && wordexp(target->seeds, &seeds, WRDE_NOCMD) == 0 && chdir(scratch) == 0);
        for (size_t i = 0; i < seeds.we_wordc; i++)
            expect_accepted(target, seeds.we_wordv[i]);
        wordfree(&seeds);
    }
    free(scratch);
}

/* `outcome` is a part of the message, or "" for an input that is sound. */
static void replay(const char *name, const char *input, const char *outcome)
{
    const fuzz_target *target = find_fuzz_target(name);
    REQUIRE(target != NULL);
    if (!is_available(target))
        return;
    enter_scratch_folder();
    gn_error error;
    const char *message = run_fuzz_target(target, input, strlen(input), &error) == GN_OK ? "" : error.message;
    expect_text(message, outcome, outcome[0] == '\0', name, 0);
}

static void sweeps_write_no_file_that_they_cannot_resume(void)
{
    replay("sweep", "load=0.1\t,2\xC2\xA0", "could not be resumed");
    replay("sweep", "word='-a'", "apostrophe of <'-a'> in the axis 'word'");
    replay("sweep", "\xEF\xBB\xBFword=1", "could not be resumed");
    replay("sweep", "load=-3\n,-2\r", "");
    replay("sweep", "word=-a,'b', ,", "");
}

/* `pattern` with `piece` 3000 times in place of its "%s". It lasts until the next call. */
static const char *stretched(const char *pattern, const char *piece)
{
    static char text[1 << 15];
    const char *gap = strstr(pattern, "%s");
    char *end = mempcpy(text, pattern, (size_t)(gap - pattern));
    for (int i = 0; i < 3000; i++)
        end = stpcpy(end, piece);
    stpcpy(end, gap + 2);
    return text;
}

static void tasks_cannot_multiply_long_text(void)
{
    replay("c", stretched("int main() { for (;;) printf(\"%s\"); }", "a"), "task:1: unrolling passes the limit");
    replay("c", stretched("int %s[900000];", "a"), "task:1: the name 'aaaa");
    replay("c",
           stretched("#define A \"%s\"\n#define B A A A A A A A A\n#define C B B B B B B B B\n"
                     "#define D C C C C C C C C\n#define E D D D D D D D D\nint main() { printf(E E E E); }",
                     "a"),
           "task:6: the limits are 10000000 tokens");
}

static long peak_kilobytes(void)
{
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    return usage.ru_maxrss;
}

static void a_vast_vector_is_refused_before_it_is_built(void)
{
    long before = peak_kilobytes();
    replay(
        "xgn",
        "<gn><places><place id='a'><char name='v' type='vector'>[nx 99999 [nx 99999 1]]</char></place></places></gn>",
        "it is too large");
    CU_ASSERT(peak_kilobytes() - before < 100000);
}

static void holes_in_arrays_cost_steps(void)
{
    replay("quickjs", "const v = []; v[2 ** 31] = 1;\nv.unshift(0)", "code:2: the script has passed the limit");
    replay("quickjs", "try { [].indexOf.call({length: 2 ** 53}, 0) } catch (e) {}", "passed the limit");
    replay("quickjs", "[].concat(1, Array(4e9))", "passed the limit");
    replay("quickjs", "if (Array(3).concat([7]).indexOf(7) != 3) throw 'wrong'", "");
}

static void a_slip_that_is_repeated_is_still_named(void)
{
    replay("xgn",
           "<gn><places><repeat var='i' from='1' to='1500'><place id='p{i}' char='token.x = {i}st'/></repeat>"
           "</places></gn>",
           "malformed number");
}

static void saving_changes_no_id(void)
{
    replay("onlinegn", "{\"genNetRaw\": {\"places\": [{\"id\": \"a \"}], \"transitions\": [], \"tokens\": []}}", "");
}

int main(void)
{
    return RUN_TESTS(TEST(seeds_are_read_and_run), TEST(sweeps_write_no_file_that_they_cannot_resume),
                     TEST(tasks_cannot_multiply_long_text), TEST(a_vast_vector_is_refused_before_it_is_built),
                     TEST(holes_in_arrays_cost_steps), TEST(a_slip_that_is_repeated_is_still_named),
                     TEST(saving_changes_no_id));
}
