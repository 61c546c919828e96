/* A resolver supplies every file of a model, and the file system is then left alone. */
#include "base/array.h"
#include "tests/harness.h"
#include "tests/scratch.h"

#include <gnet/gn.h>

#include <string.h>

#define EMBED "(defun enter \"\" () () (gn-embed \"parts\\late.xml\"))"

static const char *const FILES[][2] = {
    {"in/main.xml", "<gn fundefs='c:\\code\\main.lisp' onStart='enter' time='2'><places>"
                    "<place id='a' subnet='parts/early.xml' entry='x'/></places></gn>"},
    {"in/main.lisp", EMBED},
    {"in/parts/early.xml", "<gn><places><place id='x'/></places></gn>"},
    {"in/parts/late.xml", "<gn fundefs='late.js'/>"},
    {"in/parts/late.js", "var x = 1"},
};

static const char *read_listed(const char *path, size_t *size, void *reads)
{
    for (size_t i = 0; i < GNI_LENGTH(FILES); i++) {
        if (strcmp(FILES[i][0], path) == 0) {
            ((int *)reads)[i]++;
            *size = strlen(FILES[i][1]);
            return FILES[i][1];
        }
    }
    return NULL;
}

static bool refuse_late_code(const char *path, void *user)
{
    (void)user;
    return strcmp(path, "in/parts/late.js") != 0;
}

static gn_status run(const gn_net *net, bool (*may_use_file)(const char *, void *), gn_error *error)
{
    gn_sim_options options = gn_sim_defaults();
    options.console.may_use_file = may_use_file;
    gn_sim *sim;
    gn_status status = gn_sim_create(net, &options, &sim, error);
    if (status == GN_OK)
        status = gn_sim_run(sim, error);
    gn_sim_destroy(sim);
    return status;
}

static void all_files_come_from_the_resolver(void)
{
    int reads[GNI_LENGTH(FILES)] = {0};
    gn_load_options options = {.resolver = {read_listed, reads}};
    gn_net *net;
    gn_error error = {0};
    gn_net_load("in/main.xml", &options, &net, &error);
    EXPECT_TEXT(error.message, "");
    REQUIRE(net != NULL);
    EXPECT_EQUAL(run(net, NULL, &error), GN_OK);
    for (size_t i = 0; i < GNI_LENGTH(FILES); i++)
        EXPECT_EQUAL(reads[i], 1);
    EXPECT_EQUAL(run(net, refuse_late_code, &error), GN_ERR_FILE);
    EXPECT_CONTAINS(error.message, "late.js: may not be used");
    gn_net_destroy(net);

    EXPECT_EQUAL(gn_net_load(write_scratch_file("real.xml", "<gn/>"), &options, &net, &error), GN_ERR_FILE);
    const char *xml = "<gn><places><place id='a' subnet='real.xml'/></places></gn>";
    gn_net_parse(xml, strlen(xml), NULL, &options, &net, &error);
    EXPECT_CONTAINS(error.message, "'real.xml' was not found");
}

static void a_built_net_loads_sub_nets_from_files(void)
{
    gn_net_spec spec = gn_net_defaults("built");
    spec.language = GN_GNTCFL;
    spec.on_start.script = "enter";
    gn_builder *builder = gn_builder_create(&spec);
    gn_builder_add_code(builder, &(gn_code){.text = EMBED});
    gn_net *net;
    gn_error error;
    enter_scratch_folder();
    REQUIRE(gn_builder_finish(builder, NULL, &net, &error) == GN_OK);
    EXPECT_EQUAL(run(net, NULL, &error), GN_ERR_FILE);
    write_scratch_file("late.xml", "<gn/>");
    EXPECT_EQUAL(run(net, NULL, &error), GN_OK);
    gn_net_destroy(net);
}

int main(void)
{
    return RUN_TESTS(TEST(all_files_come_from_the_resolver), TEST(a_built_net_loads_sub_nets_from_files));
}
