#include "trace/trace.h"

void trace_free(struct trace *trace)
{
    if (!trace)
        return;
    free(trace->name);
    free(trace->launches.items);
    free(trace->extras);
    free(trace->queues.items);
    free(trace->works.items);
    free(trace->contexts.items);
    intern_free(&trace->names);
    intern_free(&trace->texts);
    free(trace);
}
