/* Reading a table of activities from CSV. */
#include "base/csv.h"
#include "base/error.h"
#include "base/suggest.h"
#include "base/utf8.h"
#include "ifs/activities.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { RANK, KIND, START, ESTIMATED, ACTUAL, COLUMNS };
enum { MAX_FILE_SIZE = 1 << 30, MAX_TITLE_ROWS = 100 };
static const size_t ABSENT = SIZE_MAX;
static const char *const column_names[COLUMNS] = {"rank", "kind", "start", "estimated", "actual"};
static const char END[] = "end"; /* It may stand in for "actual". */
static const char *const kind_names[][3] = {
    [IFS_COMPUTE] = {"compute", "computation", "X"}, [IFS_COMMUNICATE] = {"communicate", "communication", "Y"}};

typedef struct reader {
    gni_csv csv;
    const char *row; /* Where the one that was last read starts. */
    gn_origin origin;
    gn_error *error;
    size_t columns[COLUMNS], width;
    bool has_ends;
    char unit[32];       /* As some heading has it: "(ms)". */
    char decimal_mark;   /* 0 until a number has shown it. */
    bool mark_is_sure;   /* Some number has shown that it does not group thousands. */
    gn_error doubt;      /* Until then, the refusal of the first that might. */
    bool has_full_start; /* Some start does not look rounded. */
    gni_decimal last_start;
    gn_error rounding; /* Until then, the refusal of the first that repeats. */
    bool numbered_ranks;
    ifsi_activities activities;
} reader;

#define REFUSE(in, ...) gni_fail_at((in)->error, GN_ERR_MODEL, (in)->origin, __VA_ARGS__)

/* Whether a heading is `name`, perhaps with a unit: "Start (ms)". */
static bool is_heading(const char *cell, const char *name)
{
    size_t length = strlen(name);
    return strncasecmp(cell, name, length) == 0 && strchr("([", cell[length + strspn(cell + length, " ")]) != NULL;
}

static bool has_heading(const reader *in, const char *name)
{
    for (size_t cell = 0; cell < in->csv.offsets.count; cell++)
        if (is_heading(gni_csv_cell(&in->csv, cell), name))
            return true;
    return false;
}

static size_t count_headings(const reader *in)
{
    size_t found = 0;
    for (int column = 0; column < COLUMNS; column++)
        found += has_heading(in, column_names[column]);
    return found;
}

static const char *name_of(const reader *in, int column)
{
    return column == ACTUAL && in->has_ends ? END : column_names[column];
}

static bool find_kind(const char *word, size_t length, ifs_kind *kind)
{
    for (*kind = IFS_COMPUTE; *kind <= IFS_COMMUNICATE; ++*kind)
        for (size_t i = 0; i < GNI_LENGTH(*kind_names); i++)
            if (strncasecmp(word, kind_names[*kind][i], length) == 0 && kind_names[*kind][i][length] == '\0')
                return true;
    return false;
}

static const char *next_line(const char *line)
{
    line += strcspn(line, "\r\n");
    line += *line == '\r';
    return line + (*line == '\n');
}

/* Whether a line has a kind and a number among enough cells, whatever its quotes mean. */
static bool looks_like_activity(const char *line, char separator)
{
    const char ends[] = {separator, '\r', '\n', '\0'};
    bool has_kind = false, has_number = false;
    for (size_t cells = 1;; cells++, line++) {
        ifs_kind kind;
        const char *word = line + strspn(line, " \""), *end = line = word + strcspn(word, ends);
        while (end > word && (end[-1] == ' ' || end[-1] == '"'))
            end--;
        has_kind |= find_kind(word, (size_t)(end - word), &kind);
        has_number |= *word >= '0' && *word <= '9';
        if (*line != separator)
            return has_kind && has_number && cells >= COLUMNS;
    }
}

