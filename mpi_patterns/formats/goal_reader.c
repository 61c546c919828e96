/* GOAL text. Each parsing function takes a place in the text and gives the place after what it read, or NULL. */
#include "base/error.h"
#include "base/suggest.h"
#include "mpi_patterns/formats/formats.h"
#include "mpi_patterns/formats/labels.h"
#include "mpi_patterns/schedule/builder.h"

#include <endian.h>
#include <stdlib.h>
#include <string.h>

typedef struct dependency {
    gnmpii_label dependant, prerequisite;
    gnmpi_moment moment;
    int line;
} dependency;

typedef struct reader {
    const char *name;
    int line;
    int comment_line, block_line; /* Where the open one began, or 0. */
    bool awaits_brace;
    uint32_t file, ranks, next_rank;
    gnmpi_builder *builder; /* NULL until num_ranks. */
    gnmpii_labels labels;
    GNI_ARRAY(dependency) postponed; /* From the first that names a later label, so that the order is kept. */
    uint32_t letter_stems[128];      /* The words that have one letter, once met. */
    gn_error error;
} reader;

static GNI_COLD GN_PRINTF(2, 3) const char *fail(reader *in, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    gni_vfail_at(&in->error, GN_ERR_MODEL, (gn_origin){in->name, in->line}, format, arguments);
    va_end(arguments);
    return NULL;
}

static GNI_COLD const char *fail_memory(reader *in)
{
    gni_fail_memory(&in->error);
    return NULL;
}

static int shown_length(const char *at)
{
    size_t length = strcspn(at, " \t\r\n");
    return length < 40 ? (int)length : 40;
}

static GNI_COLD const char *expected(reader *in, const char *at, const char *what)
{
    if (*at == '\n')
        return fail(in, "expected %s before the end of the line", what);
    return fail(in, "expected %s, not '%.*s'", what, shown_length(at), at);
}

/* Words and numbers. Each takes the blanks after it too. */

GNI_INLINE bool is_letter(char c)
{
    return (unsigned)((c | 0x20) - 'a') < 26 || c == '_';
}

GNI_INLINE const char *skip_blanks(const char *at)
{
    at += *at == ' ';
    return GNI_LIKELY((unsigned char)*at > ' ' || *at == '\n') ? at : gnmpii_skip_blanks(at);
}

/* In any letter case, and whatever follows it. `word` is a literal of lower-case letters, so this is one comparison. */
GNI_INLINE bool take(const char **at, const char *word)
{
    size_t length = strlen(word), head = length < 8 ? length : 8;
    uint64_t text, wanted = 0;
    memcpy(&text, *at, sizeof text);
#pragma GCC unroll 8
    for (size_t i = 0; i < head; i++)
        wanted |= (uint64_t)word[i] << 8 * i;
    uint64_t all_but_case = 0xDFDFDFDFDFDFDFDF >> 8 * (8 - head);
    if (((le64toh(text) ^ wanted) & all_but_case) != 0 || (length > head && ((*at)[head] | 0x20) != word[head]))
        return false;
    *at = skip_blanks(*at + length);
    return true;
}

static GNI_COLD const char *out_of_range(reader *in, const char *at, const char *what, uint64_t most)
{
    int length = (int)strspn(at + 1, "0123456789") + 1;
    return fail(in, "%s %.*s is out of range (0 to %llu)", what, length < 40 ? length : 40, at,
                (unsigned long long)most);
}

GNI_INLINE const char *read_integer(reader *in, const char *at, const char *what, uint64_t most, uint64_t *value)
{
    const char *start = at;
    if (GNI_UNLIKELY(!gnmpii_is_digit(*at)))
        return *at == '-' && gnmpii_is_digit(at[1]) ? out_of_range(in, at, what, most) : expected(in, at, "a number");
    uint64_t number = 0;
    for (; gnmpii_is_digit(*at) && number <= most; at++)
        number = 10 * number + (uint64_t)(*at - '0');
    if (GNI_UNLIKELY(number > most))
        return out_of_range(in, start, what, most);
    *value = number;
    return skip_blanks(at);
}

/* Gives UINT64_MAX for -1. */
GNI_INLINE const char *read_or_any(reader *in, const char *at, const char *what, uint64_t most, uint64_t *value)
{
    if (GNI_LIKELY(at[0] != '-' || at[1] != '1' || gnmpii_is_digit(at[2])))
        return read_integer(in, at, what, most, value);
    *value = UINT64_MAX;
    return skip_blanks(at + 2);
}

