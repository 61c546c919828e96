#include "gn/script/component/pieces.h"

#include <stdlib.h>

#define BEFORE_OPERAND "return typeof void delete throw case in of instanceof new await yield const let var extends"
#define BEFORE_CONDITION "if while for switch catch with"
#define QUALIFIERS "get set static async *"

typedef enum enclosure { BLOCK, RECORD, CLASS, TEMPLATE, BRACKETS } enclosure;

typedef struct level {
    enclosure kind;
    size_t opener;
    size_t questions; /* Those whose `:` is still to come. */
    bool awaits_class, awaits_key;
} level;

typedef struct cutter {
    gni_lexer lexer;
    gni_pieces *pieces;
    GNI_ARRAY(level) levels;
    bool colon_ends_label;
} cutter;

bool gni_piece_is(const gni_piece *piece, const char *choices)
{
    if (piece->kind != GNI_LEX_WORD && piece->kind != GNI_LEX_SYMBOL)
        return false;
    for (const char *at = choices; (at = strchr(at, *piece->start)) != NULL; at++)
        if ((at == choices || at[-1] == ' ') && strncmp(at, piece->start, piece->length) == 0 &&
            (at[piece->length] == ' ' || at[piece->length] == '\0'))
            return true;
    return false;
}

static enclosure brace_after(const cutter *self, const level *outer, const gni_piece *previous)
{
    if (outer->awaits_class)
        return CLASS;
    if (previous->kind == GNI_LEX_WORD)
        return !previous->ends_operand && gni_piece_is(previous, BEFORE_OPERAND) ? RECORD : BLOCK;
    bool starts_statement = previous->kind == GNI_LEX_END || previous->ends_operand ||
                            gni_piece_is(previous, "; { } ) =>") ||
                            (gni_piece_is(previous, ":") && self->colon_ends_label);
    return starts_statement ? BLOCK : RECORD;
}

/* The lexer is already at what follows. */
static void classify_word(const cutter *self, const level *inside, gni_piece *word)
{
    const gni_lexer *next = &self->lexer;
    bool starts_member = inside->kind == CLASS && word->after_newline && word[-1].ends_operand;
    if (gni_piece_is(word - 1, ". ?. #"))
        word->use = GNI_MEMBER;
    else if (!inside->awaits_key && !starts_member)
        word->use = GNI_VARIABLE;
    else if (inside->kind == RECORD && (gni_lex_at(next, ",") || gni_lex_at(next, "}") || gni_lex_at(next, "=")))
        word->use = GNI_SHORTHAND;
    else
        word->use = GNI_KEY;
    word->ends_operand = word->use != GNI_VARIABLE || !gni_piece_is(word, BEFORE_OPERAND " else do " BEFORE_CONDITION);
}

static void close_level(cutter *self, size_t at)
{
    gni_piece *pieces = self->pieces->items;
    level closed = self->levels.items[--self->levels.count];
    pieces[at].partner = closed.opener;
    pieces[closed.opener].partner = at;
    const gni_piece *head = &pieces[closed.opener - 1];
    bool is_condition =
        gni_piece_is(head + 1, "(") && head->use == GNI_VARIABLE && gni_piece_is(head, BEFORE_CONDITION);
    pieces[at].ends_operand = closed.kind != BLOCK && !is_condition;
}

/* Keeps track of what the next lexeme will stand in. */
static bool follow(cutter *self, size_t at, bool resumes_template)
{
    gni_piece *piece = &self->pieces->items[at];
    if (self->levels.count > 1 &&
        (resumes_template ? piece->kind == GNI_LEX_TEMPLATE_END : gni_piece_is(piece, ") ] }")))
        close_level(self, at);
    level *inside = &self->levels.items[self->levels.count - 1];
    if (piece->kind == GNI_LEX_WORD)
        classify_word(self, inside, piece);
    piece->ends_operand |= gni_piece_is(piece, "++ --") && piece[-1].ends_operand && !piece->after_newline;
    inside->awaits_key = ((inside->awaits_key || piece->use == GNI_KEY) && gni_piece_is(piece, QUALIFIERS)) ||
                         (inside->kind == RECORD && gni_piece_is(piece, ",")) ||
                         (inside->kind == CLASS && gni_piece_is(piece, "; }"));
    inside->awaits_class |= piece->use == GNI_VARIABLE && gni_piece_is(piece, "class");
    inside->questions += gni_piece_is(piece, "?");
    if (gni_piece_is(piece, ":")) {
        self->colon_ends_label = inside->kind == BLOCK && inside->questions == 0;
        inside->questions -= inside->questions > 0;
    }

    level opened = {piece->kind == GNI_LEX_TEMPLATE_PART ? TEMPLATE : BRACKETS, .opener = at};
    if (gni_piece_is(piece, "{")) {
        opened.kind = brace_after(self, inside, piece - 1);
        opened.awaits_key = opened.kind != BLOCK;
        inside->awaits_class = false;
    }
    bool opens = opened.kind == TEMPLATE ? !resumes_template : gni_piece_is(piece, "( [ {");
    return !opens || GNI_PUSH(self->levels, opened);
}

