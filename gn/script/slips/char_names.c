/* Characteristics that are named like a member of their owner's, as `priority` is, and so are not what they seem. */
#include "gn/script/slips/search.h"

#include "gn/script/js/words.h"

typedef enum mention {
    AS_MEMBER = 1, /* token.priority */
    AS_CHAR = 2,   /* token.chars.priority, or in quotes */
} mention;

static unsigned mentions_in(const char *text, const char *name)
{
    unsigned found = 0;
    size_t through = strlen("chars.");
    for (const char *at = text; (at = gni_find_word(at, name)) != NULL; at += strlen(name)) {
        if (at > text && (strchr("\"'`", at[-1]) != NULL ||
                          ((size_t)(at - text) >= through && strncmp(at - through, "chars.", through) == 0)))
            found |= AS_CHAR;
        else if (at > text && at[-1] == '.')
            found |= AS_MEMBER;
    }
    return found;
}

static unsigned mentions_of(const gni_scripts *scripts, const char *name)
{
    unsigned found = 0;
    for (size_t i = 0; i < scripts->code.count; i++)
        found |= mentions_in(scripts->code.items[i].text, name);
    for (size_t i = 0; i < scripts->functions.count; i++)
        if (scripts->functions.items[i]->kind == GNI_SCRIPT)
            found |= mentions_in(scripts->functions.items[i]->spec->script, name);
    return found;
}

/* The first characteristic of that name, of a place or else of a token; or NULL. */
static const gn_char_spec *find_char(const gn_net *net, bool of_place, const char *name)
{
    for (gn_index i = 0; i < (of_place ? gn_net_place_count(net) : gn_net_source_count(net)); i++) {
        const gn_char_spec *chars = of_place ? gn_net_place(net, i)->chars : gn_net_source(net, i)->chars;
        size_t count = of_place ? gn_net_place(net, i)->char_count : gn_net_source(net, i)->char_count;
        for (size_t k = 0; k < count; k++)
            if (strcmp(chars[k].name, name) == 0)
                return &chars[k];
    }
    return NULL;
}

/* C code may read any characteristic. */
static bool has_callbacks(const gni_scripts *scripts)
{
    for (size_t i = 0; i < scripts->functions.count; i++)
        if (scripts->functions.items[i]->kind == GNI_CALLBACK)
            return true;
    return false;
}

void gni_check_char_names(const gni_scripts *scripts, gni_problems *problems)
{
    static const struct {
        const char *name;
        bool of_place;
        bool steers_run; /* So it misleads even if no script reads it. */
    } members[] = {
        {"priority", false, true}, {"leaving", false, true}, {"id", false, false},    {"host", false, false},
        {"priority", true, true},  {"capacity", true, true}, {"id", true, false},     {"name", true, false},
        {"tokens", true, false},   {"input", true, false},   {"output", true, false},
    };
    for (size_t i = 0; i < GNI_LENGTH(members); i++) {
        const char *name = members[i].name, *owner = members[i].of_place ? "place" : "token";
        const gn_char_spec *spec = gn_net_find_key(scripts->net, name) != GN_NO_INDEX
                                       ? find_char(scripts->net, members[i].of_place, name)
                                       : NULL;
        unsigned mentions = spec != NULL ? mentions_of(scripts, name) : AS_CHAR;
        if (mentions & AS_CHAR || (mentions == 0 && (!members[i].steers_run || has_callbacks(scripts))) ||
            gni_slip_is_from_onlinegn(scripts))
            continue;
        gni_report(problems, GN_ERROR, spec->origin,
                   "a characteristic named '%s' is not the %s's own %s; %s, or read it as 'chars.%s.value'", name,
                   owner, name,
                   members[i].steers_run ? "make it an attribute, give it another name" : "give it another name", name);
    }
}
