/* The section of an article that defines a net: its tokens, then each transition with what happens in its outputs, and
 * last the capacities and priorities. What is left at its default goes unsaid. */
#include "report/draw/section.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A sentence about any number of parts of one kind: "The capacity of" l_1, l_2 and l_5 "is 3". */
typedef struct statement {
    const char *opening;
    bool (*say_rest)(gni_section *section, gn_index part); /* False if it does not apply to the part. */
    const gni_label *(*symbol)(const gni_section *section, gn_index part);
} statement;

static const char A_PLACE[] = "Place "; /* The one opening that has a plural. */

typedef struct subject {
    gn_index part;
    const char *rest;    /* Only the first of the parts that share a sentence has it. */
    uint32_t next, last; /* Among those; a `next` of 0 ends them. */
} subject;

static const gni_label *place_symbol(const gni_section *section, gn_index place)
{
    return &section->figure->circles[place].label;
}

static const gni_label *transition_symbol(const gni_section *section, gn_index transition)
{
    return &section->figure->bars[transition].label;
}

static const gni_label *source_symbol(const gni_section *section, gn_index source)
{
    return &section->sources[source];
}

/* Takes back what has been written since `start`, and gives it. */
static const char *take_back(gni_section *section, size_t start)
{
    gni_text *body = &section->latex->body;
    const char *said = gni_arena_substring(&section->arena, gni_text_string(body) + start, body->count - start);
    body->count = start;
    return said;
}

/* Parts of which the same is said share a sentence. `parts` is NULL for all from 0. Gives how many it applied to. */
static size_t state(gni_section *section, statement sentence, const gn_index *parts, size_t count)
{
    subject *subjects = calloc(count + 1, sizeof *subjects);
    gni_map firsts = {0};
    uint32_t found = 0;
    section->arena.failed |= subjects == NULL;
    for (gn_index i = 0; subjects != NULL && i < count; i++) {
        size_t start = section->latex->body.count;
        gn_index part = parts != NULL ? parts[i] : i;
        const char *rest = sentence.say_rest(section, part) ? take_back(section, start) : NULL;
        if (rest == NULL)
            continue;
        uint32_t first = gni_map_find(&firsts, rest, strlen(rest));
        subjects[found] = (subject){part, first == GNI_NOT_FOUND ? rest : NULL, .last = found};
        if (first == GNI_NOT_FOUND)
            section->arena.failed |= !gni_map_set(&firsts, rest, strlen(rest), found);
        else
            subjects[first].last = subjects[subjects[first].last].next = found;
        found++;
    }
    for (uint32_t first = 0; first < found; first++) {
        if (subjects[first].rest == NULL)
            continue;
        bool is_plural = sentence.opening == A_PLACE && subjects[first].next != 0;
        gni_say_name(section, is_plural ? "Places " : sentence.opening, sentence.symbol(section, subjects[first].part));
        for (uint32_t i = subjects[first].next; i != 0; i = subjects[i].next)
            gni_say_name(section, subjects[i].next != 0 ? ",\n" : " and ", sentence.symbol(section, subjects[i].part));
        gni_text_printf(&section->latex->body, "%s.\n", subjects[first].rest);
    }
    gni_map_release(&firsts);
    free(subjects);
    return found;
}

/* Without its full stop, which the sentence supplies. */
static bool say_description(gni_section *section, const char *before, const char *description)
{
    size_t length = description != NULL ? strlen(description) : 0;
    if (length == 0)
        return false;
    const char *words = gni_arena_substring(&section->arena, description, length - (description[length - 1] == '.'));
    gni_say_words(section, before, words != NULL ? words : "");
    return true;
}

static bool say_chars(gni_section *section, const char *before, const gn_char_spec *chars, size_t count)
{
    if (count > 0)
        gni_text_printf(&section->latex->body, "%s the initial characteristic%s ", before, count > 1 ? "s" : "");
    for (size_t i = 0; i < count; i++) {
        gni_say(section, i == 0 ? "" : i + 1 < count ? ", " : " and ");
        if (!gni_say_function(section, "", &(gn_function){.description = chars[i].description}))
            gni_say_code(section, "", chars[i].name);
        if (chars[i].text == NULL)
            gni_say_number(section, " = ", chars[i].number);
        else if (chars[i].text[0] != '\0')
            gni_say_words(section, " = ", chars[i].text);
    }
    return count > 0;
}

