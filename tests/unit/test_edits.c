/* What the text given to ph_edit_set() means. */
#include "unit.h"

#include <stdio.h>
#include <stdlib.h>

static const char nested[] = "{\"pinhole\": 1, \"inputs\": {\"title\": {\"type\": \"string\"}}}";
static const char outer[] = "{\"pinhole\": 1, \"inputs\": {\"was_int\": {\"type\": \"int\"}}}";
static const char *const string_pins[] = {"new", "was_int", "formula.expression", "nested.title"};
enum { PINS = sizeof(string_pins) / sizeof(string_pins[0]) };

static void add_and_set(ph_context *context, const char *nested_path, const char *text)
{
    ph_graph *graph = NULL;
    ph_edit *edit = NULL;
    ph_pin_info pin;
    assert_ok(ph_graph_create(context, &(ph_graph_desc){.json = outer}, &graph));
    assert_ok(ph_edit_begin(graph, &edit));
    ph_edit_add(edit, "formula", "Expression");
    ph_edit_add(edit, "nested", nested_path);
    ph_edit_add(edit, "blur", "GaussianBlur");
    ph_edit_input(edit, "new", "{\"type\": \"string\"}");
    ph_edit_input(edit, "was_int", "{\"type\": \"string\"}");
    ph_edit_set(edit, "blur.sigma", "12");
    for (int i = 0; i < PINS; i++)
        ph_edit_set(edit, string_pins[i], text);
    assert_ok(ph_edit_commit(edit));

    for (int i = 0; i < PINS; i++) {
        assert_ok(ph_graph_find_pin(graph, PH_INPUTS, string_pins[i], &pin));
        assert_string_equal(pin.text, text);
    }
    assert_ok(ph_graph_find_pin(graph, PH_INPUTS, "blur.sigma", &pin));
    assert_true(pin.value[0] == 12);
    ph_graph_destroy(graph);
}

TEST(text_stays_text_for_a_string_pin_that_the_same_edit_adds)
{
    static const char *const texts[] = {"12", "true", "[1]", "null", "a + b"};
    char path[] = "/tmp/pinhole-nested-XXXXXX";
    FILE *file = fdopen(mkstemp(path), "w");
    fputs(nested, file);
    fclose(file);
    ph_context *context = NULL;
    assert_ok(ph_context_create(NULL, &context));
    for (size_t i = 0; i < sizeof(texts) / sizeof(texts[0]); i++)
        add_and_set(context, path, texts[i]);
    ph_context_destroy(context);
    remove(path);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(text_stays_text_for_a_string_pin_that_the_same_edit_adds),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
