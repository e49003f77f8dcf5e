#include "class.h"

#include "console.h"
#include "frame.h"
#include "pins.h"
#include "textures.h"

#include <stdio.h>
#include <string.h>

static ph_context *context;
static t_class *object_class, *inlet_class;

/* ---- Messages ------------------------------------------------------------------------------ */

/* An outlet may lead back here while a result is being read. */
static bool is_idle(struct object *object)
{
    return !object->is_sending ||
           complain(object,
                    "an outlet leads back to its own object; put a [delay] or [pipe] between");
}

static void on_bang(struct object *object)
{
    if (is_idle(object))
        run_frame(object);
}

/* Gem sends this down a chain in each frame. Its other messages there carry a number. */
static void on_gem_state(struct object *object, t_symbol *selector, int count, t_atom *atoms)
{
    (void)selector;
    if (count > 0 && atoms[0].a_type == A_POINTER)
        on_bang(object);
}

static void on_list(struct object *object, t_symbol *selector, int count, t_atom *atoms)
{
    (void)selector;
    if (count > 0 && atoms[0].a_type == A_SYMBOL)
        set_pin(object, atoms[0].a_w.w_symbol->s_name, count - 1, atoms + 1);
    else if (!object->input_count)
        complain(object, "there is no image input; to set a pin, begin with its name");
    else if (is_idle(object) && texture_receive(&object->inputs[0], count, atoms))
        run_frame(object);
}

static void on_inlet_list(struct port *input, t_symbol *selector, int count, t_atom *atoms)
{
    (void)selector;
    if (is_idle(input->object))
        texture_receive(input, count, atoms);
}

static void on_anything(struct object *object, t_symbol *selector, int count, t_atom *atoms)
{
    set_pin(object, selector->s_name, count, atoms);
}

static void mention_new_pins(const struct object *object, ph_pin_set set, const struct port *ports,
                             int count)
{
    ph_pin_info pin;
    for (int i = 0; i < ph_graph_pin_count(object->graph, set); i++) {
        ph_graph_pin(object->graph, set, i, &pin);
        bool is_reachable = set == PH_INPUTS && pin.type != PH_TYPE_IMAGE;
        for (int port = 0; port < count; port++)
            is_reachable |= strcmp(ports[port].pin, pin.name) == 0;
        if (!is_reachable)
            logpost(object, PD_NORMAL, "[pinhole] %s: retype the object to get an %s for \"%s\"",
                    object->name, set == PH_INPUTS ? "inlet" : "outlet", pin.name);
    }
}

static void on_reload(struct object *object)
{
    object->complaints[0] = '\0';
    if (!is_idle(object) || !graph_ok(object, ph_graph_reload(object->graph, 0)))
        return;
    mention_new_pins(object, PH_INPUTS, object->inputs, object->input_count);
    mention_new_pins(object, PH_OUTPUTS, object->outputs, object->output_count);
}

/* ---- Making one ---------------------------------------------------------------------------- */

static bool open_context(void)
{
    if (context)
        return true;
    if (ph_context_create(NULL, &context) != PH_OK)
        return false;
    tell(NULL, ph_context_warnings(context));
    return true;
}

/* A file is looked for as an abstraction is: beside the patch, then on Pd's path. */
static bool open_graph(struct object *object)
{
    char folder[MAXPDSTRING];
    char path[2 * MAXPDSTRING];
    char *file = NULL;
    const int found =
        canvas_open(canvas_getcurrent(), object->name, "", folder, &file, MAXPDSTRING, 0);
    if (found >= 0) {
        sys_close(found);
        snprintf(path, sizeof(path), "%s/%s", folder, file);
    }
    const ph_graph_desc desc = {found >= 0 ? path : object->name, .flags = PH_GRAPH_LIVE,
                                .user = object, .on_log = tell_diagnostic};
    if (open_context() && ph_graph_create(context, &desc, &object->graph) == PH_OK)
        return true;
    tell(NULL, ph_error());
    return false;
}

static bool add_ports(struct object *object, ph_pin_set set, struct port *ports, int *count)
{
    ph_pin_info pin;
    for (int i = 0; i < ph_graph_pin_count(object->graph, set); i++) {
        ph_graph_pin(object->graph, set, i, &pin);
        if (set == PH_INPUTS && pin.type != PH_TYPE_IMAGE)
            continue;
        if (*count == MAX_PORTS) {
            pd_error(NULL, "[pinhole] %s needs more than %d inlets or outlets", object->name,
                     MAX_PORTS);
            return false;
        }
        struct port *port = &ports[(*count)++];
        *port = (struct port){inlet_class, object, .pin = gensym(pin.name)->s_name};
        if (set == PH_OUTPUTS)
            port->outlet = outlet_new(&object->pd, NULL);
        else if (port > ports)
            inlet_new(&object->pd, &port->receiver, NULL, NULL);
    }
    return true;
}

static void add_size_outlet(struct object *object)
{
    ph_pin_info pin;
    for (int i = 0; i < object->output_count && !object->size_outlet; i++)
        if (ph_graph_pin(object->graph, PH_OUTPUTS, i, &pin) == PH_OK && pin.type == PH_TYPE_LIST)
            object->size_outlet = outlet_new(&object->pd, NULL);
}

static void *object_new(t_symbol *selector, int count, t_atom *atoms)
{
    (void)selector;
    if (count != 1 || atoms[0].a_type != A_SYMBOL) {
        tell(NULL, "takes one graph file or node type, as in [pinhole GaussianBlur]");
        return NULL;
    }
    struct object *object = (struct object *)pd_new(object_class);
    object->name = atoms[0].a_w.w_symbol->s_name;
    if (open_graph(object) && add_ports(object, PH_INPUTS, object->inputs, &object->input_count) &&
        add_ports(object, PH_OUTPUTS, object->outputs, &object->output_count)) {
        object->context = context;
        add_size_outlet(object);
        return object;
    }
    pd_free(&object->pd.ob_pd);
    return NULL;
}

static void object_free(struct object *object)
{
    ph_graph_destroy(object->graph);
    object->graph = NULL;
    textures_release(object);
}

void pinhole_setup(void)
{
    object_class =
        class_new(gensym("pinhole"), (t_newmethod)(t_method)object_new, (t_method)object_free,
                  sizeof(struct object), CLASS_DEFAULT, A_GIMME, 0);
    class_addbang(object_class, on_bang);
    class_addlist(object_class, on_list);
    class_addanything(object_class, on_anything);
    class_addmethod(object_class, (t_method)on_gem_state, gensym("gem_state"), A_GIMME, 0);
    class_addmethod(object_class, (t_method)on_reload, gensym("reload"), 0);
    class_addmethod(object_class, (t_method)print_pins, gensym("print"), 0);

    inlet_class = class_new(gensym("pinhole inlet"), NULL, NULL, sizeof(struct port), CLASS_PD, 0);
    class_addlist(inlet_class, on_inlet_list);
}
