#include "cli/commands/summary.h"

#include "cli/support/degrees.h"
#include "cli/support/problems.h"
#include "cli/support/table.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_PLACES = 24, MOST_TOKENS = 10, MOST_LEFT = 5, MOST_STUCK_GROUPS = 10 };
enum { VALUE_BYTES = 48, CHARS_BYTES = 100, REASON_SIZE = 512 };

static size_t place_count(const gn_sim *sim)
{
    return gn_net_place_count(gn_sim_net(sim));
}

static const char *place_id(const gn_sim *sim, gn_index place)
{
    return gn_net_place(gn_sim_net(sim), place)->id;
}

static void print_remainder(size_t total, size_t shown, const char *noun)
{
    if (total > shown)
        printf("... and %zu more %s%s; --json lists all\n", total - shown, noun, cli_plural(total - shown));
}

static void print_totals(const gn_sim *sim)
{
    static const char *const meanings[GN_STOP_FAILED + 1] = {
        [GN_STOP_QUIESCENT] = " (nothing more can happen)",
        [GN_STOP_HORIZON] = " (--until sets it)",
        [GN_STOP_CONDITION] = " (the net's own)",
    };
    const char *name = gn_net_describe(gn_sim_net(sim))->name;
    gn_stop stop = gn_sim_stop(sim);
    gn_sim_stats stats = gn_sim_statistics(sim);
    cli_table table = {.columns = "ll"};
    if (name != NULL && name[0] != '\0')
        cli_cell(&table, "net|%s", name);
    cli_cell(&table, "stop|%s%s", gn_stop_name(stop), meanings[stop] != NULL ? meanings[stop] : "");
    cli_cell(&table, "time|%s", cli_round(gn_sim_time(sim)).text);
    cli_cell(&table, "moves|%" PRIu64, stats.moves);
    cli_cell(&table, "tokens|%" PRIu64 " entered, %" PRIu64 " left, %zu in the net", stats.entered, stats.left,
             stats.tokens);
    if (!isnan(stats.mean_time_in_net))
        cli_cell(&table, "mean time in net|%s", cli_round(stats.mean_time_in_net).text);
    cli_table_print(&table);
}

typedef struct place_row {
    gn_index place;
    gn_place_stats stats;
} place_row;

static int fullest_first(const void *first, const void *second)
{
    const place_row *a = first, *b = second;
    double a_mean = fmax(a->stats.mean_tokens, 0), b_mean = fmax(b->stats.mean_tokens, 0); /* NaN counts as 0. */
    if (a_mean != b_mean)
        return a_mean > b_mean ? -1 : 1;
    if (a->stats.entered != b->stats.entered)
        return a->stats.entered > b->stats.entered ? -1 : 1;
    return (a->place > b->place) - (a->place < b->place);
}

static void print_places(const gn_sim *sim)
{
    size_t count = place_count(sim);
    if (count == 0)
        return;
    place_row *rows = calloc(count, sizeof *rows);
    cli_require_memory(rows != NULL);
    for (gn_index place = 0; place < count; place++)
        rows[place] = (place_row){place, gn_sim_place_statistics(sim, place)};
    if (count > MOST_PLACES)
        qsort(rows, count, sizeof *rows, fullest_first);

    cli_table table = {.columns = "lrrrr"};
    cli_cell(&table, count > MOST_PLACES ? "fullest places" : "place");
    cli_headings(&table, "entered|tokens|mean tokens|mean stay");
    for (size_t i = 0; i < count && i < MOST_PLACES; i++) {
        cli_cell(&table, "%s|%" PRIu64 "|%zu", place_id(sim, rows[i].place), rows[i].stats.entered,
                 rows[i].stats.tokens);
        cli_cell_number(&table, rows[i].stats.mean_tokens);
        cli_cell_number(&table, rows[i].stats.mean_stay);
    }
    cli_table_print_below(&table);
    print_remainder(count, MOST_PLACES, "place");
    free(rows);
}