static bool say_place_description(gni_section *section, gn_index place)
{
    return say_description(section, ": ", gn_net_place(section->net, place)->description);
}

static bool say_place_chars(gni_section *section, gn_index place)
{
    const gn_place_spec *spec = gn_net_place(section->net, place);
    return say_chars(section, ": with", spec->chars, spec->char_count);
}

static bool say_characteristic(gni_section *section, gn_index place)
{
    const gn_function *function = &gn_net_place(section->net, place)->characteristic;
    return gni_say_function(
        section, function->description != NULL ? " obtain the characteristic " : " obtain their characteristic by ",
        function);
}

static bool say_delay(gni_section *section, gn_index place)
{
    return gni_say_function(section, " for the time ", &gn_net_place(section->net, place)->delay);
}

static bool say_merging(gni_section *section, gn_index place)
{
    const gn_place_spec *spec = gn_net_place(section->net, place);
    if (spec->merge) {
        gni_say_function(section, " if they agree in ", &spec->merge_key);
        gni_say_function(section, ", by the rule ", &spec->merge_rule);
    }
    return spec->merge;
}

static bool say_activity(gni_section *section, gn_index place)
{
    const gn_place_spec *spec = gn_net_place(section->net, place);
    if (spec->activity != GN_IDLE)
        gni_say(section, spec->activity == GN_COMPUTE ? " counts as computation" : " counts as communication");
    return spec->activity != GN_IDLE;
}

static bool say_subnet(gni_section *section, const char *before, gn_subnet subnet)
{
    const char *name = subnet.net != NULL ? gn_net_describe(subnet.net)->name : NULL;
    return subnet.net != NULL &&
           gni_say_function(section, before, &(gn_function){.description = name != NULL ? name : subnet.file});
}

static bool say_place_subnet(gni_section *section, gn_index place)
{
    return say_subnet(section, " pass through the sub-net ", gn_net_place(section->net, place)->subnet);
}

static void say_what_places_do(gni_section *section, const gn_index *places, size_t count)
{
    static const statement sentences[] = {
        {A_PLACE, say_place_description, place_symbol},
        {A_PLACE, say_place_chars, place_symbol},
        {"Tokens that enter ", say_characteristic, place_symbol},
        {"Tokens that enter ", say_place_subnet, place_symbol},
        {"Tokens merge in ", say_merging, place_symbol},
        {"Tokens stay in ", say_delay, place_symbol},
        {"A stay in ", say_activity, place_symbol},
    };
    for (size_t i = 0; i < GNI_LENGTH(sentences); i++)
        state(section, sentences[i], places, count);
}

static void end_sentence(gni_section *section, bool was_said)
{
    gni_say(section, was_said ? ".\n" : "");
}

static void say_overview(gni_section *section)
{
    const gn_net_spec *spec = gn_net_describe(section->net);
    size_t transitions = section->figure->bar_count, places = section->figure->circle_count;
    gni_say(section, "The generalized net");
    gni_say_function(section, " ", &(gn_function){.description = spec->name});
    gni_text_printf(&section->latex->body, " has %zu transition%s and %zu place%s.\n", transitions,
                    transitions == 1 ? "" : "s", places, places == 1 ? "" : "s");
    end_sentence(section, say_description(section, "", spec->description));
    if (isfinite(spec->horizon) || spec->time_start != 0 || spec->time_step != 1) {
        gni_say_number(section, "Its time starts at ", spec->time_start);
        if (isfinite(spec->horizon))
            gni_say_number(section, " and ends at ", spec->horizon);
        if (spec->clock == GN_CLOCK_STEPPED)
            gni_say_number(section, ", in steps of ", spec->time_step);
        gni_say(section, ".\n");
    }
    end_sentence(section, gni_say_function(section, "It stops when ", &spec->stop));
    size_t count = gn_net_param_count(section->net);
    for (size_t i = 0; i < count; i++) {
        const gn_param *param = gn_net_param(section->net, i);
        const char *opening = count > 1 ? "Its parameters are " : "Its parameter is ";
        gni_say_code(section, i == 0 ? opening : i + 1 < count ? ",\n" : " and ", param->name);
        if (param->text != NULL)
            gni_say_code(section, " = ", param->text);
        else
            gni_say_number(section, " = ", param->number);
    }
    end_sentence(section, count > 0);
}

