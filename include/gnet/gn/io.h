/* Reading and writing models. */
#ifndef GNET_GN_IO_H
#define GNET_GN_IO_H

#include <gnet/gn/net.h>
#include <gnet/gn/setting.h>

#ifdef __cplusplus
extern "C" {
#endif

/** All zero is a valid default, and so is a NULL pointer to it. */
typedef struct gn_load_options {
    const gn_setting *params; /* New values for the model's parameters. An unknown name is an error. */
    size_t param_count;
    gn_reporter reporter;
    gn_engine engine;
    gn_resolver resolver; /* Of the model itself, its imports and its sub-nets. */
} gn_load_options;

/** Reads a model in XGN or in OnlineGN's JSON, whichever the file holds. The caller owns `*out`, which is NULL on
 * failure. */
gn_status gn_net_load(const char *path, const gn_load_options *options, gn_net **out, gn_error *error);
/** Likewise from memory. `name` stands for the file in messages, and imports are sought beside it. */
gn_status gn_net_parse(const char *xml, size_t size, const char *name, const gn_load_options *options, gn_net **out,
                       gn_error *error);

/** A transition's places and matrices, written as in a model file, but without templates. Each may be NULL. */
typedef struct gn_notation {
    const char *from, *to;           /* Lists of places, such as "queue, l1..l5". */
    const char *matrix, *capacities; /* Tables, whose lines are counted from that of the spec's origin. */
} gn_notation;

/** Adds a transition that has these as well as the ports and arcs of `spec`. If it has no predicates at all, every
 *  cell is true. After an error, such as a ragged row, destroy the builder. */
gn_status gn_builder_add_notation(gn_builder *builder, const gn_transition_spec *spec, const gn_notation *notation,
                                  gn_error *error);
/** Adds a place for each id in the list that is `spec->id`. */
gn_status gn_builder_add_places(gn_builder *builder, const gn_place_spec *spec, gn_error *error);

/** The net as XGN, which loads as a net that runs alike. Repeats and formulas are written out, and imported code is
 *  included. A net with a C callback is refused. The caller frees `*out`, which is NULL on failure. */
gn_status gn_net_xml(const gn_net *net, char **out, gn_error *error);
/** Likewise to a file, which is written whole or not at all. */
gn_status gn_net_save(const gn_net *net, const char *path, gn_error *error);
/** Saves the net as plain XGN, which GN IDE reads: in the long form, without words, and with every script as a
 *  function. A net that needs any other addition of gnet's is refused. */
gn_status gn_net_save_plain(const gn_net *net, const char *path, gn_error *error);
/** Saves the net in OnlineGN's JSON. Whatever that cannot express is an error, which `reporter` hears of if it is not
 *  NULL. Unless the net came from OnlineGN, both forms are then run, silently, to see that they do the same. */
gn_status gn_net_save_onlinegn(const gn_net *net, const char *path, const gn_reporter *reporter, gn_error *error);

#ifdef __cplusplus
}
#endif

#endif
