#include "cli/commands/profile.h"

#include "cli/support/degrees.h"
#include "cli/support/problems.h"

#include <gnet/report/profile.h>

#include <inttypes.h>

enum { MOST_SHOWN = 16 };

static void print_parts(const char *heading, const gnmpi_profile_part *parts, size_t count)
{
    cli_table table = {.columns = "lrrrr"};
    cli_cell(&table, "%s|kernels|mu|hidden us|exposed us", heading);
    for (const gnmpi_profile_part *part = parts; part < parts + count && part < parts + MOST_SHOWN; part++) {
        if (part->name != NULL || part->number == GNMPI_NO_STEP)
            cli_cell(&table, "%s", part->name != NULL ? part->name : "none");
        else
            cli_cell_count(&table, (uint64_t)part->number);
        cli_cell(&table, "%" PRIu64 "|%.4f|%s|%s", part->kernels, ifs_degrees_of(part->times).mu,
                 cli_round(part->times.hidden).text, cli_round(part->times.exposed).text);
    }
    cli_table_print_first(&table, MOST_SHOWN, count);
}

static void print_summary(const gnmpi_profile *profile)
{
    printf("%" PRIu64 " kernel%s on %zu rank%s, in %s us\n\n", profile->total.kernels,
           cli_plural(profile->total.kernels), profile->rank_count, cli_plural(profile->rank_count),
           cli_round(profile->time).text);
    cli_print_degrees(profile->total.times, " us", "the trace shows when each kernel ran");
    if (profile->collective_count == 0)
        return;
    print_parts("collective", profile->collectives, profile->collective_count);
    if (profile->steps[profile->step_count - 1].number != GNMPI_NO_STEP)
        print_parts("step", profile->steps, profile->step_count);
    print_parts("rank", profile->ranks, profile->rank_count);
}

int cli_overlap_of_profile(const char *const *paths, size_t count, cli_report *report)
{
    gnmpi_profile *profile;
    gn_error error;
    if (gnmpi_profile_read(paths, count, &profile, &error) != GN_OK)
        return cli_fail(&error);
    gn_report_add_profile(report->page, profile);
    bool reported = cli_report_end(report, NULL);
    if (reported && cli_json_wanted())
        gnmpi_profile_describe(profile, cli_json());
    else if (reported)
        print_summary(profile);
    gnmpi_profile_destroy(profile);
    return reported ? CLI_DONE : CLI_FAILED;
}
