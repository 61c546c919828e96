/* Random numbers, all drawn from the run's one stream. */
#ifndef GN_SCRIPT_LIBRARY_DISTRIBUTIONS_H
#define GN_SCRIPT_LIBRARY_DISTRIBUTIONS_H

#include "gn/script/library/builtins.h"

enum { GNI_MAX_DISTRIBUTION_ARGUMENTS = 3 };

typedef enum gni_domain {
    GNI_FINITE,
    GNI_POSITIVE,
    GNI_NOT_NEGATIVE,
    GNI_PROBABILITY,
    GNI_POSITIVE_PROBABILITY,
    GNI_WHOLE,
    GNI_COUNT,
    GNI_POSITIVE_COUNT,
} gni_domain;

typedef struct gni_distribution {
    /** For arguments that have been checked. */
    double (*draw)(gn_sim *sim, const double *arguments);
    struct {
        gni_domain domain;
        const char *description;
    } arguments[GNI_MAX_DISTRIBUTION_ARGUMENTS];
    bool rising;   /* No argument may be less than the one before it. */
    unsigned cost; /* In steps. */
} gni_distribution;

extern const gni_distribution gni_exponential, gni_normal;

/** Runs any builtin that has a distribution. */
gni_native gni_draw;
/** Fails unless the call's arguments suit its distribution. */
bool gni_check_distribution(const gni_call *call, double *arguments);

#endif
