/* Index functions are inverted as tables. A formula for the table only makes the rewritten program readable. */
#include "models/par/program.h"

#include <stdlib.h>

/* (slope * x + offset) / divisor, and then modulo `modulus` unless that is 0. */
typedef struct line {
    int64_t slope, offset, divisor, modulus;
} line;

static int64_t modulo(int64_t number, int64_t modulus)
{
    return (number % modulus + modulus) % modulus;
}

static bool fits(line guess, const pari_pair *pairs, size_t count)
{
    if (llabs(guess.slope) > INT32_MAX || llabs(guess.offset) > INT32_MAX)
        return false;
    for (size_t i = 0; i < count; i++) {
        int64_t value = guess.slope * pairs[i].from + guess.offset;
        if ((guess.modulus > 0 ? modulo(value, guess.modulus) : value) != pairs[i].to * guess.divisor)
            return false;
    }
    return true;
}

static const pari_node *number(gni_arena *arena, int64_t value)
{
    return pari_make_node(arena, (pari_node){.op = PARI_NUMBER, .value = (int32_t)value});
}

static const pari_node *join(gni_arena *arena, const pari_node *left, pari_operator op, const pari_node *right)
{
    return pari_make_node(arena, (pari_node){.op = op, .operands = {left, right}});
}

static const pari_node *spell(gni_arena *arena, line found)
{
    if (found.slope == 0)
        return number(arena, found.offset);
    const pari_node *node = pari_make_node(arena, (pari_node){.op = PARI_THREAD});
    if (llabs(found.slope) != 1)
        node = join(arena, number(arena, llabs(found.slope)), GNI_C_MUL, node);
    if (found.slope < 0)
        node = join(arena, number(arena, found.offset), GNI_C_SUB, node);
    else if (found.offset != 0)
        node = join(arena, node, found.offset > 0 ? GNI_C_ADD : GNI_C_SUB, number(arena, llabs(found.offset)));
    if (found.divisor > 1)
        node = join(arena, node, GNI_C_DIV, number(arena, found.divisor));
    return found.modulus > 0 ? join(arena, node, GNI_C_MODULO, number(arena, found.modulus)) : node;
}

static int by_source(const void *a, const void *b)
{
    int32_t first = ((const pari_pair *)a)->from, second = ((const pari_pair *)b)->from;
    return (first > second) - (first < second);
}

static line through(pari_pair a, pari_pair b)
{
    int64_t run = (int64_t)b.from - a.from, rise = (int64_t)b.to - a.to;
    line guess = run > 0 && rise % run == 0 ? (line){rise / run, .divisor = 1} : (line){rise, .divisor = run};
    guess.offset = a.to * guess.divisor - guess.slope * a.from;
    return guess;
}

const pari_node *pari_fit(gni_arena *arena, pari_pair *pairs, size_t count, int32_t modulus)
{
    if (count < 2)
        return count == 1 ? number(arena, pairs->to) : NULL;
    qsort(pairs, count, sizeof *pairs, by_source);
    line guess = through(pairs[0], pairs[1]);
    if (guess.divisor > 0 && fits(guess, pairs, count))
        return spell(arena, guess);
    for (size_t i = 1; i < count; i++) {
        if (pairs[i].from - pairs[i - 1].from != 1)
            continue;
        guess = through(pairs[i - 1], pairs[i]);
        guess = (line){modulo(guess.slope, modulus), modulo(guess.offset, modulus), 1, modulus};
        guess.slope = guess.slope == modulus - 1 && modulus > 2 ? -1 : guess.slope;
        return fits(guess, pairs, count) ? spell(arena, guess) : NULL;
    }
    return NULL;
}
