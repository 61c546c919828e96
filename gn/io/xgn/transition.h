/* A transition as it is being read. */
#ifndef GN_IO_XGN_TRANSITION_H
#define GN_IO_XGN_TRANSITION_H

#include "gn/io/xgn/reader.h"

typedef GNI_ARRAY(gn_port) xgn_ports;
typedef GNI_ARRAY(gn_arc_spec) xgn_cells;

typedef struct xgn_limit {
    gn_port input, output;
    double capacity;
} xgn_limit;

typedef struct xgn_draft {
    gn_transition_spec spec;
    xgn_ports inputs, outputs;
    xgn_ports rows, columns; /* The labels of its matrices. */
    xgn_cells arcs;
    GNI_ARRAY(xgn_limit) limits;     /* From a table of capacities. */
    GNI_ARRAY(xgn_value) positional; /* Predicates as a list. */
    GNI_ARRAY(double) capacities;
    int positional_line, capacities_line, matrix_line;
    gn_element positional_element;
    bool has_predicates, has_matrix;
    bool table_is_computed; /* As a value is. */
} xgn_draft;

/** Hands it to the builder, and releases it. A short one with no predicates has every cell true. */
void gni_xgn_add_transition(xgn_reader *reader, xgn_draft *made, bool is_short);

/* matrix.c */
/** Appends a port for each place in a list. */
void gni_xgn_read_ports(xgn_reader *reader, xgn_value list, gn_element element, xgn_ports *ports);
/** Whether a <capacities> holds a table, and not a list of numbers. */
bool gni_xgn_holds_table(const xgn_node *capacities);
/** A <matrix>, or such a <capacities>. */
void gni_xgn_read_table(xgn_reader *reader, const xgn_node *node, xgn_draft *made);
/** Once all else is read: adds the labels to the ports, and the limits to the capacities. */
void gni_xgn_apply_tables(xgn_reader *reader, xgn_draft *made);

#endif
