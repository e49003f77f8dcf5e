#include "compile/record_scope.h"

struct terminal *first_list(const terminal_list *terminals)
{
    EACH (terminal, *terminals)
        if (terminal->pin->type == PH_TYPE_LIST)
            return terminal;
    return NULL;
}

const ph_record *record_on(const struct compiler *compiler, const struct terminal *terminal)
{
    return registry_record(compiler->network->registry, wire_of(compiler, terminal)->shape.record);
}

struct quantity named_quantity(struct sheet *sheet, const char *code, ph_type type)
{
    return quantity_of_leaves(sheet, type,
                              (struct term){TERM_NAMED, .is_on_device = true, .code = code});
}

struct quantity *item_fields(struct sheet *sheet, const ph_record *record)
{
    struct quantity *fields = NEW_ARRAY(sheet->arena, struct quantity, record->field_count);
    for (int i = 0; i < record->field_count; i++)
        fields[i] =
            named_quantity(sheet, arena_format(sheet->arena, "item.%s", record->fields[i].name),
                           record->fields[i].type);
    return fields;
}
