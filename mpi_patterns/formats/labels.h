/* The labels of one GOAL block. All zero is an empty table; free(labels.slots) releases it. */
#ifndef MPI_PATTERNS_FORMATS_LABELS_H
#define MPI_PATTERNS_FORMATS_LABELS_H

#include "base/compiler.h"
#include "base/map.h"

/** Generated labels share a few stems, so they are compared as numbers and never stored as text. */
typedef struct gnmpii_label {
    uint32_t stem, suffix;
} gnmpii_label;

typedef struct gnmpii_label_slot {
    gnmpii_label label;
    uint32_t after_op; /* One more than its operation. */
} gnmpii_label_slot;

typedef struct gnmpii_labels {
    gnmpii_label_slot *slots;
    uint32_t count, capacity;
    uint32_t first_op; /* Of the block. Slots with earlier operations count as free, so nothing is ever cleared. */
} gnmpii_labels;

bool gnmpii_labels_enlarge(gnmpii_labels *labels);

/* The slot that has the label, or the free one where it belongs. Runs of 64 suffixes get neighbouring slots, which is
 * kind to the cache; a collision jumps clear of such a run. */
GNI_INLINE gnmpii_label_slot *gnmpii_labels_probe(const gnmpii_labels *labels, gnmpii_label label)
{
    uint32_t at = label.suffix + gni_hash_bits((uint64_t)label.stem << 26 | label.suffix >> 6);
    for (;; at += 65) {
        gnmpii_label_slot *slot = &labels->slots[at & (labels->capacity - 1)];
        if (slot->after_op <= labels->first_op ||
            (slot->label.suffix == label.suffix && slot->label.stem == label.stem))
            return slot;
    }
}

/** GNI_NOT_FOUND if the block has no such label yet. */
GNI_INLINE uint32_t gnmpii_labels_find(const gnmpii_labels *labels, gnmpii_label label)
{
    if (labels->count == 0)
        return GNI_NOT_FOUND;
    uint32_t after_op = gnmpii_labels_probe(labels, label)->after_op;
    return after_op > labels->first_op ? after_op - 1 : GNI_NOT_FOUND;
}

/** Of two equal labels the first counts. False without memory. */
GNI_INLINE bool gnmpii_labels_define(gnmpii_labels *labels, gnmpii_label label, uint32_t op)
{
    if (GNI_UNLIKELY(labels->count >= labels->capacity / 2) && !gnmpii_labels_enlarge(labels))
        return false;
    gnmpii_label_slot *slot = gnmpii_labels_probe(labels, label);
    if (slot->after_op <= labels->first_op) {
        *slot = (gnmpii_label_slot){label, op + 1};
        labels->count++;
    }
    return true;
}

#endif
