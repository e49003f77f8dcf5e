/* FFmpeg does not look at what kind of number a TIFF holds. It calls 32-bit floats damaged, and
 * takes halves and signed numbers for unsigned ones. */
#include "media/internal.h"

/* A directory is a count and its entries. Values that don't fit an entry are at an offset. */
enum { DIRECTORY_AT = 4, COUNT_BYTES = 2 };
enum { ENTRY_COUNT = 4, ENTRY_VALUE = 8, ENTRY_BYTES = 12, SHORTS_IN_ENTRY = 2 };
enum { TAG_SAMPLE_FORMAT = 339, SAMPLES_SIGNED = 2, SAMPLES_FLOAT = 3 };

/* In the file's byte order. Zero past its end. */
static int64_t number_at(const AVPacket *file, int64_t at, int bytes)
{
    int64_t number = 0;
    for (int i = 0; i < bytes && at + bytes <= file->size; i++)
        number = number << 8 | file->data[at + (file->data[0] == 'M' ? i : bytes - 1 - i)];
    return number;
}

static int64_t sample_format(const AVPacket *file)
{
    const int64_t directory = number_at(file, DIRECTORY_AT, 4);
    for (int64_t i = 0; i < number_at(file, directory, COUNT_BYTES); i++) {
        const int64_t entry = directory + COUNT_BYTES + i * ENTRY_BYTES;
        if (number_at(file, entry, 2) != TAG_SAMPLE_FORMAT)
            continue;
        const int64_t value = entry + ENTRY_VALUE;
        const bool fits = number_at(file, entry + ENTRY_COUNT, 4) <= SHORTS_IN_ENTRY;
        return number_at(file, fits ? value : number_at(file, value, 4), 2);
    }
    return 0;
}

ph_status tiff_check_samples(const AVPacket *file, const char *name)
{
    const int64_t format = sample_format(file);
    if (format != SAMPLES_SIGNED && format != SAMPLES_FLOAT)
        return PH_OK;
    return INVALID("%s: FFmpeg cannot decode a TIFF of %s; save it as .exr or .npy", name,
                   format == SAMPLES_FLOAT ? "floats" : "signed numbers");
}
