/* The columns of a table that is made from several stats tables. */
#ifndef UPLIFTER_MERGE_LAYOUT_H
#define UPLIFTER_MERGE_LAYOUT_H

#include "stats/table.h"

/* Copies a layout, with its texts in `texts`. */
void layout_keep(struct stats_layout *kept, const struct stats_layout *layout,
                 struct intern *texts);

/* Refuses a table whose keys are not those of the first. */
bool layout_check_keys(const struct stats_table *table, const struct stats_layout *first,
                       const char *first_name, struct error *err);

/* An id in `ids` that is the same for rows with the same keys. */
uint32_t layout_keys_id(const struct stats_layout *layout, const struct stats_row *row,
                        struct intern *ids);

/* Both write a row's cells, or with no row their headings. The names are the texts of the further
 * sets, such as the role, then family, short_name and kernel_name; but none that is a key. */
void layout_write_keys(struct tsv *tsv, const struct stats_layout *layout,
                       const struct stats_row *row);
void layout_write_names(struct tsv *tsv, const struct stats_layout *layout,
                        const struct stats_row *row);

#endif