/* LogGOPSim keeps the low 32 bits of a tag, and all ones match any. */
GNI_INLINE const char *read_tag(reader *in, const char *at, int32_t *tag)
{
    uint64_t number = 0;
    if (GNI_UNLIKELY(!gnmpii_is_digit(*at))) {
        at = read_or_any(in, at, "tag", UINT64_MAX, &number);
    } else {
        for (const char *start = at; gnmpii_is_digit(*at); at++)
            if (__builtin_mul_overflow(number, 10, &number) || __builtin_add_overflow(number, *at - '0', &number))
                return out_of_range(in, start, "tag", UINT64_MAX);
        at = skip_blanks(at);
    }
    *tag = (int32_t)(uint32_t)number;
    return at;
}

static const char *read_duration(reader *in, const char *start, double *duration)
{
    const char *at = gnmpii_read_number(start, duration);
    if (at == start)
        return expected(in, at, "a duration");
    if (!(*duration >= 0 && *duration <= GNMPI_MAX_AMOUNT))
        return fail(in, "duration %.*s is out of range (0 to 1e19)", shown_length(start), start);
    return skip_blanks(at);
}

/* A word, split before the number that ends it, if that has at most nine digits and no leading zero. */
typedef struct word {
    const char *start;
    size_t stem_length;
    uint32_t suffix;
} word;

GNI_INLINE const char *read_word(const char *at, word *out)
{
    const char *start = at, *digits;
    uint32_t number;
    do {
        while (is_letter(*at))
            at++;
        for (digits = at, number = 0; gnmpii_is_digit(*at); at++)
            number = 10 * number + (uint32_t)(*at - '0');
    } while (GNI_UNLIKELY(is_letter(*at)));
    while (GNI_UNLIKELY(*digits == '0') && digits + 1 < at)
        digits++;
    if (digits < at && at - digits <= 9)
        *out = (word){start, (size_t)(digits - start), number + 1};
    else
        *out = (word){start, (size_t)(at - start), 0};
    return skip_blanks(at);
}

GNI_INLINE gnmpii_label to_label(reader *in, word name)
{
    uint32_t *known = &in->letter_stems[*name.start & 0x7F];
    if (GNI_LIKELY(name.stem_length == 1 && *known != 0))
        return (gnmpii_label){*known, name.suffix};
    uint32_t stem = gnmpii_sources_word(&in->builder->schedule->sources, name.start, name.stem_length);
    if (stem == GNI_NOT_FOUND) {
        gnmpii_fail_memory(in->builder);
        stem = 0;
    }
    if (name.stem_length == 1)
        *known = stem;
    return (gnmpii_label){stem, name.suffix};
}

/* Statements. */

static const char *end_statement(reader *in, const char *at)
{
    if (GNI_LIKELY(*at == '\n') || *at == '}' || *at == '#' || (at[0] == '/' && (at[1] == '/' || at[1] == '*')))
        return at;
    return expected(in, at, "the end of the line");
}

GNI_INLINE const char *read_transfer(reader *in, const char *at, gnmpii_op *op)
{
    uint64_t number = 0;
    if (GNI_UNLIKELY(!gnmpii_is_digit(*at)) && op->kind == GNMPI_RECV && take(&at, "any")) {
        op->amount = GNMPI_ANY_SIZE;
    } else {
        if ((at = read_integer(in, at, "size", GNMPI_MAX_BYTES, &number)) == NULL)
            return NULL;
        if (!take(&at, "b"))
            return expected(in, at, "'b' after the size");
        op->amount = (double)(int64_t)number;
    }
    if (op->kind == GNMPI_SEND)
        at = take(&at, "to") ? read_integer(in, at, "rank", in->ranks - 1, &number) : expected(in, at, "'to'");
    else
        at = take(&at, "from") ? read_or_any(in, at, "rank", in->ranks - 1, &number) : expected(in, at, "'from'");
    op->peer = (int32_t)number;
    return at;
}

GNI_INLINE const char *read_options(reader *in, const char *at, gnmpii_op *op)
{
    bool transfer = op->kind != GNMPI_CALC;
    while (at != NULL && *at != '\n') {
        uint64_t number = 0;
        if (transfer && take(&at, "tag")) {
            at = read_tag(in, at, &op->tag);
        } else if (take(&at, "cpu")) {
            at = read_integer(in, at, "cpu", GNMPI_MAX_UNIT, &number);
            op->cpu = (uint8_t)number;
        } else if (transfer && take(&at, "nic")) {
            at = read_integer(in, at, "nic", GNMPI_MAX_UNIT, &number);
            op->nic = (uint8_t)number;
        } else if (transfer && take(&at, "context")) {
            at = read_integer(in, at, "context", GNMPI_MAX_CONTEXT, &number);
            op->context = (uint16_t)number;
        } else if (!transfer && take(&at, "flops")) {
            op->in_flops = true;
        } else {
            return end_statement(in, at);
        }
    }
    return at;
}

