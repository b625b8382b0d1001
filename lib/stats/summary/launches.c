/* The launches behind a stats table, in few columns: what cycreport --launches needs. Names are
 * most of a launch table, and the stats table has them. */
#include "io/outfile.h"
#include "stats/summary/internal.h"

static void write_launch(struct tsv *tsv, const struct summary *summary,
                         const struct summary_sample *sample)
{
    struct summary_repetition in = summary_repetition(summary, sample->repetition);
    struct summary_group place;
    INTERN_RECALL(&summary->groups, sample->group, &place);
    const struct typed_cell cells[] = {typed_int(in.cycle),
                                       typed_int(in.rep),
                                       typed_int(in.cycle ? (int64_t)place.keys[1] : NA),
                                       typed_int(in.parent),
                                       typed_int(in.parent_rep),
                                       typed_int(sample->dispatch),
                                       typed_int(in.device),
                                       typed_time(sample->start_ns),
                                       typed_time(sample->duration_ns)};
    for (size_t i = 0; i < COUNT_OF(cells); i++)
        tsv_set(tsv, i, cells[i]);
    tsv_end_typed_row(tsv, COUNT_OF(cells));
}

bool summary_save_launches(const struct summary *summary, const char *path)
{
    struct outfile *file = outfile_open(path, summary->err);
    if (!file)
        return false;
    struct tsv tsv = tsv_start_whole(outfile_stream(file));
    tsv_names(&tsv, "cycle rep index parent parent_rep dispatch device start_us duration_us");
    tsv_end_row(&tsv);
    for (size_t i = 0; i < summary->samples.count; i++)
        if (!summary->samples.items[i].skipped)
            write_launch(&tsv, summary, &summary->samples.items[i]);
    tsv_finish(&tsv, summary->err);
    return outfile_commit(file, summary->err);
}
