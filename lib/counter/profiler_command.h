/* The commands with which users collect hardware counters. COMMAND stands for their program. */
#ifndef UPLIFTER_COUNTER_PROFILER_COMMAND_H
#define UPLIFTER_COUNTER_PROFILER_COMMAND_H

#include "base/strbuf.h"
#include "counter/diagnose.h"

/* Appends a shell command that collects the counters of one kernel of a trace and diagnoses it.
 * `gpu` is the model as the trace names it, and `kernel_name` is demangled. Returns false, with
 * nothing appended, if the GPU is neither NVIDIA's nor AMD's or the launch is no single kernel. */
bool profiler_command_for_kernel(struct strbuf *out, struct str gpu, struct str kernel_name);

/* Each appends the command that collects what a diagnosis needs. */
void profiler_command_for_amd(struct strbuf *out, enum diagnosis diagnosis, struct str arch);
void profiler_command_for_nvidia(struct strbuf *out, enum diagnosis diagnosis);

#endif
