#include "base/describe.h"

#include <gnet/topology.h>

const char *topo_accuracy_name(topo_accuracy accuracy)
{
    return accuracy == TOPO_EXACT ? "exact" : accuracy == TOPO_AT_MOST ? "at most" : "at least";
}

void topo_describe(const topo_network *network, gn_sink *sink)
{
    topo_figures figures = topo_measure(network);
    topo_cut cut = topo_bisection(network);
    gni_put_text(sink, "network", network->label);
    gni_put_truth(sink, "directed", network->directed);
    gni_put_count(sink, "nodes", network->nodes);
    gni_put_count(sink, "edges", (int64_t)figures.edges);
    gni_put_count(sink, "degree", figures.degree);
    gni_put_count(sink, "diameter", figures.diameter);
    gni_put_count(sink, "bisection", (int64_t)cut.edges);
    gni_put_text(sink, "bisection_is", topo_accuracy_name(cut.accuracy));
}

void topo_kinds_describe(gn_sink *sink)
{
    gni_open_record(sink, "networks");
    for (topo_kind kind = 0; kind < TOPO_KIND_COUNT; kind++)
        gni_put_text(sink, topo_kind_name(kind), topo_size_meaning(kind));
    gni_put_end(sink);
}