static void add_short_text(gni_text *line, const char *text)
{
    size_t length = strnlen(text, VALUE_BYTES);
    while (length > 0 && (text[length] & 0xC0) == 0x80) /* Not in the middle of a character. */
        length--;
    gni_text_printf(line, "\"%.*s%s\"", (int)length, text, text[length] != '\0' ? "..." : "");
}

/* Starts no item once the line has reached `limit`, which also ends a cycle. */
static void add_short_value(gni_text *line, gn_value value, size_t limit)
{
    gn_type type = gn_value_type(value);
    if (type == GN_VECTOR || type == GN_RECORD) {
        gni_text_add(line, type == GN_VECTOR ? "[" : "{");
        for (size_t i = 0; i < gn_value_length(value) && !line->failed; i++) {
            gni_text_add(line, i > 0 ? " " : "");
            if (line->count >= limit) {
                gni_text_add(line, "...");
                break;
            }
            if (type == GN_RECORD)
                gni_text_printf(line, "%s=", gn_value_field_name(value, i));
            add_short_value(line, gn_value_item(value, i), limit);
        }
        gni_text_add(line, type == GN_VECTOR ? "]" : "}");
    } else if (type == GN_TEXT) {
        add_short_text(line, gn_value_text(value));
    } else if (type == GN_NUMBER) {
        gni_text_add(line, isnan(gn_value_number(value)) ? "NaN" : cli_round(gn_value_number(value)).text);
    } else if (type == GN_BOOLEAN) {
        gni_text_add(line, gn_value_number(value) != 0 ? "true" : "false");
    } else {
        gni_text_add(line, type == GN_NONE ? "empty" : "reference");
    }
}

static void add_chars_cell(cli_table *table, gn_sim *sim, const gn_token *token)
{
    gni_text line = {0};
    gn_char next;
    for (size_t cursor = 0; gn_token_next_char(sim, token, &cursor, &next);) {
        if (line.count >= CHARS_BYTES) {
            gni_text_add(&line, " ...");
            break;
        }
        gni_text_printf(&line, "%s%s=", line.count > 0 ? " " : "", next.name);
        add_short_value(&line, next.value, line.count + VALUE_BYTES);
    }
    cli_cell(table, "%s", gni_text_string(&line));
    free(line.items);
}

static void add_token_row(cli_table *table, gn_sim *sim, const gn_token *token)
{
    cli_cell(table, "%s|%s", gn_token_id(sim, token), place_id(sim, gn_token_place(sim, token)));
    add_chars_cell(table, sim, token);
}

static void print_place_chars(gn_sim *sim)
{
    cli_table table = {.columns = "ll"};
    size_t count = 0;
    for (gn_index place = 0; place < place_count(sim); place++) {
        const gn_token *own = gn_sim_place_chars(sim, place, false);
        if (own == NULL || count++ >= MOST_PLACES)
            continue;
        if (count == 1)
            cli_headings(&table, "place|its characteristics");
        cli_cell(&table, "%s", place_id(sim, place));
        add_chars_cell(&table, sim, own);
    }
    if (count == 0)
        return;
    cli_table_print_below(&table);
    print_remainder(count, MOST_PLACES, "place");
}

/* How many tokens to show from each place, so that one long queue does not crowd out the rest. */
static size_t share_of_rows(const gn_sim *sim)
{
    size_t share = 0;
    for (size_t rows = 0; rows <= MOST_TOKENS && share <= MOST_TOKENS; share++)
        for (gn_index place = 0; place < place_count(sim); place++)
            rows += gn_sim_token_count(sim, place) > share;
    return share > 1 ? share - 1 : 1;
}

