/* Random programs against a serial interpreter that shares nothing with the library: a program is drawn as data, and
 * that is both printed as text and interpreted. */
#include "base/text.h"
#include "tests/harness.h"

#include <gnet/par.h>

#include <string.h>

enum { ARRAYS = 3, MOST_ELEMENTS = 24, MOST_STATEMENTS = 6, READS = 3, PROGRAMS = 600 };

/* (square * i * i + slope * i + offset) mod the array's length, of i itself or of its entry in a table. */
typedef struct access {
    int array, square, slope, offset;
    bool indirect;
} access;

typedef struct statement {
    int low, high, skip_every, form;
    access target, reads[READS];
} statement;

typedef struct program {
    int lengths[ARRAYS], table[MOST_ELEMENTS], count, repeats;
    uint32_t values[ARRAYS][MOST_ELEMENTS];
    statement statements[MOST_STATEMENTS];
} program;

typedef struct dice {
    unsigned state;
} dice;

static int roll(dice *random, int sides)
{
    return rand_r(&random->state) % sides;
}

static access draw_access(dice *random)
{
    access drawn = {.array = roll(random, ARRAYS), .slope = 1};
    if (roll(random, 4) > 0) {
        drawn.square = roll(random, 4) == 0;
        drawn.slope = roll(random, 7) - 3;
        drawn.offset = roll(random, MOST_ELEMENTS);
        drawn.indirect = roll(random, 5) == 0;
    }
    return drawn;
}

static program draw_program(dice *random)
{
    program drawn = {.count = 1 + roll(random, MOST_STATEMENTS)};
    drawn.repeats = 1 + roll(random, 3);
    int usual = 1 + roll(random, MOST_ELEMENTS);
    for (int array = 0; array < ARRAYS; array++) {
        drawn.lengths[array] = roll(random, 4) > 0 ? usual : 1 + roll(random, MOST_ELEMENTS);
        for (int i = 0; i < MOST_ELEMENTS; i++) {
            drawn.values[array][i] = (uint32_t)(roll(random, 2001) - 1000);
            drawn.table[i] = roll(random, MOST_ELEMENTS);
        }
    }
    for (statement *one = drawn.statements; one < drawn.statements + drawn.count; one++) {
        one->low = roll(random, 2);
        one->high = usual - 1 - roll(random, 2);
        one->skip_every = roll(random, 4) == 0 ? 3 : 0;
        one->form = roll(random, 3);
        one->target = draw_access(random);
        for (int read = 0; read < READS; read++)
            one->reads[read] = draw_access(random);
    }
    return drawn;
}

static uint32_t *element(program *serial, access at, int thread)
{
    int i = at.indirect ? serial->table[thread] : thread, length = serial->lengths[at.array];
    return &serial->values[at.array][((at.square * i * i + at.slope * i + at.offset) % length + length) % length];
}

static void interpret(program *serial, const statement *one)
{
    uint32_t results[MOST_ELEMENTS] = {0};
    for (int i = one->low; i <= one->high; i++) {
        uint32_t x = *element(serial, one->reads[0], i), y = *element(serial, one->reads[1], i);
        uint32_t z = *element(serial, one->reads[2], i);
        results[i] = one->form == 0 ? x * 31 + y - z : one->form == 1 ? (x & 1 ? y + i : z ^ x) : i % 2 ? x : y * z;
    }
    for (int i = one->low; i <= one->high; i++)
        if (one->skip_every == 0 || i % one->skip_every != 0)
            *element(serial, one->target, i) = results[i];
}

static void print_access(gni_text *text, const program *drawn, access at)
{
    const char *i = at.indirect ? "table[k]" : "k";
    gni_text_printf(text, "v%d[(%d * %s * %s + %d * %s + %d) mod %d]", at.array, at.square, i, i, at.slope, i,
                    at.offset, drawn->lengths[at.array]);
}

static void print_statement(gni_text *text, const program *drawn, const statement *one)
{
    static const char *const forms[] = {"X * 31 + Y - Z", "X & 1 ? Y + k : Z ^ X", "k % 2 ? X : Y * Z"};
    gni_text_printf(text, "par (k in %d..%d) ", one->low, one->high);
    if (one->skip_every > 0)
        gni_text_printf(text, "if (k %% %d != 0) ", one->skip_every);
    print_access(text, drawn, one->target);
    gni_text_add(text, " = ");
    for (const char *at = forms[one->form]; *at != '\0'; at++)
        if (*at >= 'X' && *at <= 'Z')
            print_access(text, drawn, one->reads[*at - 'X']);
        else
            gni_text_append(text, at, 1);
    gni_text_add(text, ";\n");
}

