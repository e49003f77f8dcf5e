#include "pins.h"

#include <math.h>

#define PIN_FLAGS (G_PARAM_READWRITE | GST_PARAM_CONTROLLABLE | GST_PARAM_MUTABLE_PLAYING)

/* Both hold values by their property's name, under the object's lock. */
typedef struct {
    GstObject parent;
    GstStructure *waiting;
    GstStructure *accepted;
} Pins;

static void set_property(GObject *object, guint id G_GNUC_UNUSED, const GValue *value,
                         GParamSpec *spec)
{
    GST_OBJECT_LOCK(object);
    gst_structure_set_value(((Pins *)object)->waiting, spec->name, value);
    GST_OBJECT_UNLOCK(object);
}

static void get_property(GObject *object, guint id G_GNUC_UNUSED, GValue *value, GParamSpec *spec)
{
    const Pins *pins = (Pins *)object;
    GST_OBJECT_LOCK(object);
    const GValue *found = gst_structure_get_value(pins->waiting, spec->name);
    found = found ? found : gst_structure_get_value(pins->accepted, spec->name);
    g_value_copy(found ? found : g_param_spec_get_default_value(spec), value);
    GST_OBJECT_UNLOCK(object);
}

static void init(GTypeInstance *instance, gpointer class G_GNUC_UNUSED)
{
    ((Pins *)instance)->waiting = gst_structure_new_empty("pins");
    ((Pins *)instance)->accepted = gst_structure_new_empty("pins");
}

static void finalize(GObject *object)
{
    gst_structure_free(((Pins *)object)->waiting);
    gst_structure_free(((Pins *)object)->accepted);
    G_OBJECT_CLASS(g_type_class_peek(GST_TYPE_OBJECT))->finalize(object);
}

/* As JSON, whatever the locale. */
static char *numbers_text(const double *numbers, int count)
{
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    GString *text = g_string_new("[");
    for (int i = 0; i < count; i++)
        g_string_append_printf(text, "%s%s", i ? ", " : "",
                               g_ascii_formatd(digits, sizeof(digits), "%.15g", numbers[i]));
    return g_string_free(g_string_append_c(text, ']'), FALSE);
}

/* GLib never frees a type, and so never what it is made of. */
static GType options_type(const ph_pin_info *pin, const char *type_name)
{
    GEnumValue *values = g_new0(GEnumValue, pin->option_count + 1);
    for (int i = 0; i < pin->option_count; i++) {
        const char *option = g_intern_string(pin->options[i]);
        values[i] = (GEnumValue){i, option, option};
    }
    return g_enum_register_static(type_name, values); /* NOLINT(clang-analyzer-unix.Malloc) */
}

/* The nick keeps the pin's own name. */
static GParamSpec *property_for(const ph_pin_info *pin, const char *name, GType owner)
{
    g_autofree char *text = NULL;
    switch (pin->type) {
    case PH_TYPE_BOOL:
    case PH_TYPE_BANG:
        return g_param_spec_boolean(name, pin->name, pin->help, pin->value[0] != 0, PIN_FLAGS);
    case PH_TYPE_INT:
        return g_param_spec_int(name, pin->name, pin->help, (int)ceil(fmax(pin->min, G_MININT)),
                                (int)floor(fmin(pin->max, G_MAXINT)), (int)pin->value[0],
                                PIN_FLAGS);
    case PH_TYPE_FLOAT:
        return g_param_spec_double(name, pin->name, pin->help, fmax(pin->min, -G_MAXFLOAT),
                                   fmin(pin->max, G_MAXFLOAT), pin->value[0], PIN_FLAGS);
    case PH_TYPE_ENUM:
        text = g_strdup_printf("%s-%s", g_type_name(owner), name);
        return g_param_spec_enum(name, pin->name, pin->help, options_type(pin, text),
                                 (int)pin->value[0], PIN_FLAGS);
    case PH_TYPE_STRING:
        return g_param_spec_string(name, pin->name, pin->help, pin->text, PIN_FLAGS);
    default:
        text = numbers_text(pin->value, ph_type_numbers(pin->type));
        return g_param_spec_string(name, pin->name, pin->help, text, PIN_FLAGS);
    }
}

/* A pin's name can be any text. A property's has letters, digits and "-", a letter first. */
static char *property_name(GObjectClass *class, const char *pin)
{
    GString *name = g_string_new(pin);
    g_strcanon(name->str, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS, '-');
    while (!g_ascii_isalpha(name->str[0]) || g_object_class_find_property(class, name->str))
        g_string_prepend(name, "pin-");
    return g_string_free(name, FALSE);
}

