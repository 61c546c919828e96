/* Users' text in a generated model, and which files such a model may replace. */
#include "base/xml_text.h"
#include "tests/harness.h"
#include "tests/scratch.h"

#include <gnet/gn.h>

#include <string.h>

static const char FIRST[] = "<gn><!-- one --><place id='a'/></gn>\n", SECOND[] = "<gn><place id='b'/></gn>\n";

static void an_unchanged_net_is_replaced(void)
{
    enter_scratch_folder();
    EXPECT_EQUAL(gn_generated_save(FIRST, "net.xml", NULL), GN_OK);
    EXPECT_CONTAINS(read_whole_file("net.xml"), FIRST);
    EXPECT_EQUAL(gn_generated_save(SECOND, "net.xml", NULL), GN_OK);
    gn_net *net;
    REQUIRE(gn_net_load("net.xml", NULL, &net, NULL) == GN_OK);
    EXPECT_EQUAL(gn_net_find_place(net, "b"), 0);
    gn_net_destroy(net);
}

static void an_edited_net_and_other_files_stay(void)
{
    enter_scratch_folder();
    REQUIRE(gn_generated_save(FIRST, "edited.xml", NULL) == GN_OK);
    char *edited = strdup(read_whole_file("edited.xml"));
    REQUIRE(edited != NULL);
    strstr(edited, "one")[0] = 'O';
    const char *const contents[] = {edited, SECOND, "x"};
    for (size_t i = 0; i < 3; i++) {
        gn_error error;
        EXPECT_EQUAL(gn_generated_save(FIRST, write_scratch_file("mine.xml", contents[i]), &error), GN_ERR_FILE);
        EXPECT_CONTAINS(error.message, "is not a net as gnet generated it");
        EXPECT_TEXT(read_whole_file("mine.xml"), contents[i]);
    }
    free(edited);
}

static void text_stays_text(void)
{
    static const char awkward[] = "a\"<&{n}--]]>\\\n\xff\xd0\xb6";
    gni_text xml = {0};
    gni_text_add(&xml, "<gn description=\"");
    gni_text_add_words(&xml, awkward);
    gni_text_add(&xml, "\"><!-- ");
    gni_text_add_words(&xml, awkward);
    gni_text_add(&xml, " --><param name='n' value='1'/><place id='p'/><token id='t' host='p'><char type='json'>");
    gni_text_add_literal(&xml, awkward);
    gni_text_add(&xml, "</char></token></gn>");
    gn_net *net;
    gn_sim *sim;
    REQUIRE(gn_net_parse(xml.items, xml.count, "awkward", NULL, &net, NULL) == GN_OK);
    EXPECT_TEXT(gn_net_describe(net)->description, "a\"<&[n]- -]]>\\??\xd0\xb6");
    REQUIRE(gn_sim_create(net, NULL, &sim, NULL) == GN_OK && gn_sim_run(sim, NULL) == GN_OK);
    EXPECT_TEXT(gn_value_text(gn_token_get(sim, gn_sim_first_token(sim, 0), "Default")), "a\"<&{n}--]]>\\\n?\xd0\xb6");
    gn_sim_destroy(sim);
    gn_net_destroy(net);
    free(xml.items);
}

int main(void)
{
    return RUN_TESTS(TEST(an_unchanged_net_is_replaced), TEST(an_edited_net_and_other_files_stay),
                     TEST(text_stays_text));
}
