/* Gathering sections, and wrapping them in a page. */
#include "report/page/page.h"

#include "base/error.h"
#include "report/draw/figure.h"

/* The build turns each file of report/web into an array. */
#include "report/web/axes.js.h"
#include "report/web/charts.js.h"
#include "report/web/curves.js.h"
#include "report/web/elements.js.h"
#include "report/web/graph.js.h"
#include "report/web/inspector.js.h"
#include "report/web/lanes.js.h"
#include "report/web/main.js.h"
#include "report/web/occupancy.js.h"
#include "report/web/playback.js.h"
#include "report/web/replay.js.h"
#include "report/web/report.css.h"
#include "report/web/timeline.js.h"
#include "report/web/triangle.js.h"

#include <stdlib.h>
#include <string.h>

gn_report *gn_report_create(const char *title)
{
    gn_report *report = calloc(1, sizeof *report);
    if (report == NULL)
        return NULL;
    gni_text_add(&report->title, title != NULL ? title : "gnet");
    report->facts = report->alerts = gni_json_writer_create();
    return report;
}

void gn_report_destroy(gn_report *report)
{
    if (report == NULL)
        return;
    for (size_t i = 0; i < report->sections.count; i++) {
        report->sections.items[i].kind->release(report->sections.items[i].state);
        free(report->sections.items[i].state);
    }
    free(report->sections.items);
    free(report->title.items);
    free(report->facts.text.items);
    free(report->alerts.text.items);
    free(report);
}

void *gni_page_add(gn_report *report, const gni_section_kind *kind)
{
    if (report == NULL)
        return NULL;
    void *state = calloc(1, kind->size);
    if (state != NULL && GNI_PUSH(report->sections, (gni_section){kind, state, false}))
        return state;
    free(state);
    report->failed = true;
    return NULL;
}

void *gni_page_find(const gn_report *report, const gni_section_kind *kind)
{
    for (size_t i = report != NULL ? report->sections.count : 0; i-- > 0;)
        if (report->sections.items[i].kind == kind)
            return report->sections.items[i].state;
    return NULL;
}

static void write_fixed(void *state, gn_sink *json)
{
    const gni_json_writer *fields = state;
    gni_open_record(json, NULL);
    gni_text_append(gni_page_text(json), fields->text.items, fields->text.count);
    gni_put_end(json);
    json->out_of_memory |= fields->text.failed || fields->sink.out_of_memory;
}

static void release_fixed(void *state)
{
    free(((gni_json_writer *)state)->text.items);
}

gn_sink *gni_page_add_fixed(gn_report *report, const char *type, const char *title)
{
    static const gni_section_kind kind = {sizeof(gni_json_writer), write_fixed, release_fixed};
    gni_json_writer *fields = gni_page_add(report, &kind);
    if (fields == NULL)
        return NULL;
    *fields = gni_json_writer_create();
    gni_put_text(&fields->sink, "type", type);
    gni_page_put_text(&fields->sink, "title", title);
    return &fields->sink;
}

void gn_report_add_fact(gn_report *report, const char *name, const char *text)
{
    if (report == NULL)
        return;
    gni_open_list(&report->facts.sink, NULL);
    gni_page_put_text(&report->facts.sink, NULL, name);
    gni_page_put_text(&report->facts.sink, NULL, text);
    gni_put_end(&report->facts.sink);
}

void gn_report_add_number(gn_report *report, const char *name, double number, const char *unit)
{
    if (report == NULL)
        return;
    gni_open_list(&report->facts.sink, NULL);
    gni_page_put_text(&report->facts.sink, NULL, name);
    gni_put_number(&report->facts.sink, NULL, number);
    gni_page_put_text(&report->facts.sink, NULL, unit);
    gni_put_end(&report->facts.sink);
}

void gn_report_add_alert(gn_report *report, const char *text)
{
    if (report != NULL)
        gni_put_text(&report->alerts.sink, NULL, text);
}

static void write_data(gn_report *report, gn_sink *json)
{
    gni_open_record(json, NULL);
    gni_page_put_text(json, "version", gn_version());
    gni_page_put_list(json, "facts", &report->facts);
    gni_page_put_list(json, "alerts", &report->alerts);
    gni_open_list(json, "sections");
    for (int appendix = 0; appendix <= 1; appendix++)
        for (size_t i = 0; i < report->sections.count; i++)
            if (report->sections.items[i].appendix == appendix)
                report->sections.items[i].kind->write(report->sections.items[i].state, json);
    gni_put_end(json);
    gni_put_end(json);
}

/* Without a single '<', no text can end its script element. */
static void add_as_script(gni_text *html, const char *json)
{
    for (const char *bracket; (bracket = strchr(json, '<')) != NULL; json = bracket + 1) {
        gni_text_append(html, json, (size_t)(bracket - json));
        gni_text_add(html, "\\u003c");
    }
    gni_text_add(html, json);
}

static void write_page(const gn_report *report, const char *json, gni_text *html)
{
    static const char *const scripts[] = {elements_js, axes_js,  playback_js, inspector_js, occupancy_js,
                                          replay_js,   lanes_js, triangle_js, timeline_js,  charts_js,
                                          curves_js,   graph_js, main_js};
    gni_text_add(html, "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
                       "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
                       "script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data:\">\n"
                       "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
                       "<link rel=\"icon\" href=\"data:,\">\n<title>");
    gni_text_add_markup(html, gni_text_string(&report->title));
    gni_text_add(html, "</title>\n<style>\n");
    gni_text_add(html, report_css);
    gni_text_add(html, "</style>\n<body>\n<noscript>This report needs JavaScript.</noscript>\n"
                       "<script type=\"application/json\" id=\"data\">");
    add_as_script(html, json);
    gni_text_add(html, "</script>\n<script>\n'use strict';\n");
    for (size_t i = 0; i < GNI_LENGTH(scripts); i++)
        gni_text_add(html, scripts[i]);
    gni_text_add(html, "</script>\n</body>\n</html>\n");
}

gn_status gn_report_html(gn_report *report, char **out, gn_error *error)
{
    *out = NULL;
    if (report == NULL)
        return gni_fail_memory(error);
    gni_json_writer json = gni_json_writer_create();
    gni_text html = {0};
    write_data(report, &json.sink);
    write_page(report, gni_text_string(&json.text), &html);
    free(json.text.items);
    if (report->failed || report->title.failed || json.text.failed || json.sink.out_of_memory || html.failed) {
        free(html.items);
        return gni_fail_memory(error);
    }
    *out = html.items;
    return GN_OK;
}
