#include "base/suggest.h"

#include <ctype.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

static bool same_letter(char a, char b)
{
    return tolower((unsigned char)a) == tolower((unsigned char)b);
}

/* Whether that many insertions, deletions, replacements and swaps turn one into the other, ignoring case. */
static bool within_edits(const char *a, const char *b, size_t edits)
{
    while (*a != '\0' && same_letter(*a, *b))
        a++, b++;
    if (*a == '\0' || *b == '\0')
        return strlen(a) + strlen(b) <= edits;
    if (edits-- == 0)
        return false;
    bool swapped = same_letter(a[0], b[1]) && same_letter(a[1], b[0]);
    return within_edits(a + 1, b + 1, edits) || within_edits(a + 1, b, edits) || within_edits(a, b + 1, edits) ||
           (swapped && within_edits(a + 2, b + 2, edits));
}

/* Two edits make another word of a short one: "incast" is no misspelling of "bcast". */
void gni_suggest(gni_suggestion *suggestion, const char *candidate)
{
    size_t length = strlen(suggestion->wanted);
    size_t too_far = suggestion->best != NULL ? suggestion->distance : length < 3 ? 1 : length < 8 ? 2 : 3;
    for (size_t edits = 0; edits < too_far; edits++) {
        if (within_edits(suggestion->wanted, candidate, edits)) {
            suggestion->best = candidate;
            suggestion->distance = edits;
            snprintf(suggestion->hint, sizeof suggestion->hint, "; did you mean '%.100s'?", candidate);
            return;
        }
    }
}
