kernel void pick_record(const List list, int index, float a, float b, float c, float d,
                        global int *found, global float *x, global float *y,
                        global float2 *position, global int *id, global float4 *bounds,
                        global float2 *velocity, global float *area, global float *angle,
                        global float *value)
{
    const int place = index < 0 ? *list.count + index : index;
    *found = place >= 0 && place < *list.count;
    *x = *y = *area = *angle = *value = 0;
    *position = *velocity = 0;
    *bounds = 0;
    *id = 0;
    if (!*found)
        return;
    const LIST_RECORD item = list.items[place];
    *value = EXPRESSION(item, place);
#ifdef LIST_HAS_X
    *x = item.x;
#endif
#ifdef LIST_HAS_Y
    *y = item.y;
#endif
    *position = (float2)(*x, *y);
#ifdef LIST_HAS_ID
    *id = item.id;
#endif
#ifdef LIST_HAS_BOUNDS
    *bounds = item.bounds;
#endif
#ifdef LIST_HAS_VELOCITY
    *velocity = item.velocity;
#endif
#ifdef LIST_HAS_AREA
    *area = item.area;
#endif
#ifdef LIST_HAS_ANGLE
    *angle = item.angle;
#endif
}
