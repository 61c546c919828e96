#include "gn/script/script.h"

#include <stdlib.h>

gn_key gni_scripts_add_key(gni_scripts *scripts, const char *name, size_t length)
{
    gn_key key = gni_map_find(&scripts->key_names, name, length);
    if (key != GNI_NOT_FOUND)
        return key;
    key = (gn_key)scripts->keys.count;
    const gni_string *string = gni_string_create(&scripts->constants, name, length);
    if (string == NULL || !GNI_PUSH(scripts->keys, string) ||
        !gni_map_set(&scripts->key_names, string->text, length, key))
        return GN_NO_INDEX;
    return key;
}

void gni_scripts_release(gni_scripts *scripts)
{
    gni_program_destroy(scripts->program);
    free(scripts->params.items);
    free(scripts->code.items);
    free(scripts->functions.items);
    free(scripts->keys.items);
    gni_map_release(&scripts->key_names);
    gni_heap_release(&scripts->constants);
}
