/* The extensions' macros are undefined, and their words become errors. So it is the preprocessor
 * that tells whether a use is guarded. */
#include "cli/author/plain_gpu.h"

#include "base/text.h"

#define OPTIONS "-cl-std=CL1.2 -w -cl-kernel-arg-info -DIS_CPU=0 -DNVIDIA_GENERATION=0"
#define ERROR_MARK "#error "

/* Lists of words. One that ends in _ stands for all that begin with it. */
static const char feature_macros[] = "cl_khr_ cl_ext_ cl_nv_ cl_amd_ cl_intel_ cl_arm_ __opencl_c_ "
                                     "__NV_ __NVPTX__ __AMDGCN__ __AMDGPU__";
static const struct {
    const char *words, *guard;
} features[] = {
    {"double double2 double3 double4 double8 double16", "#ifdef cl_khr_fp64"},
    {"half2 half3 half4 half8 half16", "#ifdef cl_khr_fp16"},
    {"asm __asm __asm__ __nvvm_", "#if NVIDIA_GENERATION"},
    {"atom_add atom_sub atom_inc atom_dec atom_xchg atom_cmpxchg",
     "#ifdef cl_khr_int64_base_atomics"},
    {"atom_min atom_max atom_and atom_or atom_xor", "#ifdef cl_khr_int64_extended_atomics"},
    {"sub_group_ get_sub_group_ get_num_sub_groups get_max_sub_group_", "#ifdef cl_khr_subgroups"},
    {"intel_sub_group_ amd_ __builtin_amdgcn_", "#ifdef and its extension's name"},
};

static bool is_among(const char *words, const char *word)
{
    while (*words) {
        const size_t length = strcspn(words, " ");
        if (strncmp(words, word, length) == 0 && (words[length - 1] == '_' || !word[length]))
            return true;
        words += length + (words[length] == ' ');
    }
    return false;
}

static void forbid(struct text *text, const char *word)
{
    if (is_among(feature_macros, word))
        text_add(text, "#undef %s\n", word);
    for (int i = 0; i < COUNT_OF(features); i++)
        if (is_among(features[i].words, word))
            text_add(text, "#undef %s\n#define %s _Pragma(\"GCC error \\\"%s needs %s\\\"\") %s\n",
                     word, word, word, features[i].guard, word);
}

static const char *without_extensions(struct arena *arena, const char *source)
{
    struct text text = {.arena = arena};
    for (const char *at = source; *at;) {
        size_t length = 0;
        while (is_word_character(at[length]))
            length++;
        if (length)
            forbid(&text, arena_string(arena, at, length));
        at += length ? length : 1;
    }
    text_add(&text, "%s", source);
    return text_string(&text);
}

static const char *line_at(struct arena *arena, const char *text)
{
    return arena_string(arena, text, strcspn(text, "\r\n"));
}

static const char *first_error(struct arena *arena, cl_program program, cl_device_id device)
{
    size_t size = 0;
    clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
    char *log = NEW_ARRAY(arena, char, size + 1);
    clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, size, log, NULL);
    return line_at(arena, log + strspn(log, "\n"));
}

static bool is_foreseen(struct arena *arena, const char *source, const char *error)
{
    for (const char *at = source; (at = strstr(at, ERROR_MARK)); at++)
        if (ends_with(error, line_at(arena, at + strlen(ERROR_MARK))))
            return true;
    return false;
}

cl_program build_for_plain_gpu(struct arena *arena, const ph_device_info *device,
                               const char *source, const char **refusal)
{
    cl_device_id id = device->cl_device;
    const char *text = without_extensions(arena, source);
    /* PoCL 7 declares the image functions only with this macro of OpenCL C 3.0. */
    const bool is_pocl = same(device->platform, "Portable Computing Language");
    const char *options = is_pocl ? OPTIONS " -D__opencl_c_images=1" : OPTIONS;
    cl_program program = clCreateProgramWithSource(device->cl_context, 1, &text, NULL, NULL);
    if (!program || clBuildProgram(program, 1, &id, options, NULL, NULL) == CL_SUCCESS)
        return program;
    const char *error = first_error(arena, program, id);
    *refusal = is_foreseen(arena, source, error) ? NULL : error;
    clReleaseProgram(program);
    return NULL;
}
