/* The target that edits a model as a document. */
#include "base/array.h"
#include "base/map.h"
#include "tests/fuzz/targets.h"

#include <gnet/gn/document.h>

#include <stdlib.h>
#include <string.h>

enum { EDITS = 8, MOST_ELEMENTS = 40 };

static unsigned below(unsigned *seed, size_t bound)
{
    return (unsigned)rand_r(seed) % (unsigned)bound;
}

/* Many of these are refused, as with an element that is not there. */
static void edit(gn_document *document, unsigned *seed)
{
    static const char *const texts[] = {"", "a < b && \"c\" > 'd'", " \n", "]]>", "x\r\ny\t", "\xD0\xB6"};
    const char *text = texts[below(seed, GNI_LENGTH(texts))];
    gn_element element = below(seed, MOST_ELEMENTS), other = below(seed, MOST_ELEMENTS);
    gn_element parent = gn_element_parent(document, other);
    switch (below(seed, 6)) {
    case 0:
        gn_element_set_attribute(document, element, "char", below(seed, 4) > 0 ? text : NULL, NULL);
        break;
    case 1:
        gn_element_set_text(document, element, text, NULL);
        break;
    case 2:
        gn_element_insert(document, parent, other, "<a b='c'>\n<d/></a>", NULL, NULL);
        break;
    case 3:
        gn_element_move(document, element, parent, other, NULL);
        break;
    case 4:
        gn_element_move(document, element, other, GN_NO_ELEMENT, NULL);
        break;
    default:
        gn_element_remove(document, element, NULL);
    }
}

gn_status fuzz_document(fuzz_input input, gn_error *error)
{
    gn_document *document, *again;
    gn_status status = gn_document_parse(input.text, input.size, "model", &document, error);
    if (status != GN_OK)
        return status;
    char *bytes;
    size_t size;
    gn_error failure = {0};
    promise(gn_document_bytes(document, &bytes, &size, &failure) == GN_OK && size == input.size &&
                memcmp(bytes, input.text, size) == 0,
            "a document is saved as it was read", &failure);
    free(bytes);

    unsigned seed = gni_hash_text(input.text, input.size);
    for (int i = 0; i < EDITS; i++)
        edit(document, &seed);
    promise(gn_document_bytes(document, &bytes, &size, &failure) == GN_OK &&
                gn_document_parse(bytes, size, "edited", &again, &failure) == GN_OK,
            "an edited document is well-formed", &failure);
    gn_net *net;
    gn_document_build(document, NULL, &net, NULL);
    for (gn_index i = 0; net != NULL && i < gn_net_place_count(net); i++)
        promise(gn_element_tag(document, gn_net_place(net, i)->element) != NULL, "a place knows its element", NULL);
    gn_net_destroy(net);
    gn_document_destroy(again);
    gn_document_destroy(document);
    free(bytes);
    return GN_OK;
}
