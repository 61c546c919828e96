/* A document keeps what is not edited, and lays out what is new as its file does. */
#include "base/text.h"
#include "tests/harness.h"
#include "tests/scratch.h"

#include <gnet/gn/document.h>

#include <glob.h>
#include <stdio.h>

static gn_document *document;
static gn_error error;

static void open_text(const char *xml)
{
    gn_document_destroy(document);
    REQUIRE(gn_document_parse(xml, strlen(xml), "m.xml", &document, &error) == GN_OK);
}

static gn_element find(const char *tag, const char *id)
{
    return gn_document_find(document, GN_NO_ELEMENT, GN_NO_ELEMENT, tag, id);
}

static void expect_saved(gn_status status, const char *expected)
{
    char *bytes;
    size_t size;
    EXPECT_EQUAL(status, GN_OK);
    REQUIRE(gn_document_bytes(document, &bytes, &size, &error) == GN_OK);
    EXPECT_TEXT(bytes, expected);
    free(bytes);
}

static void expect_same_bytes(const char *path)
{
    gni_text before = {0}, after = {0};
    gn_document *loaded;
    REQUIRE(gn_document_load(path, &loaded, &error) == GN_OK && gn_document_save(loaded, "copy.xml", &error) == GN_OK);
    gni_text_read_exactly(&before, path, 1 << 24, NULL);
    gni_text_read_exactly(&after, "copy.xml", 1 << 24, NULL);
    CU_ASSERT(before.count > 0 && before.count == after.count && memcmp(before.items, after.items, after.count) == 0);

    gn_net *net;
    gn_net_load(path, NULL, &net, NULL);
    for (gn_index i = 0; net != NULL && i < gn_net_transition_count(net); i++) {
        const gn_transition_spec *transition = gn_net_transition(net, i);
        bool is_included = strcmp(transition->origin.file, path) != 0;
        EXPECT_TEXT(gn_element_tag(loaded, transition->element), is_included ? "include" : "transition");
        if (!is_included)
            EXPECT_EQUAL(gn_element_line(loaded, transition->element), transition->origin.line);
    }
    gn_net_destroy(net);
    gn_document_destroy(loaded);
    free(before.items);
    free(after.items);
}

static void every_model_is_saved_as_it_was(void)
{
    enter_scratch_folder();
    glob_t models;
    REQUIRE(glob(SOURCE_DIR "/{examples,examples/*,tests/data,tests/data/nets}/*.xml", GLOB_BRACE, NULL, &models) == 0);
    if (glob(SHARED_DIR "/public/gn-ide/*.xml", GLOB_APPEND, NULL, &models) != 0)
        puts("The public models are absent, and are skipped.");
    for (size_t i = 0; i < models.gl_pathc; i++)
        expect_same_bytes(models.gl_pathv[i]);
    globfree(&models);
    expect_same_bytes(SOURCE_DIR "/tests/data/fuzz/typed.xml");
    expect_same_bytes(write_scratch_file("marked.xml", "\xEF\xBB\xBF<gn\r\n/>\r"));
}

static void an_attribute_keeps_its_quotes_and_its_neighbours(void)
{
    open_text("<gn  name = 'a&#32;b' time=\"3\"\r\n    stop='a\r\n b' />");
    expect_saved(gn_element_set_attribute(document, 1, "name", "a b", &error),
                 "<gn  name = 'a&#32;b' time=\"3\"\r\n    stop='a\r\n b' />");
    gn_element_set_attribute(document, 1, "name", "it's \"<\"\n", &error);
    gn_element_set_attribute(document, 1, "stop", "c\n d", &error);
    gn_element_set_attribute(document, 1, "clock", "event", &error);
    expect_saved(gn_element_set_attribute(document, 1, "time", NULL, &error),
                 "<gn  name = 'it&apos;s \"&lt;\"&#10;'\r\n    stop='c\r\n d'\r\n    clock='event' />");
}

static void text_keeps_its_form(void)
{
    open_text("<gn><a>\n <![CDATA[x]]>\n</a><b>x<!-- why --></b><c/></gn>");
    gn_element_set_text(document, find("a", NULL), "\n x < 1\n", &error);
    gn_element_set_text(document, find("b", NULL), "x < 1", &error);
    expect_saved(gn_element_set_text(document, find("c", NULL), "y > 1", &error),
                 "<gn><a>\n <![CDATA[x < 1]]>\n</a><b><!-- why -->x &lt; 1</b><c>y > 1</c></gn>");
}

static void a_declared_encoding_stays(void)
{
    open_text("<?xml version='1.0' encoding='windows-1251'?><gn name='\xE6'/>");
    EXPECT_TEXT(gn_element_attribute(document, 1, "name"), "\xD0\xB6");
    EXPECT_EQUAL(gn_element_insert(document, 1, 0, "<a>\xC3\xA9</a>", NULL, &error), GN_ERR_MODEL);
    expect_saved(gn_element_set_attribute(document, 1, "name", "\xD0\xB6\xD0\xB0 \xC3\xA9", &error),
                 "<?xml version='1.0' encoding='windows-1251'?><gn name='\xE6\xE0 &#233;'/>");
}

