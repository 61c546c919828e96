/* A report is a list of sections. Each writes itself as a JSON object, whose `type` names the script that shows it. */
#ifndef REPORT_PAGE_PAGE_H
#define REPORT_PAGE_PAGE_H

#include "base/array.h"
#include "base/json_writer.h"

#include <gnet/report/page.h>

typedef struct gni_section_kind {
    size_t size;                               /* Of its state. */
    void (*write)(void *state, gn_sink *json); /* May write nothing. */
    void (*release)(void *state);              /* Frees what the state owns. */
} gni_section_kind;

typedef struct gni_section {
    const gni_section_kind *kind;
    void *state;
    bool appendix; /* Comes after all the others. */
} gni_section;

struct gn_report {
    gni_text title;
    gni_json_writer facts, alerts; /* The items of lists. */
    GNI_ARRAY(gni_section) sections;
    bool failed;
};

/** Gives its state, which is zeroed, or NULL if the report is NULL or has no memory. */
void *gni_page_add(gn_report *report, const gni_section_kind *kind);
/** The state of the newest section of that kind, or NULL. */
void *gni_page_find(const gn_report *report, const gni_section_kind *kind);
/** Adds a section whose JSON is known at once, and gives the sink for its fields after the type and title. */
gn_sink *gni_page_add_fixed(gn_report *report, const char *type, const char *title);

/** Replays a run of one of the libraries' nets, as an appendix. */
void gni_page_watch_machinery(gn_report *report, gn_sim *sim);

/* The page's sinks are all JSON writers, so a section can see how much it has written. */
static inline gni_text *gni_page_text(gn_sink *json)
{
    return &((gni_json_writer *)json)->text;
}

/** Rounded to six digits. */
void gni_page_put_rough(gn_sink *json, const char *name, double number);
/** Cut off after a few hundred bytes. NULL is empty. */
void gni_page_put_text(gn_sink *json, const char *name, const char *text);
/** A sentence of ours, as an item of a list. */
void gni_page_put_sentence(gn_sink *json, const char *format, ...) GN_PRINTF(2, 3);
/** A list of the items that another writer has gathered. */
void gni_page_put_list(gn_sink *json, const char *name, const gni_json_writer *items);

#endif
