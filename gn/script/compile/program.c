/* Compiling a whole net: its code, and the scripts that stand in its attributes. */
#include "gn/script/compile/compiler.h"

#include "gn/script/flow.h"
#include "gn/script/quickjs/engine.h"
#include "gn/script/slips/slips.h"

#include <stdlib.h>

static void declare_global(gni_compiler *c, gni_node *node)
{
    const gni_symbol *earlier = gni_find_symbol(c, node->text);
    bool is_function = node->binding == GNI_BIND_FUNCTION;
    if (earlier != NULL && earlier->kind == GNI_SYMBOL_PARAMETER)
        gni_complain(c, GNI_FAULT_MISTAKE, node->line, "'%s' is already a parameter of the model", node->text);
    else if (earlier != NULL && (earlier->binding != node->binding || gni_is_lexical(node->binding)))
        gni_complain(c, GNI_FAULT_MISTAKE, node->line, "'%s' is already declared", node->text);
    else if (earlier != NULL && is_function)
        gni_report(c->problems, GN_WARNING, (gn_origin){c->file, node->line}, "this replaces an earlier function '%s'",
                   node->text);
    else if (earlier != NULL)
        return;

    gni_routine *routine = is_function ? gni_add_routine(c, node->text) : NULL;
    if (is_function && routine == NULL)
        return;
    node->value = is_function ? gni_handle(GNI_KIND_ROUTINE, routine->index) : GNI_ABSENT;
    gni_symbol *symbol =
        gni_add_symbol(c, node->text, is_function ? GNI_SYMBOL_FUNCTION : GNI_SYMBOL_VARIABLE, node->value);
    if (symbol == NULL)
        return;
    symbol->binding = node->binding;

    if (node->binding == GNI_BIND_VAR)
        c->program->globals.items[symbol->slot].initial = GNI_UNDEFINED;
    if (is_function)
        routine->parameter_count = (uint32_t)node->first->first->count;
}

static void compile_global_function(gni_compiler *c, gni_node *node)
{
    if (node->binding == GNI_BIND_FUNCTION && !c->out_of_memory)
        gni_compile_routine(c, node->first, c->program->routines.items[gni_handle_index(node->value)]);
}

static bool declare_globals(gni_compiler *c, const gni_tree *piece)
{
    c->file = piece->origin.file;
    if (!gni_parsed(c, piece))
        return false;
    gni_each_var(c, piece->block, declare_global);
    gni_each_declaration(c, piece->block, declare_global);
    return true;
}

/* False after a syntax error. It hides the functions that follow it, so every use of them would be reported too. */
static bool compile_code(gni_compiler *c)
{
    size_t count = c->scripts->code.count;
    const gni_tree *pieces = c->trees.code;
    bool whole = true;
    for (size_t i = 0; i < count; i++)
        whole &= declare_globals(c, &pieces[i]);
    /* The openings come first, so that functions can use their constants. */
    for (size_t i = 0; whole && i < count && c->language == GN_JAVASCRIPT; i++) {
        c->file = pieces[i].origin.file;
        gni_routine *opening = gni_add_routine(c, NULL);
        if (opening != NULL && gni_allocated(c, GNI_PUSH(c->program->openings, opening)))
            gni_compile_opening(c, pieces[i].block, opening);
    }
    for (size_t i = 0; whole && i < count; i++) {
        c->file = pieces[i].origin.file;
        gni_each_declaration(c, pieces[i].block, compile_global_function);
    }
    return whole;
}

/* A hook that the program embedding the net has set itself takes precedence. */
static void install_hook(gni_compiler *c, const gni_function **hook, const char *name)
{
    const gni_routine *routine = gni_find_function(c, name, strlen(name));
    if (*hook != NULL || routine == NULL || routine->code == NULL)
        return;
    gn_function spec = {.script = name, .origin = {routine->file, routine->code->line}};
    gni_function function = {
        .kind = GNI_SCRIPT, .role = GNI_ROLE_ACT, .attribute = name, .owner = c->scripts->spec->name};
    function.spec = gni_arena_copy(&c->program->arena, &spec, 1, sizeof spec);
    gni_assign_routine(c, &function, routine);
    if (function.kind == GNI_SCRIPT)
        *hook = gni_arena_copy(&c->program->arena, &function, 1, sizeof function);
}

