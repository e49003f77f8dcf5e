/* What the files of the Vulkan driver share. */
#ifndef FAULTS_VULKAN_H
#define FAULTS_VULKAN_H

#include "faults.h"

#include <vulkan/vulkan.h>

/* Begins each call that can fail. */
#define MAY_FAIL()                                                                                 \
    if (must_fail(VULKAN, __func__))                                                               \
    return device_is_lost() ? VK_ERROR_DEVICE_LOST : VK_ERROR_OUT_OF_DEVICE_MEMORY

#endif
