/* JavaScript as text. The search for names knows no syntax, so those in strings and comments count too. */
#ifndef GN_SCRIPT_JS_WORDS_H
#define GN_SCRIPT_JS_WORDS_H

#include "base/suggest.h"
#include "base/text.h"
#include "gn/script/scripts.h"

/** The length of the name or number that the text starts with. */
size_t gni_word_length(const char *text);
/** Whether the text is only a name, or names joined by dots. */
bool gni_is_path(const char *text);
/** Where the word first stands by itself, or NULL. */
const char *gni_find_word(const char *text, const char *word);
/** Whether any of a net's code or attributes has the word. */
bool gni_scripts_mention(const gni_scripts *scripts, const char *word);
/** Considers each word of the text. Only the suggestion's hint means anything afterwards. */
void gni_suggest_words(gni_suggestion *suggestion, const char *text);
/** A copy with spaces in place of comments and strings, which the caller frees. NULL without memory. */
char *gni_without_prose(const char *text);
/** Appends the declaration of a constant. */
void gni_write_parameter(gni_text *code, const gn_param *param);

#endif
