/* Deciding how each statement obeys the owner-computes rule. */
#include "models/par/program.h"

#include "base/error.h"

#include <stdlib.h>

typedef struct transformer {
    par_program *program;
    uint32_t *last_writer; /* By element: one more than the last statement seen to write it. */
    int32_t *reads;
    GNI_ARRAY(pari_pair) writes; /* From index to thread. */
    gni_text text;
} transformer;

static const pari_node *invert(transformer *in, const pari_assignment *assignment, uint32_t number)
{
    gni_arena *arena = &in->program->arena;
    const pari_node *inverse = pari_fit(arena, in->writes.items, in->writes.count, assignment->target->array->length);
    if (inverse != NULL)
        return inverse;
    char name[32];
    snprintf(name, sizeof name, "s%u_inverse", number + 1);
    const pari_node *thread = pari_make_node(arena, (pari_node){.op = PARI_THREAD});
    return pari_make_node(arena, (pari_node){PARI_INVERSE, {thread}, .name = gni_arena_string(arena, name)});
}

static gn_status choose_rule(transformer *in, uint32_t number, gn_error *error)
{
    pari_assignment *assignment = &in->program->assignments.items[number];
    uint32_t *last_writer = in->last_writer + assignment->target->array->first;
    bool moves = false, collides = false;
    pari_footprint at = {assignment, in->reads, .visited = 0};
    for (in->writes.count = 0; pari_next_thread(&at); last_writer[at.target] = number + 1) {
        moves |= at.target != at.scope.thread;
        collides |= last_writer[at.target] == number + 1;
        if (!GNI_PUSH(in->writes, (pari_pair){at.target, at.scope.thread}))
            return GN_ERR_MEMORY;
    }
    if (at.scope.fault != NULL)
        return pari_fail(&at.scope, assignment->thread_name, GN_ERR_MODEL,
                         (gn_origin){in->program->file, assignment->line}, error);
    assignment->rule = collides ? PAR_DUMMY : moves ? PAR_REWRITTEN : PAR_DIRECT;
    assignment->inverse = assignment->rule == PAR_REWRITTEN ? invert(in, assignment, number) : NULL;
    return GN_OK;
}

static const char *take_text(transformer *in)
{
    const char *text = gni_arena_substring(&in->program->arena, gni_text_string(&in->text), in->text.count);
    in->text.count = 0;
    return text;
}

static const char *spell_original(transformer *in, const pari_assignment *assignment)
{
    if (assignment->guard != NULL) {
        gni_text_add(&in->text, "if (");
        pari_print(&in->text, assignment->guard, assignment->thread_name);
        gni_text_add(&in->text, ") ");
    }
    pari_print(&in->text, assignment->target, assignment->thread_name);
    gni_text_add(&in->text, " = ");
    pari_print(&in->text, assignment->value, assignment->thread_name);
    return take_text(in);
}

static const char *spell_transformed(transformer *in, const pari_assignment *assignment)
{
    const char *array = assignment->target->array->name, *thread = assignment->thread_name;
    if (assignment->rule == PAR_DIRECT)
        return NULL;
    if (assignment->rule == PAR_DUMMY) {
        gni_text_printf(&in->text, "... = %s[%s]", array, thread);
    } else {
        gni_text_printf(&in->text, "%s[%s] = ", array, thread);
        pari_print(&in->text, pari_substitute(&in->program->arena, assignment->value, assignment->inverse), thread);
    }
    return take_text(in);
}

gn_status pari_transform(par_program *program, gn_error *error)
{
    transformer in = {.program = program,
                      .last_writer = calloc(program->element_count + 1, sizeof *in.last_writer),
                      .reads = calloc(program->most_reads + 1, sizeof *in.reads)};
    program->statements = gni_arena_alloc(&program->arena, program->assignments.count + 1, sizeof(par_statement));
    gn_status status = in.last_writer && in.reads && program->statements ? GN_OK : GN_ERR_MEMORY;
    for (uint32_t number = 0; number < program->assignments.count && status == GN_OK; number++) {
        const pari_assignment *assignment = &program->assignments.items[number];
        status = choose_rule(&in, number, error);
        program->statements[number] =
            (par_statement){assignment->line, assignment->rule, .text = spell_original(&in, assignment)};
        program->statements[number].transformed = spell_transformed(&in, assignment);
    }
    if (status == GN_ERR_MEMORY || in.text.failed || program->arena.failed)
        status = gni_fail_memory(error);
    free(in.last_writer);
    free(in.reads);
    free(in.writes.items);
    free(in.text.items);
    return status;
}

const par_statement *par_statements(const par_program *program, size_t *count)
{
    *count = program->assignments.count;
    return program->statements;
}

const char *par_rule_name(par_rule rule)
{
    static const char *const names[] = {[PAR_DIRECT] = "direct", [PAR_REWRITTEN] = "rewritten", [PAR_DUMMY] = "dummy"};
    return names[rule];
}
