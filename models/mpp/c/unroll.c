#include "models/mpp/c/unroll.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_STEPS = 50000000 };

bool mppi_spend(mppi_unroller *state, uint64_t steps)
{
    state->steps += steps;
    if (state->steps > MOST_STEPS)
        gni_c_refuse(state->source, state->line, "unrolling passes the limit of %d steps; does this loop end?",
                     MOST_STEPS);
    return !gni_c_failed(state->source);
}

static mppi_value evaluate_chain(mppi_unroller *state, const mppi_syntax *chain)
{
    mppi_value value = mppi_evaluate(state, chain->first);
    for (const mppi_syntax *step = chain->second; step != NULL; step = step->next) {
        if (step->op == MPP_BOTH) {
            value = mppi_choose(state, value, step->first, NULL, mppi_constant(0), true);
        } else if (step->op == MPP_EITHER) {
            value = mppi_choose(state, value, NULL, step->first, mppi_constant(1), true);
        } else {
            mppi_value right = mppi_evaluate(state, step->first);
            state->line = step->line;
            value = mppi_apply(state, step->op, value, right);
        }
    }
    return value;
}

static mppi_value evaluate_assignment(mppi_unroller *state, const mppi_syntax *node)
{
    mppi_value value = mppi_evaluate(state, node->second), before = value;
    uint32_t slot = mppi_locate(state, node->first);
    if (node->op != MPP_STORE) {
        before = mppi_load(state, slot);
        value = mppi_apply(state, node->op, before, value);
    }
    mppi_assign(state, slot, value);
    return node->form == MPPI_FORM_POSTFIX ? before : value;
}

static mppi_value evaluate_if(mppi_unroller *state, const mppi_syntax *node)
{
    mppi_value condition = mppi_evaluate(state, node->first);
    state->line = node->line;
    return mppi_choose(state, condition, node->second, node->third, mppi_constant(0), false);
}

static mppi_value evaluate_list(mppi_unroller *state, const mppi_syntax *list)
{
    mppi_value value = mppi_constant(0);
    for (const mppi_syntax *item = list->first; item != NULL && state->jump == NULL; item = item->next)
        value = mppi_evaluate(state, item);
    return value;
}

static mppi_value evaluate_scanf(mppi_unroller *state, const mppi_syntax *call)
{
    int32_t count = 0;
    for (const mppi_syntax *target = call->first; target != NULL; target = target->next, count++)
        mppi_scan(state, mppi_locate(state, target));
    return mppi_constant(count);
}

static void print_piece(mppi_unroller *state, const mppi_syntax *syntax)
{
    mpp_program *program = state->listing->program;
    if (!mppi_spend(state, strlen(syntax->text)))
        return;
    mppi_piece piece = {NULL, gni_arena_string(&program->strings, syntax->text)};
    mppi_node node = {.op = MPP_PRINT, .detail = (uint32_t)program->pieces.count};
    if (syntax->first != NULL && syntax->first->form == MPPI_FORM_VARIABLE) {
        uint32_t slot = mppi_locate(state, syntax->first);
        piece.name = mppi_slot_name(state, slot);
        node.operands[0] = mppi_load(state, slot);
    } else if (syntax->first != NULL) {
        piece.name = "out";
        node.operands[0] = mppi_evaluate(state, syntax->first);
    }
    gni_c_allocated(state->source, piece.format != NULL && GNI_PUSH(program->pieces, piece));
    mppi_add_node(state, node);
}

static bool goes_round(mppi_unroller *state, const mppi_syntax *loop)
{
    mppi_value condition = loop->first != NULL ? mppi_evaluate(state, loop->first) : mppi_constant(1);
    if (condition.kind != MPPI_CONSTANT)
        gni_c_refuse(state->source, loop->line,
                     "this loop's condition depends on the input, but its bounds must be constant");
    state->line = loop->line;
    return mppi_spend(state, 1) && condition.number != 0;
}

static void run_loop(mppi_unroller *state, const mppi_syntax *loop)
{
    for (bool again = loop->form == MPPI_FORM_DO || goes_round(state, loop); again; again = goes_round(state, loop)) {
        mppi_evaluate(state, loop->second);
        mppi_form jump = state->jump != NULL ? state->jump->form : MPPI_FORM_CONTINUE;
        if (jump != MPPI_FORM_RETURN)
            state->jump = NULL;
        if (jump != MPPI_FORM_CONTINUE)
            return;
        mppi_evaluate(state, loop->third);
    }
}

static void execute(mppi_unroller *state, const mppi_syntax *node)
{
    if (node->form == MPPI_FORM_DECLARE) {
        mppi_declare(state, node);
    } else if (node->form == MPPI_FORM_PRINTF) {
        for (const mppi_syntax *piece = node->first; piece != NULL; piece = piece->next)
            print_piece(state, piece);
    } else if (node->form == MPPI_FORM_WHILE || node->form == MPPI_FORM_DO) {
        run_loop(state, node);
    } else {
        mppi_evaluate(state, node->first);
        state->jump = node;
    }
}

mppi_value mppi_evaluate(mppi_unroller *state, const mppi_syntax *node)
{
    if (node == NULL || !mppi_spend(state, 1))
        return mppi_constant(0);
    state->line = node->line;
    switch (node->form) {
    case MPPI_FORM_NUMBER:
        return mppi_constant(node->number);
    case MPPI_FORM_VARIABLE:
        return mppi_load(state, mppi_locate(state, node));
    case MPPI_FORM_CHAIN:
        return evaluate_chain(state, node);
    case MPPI_FORM_ASSIGN:
    case MPPI_FORM_POSTFIX:
        return evaluate_assignment(state, node);
    case MPPI_FORM_IF:
        return evaluate_if(state, node);
    case MPPI_FORM_LIST:
        return evaluate_list(state, node);
    case MPPI_FORM_SCANF:
        return evaluate_scanf(state, node);
    default:
        execute(state, node);
        return mppi_constant(0);
    }
}

static void unroll(gni_c_source *source, const mppi_task *task, mppi_listing *listing)
{
    size_t variables = task->variables.count;
    mppi_unroller state = {.source = source, .task = task, .listing = listing};
    state.storage_of = gni_arena_alloc(&source->memory, variables + 1, sizeof *state.storage_of);
    mppi_slot nowhere = {mppi_constant(0), "", MPPI_NONE, MPPI_NONE};
    if (gni_c_allocated(source, state.storage_of != NULL && GNI_PUSH(state.slots, nowhere))) {
        for (size_t i = 0; i < variables; i++)
            state.storage_of[i] = MPPI_NONE;
        mppi_evaluate(&state, task->body);
    }
    free(state.slots.items);
    free(state.storages.items);
    gni_map_release(&state.counts);
    gni_map_release(&state.inputs);
    gni_map_release(&state.known_nodes);
}

gn_status mppi_read_task(char *text, mppi_listing *listing, gn_error *error)
{
    gni_c_source source = {listing->program->source, .language = &mppi_language};
    mppi_task task = {0};
    mppi_tokenise(&source, text);
    if (gni_c_start_parsing(&source))
        mppi_parse(&source, &task);
    if (!gni_c_failed(&source))
        unroll(&source, &task, listing);
    free(task.variables.items);
    return gni_c_finish(&source, error);
}
