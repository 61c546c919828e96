/* Gathering sections, and wrapping them in a page. */
#include "report/page/page.h"

#include "base/error.h"
#include "base/quote.h"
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
    if (report != NULL)
        gni_text_add(&report->title, title != NULL ? title : "gnet");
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
    free(report->facts.items);
    free(report->alerts.items);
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

static void write_fixed(void *state, gni_text *json)
{
    const gni_text *fixed = state;
    gni_page_put(json, gni_text_string(fixed));
    gni_text_add(json, "}");
    json->failed |= fixed->failed;
}

static void release_fixed(void *state)
{
    free(((gni_text *)state)->items);
}

gni_text *gni_page_add_fixed(gn_report *report, const char *type, const char *title)
{
    static const gni_section_kind kind = {sizeof(gni_text), write_fixed, release_fixed};
    gni_text *json = gni_page_add(report, &kind);
    if (json != NULL) {
        gni_page_put_text(json, "{\"type\":", type);
        gni_page_put_text(json, "\"title\":", title);
    }
    return json;
}

void gn_report_add_fact(gn_report *report, const char *name, const char *text)
{
    if (report == NULL)
        return;
    gni_page_put_text(&report->facts, "[", name);
    gni_page_put_text(&report->facts, "", text);
    gni_text_add(&report->facts, "]");
}

void gn_report_add_number(gn_report *report, const char *name, double number, const char *unit)
{
    if (report == NULL)
        return;
    gni_page_put_text(&report->facts, "[", name);
    gni_page_put_number(&report->facts, "", number);
    gni_page_put_text(&report->facts, "", unit);
    gni_text_add(&report->facts, "]");
}

void gn_report_add_alert(gn_report *report, const char *text)
{
    if (report == NULL)
        return;
    gni_page_put(&report->alerts, "");
    gni_text_add_json(&report->alerts, text);
}

static void write_data(gn_report *report, gni_text *json)
{
    gni_page_put_text(json, "{\"version\":", gn_version());
    gni_page_put_list(json, "\"facts\":", &report->facts);
    gni_page_put_list(json, "\"alerts\":", &report->alerts);
    gni_page_put(json, "\"sections\":[");
    for (int appendix = 0; appendix <= 1; appendix++)
        for (size_t i = 0; i < report->sections.count; i++)
            if (report->sections.items[i].appendix == appendix)
                report->sections.items[i].kind->write(report->sections.items[i].state, json);
    gni_text_add(json, "]}");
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
    gni_text json = {0}, html = {0};
    write_data(report, &json);
    write_page(report, gni_text_string(&json), &html);
    free(json.items);
    if (report->failed || report->title.failed || json.failed || html.failed) {
        free(html.items);
        return gni_fail_memory(error);
    }
    *out = html.items;
    return GN_OK;
}