static void print_tokens_inside(gn_sim *sim)
{
    size_t total = gn_sim_statistics(sim).tokens, shown = 0;
    if (total == 0)
        return;
    cli_table table = {.columns = "lll"};
    cli_headings(&table, "in the net|place|characteristics");
    size_t share = share_of_rows(sim);
    for (gn_index place = 0; place < place_count(sim); place++) {
        const gn_token *token = gn_sim_first_token(sim, place);
        for (size_t i = 0; token != NULL && i < share && shown < MOST_TOKENS; i++, shown++) {
            add_token_row(&table, sim, token);
            token = gn_token_next(token);
        }
    }
    cli_table_print_below(&table);
    print_remainder(total, shown, "token");
}

/* A model often leaves its answer on a token that has gone. Tokens without characteristics have nothing to add. */
static void print_tokens_left(gn_sim *sim)
{
    size_t kept = 0;
    while (gn_sim_left_token(sim, kept) != NULL)
        kept++;
    size_t first = kept > MOST_LEFT ? kept - MOST_LEFT : 0;
    bool informative = false;
    for (size_t i = first; i < kept; i++)
        informative |= gn_token_next_char(sim, gn_sim_left_token(sim, i), &(size_t){0}, &(gn_char){0});
    if (!informative)
        return;
    cli_table table = {.columns = "lll"};
    cli_headings(&table, "last to leave|from|characteristics");
    for (size_t i = first; i < kept; i++)
        add_token_row(&table, sim, gn_sim_left_token(sim, i));
    cli_table_print_below(&table);
}

typedef struct stuck_group {
    const gn_token *first;
    size_t count;
} stuck_group;

static void add_stuck_row(cli_table *table, gn_sim *sim, stuck_group group)
{
    char reason[REASON_SIZE];
    gn_token_obstacle(sim, group.first, reason, sizeof reason);
    if (group.count == 1)
        cli_cell(table, "%s", gn_token_id(sim, group.first));
    else
        cli_cell(table, "%s and %zu more", gn_token_id(sim, group.first), group.count - 1);
    cli_cell(table, "%s|%s", place_id(sim, gn_token_place(sim, group.first)), reason);
}

/* Only the tokens that cannot move, grouped by place and cause. Prints nothing if there are none. */
static void print_stuck(gn_sim *sim)
{
    cli_table table = {.columns = "lll"};
    size_t rows = 0, total = 0, shown = 0;
    for (gn_index place = 0; place < place_count(sim); place++) {
        stuck_group groups[GN_STUCK_PREDICATE + 1] = {0};
        for (const gn_token *token = gn_sim_first_token(sim, place); token != NULL; token = gn_token_next(token)) {
            stuck_group *group = &groups[gn_token_obstacle(sim, token, NULL, 0)];
            if (group->count++ == 0)
                group->first = token;
        }
        for (size_t obstacle = GN_NOT_STUCK + 1; obstacle < GNI_LENGTH(groups); obstacle++) {
            total += groups[obstacle].count;
            if (groups[obstacle].count == 0 || rows == MOST_STUCK_GROUPS)
                continue;
            /* Only in a quiescent run is it certain that they will never move. */
            if (rows++ == 0)
                cli_headings(&table, gn_sim_stop(sim) == GN_STOP_QUIESCENT ? "stuck|place|why" : "waiting|place|why");
            add_stuck_row(&table, sim, groups[obstacle]);
            shown += groups[obstacle].count;
        }
    }
    if (rows == 0)
        return;
    cli_table_print_below(&table);
    print_remainder(total, shown, "token");
}

void cli_print_summary(gn_sim *sim)
{
    print_totals(sim);
    if (gn_sim_rank_count(sim) > 0) {
        putchar('\n');
        cli_print_degrees(gn_sim_overlap(sim), "", "no activity overran its estimate");
    }
    print_places(sim);
    print_place_chars(sim);
    print_tokens_inside(sim);
    print_tokens_left(sim);
    print_stuck(sim);
    if (gn_sim_rounded_delays(sim) > 0)
        printf("\nDelays were rounded up to whole steps %" PRIu64
               " time%s. For exact times, write <gn clock=\"event\">.\n",
               gn_sim_rounded_delays(sim), cli_plural(gn_sim_rounded_delays(sim)));
}
