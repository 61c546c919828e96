#include "base/array.h"
#include "tests/gnrun.h"

#include <stdio.h>

#define BYTES(text) text, sizeof(text) - 1

static void a_foreign_file_is_named(void)
{
    static const struct {
        const char *bytes;
        size_t size;
        const char *message;
    } cases[] = {
        {BYTES("\x7F\x10\0\0\0\0\0\0\2\0"), "is binary GOAL"},
        {BYTES("\3BOTF2\0\3"), "OTF2"},
        {BYTES("\x1F\x8B\b\0"), "gzip"},
        {BYTES("PK\3\4\x14\0"), "spreadsheet"},
        {BYTES("%PDF-1.7\n"), "PDF"},
        {BYTES("GNETREC\n\1\0"), "gnet recording"},
        {BYTES("\xFF\xFEr\0a\0"), "UTF-16; save it as UTF-8"},
        {BYTES("\0r\0a\0n\0k"), "UTF-16; save it as UTF-8"},
        {BYTES("\1\0\0\0\2\0\0\0"), "is binary"},
    };
    enter_scratch_folder();
    for (size_t i = 0; i < GNI_LENGTH(cases); i++) {
        FILE *file = fopen("foreign", "w");
        REQUIRE(file != NULL);
        fwrite(cases[i].bytes, 1, cases[i].size, file);
        fclose(file);
        EXPECT_CONTAINS(RUN_GNRUN("par", "foreign", "--processors", "2").err, cases[i].message);
    }
}

int main(void)
{
    return RUN_TESTS(TEST(a_foreign_file_is_named));
}
