#include "merge/trend/record.h"

size_t record_first_from(const struct run_record *record, uint32_t place, size_t run)
{
    size_t low = 0, high = record->places.items[place].length;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (record_cell(record, place, middle)->run < run)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

void record_free(struct run_record *record)
{
    free(record->runs.items);
    free(record->cells.items);
    free(record->places.items);
    free(record->by_place);
    free(record->labels.items);
    free(record->handovers.items);
    free(record->handed_places.items);
    intern_free(&record->texts);
}
