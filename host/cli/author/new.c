/* pinhole new: copies a template, which is a working node, under another name. */
#include "base/error.h"
#include "base/json.h"
#include "base/os.h"
#include "base/text.h"
#include "cli/author/module_build.h"
#include "cli/commands/commands.h"
#include "cli/library.h"
#include "cli/status.h"

static const char *replace_all(struct arena *arena, const char *text, const char *mark,
                               const char *with)
{
    struct text result = {.arena = arena};
    for (const char *at; (at = strstr(text, mark)); text = at + strlen(mark))
        text_add(&result, "%.*s%s", (int)(at - text), text, with);
    text_add(&result, "%s", text);
    return result.data;
}

/* So that an editor completes the file's keys. */
static const char *with_schema(struct arena *arena, const char *text, const char *file)
{
    const char *schema = arena_format(arena, "%s/pinhole/schemas/%.*s.schema.json",
                                      library_folder(arena), (int)strcspn(file, "."), file);
    const char *quoted = json_line(arena, json_own(arena, cJSON_CreateString(schema)));
    return arena_format(arena, "{\n  \"$schema\": %s,%s", quoted, text + 1);
}

static ph_status copy_template(struct arena *arena, const char *template, const char *folder,
                               const char *name)
{
    const string_list files = os_list_folder(arena, template);
    if (!os_make_folder(folder))
        return file_error(PH_ERROR_WRITE, folder);
    EACH (file, files) {
        const char *text =
            file_read_text(arena, arena_format(arena, "%s/%s", template, file), NULL);
        const char *path = arena_format(arena, "%s/%s", folder, file);
        if (!text)
            return error_status();
        text = replace_all(arena, text, "NewNode", name);
        text = has_ending(file, ".json") ? with_schema(arena, text, file) : text;
        if (!os_write_file(path, text, strlen(text)))
            return file_error(PH_ERROR_WRITE, path);
    }
    return PH_OK;
}

ph_status command_new(const struct options *options)
{
    struct arena *arena = options->arena;
    const char *folder = options->subject;
    while (*folder && !*os_file_name_of(folder))
        folder = arena_string(arena, folder, strlen(folder) - 1);
    const char *name = os_file_name_of(folder);
    const char *templates = arena_format(arena, "%s/pinhole/templates", library_folder(arena));
    const string_list kinds = os_list_folder(arena, templates);
    struct guess guess = {.wanted = options->kind ? options->kind : "pointwise"};
    EACH (kind, kinds)
        guess_consider(&guess, kind);
    if (index_of(guess.wanted, kinds.items, kinds.count) < 0)
        return INVALID("there is no kind of node \"%s\"%s", guess.wanted, guess_hint(&guess));
    if (!is_identifier(name))
        return INVALID(
            "\"%s\" cannot name a node; use a letter, then letters, digits and _, as in SoftGlow",
            name);
    if (os_is_file(folder) || os_list_folder(arena, folder).count)
        return INVALID("%s is there already; choose another name, or remove it", folder);

    TRY(copy_template(arena, arena_format(arena, "%s/%s", templates, guess.wanted), folder, name));
    TRY(build_module(arena, folder));
    printf("Made the node %s in %s. Try:\n  pinhole test %s\n", name, folder, folder);
    if (has_word("value record", guess.wanted) || !CAN_VIEW)
        printf("  pinhole nodes %s --nodes %s\n", name, folder);
    else
        printf("  pinhole view %s --nodes %s --watch\n", name, folder);
    return PH_OK;
}
