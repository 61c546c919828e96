#include "gn/net/compose/spelling.h"

#include "base/text.h"
#include "gn/net/net.h"
#include "gn/script/js/words.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool note(gn_net *net, gni_name_prefix noted)
{
    return !net->arena.failed && GNI_PUSH(net->name_prefixes, noted) &&
           gni_map_set(&net->name_suffixes, noted.suffix, strlen(noted.suffix), (uint32_t)net->name_prefixes.count - 1);
}

bool gni_note_prefixes(gn_net *host, const gn_net *component, const char *prefix, const char *suffix)
{
    /* Its names must differ from the host's, even if its parts need not. */
    const char *own = prefix[0] != '\0' ? gni_arena_string(&host->arena, prefix)
                                        : gni_arena_join(&host->arena, component->spec.name, ".", "");
    bool fits = note(host, (gni_name_prefix){gni_arena_string(&host->arena, suffix), own});
    for (size_t i = 0; i < component->name_prefixes.count && fits; i++) {
        const gni_name_prefix *inner = &component->name_prefixes.items[i];
        fits = note(host, (gni_name_prefix){gni_arena_join(&host->arena, inner->suffix, suffix, ""),
                                            gni_arena_join(&host->arena, prefix, inner->prefix, "")});
    }
    return fits;
}

/* The helpers that translate ids start with `$`, and are alike in all components. */
static void add_word(gni_text *out, const gn_net *net, const char *word, size_t length)
{
    for (size_t end = 1; end < length; end++) {
        uint32_t found = word[end] == '$' ? gni_map_find(&net->name_suffixes, word + end, length - end) : GNI_NOT_FOUND;
        if (found == GNI_NOT_FOUND)
            continue;
        bool is_helper = word[0] == '$';
        gni_text_add(out, is_helper ? "" : net->name_prefixes.items[found].prefix);
        gni_text_append(out, word + is_helper, end - is_helper);
        return;
    }
    gni_text_append(out, word, length);
}

char *gn_net_show_names(const gn_net *net, const char *text)
{
    if (net == NULL || text == NULL)
        return NULL;
    gni_text shown = {0};
    for (size_t length; *text != '\0'; text += length) {
        length = gni_word_length(text) > 0 ? gni_word_length(text) : 1;
        add_word(&shown, net, text, length);
    }
    char *copy = shown.failed ? NULL : strdup(gni_text_string(&shown));
    free(shown.items);
    return copy;
}

void gni_respell(const gn_net *net, char *text, size_t size)
{
    char *shown = net->name_prefixes.count > 0 && strchr(text, '$') != NULL ? gn_net_show_names(net, text) : NULL;
    if (shown != NULL)
        snprintf(text, size, "%s", shown);
    free(shown);
}
