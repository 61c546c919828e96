/* Making a timed program from a serial task in C. */
#ifndef GNET_MPP_SYNTH_H
#define GNET_MPP_SYNTH_H

#include <gnet/gn/result.h>
#include <gnet/mpp/program.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { MPP_MAX_OPERATORS = 1000000 };

typedef struct mpp_synthesis mpp_synthesis;

/** With neither number, the aim is the shortest time that the task allows, on as few processors as reach it. */
typedef struct mpp_goal {
    int processors;   /* The shortest time on so many; with a deadline, the most that may be used. 0 for no limit. */
    int64_t deadline; /* Stop by then, on the fewest processors, as evenly loaded as can be. 0 for none. */
    mpp_machine machine;
} mpp_goal;

typedef struct mpp_figures {
    int64_t makespan;
    int64_t serial;      /* One processor, one row at a time. */
    int64_t lower_bound; /* For this operator graph, on the processors that the goal allows. */
    int processors;      /* That have work. */
    size_t operators, blocks, rows, messages;
    double imbalance; /* The work of the busiest processor over the mean of those that have any. */
} mpp_figures;

mpp_goal mpp_goal_defaults(void);

/** The caller owns `*out`, which is NULL on failure. A deadline that cannot be met fails with GN_ERR_LIMIT. */
gn_status mpp_synthesise_file(const char *path, const mpp_goal *goal, mpp_synthesis **out, gn_error *error);
gn_status mpp_synthesise(const char *source, const char *name, const mpp_goal *goal, mpp_synthesis **out,
                         gn_error *error);
void mpp_synthesis_destroy(mpp_synthesis *synthesis);

/** It belongs to the synthesis. */
const mpp_program *mpp_synthesis_program(const mpp_synthesis *synthesis);
mpp_figures mpp_synthesis_figures(const mpp_synthesis *synthesis);

/** A row of the tables BF and BFM, with each column's name. */
typedef struct mpp_operator {
    const char *name;                   /* RES */
    int type;                           /* TYP */
    int label, targets[2];              /* MET, MP1, MP2; 0 for none */
    int block;                          /* BJ */
    int first_operand, operand_count;   /* NSJ, SJD */
    int first_consumer, consumer_count; /* NWJ, WJD */
    int output_count;                   /* VIH; VH is operand_count */
    int processor, start, tier;         /* FRAG, NT, NY; the first two are 0 for what is not a row */
} mpp_operator;

typedef enum mpp_link_type { MPP_DATA_LINK, MPP_CONTROL_LINK, MPP_DECLARATION_LINK } mpp_link_type;

/** Half a row of the table CF: an entry in an operator's list of operands, or of consumers. */
typedef struct mpp_link {
    int next;           /* JSD, JWD; -1 ends the list */
    int other;          /* SPJD, WPJD */
    int other_port;     /* SNWIH, WNWHO */
    int own_port;       /* SNWHO, WNWIH */
    mpp_link_type type; /* TSS, TVS */
} mpp_link;

typedef struct mpp_tables {
    const mpp_operator *operators;
    const mpp_link *operands, *consumers;
    size_t operator_count, link_count;
} mpp_tables;

/** The operator graph with its placement and times. The pointers last as long as the synthesis. */
gn_status mpp_synthesis_tables(mpp_synthesis *synthesis, mpp_tables *tables, gn_error *error);

/** What `gnrun mpp synth --json` prints, and what its --tables and --text add. */
void mpp_synthesis_describe(const mpp_synthesis *synthesis, gn_sink *sink);
void mpp_tables_describe(mpp_synthesis *synthesis, gn_sink *sink);
void mpp_texts_describe(const mpp_program *program, gn_sink *sink);

#ifdef __cplusplus
}
#endif

#endif
