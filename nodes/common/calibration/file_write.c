#include "calibration/file.h"

#include "base/error.h"
#include "base/file.h"
#include "base/json.h"
#include "base/os.h"
#include "base/text.h"

#include <errno.h>

struct writing {
    struct arena arena;
    const struct calibration *calibration;
    const char *path;
};

/* cJSON prints every digit that a double needs, and a decimal point in any locale. */
static void add_number(struct text *text, double number, const char *after)
{
    char digits[64] = "";
    cJSON_PrintPreallocated(&(cJSON){.type = cJSON_Number, .valuedouble = number}, digits,
                            sizeof(digits), false);
    text_add(text, "%s%s", digits, after);
}

static void add_matrix(struct text *text, const char *key, int rows, int columns,
                       const double *numbers)
{
    text_add(text, "%s: !!opencv-matrix\n   rows: %d\n   cols: %d\n   dt: d\n   data: [ ", key,
             rows, columns);
    for (int i = 1; i <= rows * columns; i++)
        add_number(text, numbers[i - 1],
                   i == rows * columns ? " ]\n"
                   : i % 3             ? ", "
                                       : ",\n       ");
}

static void add_eye(struct text *text, const struct calibration *calibration, int eye)
{
    const struct lens *lens = &calibration->rig.lenses[eye];
    const char *prefix = eye ? "second_" : "";
    double matrix[9];
    camera_matrix(lens, matrix);
    text_add(text, "%simage_width: %d\n%simage_height: %d\n", prefix, calibration->size[eye][0],
             prefix, calibration->size[eye][1]);
    add_matrix(text, eye ? "M2" : "camera_matrix", 3, 3, matrix);
    add_matrix(text, eye ? "D2" : "distortion_coefficients", 1,
               lens->distortion[K4] != 0 ? DISTORTION_TERMS : K4, lens->distortion);
}

static void write_file(void *argument)
{
    struct writing *writing = argument;
    const struct calibration *calibration = writing->calibration;
    struct text text = {.arena = &writing->arena};
    text_add(&text, "%%YAML:1.0\n---\npinhole: %d\n", CALIBRATION_FILE_VERSION);
    for (int eye = 0; eye < calibration->eyes; eye++)
        add_eye(&text, calibration, eye);
    if (calibration->eyes > 1) {
        const struct motion between = motion_of(&calibration->rig.between);
        double rotation[9];
        memcpy(rotation, between.matrix, sizeof(rotation));
        add_matrix(&text, "R", 3, 3, rotation);
        add_matrix(&text, "T", 3, 1, between.translation);
    }
    text_add(&text, "avg_reprojection_error: ");
    add_number(&text, calibration->error, "\n");
    if (!os_write_file(writing->path, text.data, text.length))
        INVALID("cannot save %s: %s", writing->path, strerror(errno));
}

const char *write_calibration(const struct calibration *calibration, const char *path)
{
    struct writing writing = {.calibration = calibration, .path = path};
    error_clear();
    const ph_status status = error_try(&writing.arena, write_file, &writing);
    arena_free(&writing.arena);
    return status == PH_OK ? NULL : error_text();
}

void check_calibration_path(ph_node *node, const char *path)
{
    const size_t length = os_file_name_of(path) - path;
    char *folder = memcpy(ph_allocate(node, length + 1), path, length);
    if (!has_ending(path, ".yml") && !has_ending(path, ".yaml"))
        ph_fail(node, "a calibration is saved as YAML, so \"%s\" must end in .yml or .yaml", path);
    if (length && !os_is_folder(folder))
        ph_fail(node, "cannot save %s: there is no such folder", path);
}
