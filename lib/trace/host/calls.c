#include "trace/host/calls.h"

bool call_counts_items(struct str name)
{
    return str_starts(name, "hipExtModuleLaunch") || str_starts(name, "hipHccModuleLaunch");
}

bool call_replays_graph(struct str name)
{
    return str_starts(name, "cudaGraphLaunch") || str_starts(name, "cuGraphLaunch") ||
           str_starts(name, "hipGraphLaunch");
}

bool call_synchronises(struct str name)
{
    size_t len = 0;
    while (len < name.len && (char_is_alpha(name.ptr[len]) || char_is_digit(name.ptr[len])))
        len++;
    struct str word = {name.ptr, len};
    if (!str_starts(word, "cu") && !str_starts(word, "hip"))
        return false;
    return str_ends(word, "Synchronize") || (str_has(word, "Memcpy") && !str_has(word, "Async"));
}
