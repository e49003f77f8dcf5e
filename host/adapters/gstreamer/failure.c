#include "failure.h"

gboolean succeeded(ph_status status, GError **error)
{
    if (status == PH_ERROR_INVALID || status == PH_ERROR_BUILD)
        g_set_error_literal(error, GST_LIBRARY_ERROR, GST_LIBRARY_ERROR_SETTINGS, ph_error());
    else if (status < 0)
        g_set_error_literal(error, GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_FAILED, ph_error());
    return status >= 0;
}

gboolean opencl_succeeded(cl_int result, const char *doing, GError **error)
{
    if (result != CL_SUCCESS)
        g_set_error(error, GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_FAILED, "%s: OpenCL error %d",
                    doing, result);
    return result == CL_SUCCESS;
}
