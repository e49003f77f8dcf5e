/* A row of a DescriptorCollection is a descriptor, and then eight bytes that say where it came
 * from: its image, and its row there. They are two floats in rows of floats, else two ints. */
#include "features/descriptor_constants.h"

uchar8 encode_origin(int2 origin, int format)
{
    return format == FORMAT_F32 ? as_uchar8(convert_float2(origin)) : as_uchar8(origin);
}

int2 origin_of(Matrix collection, int row)
{
    const uchar8 bytes = vload8(0, ROW(uchar, collection, row + 1) - ORIGIN_BYTES);
    return collection.format == FORMAT_F32 ? convert_int2_sat(as_float2(bytes)) : as_int2(bytes);
}