static void say_arrivals(gni_section *section, const gn_source_spec *spec)
{
    if (spec->kind == GN_SOURCE_PERIODIC)
        gni_say_number(section, " at intervals of ", spec->period);
    else if (spec->kind == GN_SOURCE_INTERVAL)
        gni_say_function(section, " at intervals of ", &spec->interval);
    else if (spec->kind == GN_SOURCE_RANDOM)
        gni_say(section, " at random");
    else if (spec->kind == GN_SOURCE_CONDITIONAL && !gni_say_function(section, " whenever ", &spec->predicate))
        gni_say(section, " in every step");
    if (spec->entering > gn_net_describe(section->net)->time_start)
        gni_say_number(section, spec->kind == GN_SOURCE_TOKEN ? " at time " : " from time ", spec->entering);
    else if (spec->kind == GN_SOURCE_TOKEN)
        gni_say(section, " at the start");
    if (spec->kind != GN_SOURCE_TOKEN && isfinite(spec->count)) {
        gni_say_number(section, ", ", spec->count);
        gni_say(section, " in all");
    }
}

static void say_source(gni_section *section, gn_index source)
{
    const gn_source_spec *spec = gn_net_source(section->net, source);
    bool is_one = spec->kind == GN_SOURCE_TOKEN;
    gni_say_name(section, is_one ? "Token " : "Tokens ", &section->sources[source]);
    if (say_description(section, " (", spec->description))
        gni_say(section, ")");
    gni_say_name(section, is_one ? " enters place " : " enter place ", gni_place_symbol(section, spec->host));
    say_arrivals(section, spec);
    say_chars(section, ", with", spec->chars, spec->char_count);
    if (isfinite(spec->leaving))
        gni_say_number(section, is_one ? ", and leaves at time " : ", and leave at time ", spec->leaving);
    gni_say(section, ".\n");
}

static void say_inputs_of_net(gni_section *section, gn_index *places)
{
    size_t count = 0;
    for (gn_index place = 0; place < section->figure->circle_count; place++)
        if (gn_net_feeder(section->net, place) == GN_NO_INDEX)
            places[count++] = place;
    say_what_places_do(section, places, count);
}

void gni_say_heading(gni_section *section, gn_index transition)
{
    const gni_label *symbol = transition_symbol(section, transition);
    const char *description = gn_net_transition(section->net, transition)->description;
    gni_say_name(section, "\\noindent Transition ", symbol);
    if (say_description(section, " (", description != NULL ? description : symbol->gloss))
        gni_say(section, ")");
    gni_say(section, " has the form\\par\\nopagebreak\\medskip\n");
}

static void say_transition(gni_section *section, gn_index transition, gn_index *places)
{
    const gn_transition_spec *spec = gn_net_transition(section->net, transition);
    gni_say(section, "\n\\bigskip\n");
    gni_say_definition(section, transition);
    gni_say(section, "\\noindent\n");
    end_sentence(section, gni_say_function(section, "The transition is active only if ", &spec->condition));
    end_sentence(section, gni_say_function(section, "Each active period lasts ", &spec->theta2));
    end_sentence(section, gni_say_function(section, "The next active period starts at ", &spec->theta1));
    end_sentence(section, gni_say_function(section, "A token passes if ", &(gn_function){.script = spec->passage}));
    end_sentence(section, say_subnet(section, "The transition stands for the sub-net ", spec->subnet));
    const char *split = spec->split.description == NULL ? gni_function_text(&spec->split, "false") : "";
    if (strcmp(split, "true") == 0)
        gni_say(section, "A token splits if several of its predicates hold.\n");
    else if (strcmp(split, "false") != 0)
        end_sentence(section, gni_say_function(section, "A token may split if ", &spec->split));
    gni_say(section, spec->moves_all ? "Any number of tokens may leave an input in one step.\n" : "");
    gni_say(section, spec->capacities_per_period ? "The capacities of the arcs count over an active period.\n" : "");
    for (size_t i = 0; i < spec->output_count; i++)
        places[i] = gn_net_find_place(section->net, spec->outputs[i].place);
    say_what_places_do(section, places, spec->output_count);
}

static bool say_value(gni_section *section, double value, double usual)
{
    if (value != usual)
        gni_say_number(section, " is ", value);
    return value != usual;
}

static bool say_capacity(gni_section *section, gn_index place)
{
    return say_value(section, gn_net_place(section->net, place)->capacity, INFINITY);
}

static bool say_place_priority(gni_section *section, gn_index place)
{
    return say_value(section, gn_net_place(section->net, place)->priority, 0);
}

