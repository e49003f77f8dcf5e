kernel void count_records(const List list, global int *count)
{
    *count = *list.count;
}
