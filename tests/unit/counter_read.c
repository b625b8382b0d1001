#include "counter/read/detect.h"

#include "unit.h"

struct sample {
    enum metric metric;
    double value; /* that every dispatch has */
    const char *text;
};

static const struct sample samples[] = {
    {METRIC_LDS_INSTS, 1234,
     "Index,KernelName,SQ_INSTS_LDS,BeginNs,EndNs\n0,\"a(int, int)\",1234,10,20\n1,b,1234,30,40\n"},
    {METRIC_LDS_INSTS, 1234,
     "Dispatch_ID,Kernel_Name,Counter_Name,Counter_Value\n0,a,SQ_INSTS_LDS,1234\n"
     "1,b,SQ_INSTS_LDS,1234\n"},
    {METRIC_DRAM_BYTES, 1234000,
     "\"ID\",\"Kernel Name\",\"dram__bytes.sum\"\n\"\",\"\",\"Kbyte\"\n\"0\",\"a\",\"1,234\"\n"
     "\"1\",\"b\",\"1,234\"\n"},
    {METRIC_DURATION_US, 1234,
     "\"ID\",\"Kernel Name\",\"Metric Name\",\"Metric Unit\",\"Metric Value\"\n"
     "\"0\",\"a\",\"Duration\",\"us\",\"1234\"\n\"1\",\"b\",\"Duration\",\"ms\",\"1.234\"\n"},
    {METRIC_L1_BYTES, 1234, "ID,0,1\nFunction Name,a,b\nl1tex__t_bytes.sum [byte],1234,1234\n"},
    {METRIC_FLOPS, 12e9,
     "sep=,\n\"ID\",\"Function Call Sites and Loops\",\"Self GFLOP\"\n\"1\",\"a\",\"12\"\n"
     "\"2\",\"b\",\"12\"\n"},
    {METRIC_L2_BYTES, 1234,
     "[{\"ph\":\"X\",\"cat\":\"cuda_profiler_range\",\"name\":\"a\",\"args\":{\"lts__t_bytes.sum\":"
     "1234}},\n"
     "{\"ph\":\"X\",\"cat\":\"cuda_profiler_range\",\"name\":\"b\",\"args\":{\"lts__t_bytes.sum\":"
     "1234}}]"},
};

/* Returns how many dispatches have the right value. Any other value needs a message. */
static size_t check_start(const struct sample *sample, size_t len)
{
    struct error err = {0};
    struct recording recording = {0};
    struct source *source = source_from_memory("cut", (struct str){sample->text, len}, &err);
    bool ok = source && counter_read_source(&recording, source, NULL, &err);
    assert_int_equal(ok, err.status == STATUS_OK);
    size_t right_count = 0;
    for (uint32_t dispatch = 0; ok && dispatch < recording.dispatches.count; dispatch++) {
        double value = recording_row(&recording, dispatch).values[sample->metric];
        if (fabs(value / sample->value - 1) < 1e-12)
            right_count++;
        else if (!isnan(value) && !*err.notes)
            fail_msg("read %g in silence from: %.*s", value, (int)len, sample->text);
    }
    recording_free(&recording);
    source_close(source);
    return right_count;
}

TEST(a_file_cut_at_any_byte_is_never_misread_in_silence)
{
    for (size_t i = 0; i < COUNT_OF(samples); i++) {
        size_t whole_len = strlen(samples[i].text);
        for (size_t len = 0; len < whole_len; len++)
            check_start(&samples[i], len);
        assert_int_equal(check_start(&samples[i], whole_len), 2);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_file_cut_at_any_byte_is_never_misread_in_silence),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