static bool say_transition_priority(gni_section *section, gn_index transition)
{
    return say_value(section, gn_net_transition(section->net, transition)->priority, 0);
}

static bool say_source_priority(gni_section *section, gn_index source)
{
    return say_value(section, gn_net_source(section->net, source)->priority, 0);
}

static void say_capacities_and_priorities(gni_section *section)
{
    static const char priority[] = "The priority of ";
    size_t places = section->figure->circle_count;
    size_t bounded = state(section, (statement){"The capacity of ", say_capacity, place_symbol}, NULL, places);
    if (bounded < places)
        gni_say(section,
                bounded > 0 ? "The other places have infinite capacity.\n" : "All places have infinite capacity.\n");
    size_t ranked = state(section, (statement){priority, say_transition_priority, transition_symbol}, NULL,
                          section->figure->bar_count);
    ranked += state(section, (statement){priority, say_place_priority, place_symbol}, NULL, places);
    ranked += state(section, (statement){priority, say_source_priority, source_symbol}, NULL,
                    gn_net_source_count(section->net));
    gni_say(section, ranked > 0 ? "All other priorities are $0$, and a larger one goes first.\n"
                                : "All priorities are equal.\n");
}

/* The model's own names come first, so that only symbols made here give way. */
static void take_symbols(gni_section *section)
{
    const gni_figure *figure = section->figure;
    gni_symbols subscripts = {.arena = &section->arena};
    section->places_are_numbered = true;
    for (size_t i = 0; i < figure->circle_count; i++) {
        gni_label number = {.base = "",
                            .subscript = gni_symbol_take(&section->symbols, figure->circles[i].label).subscript};
        section->places_are_numbered &= number.subscript[0] != '\0' && strchr(number.subscript, ',') == NULL &&
                                        !gni_symbol_is_taken(&subscripts, number);
        if (section->places_are_numbered)
            gni_symbol_take(&subscripts, number);
    }
    gni_map_release(&subscripts.taken);
    for (size_t i = 0; i < figure->bar_count; i++)
        gni_symbol_take(&section->symbols, figure->bars[i].label);
    for (gn_index i = 0; i < gn_net_predicate_count(section->net); i++)
        section->predicates[i] = gni_symbol_take(
            &section->symbols,
            gni_label_by_id(&section->arena, NULL, gni_shown_names(section, gn_net_predicate(section->net, i)->id)));
    for (gn_index i = 0; i < gn_net_source_count(section->net); i++)
        section->sources[i] = gni_symbol_take(
            &section->symbols, gni_label_by_id(&section->arena, NULL, gn_net_source(section->net, i)->id));
}

static void say_section(gni_section *section, gn_index *places)
{
    take_symbols(section);
    gni_say(section, "\n\\begingroup\\sloppy\\bigskip\\noindent\n");
    say_overview(section);
    gni_say(section, "\n\\medskip\\noindent\n");
    for (gn_index i = 0; i < gn_net_source_count(section->net); i++)
        say_source(section, i);
    say_inputs_of_net(section, places);
    for (gn_index i = 0; i < section->figure->bar_count; i++)
        say_transition(section, i, places);
    if (section->defined_count < section->used_count) {
        gni_say(section, "\n\\noindent The remaining predicates are:\\nopagebreak\n" GNI_BEGIN_PREDICATES);
        gni_say_used_predicates(section);
        gni_say(section, GNI_END_PREDICATES);
    }
    gni_say(section, "\n\\bigskip\\noindent\n");
    say_capacities_and_priorities(section);
    gni_say(section, "\\par\\endgroup\n");
}

void gni_latex_add_definitions(gni_latex *latex, const gni_figure *figure)
{
    gni_section section = {latex, figure, .net = figure->net};
    gni_arena *arena = section.symbols.arena = &section.arena;
    size_t predicates = gn_net_predicate_count(figure->net) + 1;
    section.sources = gni_arena_alloc(arena, gn_net_source_count(figure->net) + 1, sizeof *section.sources);
    section.predicates = gni_arena_alloc(arena, predicates, sizeof *section.predicates);
    section.used = gni_arena_alloc(arena, predicates, sizeof *section.used);
    section.is_used = gni_arena_alloc(arena, predicates, sizeof *section.is_used);
    gn_index *places = gni_arena_alloc(arena, figure->circle_count + 1, sizeof *places);
    if (!arena->failed)
        say_section(&section, places);
    latex->body.failed |= arena->failed;
    gni_map_release(&section.symbols.taken);
    gni_arena_release(arena);
}
