#include "runtime/blame.h"

#include "base/error.h"

enum { LONGEST_COMPLAINT = 300, LONGEST_WORD = 64 };

/* What the compiler says of its first error in this file, without the place. False if nothing. */
static bool find_complaint(const char *log, const char *file, char complaint[LONGEST_COMPLAINT])
{
    const char *line = strstr(log, file);
    const char *start = line ? strstr(line + strlen(file), ": ") : NULL;
    if (!start)
        return false;
    start += strlen(": ");
    start += starts_with(start, "error: ") ? strlen("error: ") : 0;
    snprintf(complaint, LONGEST_COMPLAINT, "%.*s", (int)strcspn(start, "\n"), start);
    return true;
}

/* Whether the code has the first word that the complaint quotes. */
static bool is_mentioned(const char *code, const char *complaint)
{
    char word[LONGEST_WORD];
    const char *quote = strpbrk(complaint, "'\"");
    if (quote)
        snprintf(word, sizeof(word), "%.*s", (int)strcspn(quote + 1, "'\""), quote + 1);
    return quote && is_identifier(word) && strstr(code, word);
}

void blame_users_code(const struct program *program)
{
    struct saved_error original;
    error_save(&original);
    for (int is_sure = true; is_sure >= 0 && !error_count(); is_sure--) {
        EACH (code, program->users_code) {
            char complaint[LONGEST_COMPLAINT];
            if (!find_complaint(original.text, code->input->node->type->source->path, complaint) ||
                (is_sure && !is_mentioned(code->text, complaint)))
                continue;
            error_add(PH_ERROR_BUILD, "%s is \"%.200s\", %s does not compile: %s",
                      code->input->where, code->text,
                      is_sure || program->users_code.count == 1
                          ? "which"
                          : "and it or one that it is fused with",
                      complaint);
            terminal_blame(code->input, error_count() - 1);
        }
    }
    if (!error_count())
        error_restore(&original);
}