static void print_program(gni_text *text, const program *drawn)
{
    gni_text_printf(text, "const table[%d] = {", MOST_ELEMENTS);
    for (int i = 0; i < MOST_ELEMENTS; i++)
        gni_text_printf(text, "%d, ", drawn->table[i]);
    for (int array = 0; array < ARRAYS; array++) {
        gni_text_printf(text, "};\nint v%d[%d] = {", array, drawn->lengths[array]);
        for (int i = 0; i < drawn->lengths[array]; i++)
            gni_text_printf(text, "%d, ", (int32_t)drawn->values[array][i]);
    }
    gni_text_printf(text, "};\nrepeat (%d) {\n", drawn->repeats);
    for (int i = 0; i < drawn->count; i++)
        print_statement(text, drawn, &drawn->statements[i]);
    gni_text_add(text, "}\n");
}

/* Jitter lets messages overtake each other, and with S = 0 each waits for its receive. */
static gnmpi_machine draw_machine(dice *random)
{
    gnmpi_machine machine = gnmpi_machine_defaults();
    machine.progress = (gnmpi_progress)roll(random, 3);
    machine.jitter = roll(random, 2) * 3;
    machine.network[GNMPI_EAGER_LIMIT].ranges[0].value = roll(random, 2) * 100;
    machine.topology.wiring = (gnmpi_wiring)roll(random, GNMPI_FIXED_NETWORK);
    machine.topology.network.kind = (topo_kind)roll(random, TOPO_KIND_COUNT);
    return machine;
}

static bool gives(const par_program *parsed, par_options options, const gnmpi_machine *machine, const program *serial)
{
    par_run *run;
    par_result result;
    REQUIRE(par_run_create(parsed, &options, machine, NULL, &run, NULL) == GN_OK);
    REQUIRE(par_run_finish(run, &result, NULL) == GN_OK);
    EXPECT_EQUAL(result.mpi.messages, result.message_count);
    bool same = result.array_count == ARRAYS;
    for (int array = 0; array < ARRAYS && same; array++)
        same =
            memcmp(result.arrays[array].values, serial->values[array], serial->lengths[array] * sizeof(int32_t)) == 0;
    par_run_destroy(run);
    return same;
}

static void random_programs_give_the_serial_result(void)
{
    int by_rule[PAR_DUMMY + 1] = {0}, wrong_without_dummies = 0;
    for (int seed = 1; seed <= PROGRAMS; seed++) {
        dice random = {(unsigned)seed};
        program serial = draw_program(&random);
        gni_text text = {0};
        print_program(&text, &serial);
        for (int i = 0; i < serial.repeats * serial.count; i++)
            interpret(&serial, &serial.statements[i % serial.count]);

        par_program *parsed;
        par_graph *graph;
        REQUIRE(par_parse(gni_text_string(&text), "random.par", NULL, &parsed, NULL) == GN_OK);
        REQUIRE(par_graph_create(parsed, &graph, NULL) == GN_OK);
        size_t count;
        by_rule[par_statements(parsed, &count)->rule]++;
        gnmpi_machine machine = draw_machine(&random);
        const int processors[] = {1, 2, 3 + roll(&random, 6), MOST_ELEMENTS + 5};
        for (int i = 0; i < 4; i++) {
            par_options options = {processors[i], seed % 3 * 2000.0, .inexact = roll(&random, 3) == 0};
            if (!gives(parsed, options, &machine, &serial))
                EXPECT_TEXT(text.items, "a program that gives the serial result");
        }
        wrong_without_dummies += !gives(parsed, (par_options){4, .no_dummy = true}, &machine, &serial);
        par_graph_destroy(graph);
        par_program_destroy(parsed);
        free(text.items);
    }
    for (int rule = 0; rule <= PAR_DUMMY; rule++)
        CU_ASSERT(by_rule[rule] > PROGRAMS / 10);
    CU_ASSERT(wrong_without_dummies > PROGRAMS / 4);
}

int main(void)
{
    return RUN_TESTS(TEST(random_programs_give_the_serial_result));
}
