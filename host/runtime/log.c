#include "runtime/log.h"

const char *ph_error(void)
{
    return error_text();
}

int32_t ph_error_count(void)
{
    return error_kept_count();
}

ph_status ph_error_diagnostic(int32_t index, ph_diagnostic *diagnostic)
{
    if (!diagnostic || index < 0 || index >= error_kept_count())
        return PH_ERROR_INVALID;
    *diagnostic = error_diagnostic(index);
    return PH_OK;
}

void log_errors(const struct log *log, ph_severity severity)
{
    for (int i = 0; log->callback && i < error_kept_count(); i++) {
        ph_diagnostic diagnostic = error_diagnostic(i);
        diagnostic.severity = severity;
        log->callback(log->user, &diagnostic);
    }
    error_clear();
}