/* Two stray quotes make one cell of all that lies between them. The row itself accounts for `own` activities. */
static gn_status check_quotes(reader *in, size_t own)
{
    if (in->csv.unclosed)
        return REFUSE(in, "a quote is never closed; close it, or write it twice inside a quoted cell");
    size_t found = 0;
    for (const char *line = in->row; in->csv.line > in->origin.line + 1 && line < in->csv.at; line = next_line(line))
        found += looks_like_activity(line, in->csv.separator);
    return found > own ? REFUSE(in, "a quote is not closed until line %d, and so takes in other rows", in->csv.line - 1)
                       : GN_OK;
}

static gn_status refuse_missing(reader *in, int column)
{
    gni_suggestion suggestion = {.wanted = column_names[column]};
    for (size_t cell = 0; cell < in->width; cell++)
        gni_suggest(&suggestion, gni_csv_cell(&in->csv, cell));
    if (*suggestion.hint != '\0')
        return REFUSE(in, "the header has no column '%s'; is '%s' meant to be it?", suggestion.wanted, suggestion.best);
    return REFUSE(in, "the header has no column '%s'; it needs rank, kind, start, estimated and actual",
                  suggestion.wanted);
}

static gn_status read_header(reader *in)
{
    in->width = in->csv.offsets.count;
    in->has_ends = !has_heading(in, column_names[ACTUAL]) && has_heading(in, END);
    for (int column = 0; column < COLUMNS; column++) {
        in->columns[column] = ABSENT;
        for (size_t cell = 0; cell < in->width; cell++) {
            if (!is_heading(gni_csv_cell(&in->csv, cell), name_of(in, column)))
                continue;
            if (in->columns[column] != ABSENT)
                return REFUSE(in, "the header has the column '%s' twice", name_of(in, column));
            in->columns[column] = cell;
        }
        if (in->columns[column] == ABSENT)
            return refuse_missing(in, column);
        const char *own = strpbrk(gni_csv_cell(&in->csv, in->columns[column]), "([");
        if (column < START || own == NULL)
            continue;
        if (*in->unit != '\0' && strncasecmp(own, in->unit, sizeof in->unit - 1) != 0)
            return REFUSE(in, "times are in both %s and %s; give them all in one unit", in->unit, own);
        strncpy(in->unit, own, sizeof in->unit - 1);
    }
    return check_quotes(in, 0);
}

static gn_status check_title(reader *in, const char *line)
{
    for (gn_origin origin = {in->origin.file, 1}; line < in->row; line = next_line(line), origin.line++)
        if (*line != '#' && looks_like_activity(line, in->csv.separator))
            return gni_fail_at(in->error, GN_ERR_MODEL, origin,
                               "this activity stands above the header, which is on line %d", in->origin.line);
    return GN_OK;
}

/* The header is the first row in which some separator sets apart two of the columns' names. */
static gn_status find_header(reader *in)
{
    const char *text = in->csv.at;
    for (const char *row = text; *row != '\0' && ++in->origin.line <= MAX_TITLE_ROWS; row = next_line(row)) {
        for (const char *separator = ",;\t|"; *separator != '\0'; separator++) {
            in->csv.at = in->row = row;
            in->csv.line = in->origin.line;
            in->csv.separator = *separator;
            if (!gni_csv_next(&in->csv))
                return gni_fail_memory(in->error);
            if (count_headings(in) >= 2)
                return check_title(in, text) == GN_OK ? read_header(in) : GN_ERR_MODEL;
        }
    }
    in->origin.line = 1;
    return REFUSE(in, "there is no header; the table must start with rank,kind,start,estimated,actual");
}

static const char *cell_of(const reader *in, int column)
{
    return gni_csv_cell(&in->csv, in->columns[column]);
}

/* 1,234 is a fraction to half the world and a thousand times more to the rest. */
static bool may_group_thousands(const char *text, const char *mark)
{
    text += *text == '-' || *text == '+';
    return *text != '0' && mark > text && mark - text <= 3 && strlen(mark) == 4 && strspn(mark + 1, "0123456789") == 3;
}

