/* A V4L2 camera for LD_PRELOAD, as /dev/video77. It is plugged in while the file "camera" is in
 * the current folder. That holds a width, a height and a grey level, of which 0 is a stall. */
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): for memfd_create */
#include <errno.h>
#include <linux/fcntl.h>
#include <linux/videodev2.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

enum { BUFFERS = 32, BUFFER_BYTES = 65536, MICROSECONDS_A_FRAME = 20000 };

static int device = -1;
static long width, height, last_frame;
static _Atomic unsigned queued; /* a bit for each buffer */

/* The level, or -1 if it is unplugged. */
static long read_settings(long *its_width, long *its_height)
{
    char line[64] = "";
    char *at = line;
    FILE *file = fopen("camera", "r");
    if (!file)
        return -1;
    const int has_line = fgets(line, sizeof(line), file) != NULL;
    fclose(file);
    *its_width = strtol(at, &at, 10);
    *its_height = strtol(at, &at, 10);
    return has_line ? strtol(at, &at, 10) : -1;
}

static int fail(int reason)
{
    errno = reason;
    return -1;
}

int open64(const char *path, int flags, ...)
{
    va_list arguments;
    va_start(arguments, flags);
    const int mode = va_arg(arguments, int);
    va_end(arguments);
    if (strcmp(path, "/dev/video77") != 0)
        return (int)syscall(SYS_openat, AT_FDCWD, path, flags, mode);
    if (read_settings(&width, &height) < 0)
        return fail(ENOENT);
    queued = 0;
    device = memfd_create("camera", 0);
    return ftruncate(device, (off_t)BUFFERS * BUFFER_BYTES) == 0 ? device : -1;
}

static int give_frame(struct v4l2_buffer *buffer)
{
    static unsigned char pixels[BUFFER_BYTES];
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    const long now = time.tv_sec * 1000000 + time.tv_nsec / 1000;
    const long level = read_settings(&(long){0}, &(long){0});
    if (level < 0)
        return fail(ENODEV);
    if (level == 0 || !queued || now < last_frame + MICROSECONDS_A_FRAME)
        return fail(EAGAIN);
    last_frame = now;
    buffer->index = __builtin_ctz(queued);
    buffer->bytesused = 2 * width * height;
    buffer->timestamp = (struct timeval){now / 1000000, now % 1000000};
    queued &= ~(1U << buffer->index);
    for (unsigned i = 0; i < buffer->bytesused; i++)
        pixels[i] = i % 2 ? 128 : level;
    return pwrite(device, pixels, buffer->bytesused, (off_t)buffer->index * BUFFER_BYTES) < 0;
}

static int answer(unsigned request, void *data)
{
    struct v4l2_buffer *buffer = data;
    switch (request) {
    case VIDIOC_QUERYCAP:
        ((struct v4l2_capability *)data)->capabilities =
            V4L2_CAP_VIDEO_CAPTURE | V4L2_CAP_STREAMING;
        return 0;
    case VIDIOC_G_FMT:
    case VIDIOC_S_FMT:
        ((struct v4l2_format *)data)->fmt.pix = (struct v4l2_pix_format){
            width, height, V4L2_PIX_FMT_YUYV, V4L2_FIELD_NONE, .bytesperline = 2 * width};
        return 0;
    case VIDIOC_G_PARM:
        ((struct v4l2_streamparm *)data)->parm.capture.timeperframe =
            (struct v4l2_fract){1, 1000000 / MICROSECONDS_A_FRAME};
        return 0;
    case VIDIOC_REQBUFS: ((struct v4l2_requestbuffers *)data)->count = BUFFERS; return 0;
    case VIDIOC_QUERYBUF:
        buffer->length = BUFFER_BYTES;
        buffer->m.offset = buffer->index * BUFFER_BYTES;
        return 0;
    case VIDIOC_QBUF: queued |= 1U << buffer->index; return 0;
    case VIDIOC_DQBUF: return give_frame(buffer);
    case VIDIOC_G_INPUT: *(int *)data = 0; return 0;
    case VIDIOC_S_INPUT:
    case VIDIOC_ENUMINPUT:
    case VIDIOC_STREAMON:
    case VIDIOC_STREAMOFF: return 0;
    default: return fail(ENOTTY);
    }
}

int ioctl(int file, unsigned long request, ...)
{
    va_list arguments;
    va_start(arguments, request);
    void *data = va_arg(arguments, void *);
    va_end(arguments);
    return file == device && _IOC_TYPE(request) == 'V'
               ? answer(request, data)
               : (int)syscall(SYS_ioctl, file, request, data);
}
