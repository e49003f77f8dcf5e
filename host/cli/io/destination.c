#include "cli/io/destination.h"

#include "base/text.h"
#include "cli/io/sequence.h"
#include "cli/status.h"

static void abandon(void *destination)
{
    os_output_abandon(&((struct destination *)destination)->output);
}

ph_status check_one_file(const char *name)
{
    if (is_sequence(name))
        return INVALID("%s: this is one file for the whole run, so its name takes no frame number",
                       name);
    return PH_OK;
}

ph_status destination_open(struct arena *arena, const char *name, struct destination **result)
{
    struct destination *destination = *result =
        arena_own(arena, NEW(arena, struct destination, arena, name, .file = stdout), abandon);
    if (same(name, "-"))
        return PH_OK;
    TRY(check_one_file(name));
    if (!os_output_open(&destination->output, name))
        return file_error(PH_ERROR_WRITE, name);
    destination->file = destination->output.file;
    return PH_OK;
}

ph_status destination_flush(struct destination *destination)
{
    if (fflush(destination->file) != 0 || ferror(destination->file))
        return file_error(PH_ERROR_WRITE,
                          destination->file == stdout ? "output" : destination->name);
    destination->whole_bytes = ftell(destination->file);
    return PH_OK;
}

const char *final_name(struct arena *arena, const char *name, bool is_cut_short)
{
    if (!is_cut_short || same(name, "-") || !os_is_file(name))
        return name;
    const char *dot = strrchr(os_file_name_of(name), '.');
    const char *ending = dot ? dot : name + strlen(name);
    const char *stem = arena_string(arena, name, ending - name);
    const char *spare = arena_format(arena, "%s.partial%s", stem, ending);
    for (int number = 2; os_file_stamp(spare); number++)
        spare = arena_format(arena, "%s.partial-%d%s", stem, number, ending);
    fprintf(stderr, "the run was cut short, so %s stays as it was, and the new one is %s\n", name,
            spare);
    return spare;
}

ph_status destination_finish(struct destination *destination, bool is_cut_short)
{
    struct os_output *output = &destination->output;
    if (!output->file)
        return PH_OK;
    if (ferror(output->file)) {
        fclose(output->file);
        output->file = NULL;
        /* The failure has been reported, and with no whole frame there is nothing to keep. */
        if (destination->whole_bytes <= 0 ||
            !os_truncate(output->temporary, destination->whole_bytes))
            return PH_OK;
        is_cut_short = true;
    }
    /* Beside the file that a link leads to, since that is where it has been written. */
    const char *path = os_same_file(os_folder_of(destination->arena, destination->name),
                                    os_folder_of(destination->arena, output->path))
                           ? destination->name
                           : output->path;
    const char *name = final_name(destination->arena, path, is_cut_short);
    if (name != path)
        snprintf(output->path, sizeof(output->path), "%s", name);
    return os_output_finish(output) ? PH_OK : file_error(PH_ERROR_WRITE, name);
}

ph_status write_json(cJSON *json, const char *path)
{
    char *text = cJSON_Print(json);
    cJSON_Delete(json);
    if (!text)
        return error_out_of_memory();
    const size_t length = strlen(text);
    text[length] = '\n';
    const bool is_file = !same(path, "-");
    const bool written =
        is_file ? os_write_file(path, text, length + 1) : fwrite(text, length + 1, 1, stdout) == 1;
    const ph_status status =
        written ? PH_OK : file_error(PH_ERROR_WRITE, is_file ? path : "output");
    cJSON_free(text);
    return status;
}