static GNI_COLD const char *unknown_statement(reader *in, const char *at, bool labelled)
{
    const char *keyword = at;
    if (!labelled && take(&keyword, "rank"))
        return fail(in, "the block that begins on line %d has no '}'", in->block_line);
    if (labelled)
        return expected(in, at, "send, recv or calc");
    int length = (int)strcspn(at, "\r\n");
    return fail(in, "expected send, recv, calc, 'LABEL:' or 'LABEL requires LABEL', not '%.*s'",
                length < 60 ? length : 60, at);
}

static const char *read_operation(reader *in, const char *at, gnmpii_label label)
{
    gnmpi_kind kind = GNMPI_CALC;
    if (take(&at, "send"))
        kind = GNMPI_SEND;
    else if (take(&at, "recv"))
        kind = GNMPI_RECV;
    else if (!take(&at, "calc"))
        return unknown_statement(in, at, label.stem != 0);
    uint32_t number = (uint32_t)in->builder->ops.count;
    gnmpii_op *op = gnmpii_add(in->builder, kind);
    at = kind == GNMPI_CALC ? read_duration(in, at, &op->amount) : read_transfer(in, at, op);
    if ((at = read_options(in, at, op)) == NULL || gnmpii_failed(in->builder))
        return NULL;

    gnmpii_packed_source packed = {in->file, (uint32_t)in->line, label.stem, label.suffix};
    if (!gnmpii_sources_note(&in->builder->schedule->sources, number, packed) ||
        (label.stem != 0 && !gnmpii_labels_define(&in->labels, label, number)))
        return fail_memory(in);
    return at;
}

GNI_INLINE bool try_to_link(reader *in, dependency edge)
{
    uint32_t dependant = gnmpii_labels_find(&in->labels, edge.dependant);
    uint32_t prerequisite = gnmpii_labels_find(&in->labels, edge.prerequisite);
    if (dependant == GNI_NOT_FOUND || prerequisite == GNI_NOT_FOUND)
        return false;
    gnmpii_require(in->builder, dependant, prerequisite, edge.moment);
    return true;
}

GNI_INLINE const char *read_dependency(reader *in, const char *at, word dependant, gnmpi_moment moment)
{
    if (!is_letter(*at))
        return expected(in, at, "a label");
    word prerequisite;
    at = read_word(at, &prerequisite);
    dependency edge = {to_label(in, dependant), to_label(in, prerequisite), moment, in->line};
    if ((in->postponed.count > 0 || !try_to_link(in, edge)) && !GNI_PUSH(in->postponed, edge))
        return fail_memory(in);
    return gnmpii_failed(in->builder) ? NULL : end_statement(in, at);
}

GNI_INLINE const char *read_statement(reader *in, const char *start)
{
    word first;
    const char *at = read_word(start, &first);
    if (take(&at, "requires"))
        return read_dependency(in, at, first, GNMPI_FINISHED);
    if (*at == ':')
        return read_operation(in, skip_blanks(at + 1), to_label(in, first));
    if (take(&at, "irequires"))
        return read_dependency(in, at, first, GNMPI_STARTED);
    return read_operation(in, start, (gnmpii_label){0});
}

/* Blocks. */

static GNI_COLD const char *unknown_label(reader *in, dependency edge)
{
    const gnmpi_schedule *schedule = in->builder->schedule;
    bool has_dependant = gnmpii_labels_find(&in->labels, edge.dependant) != GNI_NOT_FOUND;
    gnmpii_label label = has_dependant ? edge.prerequisite : edge.dependant;
    gnmpi_source wanted =
        gnmpii_sources_spell(&schedule->sources, (gnmpii_packed_source){0, 0, label.stem, label.suffix});
    gni_suggestion suggestion = {.wanted = wanted.name};
    for (uint32_t op = in->labels.first_op; op < in->builder->ops.count && op - in->labels.first_op < 1000; op++) {
        gnmpi_source candidate = gnmpi_schedule_source(schedule, op);
        if (candidate.name[0] != '\0')
            gni_suggest(&suggestion, candidate.name);
    }
    in->line = edge.line;
    return fail(in, "rank %u has no label '%s'%s", in->builder->rank, wanted.name, suggestion.hint);
}

static const char *end_block(reader *in, const char *at)
{
    for (size_t i = 0; i < in->postponed.count; i++)
        if (!try_to_link(in, in->postponed.items[i]))
            return unknown_label(in, in->postponed.items[i]);
    in->postponed.count = 0;
    in->block_line = 0;
    return at;
}

