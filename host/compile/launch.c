#include "compile/launch.h"

#include "compile/bind.h"
#include "compile/build.h"
#include "compile/node.h"

enum { MAX_GROUP = 1024 };

/* It must be an argument too, or a change of it would not run the stage again. */
static void set_condition(struct planned_node *node, struct pass *pass,
                          const ph_kernel_pass *launch)
{
    const struct resource *number = launch->needed_if->resource;
    bool is_argument = false;
    EACH (argument, pass->call.arguments)
        is_argument |= argument->resource == number;
    if (!is_argument || type_numbers(number->shape.type) != 1)
        node_fail(node, "`needed_if` must be a number that kernel %s takes", pass->name);
    pass->needed_if = number->storage == STORAGE_SETTING ? number : NULL;
    pass->needed_above = launch->needed_above;
}

void add_launch(struct planned_node *node, const struct function *kernel,
                const ph_kernel_pass *launch)
{
    const int device_limit = node->compiler->request->device.largest_group;
    const int largest = device_limit && device_limit < MAX_GROUP ? device_limit : MAX_GROUP;
    int64_t group = 1;
    for (int i = 0; i < 3; i++) {
        group *= launch->group[i] ? launch->group[i] : 1;
        if (launch->grid[i] < 0 || group < 1 || group > largest)
            node_fail(node, "kernel %s needs a grid of 1 or more, and a group of 1 to %d",
                      kernel->name, largest);
    }
    for (int iteration = 0; iteration == 0 || iteration < launch->repeat; iteration++) {
        struct pass *pass = add_node_pass(node, PASS_KERNEL, kernel->name);
        pass->call.function = kernel;
        bind_call(node, &pass->call, launch->bind, iteration);
        set_grid(node->compiler, pass, launch->grid, launch->group);
        if (launch->needed_if)
            set_condition(node, pass, launch);
    }
}
