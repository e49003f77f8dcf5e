/* Ids for things that come and go. A long run uses them all, and then they start again from 1. */

/* A node keeps a count of the ids that it has given. This is that count after `more`. */
int ids_after(int given, int more)
{
    return ((uint)given + more) % INT_MAX;
}

/* For the newcomer at `index` among this frame's. */
int new_id(int given, int index)
{
    return ids_after(given, index) + 1;
}
