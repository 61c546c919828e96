/* What the calibration keeps of the command that was recorded. */
#include "base/text.h"
#include "mpi_patterns/record/launch.h"
#include "tests/harness.h"

#include <string.h>

static void expect_launcher(const char *line, const char *expected)
{
    char copy[256], *rest = copy;
    const char *command[32] = {0};
    snprintf(copy, sizeof copy, "%s", line);
    for (size_t i = 0; rest != NULL; i++)
        command[i] = strsep(&rest, " ");
    const char **launcher = gnmpii_launcher_of_two(command);
    REQUIRE(launcher != NULL);
    gni_text kept = {0};
    for (const char **word = launcher; *word != NULL; word++)
        gni_text_printf(&kept, "%s%s", word > launcher ? " " : "", *word);
    EXPECT_TEXT(gni_text_string(&kept), expected);
    free(kept.items);
    free(launcher);
}

static void options_of_the_transport_are_kept(void)
{
    expect_launcher("mpirun -np 8 --mca btl self,tcp --oversubscribe --bind-to=core -x A=1 ./a -x 3",
                    "mpirun --mca btl self,tcp --oversubscribe --bind-to=core -x A=1 -n 2");
    expect_launcher("mpiexec -genv A 1 -l -env B=2 -launcher ssh -n 4 a : -env C 3 -n 1 b",
                    "mpiexec -genv A 1 -env B=2 -launcher ssh -n 2");
}

static void the_program_and_its_output_are_left_alone(void)
{
    expect_launcher("mpiexec -outfile-pattern out.%r -wdir there -n 2 ./a input", "mpiexec -n 2");
    expect_launcher("mpirun --tag-output ./a -f input", "mpirun -n 2");
    expect_launcher("mpirun --unheard-of ./a input", "mpirun -n 2");
    expect_launcher("mpirun --mca btl", "mpirun -n 2");
}

int main(void)
{
    return RUN_TESTS(TEST(options_of_the_transport_are_kept), TEST(the_program_and_its_output_are_left_alone));
}