static void compile_net(gni_compiler *c)
{
    gni_scripts *scripts = c->scripts;
    for (size_t i = 0; i < scripts->params.count; i++) {
        const gn_param *param = &scripts->params.items[i];
        gni_add_symbol(c, param->name, GNI_SYMBOL_PARAMETER,
                       param->text != NULL ? gni_intern_text(c, param->text, strlen(param->text))
                                           : gn_number(param->number));
    }
    if (!compile_code(c)) {
        if (c->beyond_subset > 0)
            gni_check_attributes(c);
        return;
    }
    if (c->language == GN_GNTCFL) {
        install_hook(c, &scripts->on_start, "GNInit");
        install_hook(c, &scripts->on_step, "GNTrace");
        install_hook(c, &scripts->on_end, "GNEnd");
    }
    gni_compile_attributes(c);
    gni_settle_doubts(c);
}

#define BEYOND "%s is outside the JavaScript subset that gnet compiles"

/* With `excused`, full JavaScript will run the model, so what looks wrong may be right in ways that the subset cannot
 * see. Gives whether there was no error. */
static bool report_complaints(gni_compiler *c, bool excused)
{
    const char *advice = gni_js_available() ? "" : ", and " GNI_JS_ADVICE;
    size_t errors = c->problems->errors, notes = 0;
    for (size_t i = 0; i < c->complaints.count; i++) {
        const gni_complaint *told = &c->complaints.items[i];
        if (told->fault != GNI_FAULT_BEYOND_SUBSET)
            gni_report(c->problems, excused && !told->is_syntax ? GN_WARNING : GN_ERROR, told->origin, "%s",
                       told->message);
        else if (!excused)
            gni_report(c->problems, GN_ERROR, told->origin, BEYOND "%s", told->message, advice);
        else if (notes++ == 0 && c->scripts->spec->engine == GN_ENGINE_AUTOMATIC)
            gni_report(c->problems, GN_NOTE, told->origin, BEYOND ", so the model runs in QuickJS", told->message);
    }
    return c->problems->errors == errors;
}

static void choose_engine(gni_compiler *c)
{
    gni_scripts *scripts = c->scripts;
    bool is_javascript = scripts->spec->language == GN_JAVASCRIPT;
    bool excused =
        c->beyond_subset > 0 && is_javascript && scripts->spec->engine != GN_ENGINE_SUBSET && gni_js_available();
    if (report_complaints(c, excused) && (excused || (is_javascript && scripts->spec->engine == GN_ENGINE_QUICKJS))) {
        /* Of what was compiled, only the keys are kept: characteristics then come in the same order in both. */
        c->program->routines.count = c->program->openings.count = c->program->globals.count = 0;
        gni_js_compile(scripts, c->problems);
        return;
    }
    for (size_t i = 0; i < scripts->functions.count; i++)
        if (scripts->functions.items[i]->kind == GNI_SCRIPT && scripts->functions.items[i]->routine != NULL)
            gni_assign_routine(c, scripts->functions.items[i], scripts->functions.items[i]->routine);
}

void gni_program_compile(gni_scripts *scripts, gni_problems *problems)
{
    scripts->program = calloc(1, sizeof *scripts->program);
    if (scripts->program == NULL) {
        gni_report_no_memory(problems);
        return;
    }
    gni_compiler c = {
        .scripts = scripts, .program = scripts->program, .problems = problems, .language = scripts->spec->language};
    c.folder = (gni_vm){.heap = &scripts->constants, .error = &c.folding_error};
    if (gni_allocated(&c, gni_parse_scripts(scripts, &c.trees))) {
        gni_find_slips(scripts, &c.trees, problems);
        gni_allocated(&c, gni_follow_numbers(scripts, &c.trees));
        compile_net(&c);
    }
    gni_arena_release(&c.trees.arena);
    gni_js_checker_destroy(c.checker);
    if (!c.out_of_memory)
        choose_engine(&c);
    if (c.out_of_memory || c.arena.failed || c.program->arena.failed)
        gni_report_no_memory(problems);

    free(c.symbols.items);
    free(c.members.items);
    free(c.strings.items);
    free(c.doubts.items);
    free(c.complaints.items);
    gni_map_release(&c.symbol_names);
    gni_map_release(&c.member_names);
    gni_map_release(&c.string_texts);
    gni_arena_release(&c.arena);
}

void gni_program_destroy(gni_program *program)
{
    if (program == NULL)
        return;
    free(program->routines.items);
    free(program->openings.items);
    free(program->globals.items);
    gni_map_release(&program->flow);
    gni_arena_release(&program->arena);
    free(program);
}
