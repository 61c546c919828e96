/* The ids of tokens. An id is a chain of numbers back to a word, and becomes text only when someone asks for it. */
#include "gn/sim/names.h"
#include "gn/sim/failure.h"
#include "gn/sim/sources.h"

static void mark_name(gni_heap *heap, gni_object *object)
{
    const gni_name *name = (gni_name *)object;
    if (name->parent != NULL)
        gni_heap_mark(heap, gni_pointer(GNI_TAG_OBJECT, name->parent));
}

gni_name *gni_name_create(gn_sim *sim, const char *word)
{
    static const gni_class name_class = {.name = "a name", .mark = mark_name};
    size_t size = strlen(word) + 1;
    gni_name *name = gni_heap_alloc(&sim->host.heap, &name_class, sizeof *name + size);
    if (name != NULL)
        memcpy(name->word, word, size);
    return name;
}

gni_name *gni_name_find(gn_sim *sim, const char *id)
{
    size_t length = strlen(id);
    uint32_t index = gni_map_find(&sim->prefix_ids, id, length);
    if (index != GNI_NOT_FOUND)
        return sim->prefixes.items[index];
    gn_index source = gn_net_find_source(sim->host.net, id);
    gni_name *prefix = source != GN_NO_INDEX ? sim->sources[source].token->prefix : gni_name_create(sim, id);
    if (prefix != NULL && GNI_PUSH(sim->prefixes, prefix) &&
        gni_map_set(&sim->prefix_ids, prefix->word, length, (uint32_t)sim->prefixes.count - 1))
        return prefix;
    gni_sim_out_of_memory(sim);
    return NULL;
}

void gni_name_copy(gn_sim *sim, gn_token *copy, gn_token *original)
{
    /* A token's first split gives it a prefix of its own, where its copies are counted. */
    if (original->prefix == NULL || original->number != 0) {
        gni_name *own = gni_name_create(sim, original->prefix == NULL ? gn_token_id(sim, original) : "");
        if (own == NULL)
            return;
        own->parent = original->prefix;
        own->number = original->prefix != NULL ? original->number : 0;
        own->is_copy = original->flags & GNI_TOKEN_COPY;
        original->prefix = own;
        original->number = 0;
    }
    copy->prefix = original->prefix;
    copy->number = ++original->prefix->copies;
    copy->flags |= GNI_TOKEN_COPY;
}

void gni_name_part(gn_sim *sim, gn_token *part, const gn_token *whole, size_t index)
{
    gn_token_id(sim, whole);
    gni_text_printf(&sim->id, "_%zu", index);
    gni_name *own = gni_name_create(sim, gni_text_string(&sim->id));
    if (sim->id.failed)
        gni_sim_out_of_memory(sim);
    if (own != NULL) {
        part->prefix = own;
        part->number = 0;
    }
}

static void add_backwards(gni_text *text, uint64_t number, bool is_copy)
{
    char suffix[24];
    size_t length = 0;
    for (; number > 0; number /= 10)
        suffix[length++] = (char)('0' + number % 10);
    if (length > 0)
        suffix[length++] = is_copy ? '.' : '_';
    gni_text_append(text, suffix, length);
}

static void spell(gni_text *text, const gn_token *token)
{
    const gni_name *root = token->prefix;
    while (root->parent != NULL)
        root = root->parent;
    gni_text_add(text, root->word);
    size_t start = text->count;
    add_backwards(text, token->number, token->flags & GNI_TOKEN_COPY);
    for (const gni_name *name = token->prefix; name != root; name = name->parent)
        add_backwards(text, name->number, name->is_copy);
    for (size_t end = text->count; start + 1 < end; start++, end--) {
        char first = text->items[start];
        text->items[start] = text->items[end - 1];
        text->items[end - 1] = first;
    }
}

static void ask_net(gn_sim *sim, gni_text *text, const gn_token *token)
{
    int (*name_token)(const gn_sim *, const gn_token *, char *, size_t) = sim->host.net->spec.name_token;
    for (size_t size = 64; name_token != NULL && !text->failed; size = text->count + 1) {
        text->failed = !GNI_RESERVE(*text, size);
        int length = text->failed ? 0 : name_token(sim, token, text->items, text->capacity);
        text->count = length > 0 ? (size_t)length : 0;
        if (text->count < text->capacity)
            break;
    }
}

const char *gn_token_id(gn_sim *sim, const gn_token *token)
{
    gni_note_identity(sim, token);
    sim->id.count = 0;
    if (token->prefix != NULL)
        spell(&sim->id, token);
    else
        ask_net(sim, &sim->id, token);
    if (sim->id.failed)
        gni_sim_out_of_memory(sim);
    return gni_text_string(&sim->id);
}