static void new_elements_follow_the_layout(void)
{
    const char *start =
        "<gn>\r\n\t<places>\r\n\t\t<place id='a'/> <!-- a -->\r\n\t\t<!-- b -->\r\n\t\t<place id='b'/>\r\n"
        "\t</places>\r\n\t<tokens/>\r\n</gn>";
    open_text(start);
    gn_element first, second;
    gn_element_insert(document, find("places", NULL), find("place", "b"), "<x/>", &first, &error);
    gn_element_insert(document, find("places", NULL), 0, "<y>\n  <z>1\n 2</z>\n</y>", &second, &error);
    expect_saved(gn_element_move(document, second, find("tokens", NULL), 0, &error),
                 "<gn>\r\n\t<places>\r\n\t\t<place id='a'/> <!-- a -->\r\n\t\t<x/>\r\n\t\t<!-- b -->\r\n"
                 "\t\t<place id='b'/>\r\n\t</places>\r\n\t<tokens>\r\n\t\t<y>\r\n\t\t\t<z>1\r\n 2</z>\r\n\t\t</y>\r\n"
                 "\t</tokens>\r\n</gn>");

    open_text(start);
    gn_element_insert(document, find("places", NULL), find("place", "a"), "<x/>", &first, &error);
    gn_element_insert(document, 1, 0, "<y/>", &second, &error);
    gn_element_remove(document, first, &error);
    expect_saved(gn_element_remove(document, second, &error), start);

    open_text("<gn><a/> <b/></gn>");
    expect_saved(gn_element_insert(document, 1, 0, "<c/>", NULL, &error), "<gn><a/> <b/> <c/></gn>");
}

static void a_refused_edit_changes_nothing(void)
{
    const char *xml =
        "<gn><places><place id='a'/></places><params><param name='k' value='1' fixed='True'/></params></gn>";
    open_text(xml);
    CU_ASSERT(gn_element_set_attribute(document, 1, "a b", "", &error) != GN_OK);
    CU_ASSERT(gn_element_set_attribute(document, 1, "a", "\1", &error) != GN_OK);
    CU_ASSERT(gn_element_set_text(document, 1, "\xFF", &error) != GN_OK);
    CU_ASSERT(gn_element_set_text(document, 99, "", &error) != GN_OK);
    static const char *const bad[] = {"", "a", "<a>", "<a/><b/>", "<a/><!-- b -->", "<a>&b;</a>", "<!DOCTYPE a><a/>"};
    for (size_t i = 0; i < sizeof bad / sizeof *bad; i++)
        CU_ASSERT(gn_element_insert(document, 1, 0, bad[i], NULL, &error) != GN_OK);
    CU_ASSERT(gn_element_insert(document, 1, 3, "<a/>", NULL, &error) != GN_OK);
    CU_ASSERT(gn_element_move(document, 2, 3, 0, &error) != GN_OK);
    CU_ASSERT(gn_element_remove(document, 1, &error) != GN_OK);
    CU_ASSERT(gn_document_set_param(document, "k", "2", &error) != GN_OK);
    CU_ASSERT(gn_document_set_param(document, "j", "2", &error) != GN_OK);
    expect_saved(GN_OK, xml);

    gn_element deepest = 1;
    while (gn_element_insert(document, deepest, 0, "<a/>", &deepest, &error) == GN_OK)
        continue;
    EXPECT_CONTAINS(error.message, "limit of 200");
    CU_ASSERT(gn_document_save(document, write_scratch_file("notes.txt", "mine"), &error) != GN_OK);
    EXPECT_TEXT(read_whole_file("notes.txt"), "mine");
}

static void parts_know_their_elements_after_edits(void)
{
    open_text(read_whole_file(SOURCE_DIR "/tests/data/fuzz/typed.xml"));
    gn_element places = find("places", NULL), template = find("place", "l{i}"), added;
    gn_element_insert(document, places, gn_element_first_child(document, places), "<place id='new'/>", &added, &error);
    gn_document_set_param(document, "n", "3", &error);
    gn_net *net;
    REQUIRE(gn_document_build(document, NULL, &net, &error) == GN_OK);
    EXPECT_EQUAL(gn_net_place(net, gn_net_find_place(net, "new"))->element, added);
    EXPECT_EQUAL(gn_net_place(net, gn_net_find_place(net, "l1"))->element, template);
    EXPECT_EQUAL(gn_net_place(net, gn_net_find_place(net, "l3"))->element, template);
    EXPECT_EQUAL(gn_net_place(net, gn_net_find_place(net, "spare"))->element, places);
    const gn_place_spec *end = gn_net_place(net, gn_net_find_place(net, "end"));
    EXPECT_TEXT(end->characteristic.script, gn_element_attribute(document, end->element, "char"));
    EXPECT_CONTAINS(end->characteristic.script, "// one\n");
    const gn_transition_spec *z = gn_net_transition(net, 0);
    CU_ASSERT(z->inputs[0].element == find("inputs", NULL) && z->inputs[1].element == find("input", NULL));
    CU_ASSERT(z->arcs[0].element == find("predicate", NULL) && gn_net_param(net, 1)->element == find("param", "m"));
    CU_ASSERT(gn_net_source(net, 0)->element == find("token", "t"));
    CU_ASSERT(gn_net_source(net, 0)->chars[0].element == find("char", "s"));
    gn_net_destroy(net);
}

int main(void)
{
    int status =
        RUN_TESTS(TEST(every_model_is_saved_as_it_was), TEST(an_attribute_keeps_its_quotes_and_its_neighbours),
                  TEST(text_keeps_its_form), TEST(a_declared_encoding_stays), TEST(new_elements_follow_the_layout),
                  TEST(a_refused_edit_changes_nothing), TEST(parts_know_their_elements_after_edits));
    gn_document_destroy(document);
    return status;
}
