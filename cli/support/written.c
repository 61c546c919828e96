#include "cli/support/written.h"

#include "base/output.h"
#include "cli/support/table.h"

void cli_print_written_net(const gn_net *net, const char *path, const char *format, cli_problems *notes)
{
    size_t places = gn_net_place_count(net), transitions = gn_net_transition_count(net);
    if (!cli_json_wanted()) {
        if (notes != NULL)
            cli_problems_print(notes, GN_NOTE, stderr);
        fprintf(gni_path_same(path, "/dev/stdout") ? stderr : stdout, "%s: %s, %zu transition%s and %zu place%s\n",
                path, format, transitions, cli_plural(transitions), places, cli_plural(places));
        return;
    }
    gn_sink *json = cli_json();
    gni_put_text(json, "file", path);
    gni_put_text(json, "format", format);
    gni_put_count(json, "places", (int64_t)places);
    gni_put_count(json, "transitions", (int64_t)transitions);
    if (notes != NULL)
        cli_problems_describe(notes, json);
}
