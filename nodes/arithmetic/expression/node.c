#include <pinhole/node.h>

#include <string.h>

static void infer(ph_node *node)
{
    const char *expression = ph_text(node, "expression");
    if (expression[strspn(expression, " \t")] == '\0' || strpbrk(expression, "\r\n;\\"))
        ph_fail(node, "\"expression\" must be one line with no semicolon, such as \"a * input\"");
    ph_define(node, "EXPRESSION_TEXT", expression);
    if (!strstr(expression, "time"))
        ph_ignore_time(node);
}

PH_MODULE(.infer = infer)