static bool take_piece(cutter *self)
{
    gni_lexer *lexer = &self->lexer;
    size_t at = self->pieces->count;
    gni_piece piece = {lexer->start, .partner = at, .after_newline = lexer->after_newline};
    bool resumes = gni_lex_at(lexer, "}") && self->levels.items[self->levels.count - 1].kind == TEMPLATE;
    bool is_pattern = (gni_lex_at(lexer, "/") || gni_lex_at(lexer, "/=")) && !self->pieces->items[at - 1].ends_operand;
    if (resumes)
        gni_lex_resume_template(lexer);
    piece.kind = is_pattern ? GNI_LEX_STRING : lexer->kind;
    piece.length = (size_t)(lexer->end - piece.start);
    piece.ends_operand = piece.kind > GNI_LEX_SYMBOL && piece.kind != GNI_LEX_TEMPLATE_PART;
    if (is_pattern) {
        gni_lex_skip_pattern(lexer);
        piece.length = (size_t)(lexer->start - piece.start);
    } else {
        gni_lex_next(lexer);
    }
    return GNI_PUSH(*self->pieces, piece) && follow(self, at, resumes);
}

bool gni_cut_into_pieces(gni_pieces *pieces, const char *text)
{
    gni_syntax syntax = {0};
    cutter self = {{.syntax = &syntax, .end = text}, .pieces = pieces};
    pieces->count = 0;
    bool fits = GNI_PUSH(*pieces, (gni_piece){.start = text}) && GNI_PUSH(self.levels, (level){.kind = BLOCK});
    for (gni_lex_next(&self.lexer); fits && self.lexer.kind != GNI_LEX_END;)
        fits = take_piece(&self);
    for (int i = 0; fits && i < 2; i++) {
        gni_piece end = {text + strlen(text), .partner = pieces->count};
        fits = GNI_PUSH(*pieces, end);
    }
    free(self.levels.items);
    free(self.lexer.string.items);
    gni_arena_release(&syntax.arena);
    return fits && syntax.fault != GNI_FAULT_MEMORY;
}

void gni_write_pieces(gni_text *out, const gni_pieces *pieces)
{
    for (size_t i = 1; i < pieces->count; i++) {
        const gni_piece *piece = &pieces->items[i];
        const char *gap = piece[-1].start + piece[-1].length;
        gni_text_append(out, gap, (size_t)(piece->start - gap));
        gni_text_add(out, piece->before != NULL ? piece->before : "");
        if (piece->instead != NULL)
            gni_text_add(out, piece->instead);
        else
            gni_text_append(out, piece->start, piece->length);
        gni_text_add(out, piece->after != NULL ? piece->after : "");
    }
}

size_t gni_operand_start(const gni_piece *pieces, size_t last)
{
    for (size_t at = last;; at--) {
        at = pieces[at].partner;
        bool continues = gni_piece_is(&pieces[at], "( [")
                             ? pieces[at - 1].ends_operand || gni_piece_is(&pieces[at - 1], "?.")
                             : pieces[at].use == GNI_MEMBER || gni_piece_is(&pieces[at], ". ?. #");
        if (!continues)
            return at - gni_piece_is(&pieces[at - 1], "new");
    }
}

size_t gni_expression_end(const gni_piece *pieces, size_t first)
{
    for (size_t at = first, questions = 0;; at++) {
        questions += gni_piece_is(&pieces[at], "?");
        questions -= gni_piece_is(&pieces[at], ":");
        at = pieces[at].partner > at ? pieces[at].partner : at;
        const gni_piece *next = &pieces[at + 1];
        bool starts_statement =
            next->after_newline && pieces[at].ends_operand &&
            (next->kind == GNI_LEX_WORD ? !gni_piece_is(next, "in instanceof") : gni_piece_is(next, "++ -- { !"));
        if (next->kind == GNI_LEX_END || next->partner <= at || starts_statement ||
            gni_piece_is(next, questions > 0 ? ", ;" : ", ; :"))
            return at;
    }
}
