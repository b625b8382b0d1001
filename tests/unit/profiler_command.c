#include "counter/profiler_command.h"
#include "unit.h"

static void assert_command_has(const char *gpu, const char *kernel_name, const char *wanted)
{
    struct strbuf command = {0};
    assert_true(profiler_command_for_kernel(&command, str_of(gpu), str_of(kernel_name)));
    if (!str_has(strbuf_str(&command), wanted))
        fail_msg("\"%s\" lacks \"%s\"", command.ptr, wanted);
    strbuf_free(&command);
}

TEST(the_model_chooses_the_profiler)
{
    assert_command_has("Tesla V100-SXM2-16GB", "scale(float*)",
                       "ncu --set full -c 3 --kernel-name-base demangled -k 'regex:scale' "
                       "-o R.ncu-rep COMMAND && ncu --import R.ncu-rep ");
    assert_command_has("gfx950", "scale(float*)",
                       "rocprof-compute profile -n kernel -k 'scale' -- COMMAND");
}

TEST(a_template_is_known_by_words_that_every_profiler_spells_alike)
{
    assert_command_has("NVIDIA H100",
                       "void at::(anonymous namespace)::each_kernel<4, unsigned long, "
                       "at::native::AddFunctor<float> >(int, TensorIterator)",
                       "'regex:each_kernel.*AddFunctor'");
}

TEST(a_name_stays_text_for_the_shell_and_the_regex)
{
    assert_command_has("NVIDIA H100", "fusion.12+$x", "'regex:fusion\\.12\\+\\$x'");
    assert_command_has("AMD Instinct MI300X", "-a'b`c\"d\\e;f", "-k '.a.b.c.d.e.f' ");
}

TEST(an_unknown_gpu_and_a_whole_graph_get_no_command)
{
    struct strbuf command = {0};
    assert_false(profiler_command_for_kernel(&command, STR(""), STR("scale")));
    assert_false(profiler_command_for_kernel(&command, STR("Intel Max 1550"), STR("scale")));
    assert_false(profiler_command_for_kernel(&command, STR("NVIDIA H100"), STR("CUDA graph 4")));
    assert_false(profiler_command_for_kernel(&command, STR("NVIDIA H100"), STR("(unnamed 7)")));
    assert_int_equal(command.len, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_model_chooses_the_profiler),
        cmocka_unit_test(a_template_is_known_by_words_that_every_profiler_spells_alike),
        cmocka_unit_test(a_name_stays_text_for_the_shell_and_the_regex),
        cmocka_unit_test(an_unknown_gpu_and_a_whole_graph_get_no_command),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
