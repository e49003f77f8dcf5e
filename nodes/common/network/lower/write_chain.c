#include "network/lower/write_chain.h"

#include "network/lower/write_own.h"
#include "network/lower/write_step.h"

typedef LIST(struct branch) branch_list;

/* Networks repeat their blocks, in several sizes and with several endings. With one text for all,
 * they take less time to compile. */
struct branch {
    const char *text;
    use_list uses;
    branch_list endings;
    size_t ending_at; /* in the text */
};

static struct branch *add_use(struct arena *arena, branch_list *branches, const char *text,
                              struct use *use)
{
    struct branch *found = NULL;
    EACH (branch, *branches)
        found = same(branch->text, text) ? branch : found;
    if (!found) {
        found = NEW(arena, struct branch, .text = text);
        APPEND(arena, *branches, found);
    }
    APPEND(arena, found->uses, use);
    return found;
}

static void add_step(struct kernel *kernel, branch_list *branches, int awaited_groups)
{
    struct arena *arena = kernel->arena;
    const struct text body = kernel->body;
    const int first_group = kernel->launch->groups;
    kernel->body = kernel->ending = (struct text){.arena = arena};
    kernel->ending_at = 0;
    kernel->own = (number_list){0};
    kernel_line(kernel, "const int group = ticket - %s;", kernel_always_own(kernel, first_group));
    write_step(kernel, awaited_groups);

    struct use *use = NEW(arena, struct use, first_group, kernel->share.groups, kernel->own);
    struct branch *branch = add_use(arena, branches, kernel->body.data, use);
    add_use(arena, &branch->endings, text_string(&kernel->ending), use);
    branch->ending_at = kernel->ending_at;
    kernel->launch->groups += kernel->share.groups;
    kernel->body = body;
}

/* Opens the block of one of the branches, for the groups of its uses. */
static void open_branch(struct kernel *kernel, branch_list branches, const struct branch *branch)
{
    const char *otherwise = branch == branches.items[0] ? "" : "else ";
    struct text condition = {.arena = kernel->arena};
    EACH (use, branch->uses)
        text_add(&condition, "%sticket - %d < %d", condition.length ? " | " : "", use->first_group,
                 use->groups);
    if (branch == branches.items[branches.count - 1])
        kernel_line(kernel, "%s{", otherwise);
    else
        kernel_line(kernel, "%sif (%s) {", otherwise, condition.data);
}

static void write_branch(struct kernel *kernel, const struct branch *branch)
{
    write_own(kernel, branch->uses);
    text_append(&kernel->body, branch->text, branch->ending_at);
    EACH (ending, branch->endings) {
        open_branch(kernel, branch->endings, ending);
        text_add(&kernel->body, "%s    }\n", ending->text);
    }
    text_add(&kernel->body, "%s", branch->text + branch->ending_at);
}

void write_chain(struct kernel *kernel, const struct chain *chain, ph_device_profile device)
{
    kernel->is_chained = chain->bundles.count > 1;
    branch_list branches = {0};
    EACH (bundle, chain->bundles) {
        const int earlier_groups = kernel->launch->groups;
        EACH (step, bundle->steps) {
            kernel->step = step;
            kernel->share = share_step(step, device, chain->group_size);
            add_step(kernel, &branches, earlier_groups);
        }
    }
    kernel_line(kernel, "const int is_used = entry < count;");
    if (kernel->is_chained)
        kernel_line(kernel, "local uint drawn;");
    kernel_line(kernel, "const uint ticket = %s;",
                kernel->is_chained ? "draw_ticket(counters, is_used, &drawn)" : "get_group_id(0)");
    EACH (branch, branches) {
        open_branch(kernel, branches, branch);
        write_branch(kernel, branch);
        kernel_line(kernel, "}");
    }
    if (kernel->is_chained)
        kernel_line(kernel, "finish_group(counters);");
}
