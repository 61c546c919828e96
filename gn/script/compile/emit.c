/* What all parts of the code generator use: messages, instructions, jumps and constants. */
#include "gn/script/compile/compiler.h"

#include "gn/script/quickjs/engine.h"

#include <stdio.h>

void gni_complain(gni_compiler *c, gni_fault fault, int line, const char *format, ...)
{
    if (fault == GNI_FAULT_MEMORY || c->out_of_memory) {
        c->out_of_memory = true;
        return;
    }
    char message[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    ++*(fault == GNI_FAULT_BEYOND_SUBSET ? &c->beyond_subset : &c->mistakes);
    gni_complaint complaint = {fault, false, {c->file, line}, gni_arena_string(&c->arena, message)};
    gni_allocated(c, complaint.message != NULL && GNI_PUSH(c->complaints, complaint));
}

bool gni_parsed(gni_compiler *c, const gni_tree *tree)
{
    if (tree->fault == GNI_FAULT_NONE)
        return true;
    if (tree->fault == GNI_FAULT_MISTAKE && tree->text != NULL && c->language == GN_JAVASCRIPT &&
        gni_js_parses(&c->checker, tree->text, &c->out_of_memory))
        gni_complain(c, GNI_FAULT_BEYOND_SUBSET, tree->fault_line, "the syntax of this line");
    else
        gni_complain(c, tree->fault, tree->fault_line, "%s", tree->message);
    if (!c->out_of_memory)
        c->complaints.items[c->complaints.count - 1].is_syntax = true;
    return false;
}

gni_instruction *gni_emit(gni_compiler *c, const gni_node *node, gni_opcode opcode, unsigned a, unsigned b)
{
    gni_instruction instruction = {.opcode = (uint8_t)opcode, .a = (uint16_t)a, .b = (uint16_t)b, .line = node->line};
    gni_unit *unit = c->unit;
    return gni_allocated(c, GNI_PUSH(unit->code, instruction)) ? &unit->code.items[unit->code.count - 1] : &c->spare;
}

void gni_emit_load(gni_compiler *c, const gni_node *node, unsigned target, gn_value value)
{
    gni_emit(c, node, GNI_OP_LOAD, target, 0)->constant = value;
}

void gni_emit_move(gni_compiler *c, const gni_node *node, unsigned target, unsigned source)
{
    if (target != source)
        gni_emit(c, node, GNI_OP_MOVE, target, source);
}

unsigned gni_take_register(gni_compiler *c)
{
    gni_unit *unit = c->unit;
    if (unit->frame_size <= unit->registers)
        unit->frame_size = unit->registers + 1;
    return unit->registers++;
}

void gni_defer_jump(gni_compiler *c, gni_jumps *jumps)
{
    if (c->out_of_memory)
        return;
    c->unit->code.items[c->unit->code.count - 1].index = (int32_t)jumps->last;
    jumps->last = c->unit->code.count;
}

void gni_emit_jump(gni_compiler *c, const gni_node *node, gni_jumps *jumps)
{
    gni_emit(c, node, GNI_OP_JUMP, 0, 0);
    gni_defer_jump(c, jumps);
}

void gni_land_at(gni_compiler *c, gni_jumps jumps, size_t position)
{
    while (jumps.last > 0) {
        gni_instruction *jump = &c->unit->code.items[jumps.last - 1];
        int32_t distance = (int32_t)position - (int32_t)(jumps.last - 1);
        jumps.last = (size_t)jump->index;
        jump->index = distance;
    }
}

void gni_land(gni_compiler *c, gni_jumps jumps)
{
    gni_land_at(c, jumps, c->unit->code.count);
}

gn_value gni_intern_text(gni_compiler *c, const char *text, size_t length)
{
    uint32_t index = gni_map_find(&c->string_texts, text, length);
    if (index != GNI_NOT_FOUND)
        return gni_pointer(GNI_TAG_STRING, c->strings.items[index]);
    const gni_string *string = gni_string_create(&c->scripts->constants, text, length);
    gni_allocated(c, string != NULL && GNI_PUSH(c->strings, string) &&
                         gni_map_set(&c->string_texts, string->text, length, (uint32_t)c->strings.count - 1));
    return gni_object_value(GNI_TAG_STRING, string);
}

gni_member_use *gni_intern_member(gni_compiler *c, const gni_node *node)
{
    uint32_t index = gni_map_find(&c->member_names, node->text, node->length);
    if (index != GNI_NOT_FOUND)
        return c->members.items[index];
    gn_value name = gni_intern_text(c, node->text, node->length);
    gni_member_use *use = gni_arena_alloc(&c->program->arena, 1, sizeof *use);
    if (!gni_allocated(c, use != NULL && gni_is_text(name) && GNI_PUSH(c->members, use)))
        return NULL;
    use->member = gni_member_named(gni_address(name));
    use->member.key = gn_net_find_key(c->scripts->net, node->text);
    gni_allocated(c,
                  gni_map_set(&c->member_names, use->member.name->text, node->length, (uint32_t)c->members.count - 1));
    return use;
}