static gn_status read_number(reader *in, int column, gni_decimal *number)
{
    const char *text = cell_of(in, column), *name = name_of(in, column), *mark = strpbrk(text, ".,");
    if (*text == '\0')
        return REFUSE(in, "'%s' is empty", name);
    if (!gni_decimal_parse(text, number))
        return REFUSE(in, "'%s' is '%.60s', which is not a plain number (no units or thousands separators)", name,
                      text);
    if (number->digits < 0 && column != START && name != END)
        return REFUSE(in, "'%s' is %s, but a length cannot be negative", name, text);
    if (mark == NULL)
        return GN_OK;
    if (in->decimal_mark != 0 && in->decimal_mark != *mark)
        return REFUSE(in, "'%s' is '%s', but earlier numbers have '%c' as their decimal mark", name, text,
                      in->decimal_mark);
    /* Semicolons between cells go with decimal commas, and other separators with points. */
    bool is_usual = *mark == (in->csv.separator == ';' ? ',' : '.');
    in->mark_is_sure |= is_usual || !may_group_thousands(text, mark);
    if (in->decimal_mark == 0 && !in->mark_is_sure)
        gni_fail_at(&in->doubt, GN_ERR_MODEL, in->origin,
                    "'%s' is '%s', whose '%c' may mark decimals or thousands; write %s0 or leave the '%c' out", name,
                    text, *mark, text, *mark);
    in->decimal_mark = *mark;
    return GN_OK;
}

static gn_status read_kind(reader *in, ifs_kind *kind)
{
    gni_suggestion suggestion = {.wanted = cell_of(in, KIND)};
    if (find_kind(suggestion.wanted, strlen(suggestion.wanted), kind))
        return GN_OK;
    gni_suggest(&suggestion, kind_names[IFS_COMPUTE][0]);
    gni_suggest(&suggestion, kind_names[IFS_COMMUNICATE][0]);
    return REFUSE(in, "'kind' is '%.60s', not compute or communicate%s", suggestion.wanted, suggestion.hint);
}

/* `*name` may point into `digits`. */
static gn_status read_rank(reader *in, const char **name, gni_decimal_text *digits)
{
    *name = cell_of(in, RANK);
    if (**name == '\0')
        return REFUSE(in, "'rank' is empty");
    /* 7, 07 and 7.0 are one rank. A name among numbers is more likely a damaged cell than a rank. */
    gni_decimal number;
    bool numbered = gni_decimal_parse(*name, &number);
    if (in->activities.rows.count > 0 && numbered != in->numbered_ranks)
        return REFUSE(in, "'rank' is '%.60s', but the ranks before it are %s, such as '%.60s'", *name,
                      numbered ? "names" : "numbers", in->activities.ranks.items[0].name);
    in->numbered_ranks = numbered;
    if (numbered) {
        *digits = gni_decimal_format(number);
        *name = digits->text;
    } else if (gni_utf8_span(*name, strlen(*name)) < strlen(*name)) {
        return REFUSE(in, "the rank's name is not UTF-8 text; save the table as CSV UTF-8");
    }
    return GN_OK;
}

/* A spreadsheet saves a number of 12 digits or more as 1.7E+18, with six digits at most. Then activities seem to start
 * together, though the last digit that is left stands for more than their lengths. */
static void watch_for_rounding(reader *in, const ifsi_activity *activity)
{
    const char *text = cell_of(in, START);
    gni_decimal start = activity->start;
    int magnitude = gni_decimal_magnitude(start);
    in->has_full_start = strstr(text, "E+") == NULL || magnitude < 12 || magnitude - start.exponent > 6 ||
                         gni_decimal_magnitude(activity->actual) > magnitude - 6;
    if (in->rounding.status == GN_OK && gni_decimal_subtract(start, in->last_start).digits == 0)
        gni_fail_at(&in->rounding, GN_ERR_MODEL, in->origin,
                    "'start' is %s again, as when a spreadsheet has rounded the times; write all their digits", text);
    in->last_start = start;
}

