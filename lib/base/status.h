/* The exit statuses of every program. */
#ifndef UPLIFTER_BASE_STATUS_H
#define UPLIFTER_BASE_STATUS_H

enum status {
    STATUS_OK = 0,
    STATUS_NEGATIVE = 1, /* an answer, but no: nothing matched, or the gate failed */
    STATUS_ERROR = 2,
};

#endif
