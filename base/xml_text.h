/* Putting users' text into a model that is being generated, so that it stays text: no markup, template or code. */
#ifndef BASE_XML_TEXT_H
#define BASE_XML_TEXT_H

#include "base/text.h"

/** For people: a name or a description, in an attribute, an element or a comment. Braces become brackets, `--` is
 *  parted by a space, and what XML cannot hold becomes `?`. */
void gni_text_add_words(gni_text *xml, const char *words);
/** For code: a string of JavaScript or JSON, with its double quotes, in an element or a CDATA section. It is exact,
 *  except that a byte that is not UTF-8 becomes `?`. */
void gni_text_add_literal(gni_text *xml, const char *string);

#endif
