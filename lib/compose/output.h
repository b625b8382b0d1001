/* The last step of an uplifter command: a table, in the format and the file that the user chose. */
#ifndef UPLIFTER_COMPOSE_OUTPUT_H
#define UPLIFTER_COMPOSE_OUTPUT_H

#include "analysis/analysis.h"
#include "compose/side.h"

enum output_format {
    OUTPUT_TEXT,
    OUTPUT_MARKDOWN,
    OUTPUT_HTML,
    OUTPUT_JSON,
    OUTPUT_XLSX,
    OUTPUT_TSV,
    OUTPUT_BY_EXTENSION,
};

struct output_options {
    const char *path; /* NULL for standard output */
    enum output_format format;
    bool all_columns; /* of a comparison as TSV, which otherwise has cycalign's default ones */
    struct gate_options gate;
};

#define OUTPUT_DEFAULTS \
    ((struct output_options){.format = OUTPUT_BY_EXTENSION, .gate = GATE_DEFAULTS})

/* clang-format off */
#define OUTPUT_OPTIONS(want) \
    CLI_TEXT("o,output", "FILE", &(want)->path, \
             "write to FILE, whose extension picks the format: .xlsx .html .md .json .txt .tsv"), \
    CLI_CHOICE("format", "text|markdown|html|json|xlsx|tsv", &(want)->format, \
               "the format, whatever the extension")
/* clang-format on */

/* Settles the format, and finds out before the long work what would make that useless or destroy
 * an input. On failure, fills err and returns false. */
bool output_check(struct output_options *options, struct cli_operands inputs, struct error *err);

/* Writes the table, which was made from the sides. The renderer is told the names and the launches
 * of the first `named` of them. On failure, and when the gate fails, fills err and returns false.
 */
bool output_write(const struct output_options *options, const struct scratch *table,
                  const struct sides *sides, size_t named, struct error *err);

#endif
