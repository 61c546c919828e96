/* Answers to scripts' prompts, given ahead of a run. */
#ifndef BASE_ANSWERS_H
#define BASE_ANSWERS_H

#include <gnet/gn/setting.h>

#include <stdbool.h>
#include <stddef.h>

/** A name that was given several times answers that many prompts in turn, and its last value any further ones. `used`
 *  has a flag for each answer. NULL if the name has none. */
const char *gni_next_answer(const gn_setting *answers, bool *used, size_t count, const char *name);

#endif