static const char *begin_block(reader *in, const char *at)
{
    uint64_t rank = 0;
    if (!take(&at, "rank"))
        return expected(in, at, "'rank'");
    if ((at = read_integer(in, at, "rank", in->ranks - 1, &rank)) == NULL)
        return NULL;
    if (rank < in->next_rank)
        return fail(in, "rank %u already has a block", (unsigned)rank);
    if (rank > in->next_rank)
        return fail(in, "expected rank %u: every rank needs a block, in ascending order", in->next_rank);
    gnmpi_builder_begin_rank(in->builder, (int)in->next_rank++);
    in->labels.first_op = (uint32_t)in->builder->ops.count;
    in->labels.count = 0;
    in->awaits_brace = true;
    return gnmpii_failed(in->builder) ? NULL : at;
}

static const char *read_header(reader *in, const char *at)
{
    uint64_t ranks = 0;
    if (!take(&at, "num_ranks"))
        return expected(in, at, "'num_ranks'");
    if ((at = read_integer(in, at, "num_ranks", GNMPI_MAX_RANKS, &ranks)) == NULL)
        return NULL;
    if (ranks == 0)
        return fail(in, "num_ranks must be at least 1");
    in->ranks = (uint32_t)ranks;
    if ((in->builder = gnmpi_builder_create((int)ranks)) == NULL)
        return fail_memory(in);
    in->file = gnmpii_sources_word(&in->builder->schedule->sources, in->name, strlen(in->name));
    return in->file != GNI_NOT_FOUND ? at : fail_memory(in);
}

/* As far as the end of the line. */
static const char *skip_block_comment(reader *in, const char *at)
{
    for (; *at != '\n'; at++) {
        if (at[0] == '*' && at[1] == '/') {
            in->comment_line = 0;
            return at + 2;
        }
    }
    return at;
}

/* Whatever is not a statement inside a block. */
static const char *read_structure(reader *in, const char *at)
{
    if (in->comment_line > 0)
        return skip_block_comment(in, at);
    if (gnmpii_is_blank(*at))
        return gnmpii_skip_blanks(at);
    if (*at == '#' || (at[0] == '/' && at[1] == '/'))
        return strchr(at, '\n');
    if (at[0] == '/' && at[1] == '*') {
        in->comment_line = in->line;
        return at + 2;
    }
    if (in->block_line > 0)
        return *at == '}' ? end_block(in, at + 1) : unknown_statement(in, at, false);
    if (!in->awaits_brace)
        return in->builder == NULL ? read_header(in, at) : begin_block(in, at);
    in->awaits_brace = false;
    in->block_line = in->line;
    return *at == '{' ? at + 1 : expected(in, at, "'{'");
}

static bool read_lines(reader *in, const char *at, const char *end)
{
    while (at != NULL && at < end) {
        if (*at == '\n') {
            in->line++;
            at++;
        } else if (is_letter(*at) && in->block_line > 0 && in->comment_line == 0) {
            at = read_statement(in, at);
        } else {
            at = read_structure(in, at);
        }
    }
    return at != NULL;
}

static void check_end(reader *in)
{
    in->line = in->comment_line > 0 ? in->comment_line : in->block_line > 0 ? in->block_line : in->line - 1;
    if (in->comment_line > 0)
        fail(in, "this comment has no '*/'");
    else if (in->builder == NULL)
        fail(in, "the file ends before 'num_ranks'");
    else if (in->block_line > 0)
        fail(in, "the file ends inside the block of rank %u, which begins here", in->next_rank - 1);
    else if (in->next_rank - in->awaits_brace < in->ranks)
        fail(in, "the file ends before the block of rank %u, though num_ranks is %u", in->next_rank - in->awaits_brace,
             in->ranks);
}

gn_status gnmpii_read_goal(gnmpii_lines *lines, gnmpi_schedule **out, gn_error *error)
{
    reader in = {.name = lines->name, .line = 1};
    bool going = true;
    while (going && lines->begin < lines->end)
        going = read_lines(&in, lines->begin, lines->end) && gnmpii_next_lines(lines, in.line, &in.error) == GN_OK;
    if (going)
        check_end(&in);
    free(in.labels.slots);
    free(in.postponed.items);

    if (in.builder == NULL)
        return gni_fail(error, in.error.status, "%s", in.error.message);
    if (!gnmpii_failed(in.builder))
        in.builder->error = in.error;
    return gnmpi_builder_finish(in.builder, out, error);
}
