#include "compile/stated.h"

#include "base/error.h"
#include "model/written_list.h"

static const struct stated_data *read_list(struct arena *arena, const struct terminal *input)
{
    const ph_record *record = input->record;
    const int32_t count = written_list_read(input->value.text, record, NULL, input->where);
    if (count < 0)
        return NULL;
    const ph_shape shape = {PH_TYPE_LIST, PH_FORMAT_NONE, record->size, count ? count : 1,
                            record->name};
    if (shape_problem(&shape)) {
        INVALID("%s is too long: %s", input->where, shape_problem(&shape));
        return NULL;
    }
    uint8_t *bytes = arena_allocate(arena, shape_planes(&shape).bytes);
    memcpy(bytes, (int32_t[]){count, count}, 2 * sizeof(count));
    written_list_read(input->value.text, record, bytes + HEADER_BYTES, input->where);
    return NEW(arena, struct stated_data, shape, bytes);
}

static const struct stated_data *read_still(const struct plan_request *request,
                                            const struct terminal *input)
{
    char path[OS_PATH_BYTES];
    if (request->read_still)
        return request->read_still(request->reader, terminal_path(input, path), input->where);
    INVALID("%s: this plan can read no picture", input->where);
    return NULL;
}

const struct stated_data *read_stated(struct compiler *compiler, const struct terminal *input)
{
    const int errors = error_count();
    const struct stated_data *data = input->pin->type == PH_TYPE_LIST
                                         ? read_list(compiler->arena, input)
                                         : read_still(compiler->request, input);
    terminal_blame(input, errors);
    return data;
}
