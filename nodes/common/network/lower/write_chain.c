#include "network/lower/write_chain.h"

#include "network/lower/write_step.h"

/* What sets a step apart from others with the same text. */
struct use {
    int first_group, groups, awaited_groups;
    number_list own;
};

/* Networks repeat their blocks, in several sizes. With one text for all, they take less time to
 * compile. A number in which the uses agree is still a constant to the compiler. */
struct branch {
    const char *text;
    LIST(struct use) uses;
};

typedef LIST(struct branch) branch_list;

static struct branch *branch_for(struct kernel *kernel, branch_list *branches)
{
    const struct text body = kernel->body;
    kernel->body = (struct text){.arena = kernel->arena};
    kernel->own = (number_list){0};
    write_step(kernel);
    const char *text = kernel->body.data;
    kernel->body = body;
    EACH (branch, *branches)
        if (same(branch->text, text))
            return branch;
    APPEND(kernel->arena, *branches, NEW(kernel->arena, struct branch, .text = text));
    return branches->items[branches->count - 1];
}

static void write_branch(struct kernel *kernel, const struct branch *branch, bool is_last)
{
    const int numbers = branch->uses.items[0]->own.count;
    struct text condition = {.arena = kernel->arena};
    EACH (use, branch->uses)
        text_add(&condition, "%sticket - %d < %d", condition.length ? " | " : "", use->first_group,
                 use->groups);
    kernel_line(kernel, is_last ? "{" : "if (%s) {", condition.data);
    kernel_line(kernel, "int group, awaited, own[%d];", numbers + 1);
    EACH (use, branch->uses) {
        kernel_line(kernel, "if (%s) {",
                    use == branch->uses.items[0]
                        ? "true"
                        : arena_format(kernel->arena, "ticket >= %d", use->first_group));
        kernel_line(kernel, "group = ticket - %d; awaited = %d;", use->first_group,
                    use->awaited_groups);
        for (int i = 0; i < numbers; i++)
            kernel_line(kernel, "own[%d] = %s;", i, kernel_int(kernel, *use->own.items[i]));
        kernel_line(kernel, "}");
    }
    text_add(&kernel->body, "%s", branch->text);
    kernel_line(kernel, is_last ? "}" : "} else");
}

void write_chain(struct kernel *kernel, const struct chain *chain, ph_device_profile device)
{
    struct launch *launch = kernel->launch;
    kernel->is_chained = chain->bundles.count > 1;
    branch_list branches = {0};
    EACH (bundle, chain->bundles) {
        const int earlier_groups = launch->groups;
        EACH (step, bundle->steps) {
            kernel->step = step;
            kernel->share = share_step(step, device, chain->group_size);
            struct branch *branch = branch_for(kernel, &branches);
            APPEND(kernel->arena, branch->uses,
                   NEW(kernel->arena, struct use, launch->groups, kernel->share.groups,
                       earlier_groups, kernel->own));
            launch->groups += kernel->share.groups;
        }
    }
    kernel_line(kernel, "const int is_used = entry < count;");
    if (kernel->is_chained)
        kernel_line(kernel, "local uint drawn;");
    kernel_line(kernel, "const uint ticket = %s;",
                kernel->is_chained ? "draw_ticket(counters, is_used, &drawn)" : "get_group_id(0)");
    for (int i = 0; i < branches.count; i++)
        write_branch(kernel, branches.items[i], i == branches.count - 1);
    if (kernel->is_chained)
        kernel_line(kernel, "finish_group(counters);");
}
