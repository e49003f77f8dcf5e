/* One of the file's operators while it is turned into operations. */
#ifndef NETWORK_TFLITE_STEP_H
#define NETWORK_TFLITE_STEP_H

#include "network/tflite/tensors.h"

struct tflite_step {
    struct builder *builder;
    struct tflite_tensors *tensors;
    struct tflite_ints inputs, outputs; /* the file's tensors, or -1 for an input left out */
    struct tflite_options options;
    int variant; /* the rule's */
};

/* How to build an operator. A list of these ends with one that has no name. */
struct tflite_rule {
    const char *name;
    /* Gives the only output, or sets several with tflite_set_output() and gives NULL. */
    struct tensor *(*build)(struct tflite_step *step);
    int variant; /* for a function that serves several operators */
};

extern const struct tflite_rule tflite_arithmetic_rules[], tflite_moving_rules[],
    tflite_picture_rules[];

enum tflite_activation {
    TFLITE_NO_ACTIVATION,
    TFLITE_RELU,
    TFLITE_RELU_WITHIN_1,
    TFLITE_RELU_6,
    TFLITE_TANH,
};

struct tensor *tflite_input(struct tflite_step *step, int index);
/* NULL if it is left out. */
struct tensor *tflite_optional_input(struct tflite_step *step, int index);
/* An input that must be a constant, with `count` elements unless that is -1. */
struct tensor *tflite_constant_input(struct tflite_step *step, int index, int64_t count);
/* Copies a constant input of `count` elements, each of which fits an int with room to spare. */
void tflite_numbers_input(struct tflite_step *step, int index, int count, int *numbers);
/* A constant input of one element. */
int tflite_axis_input(struct tflite_step *step, int index, int rank);
void tflite_set_output(struct tflite_step *step, int index, struct tensor *tensor);

struct tensor *tflite_activate(struct builder *builder, struct tensor *x, int activation);

#endif
