#include "models/par/program.h"

#include "base/compiler.h"

static void find_reads(pari_footprint *footprint, const pari_node *node, bool certain);

/* A fault in a part that the data may never lead to is left for the run to find. */
static bool excused(pari_scope *scope, bool certain)
{
    bool excuse = !certain && scope->fault != NULL;
    scope->fault = excuse ? NULL : scope->fault;
    return excuse;
}

/* For ?:, && and ||, whose first operand says which of the others is needed. */
static void follow_condition(pari_footprint *footprint, const pari_node *node, bool certain)
{
    bool holds = pari_evaluate(node->operands[0], &footprint->scope) != 0;
    if (excused(&footprint->scope, certain))
        return;
    if (node->op == GNI_C_CHOICE)
        find_reads(footprint, node->operands[holds ? 1 : 2], certain);
    else if (holds == (node->op == GNI_C_BOTH))
        find_reads(footprint, node->operands[1], certain);
}

static void find_reads(pari_footprint *footprint, const pari_node *node, bool certain)
{
    if (!node->from_data || footprint->scope.fault != NULL)
        return;
    bool branches = node->op == GNI_C_CHOICE || node->op == GNI_C_BOTH || node->op == GNI_C_EITHER;
    if (node->op == PARI_ELEMENT) {
        footprint->reads[node->read] = pari_index(node, &footprint->scope);
        excused(&footprint->scope, certain);
    } else if (branches && !node->operands[0]->from_data) {
        follow_condition(footprint, node, certain);
    } else {
        for (size_t i = 0; i < GNI_LENGTH(node->operands) && node->operands[i] != NULL; i++)
            find_reads(footprint, node->operands[i], certain && (i == 0 || !branches));
    }
}

bool pari_next_thread(pari_footprint *footprint)
{
    const pari_assignment *assignment = footprint->assignment;
    pari_scope *scope = &footprint->scope;
    while (scope->fault == NULL && footprint->visited < pari_thread_count(assignment->threads)) {
        scope->thread = assignment->threads.low + (int32_t)footprint->visited++;
        if (assignment->guard != NULL && !pari_evaluate(assignment->guard, scope))
            continue;
        footprint->target = pari_index(assignment->target, scope);
        for (uint32_t read = 0; read < assignment->read_count; read++)
            footprint->reads[read] = -1;
        find_reads(footprint, assignment->value, true);
        return scope->fault == NULL;
    }
    return false;
}
