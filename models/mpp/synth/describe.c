#include "base/describe.h"

#include <gnet/mpp/synth.h>

#include <stdlib.h>

void mpp_synthesis_describe(const mpp_synthesis *synthesis, gn_sink *sink)
{
    mpp_figures figures = mpp_synthesis_figures(synthesis);
    gni_put_count(sink, "makespan", figures.makespan);
    gni_put_count(sink, "serial", figures.serial);
    gni_put_count(sink, "lower_bound", figures.lower_bound);
    gni_put_count(sink, "processors", mpp_program_processor_count(mpp_synthesis_program(synthesis)));
    gni_put_count(sink, "processors_used", figures.processors);
    gni_put_number(sink, "imbalance", figures.imbalance);
    gni_put_count(sink, "operators", (int64_t)figures.operators);
    gni_put_count(sink, "blocks", (int64_t)figures.blocks);
    gni_put_count(sink, "rows", (int64_t)figures.rows);
    gni_put_count(sink, "messages", (int64_t)figures.messages);
}

/* BF and BFM share most of their columns. */
static void put_operators(const mpp_tables *tables, bool placed, gn_sink *sink)
{
    gni_open_list(sink, placed ? "bfm" : "bf");
    for (size_t n = 0; n < tables->operator_count; n++) {
        const mpp_operator *at = &tables->operators[n];
        gni_open_record(sink, NULL);
        gni_put_count(sink, "N", (int64_t)n);
        if (!placed)
            gni_put_count(sink, "MET", at->label);
        gni_put_count(sink, "TYP", at->type);
        gni_put_count(sink, "NSJ", at->first_operand);
        gni_put_count(sink, "SJD", at->operand_count);
        gni_put_count(sink, "BJ", at->block);
        gni_put_count(sink, "NWJ", at->first_consumer);
        gni_put_count(sink, "WJD", at->consumer_count);
        if (placed) {
            gni_put_count(sink, "FRAG", at->processor);
            gni_put_count(sink, "NT", at->start);
            gni_put_count(sink, "NY", at->tier);
        } else {
            gni_put_count(sink, "MP1", at->targets[0]);
            gni_put_count(sink, "MP2", at->targets[1]);
            gni_put_count(sink, "VH", at->operand_count);
            gni_put_count(sink, "VIH", at->output_count);
        }
        gni_put_text(sink, "RES", at->name);
        gni_put_end(sink);
    }
    gni_put_end(sink);
}

static void put_link(mpp_link link, const char *const columns[], gn_sink *sink)
{
    const int cells[] = {link.next, link.other, link.other_port, link.own_port, (int)link.type};
    for (size_t i = 0; i < GNI_LENGTH(cells); i++)
        gni_put_count(sink, columns[i], cells[i]);
}

void mpp_tables_describe(mpp_synthesis *synthesis, gn_sink *sink)
{
    mpp_tables tables = {0};
    gni_put_failure(sink, mpp_synthesis_tables(synthesis, &tables, NULL) != GN_OK);
    put_operators(&tables, false, sink);
    gni_open_list(sink, "cf");
    for (size_t n = 0; n < tables.link_count; n++) {
        gni_open_record(sink, NULL);
        gni_put_count(sink, "N", (int64_t)n);
        put_link(tables.operands[n], (const char *[]){"JSD", "SPJD", "SNWIH", "SNWHO", "TSS"}, sink);
        put_link(tables.consumers[n], (const char *[]){"JWD", "WPJD", "WNWHO", "WNWIH", "TVS"}, sink);
        gni_put_end(sink);
    }
    gni_put_end(sink);
    put_operators(&tables, true, sink);
}

void mpp_texts_describe(const mpp_program *program, gn_sink *sink)
{
    gni_open_list(sink, "texts");
    for (int processor = 1; processor <= mpp_program_processor_count(program); processor++) {
        char *text = mpp_program_c_text(program, processor);
        gni_put_failure(sink, text == NULL);
        gni_put_text(sink, NULL, text);
        free(text);
    }
    gni_put_end(sink);
}