static gn_status read_times(reader *in, ifsi_activity *activity)
{
    gn_status status = read_number(in, START, &activity->start);
    status = status ? status : read_number(in, ACTUAL, &activity->actual);
    if (status != GN_OK)
        return status;
    if (in->has_ends)
        activity->actual = gni_decimal_subtract(activity->actual, activity->start);
    if (activity->actual.digits < 0)
        return REFUSE(in, "'end' is %s, which is before the start", cell_of(in, ACTUAL));
    if (!in->has_full_start)
        watch_for_rounding(in, activity);
    activity->estimate = activity->actual;
    return *cell_of(in, ESTIMATED) == '\0' ? GN_OK : read_number(in, ESTIMATED, &activity->estimate);
}

static gn_status read_activity(reader *in)
{
    gn_status status = check_quotes(in, 1);
    for (size_t cell = in->width; status == GN_OK && cell < in->csv.offsets.count; cell++)
        if (*gni_csv_cell(&in->csv, cell) != '\0')
            return REFUSE(in, "the row has more cells than the header's %zu%s", in->width,
                          in->csv.separator == ',' ? "; decimal commas need semicolons between the cells" : "");
    ifsi_activity activity;
    gni_decimal_text digits;
    status = status ? status : read_kind(in, &activity.kind);
    status = status ? status : read_rank(in, &activity.rank, &digits);
    status = status ? status : read_times(in, &activity);
    return status ? status : ifsi_activities_add(&in->activities, &activity, in->origin, in->error);
}

/* A row such as "#N/A,compute,0,1," is a damaged activity. */
static bool is_comment(const reader *in)
{
    ifs_kind kind;
    return *gni_csv_cell(&in->csv, 0) == '#' && *cell_of(in, ACTUAL) == '\0' &&
           !find_kind(cell_of(in, KIND), strlen(cell_of(in, KIND)), &kind);
}

static gn_status read_row(reader *in)
{
    in->origin.line = in->csv.line;
    in->row = in->csv.at;
    if (!gni_csv_next(&in->csv))
        return gni_fail_memory(in->error);
    bool blank = in->csv.cells.count == in->csv.offsets.count;
    if (blank || is_comment(in))
        return check_quotes(in, 0);
    return is_heading(cell_of(in, KIND), column_names[KIND]) ? read_header(in) : read_activity(in);
}

static gn_status read_table(reader *in)
{
    gn_status status = find_header(in);
    while (status == GN_OK && *in->csv.at != '\0')
        status = read_row(in);
    if (status != GN_OK)
        return status;
    if (in->decimal_mark != 0 && !in->mark_is_sure)
        return gni_fail(in->error, in->doubt.status, "%s", in->doubt.message);
    if (!in->has_full_start && in->rounding.status != GN_OK)
        return gni_fail(in->error, in->rounding.status, "%s", in->rounding.message);
    return in->activities.rows.count > 0 ? GN_OK : REFUSE(in, "the table has a header but no activities");
}

static gn_status parse(const char *text, const char *name, const ifs_observer *observer, ifs_table **out,
                       gn_error *error)
{
    *out = NULL;
    reader in = {.csv.at = text, .origin.file = name, .error = error};
    gn_status status = read_table(&in);
    status = status ? status : ifsi_activities_measure(&in.activities, observer, (gn_origin){name, 0}, out, error);
    ifsi_activities_release(&in.activities);
    gni_csv_release(&in.csv);
    return status;
}

gn_status ifs_table_parse(const char *text, const char *name, ifs_table **out, gn_error *error)
{
    return parse(text, name, NULL, out, error);
}

gn_status ifs_table_read(const char *path, ifs_table **out, gn_error *error)
{
    return ifs_table_read_observed(path, NULL, out, error);
}

gn_status ifs_table_read_observed(const char *path, const ifs_observer *observer, ifs_table **out, gn_error *error)
{
    *out = NULL;
    gni_text text = {0};
    gn_status status = gni_text_read_file(&text, path, MAX_FILE_SIZE, error);
    if (status == GN_OK)
        status = parse(gni_text_string(&text), path, observer, out, error);
    free(text.items);
    return status;
}