static void init_class(gpointer class, gpointer graph)
{
    G_OBJECT_CLASS(class)->set_property = set_property;
    G_OBJECT_CLASS(class)->get_property = get_property;
    G_OBJECT_CLASS(class)->finalize = finalize;
    ph_pin_info pin;
    for (int i = 0; ph_graph_pin(graph, PH_INPUTS, i, &pin) == PH_OK; i++) {
        if (pin.type >= PH_TYPE_IMAGE)
            continue;
        g_autofree char *name = property_name(class, pin.name);
        g_object_class_install_property(class, i + 1,
                                        property_for(&pin, name, G_TYPE_FROM_CLASS(class)));
    }
}

static char *type_name_for(const ph_graph *graph)
{
    g_autoptr(GString) all = g_string_new("");
    ph_pin_info pin;
    for (int i = 0; ph_graph_pin(graph, PH_INPUTS, i, &pin) == PH_OK; i++) {
        g_autofree char *numbers = numbers_text(pin.value, ph_type_numbers(pin.type));
        g_autofree char *range = numbers_text((double[]){pin.min, pin.max}, 2);
        g_string_append_printf(all, "\n%s\n%d\n%s\n%s%s%s", pin.name, pin.type, pin.help, range,
                               numbers, pin.text);
        for (int option = 0; option < pin.option_count; option++)
            g_string_append_printf(all, " %s", pin.options[option]);
    }
    g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA1, all->str, -1);
    return g_strdup_printf("GstPinholePins%.16s", digest);
}

GType pins_type_for(const ph_graph *graph)
{
    static GMutex lock;
    g_autofree char *name = type_name_for(graph);
    g_mutex_lock(&lock);
    GType type = g_type_from_name(name);
    if (!type) {
        const GTypeInfo info = {.class_size = sizeof(GstObjectClass),
                                .class_init = init_class,
                                .class_data = graph,
                                .instance_size = sizeof(Pins),
                                .instance_init = init};
        type = g_type_register_static(GST_TYPE_OBJECT, name, &info, 0);
        g_type_class_ref(type); /* makes the class now, while there is a graph to read */
    }
    g_mutex_unlock(&lock);
    return type;
}

/* In quotes, so that a string which has quotes of its own keeps them. */
static ph_status set_string(ph_graph *graph, const char *pin, const char *text)
{
    g_autoptr(GString) escaped = g_string_new(text);
    g_string_replace(escaped, "\\", "\\\\", 0);
    g_string_replace(escaped, "\"", "\\\"", 0);
    g_autofree char *json = g_strdup_printf("\"%s\"", escaped->str);
    return ph_graph_set_text(graph, pin, json);
}

static ph_status set_pin(ph_graph *graph, const char *pin, ph_type type, const GValue *value)
{
    if (G_VALUE_HOLDS_STRING(value)) {
        const char *text = g_value_get_string(value);
        return (type == PH_TYPE_STRING ? set_string : ph_graph_set_text)(graph, pin,
                                                                         text ? text : "");
    }
    const double number = G_VALUE_HOLDS_DOUBLE(value) ? g_value_get_double(value)
                          : G_VALUE_HOLDS_INT(value)  ? g_value_get_int(value)
                          : G_VALUE_HOLDS_ENUM(value) ? g_value_get_enum(value)
                                                      : g_value_get_boolean(value);
    return ph_graph_set(graph, pin, &number, 1);
}

static void apply_values(Pins *pins, const GstStructure *values, ph_graph *graph, GString **refused)
{
    for (int i = 0; i < gst_structure_n_fields(values); i++) {
        const char *name = gst_structure_nth_field_name(values, i);
        const GValue *value = gst_structure_get_value(values, name);
        const char *pin =
            g_param_spec_get_nick(g_object_class_find_property(G_OBJECT_GET_CLASS(pins), name));
        ph_pin_info info;
        if (ph_graph_find_pin(graph, PH_INPUTS, pin, &info) != PH_OK ||
            set_pin(graph, pin, info.type, value) != PH_OK) {
            *refused = *refused ? g_string_append_c(*refused, '\n') : g_string_new("");
            g_string_append(*refused, ph_error());
        } else if (info.type != PH_TYPE_BANG && values != pins->accepted) {
            gst_structure_set_value(pins->accepted, name, value);
        }
    }
}

char *pins_apply(GstObject *object, ph_graph *graph, gboolean all)
{
    Pins *pins = (Pins *)object;
    GString *refused = NULL;
    GST_OBJECT_LOCK(pins);
    if (all)
        apply_values(pins, pins->accepted, graph, &refused);
    apply_values(pins, pins->waiting, graph, &refused);
    gst_structure_remove_all_fields(pins->waiting);
    GST_OBJECT_UNLOCK(pins);
    return refused ? g_string_free(refused, FALSE) : NULL;
}
