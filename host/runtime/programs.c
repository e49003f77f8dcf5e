#include "runtime/programs.h"

#include "base/os.h"
#include "base/text.h"
#include "runtime/build_log.h"
#include "runtime/pruning.h"

#include <inttypes.h>
#include <pthread.h>
#include <stdlib.h>

/* Enough for all the plans that a show switches between; the oldest makes room. */
enum { PROGRAMS_IN_MEMORY = 256, MAX_BINARY_BYTES = 256 * 1024 * 1024 };

struct key {
    uint64_t halves[2];
};

struct program_cache {
    pthread_mutex_t lock;
    const char *folder;
    cl_context rehearsal;
    int next;
    struct {
        struct key key;
        cl_program program;
    } entries[PROGRAMS_IN_MEMORY];
};

/* A file is this and then the binary. Drivers don't survive a damaged one, so it is checked. */
struct file_header {
    struct key key;
    uint64_t bytes, checksum;
};

struct program_cache *program_cache_create(const char *folder)
{
    struct program_cache *cache = calloc(1, sizeof(*cache));
    if (cache) {
        pthread_mutex_init(&cache->lock, NULL);
        cache->folder = folder;
    }
    return cache;
}

void program_cache_destroy(struct program_cache *cache)
{
    if (!cache)
        return;
    for (int i = 0; i < PROGRAMS_IN_MEMORY; i++)
        if (cache->entries[i].program)
            clReleaseProgram(cache->entries[i].program);
    if (cache->rehearsal)
        clReleaseContext(cache->rehearsal);
    pthread_mutex_destroy(&cache->lock);
    free(cache);
}

static struct key key_of(const struct device *device, const char *source)
{
    const char *parts[] = {device->info.platform, device->info.name, device->info.driver,
                           device->build_options, source};
    struct key key = {{HASH_SEED, ~HASH_SEED}};
    for (int i = 0; i < COUNT_OF(parts); i++) {
        key.halves[0] = hash_bytes(key.halves[0], parts[i], strlen(parts[i]) + 1);
        key.halves[1] = hash_bytes(key.halves[1], parts[COUNT_OF(parts) - 1 - i],
                                   strlen(parts[COUNT_OF(parts) - 1 - i]) + 1);
    }
    return key;
}

static cl_program recall(struct program_cache *cache, struct key key)
{
    cl_program program = NULL;
    pthread_mutex_lock(&cache->lock);
    for (int i = 0; i < PROGRAMS_IN_MEMORY && !program; i++)
        if (memcmp(&cache->entries[i].key, &key, sizeof(key)) == 0)
            program = cache->entries[i].program;
    if (program && clRetainProgram(program) != CL_SUCCESS)
        program = NULL;
    pthread_mutex_unlock(&cache->lock);
    return program;
}

static void remember(struct program_cache *cache, struct key key, cl_program program)
{
    if (clRetainProgram(program) != CL_SUCCESS)
        return;
    pthread_mutex_lock(&cache->lock);
    cl_program oldest = cache->entries[cache->next].program;
    cache->entries[cache->next].key = key;
    cache->entries[cache->next].program = program;
    cache->next = (cache->next + 1) % PROGRAMS_IN_MEMORY;
    pthread_mutex_unlock(&cache->lock);
    if (oldest)
        clReleaseProgram(oldest);
}

static unsigned char *read_binary(const char *path, struct key key, size_t *bytes)
{
    FILE *file = os_open(path, "rb");
    if (!file)
        return NULL;
    struct file_header header = {0};
    unsigned char *binary = NULL;
    if (fread(&header, sizeof(header), 1, file) == 1 &&
        memcmp(&header.key, &key, sizeof(key)) == 0 && header.bytes > 0 &&
        header.bytes <= MAX_BINARY_BYTES)
        binary = malloc(header.bytes);
    if (binary && (fread(binary, header.bytes, 1, file) != 1 ||
                   hash_bytes(HASH_SEED, binary, header.bytes) != header.checksum)) {
        free(binary);
        binary = NULL;
    }
    fclose(file);
    *bytes = header.bytes;
    return binary;
}

static cl_program load(const struct device *device, const char *path, struct key key)
{
    size_t bytes = 0;
    unsigned char *binary = read_binary(path, key, &bytes);
    if (!binary)
        return NULL;
    cl_program program = clCreateProgramWithBinary(device->context, 1, &device->id, &bytes,
                                                   (const unsigned char **)&binary, NULL, NULL);
    free(binary);
    if (program && clBuildProgram(program, 1, &device->id, device->build_options, NULL, NULL)) {
        clReleaseProgram(program);
        return NULL;
    }
    os_touch(path);
    return program;
}

/* The cache only saves time, so nothing here is an error. An adopted context with several devices
 * has several binaries, makes the first query fail, and goes without. */
static void save(const struct device *device, const char *path, struct key key, cl_program program)
{
    size_t bytes = 0;
    if (!os_make_folder(device->programs->folder) ||
        clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof(bytes), &bytes, NULL) || !bytes)
        return;
    struct file_header *header = calloc(1, sizeof(*header) + bytes);
    if (!header)
        return;
    unsigned char *binary = (unsigned char *)(header + 1);
    if (clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof(binary), &binary, NULL) ==
        CL_SUCCESS) {
        *header = (struct file_header){key, bytes, hash_bytes(HASH_SEED, binary, bytes)};
        os_write_file(path, header, sizeof(*header) + bytes);
        prune_programs(device->programs->folder);
    }
    free(header);
}

static ph_status report_build(const struct device *device, cl_program program, const char *source,
                              const char *where)
{
    size_t size = 0;
    clGetProgramBuildInfo(program, device->id, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
    char *log = calloc(1, size + 1);
    if (!log)
        return error_out_of_memory();
    clGetProgramBuildInfo(program, device->id, CL_PROGRAM_BUILD_LOG, size, log, NULL);
    error_add(PH_ERROR_BUILD, "%s: a kernel does not compile:", where);
    report_build_log(log, source);
    free(log);
    return PH_ERROR_BUILD;
}

static ph_status compile(const struct device *device, const char *source, const char *where,
                         cl_program *compiled)
{
    cl_int result = CL_SUCCESS;
    cl_program program = clCreateProgramWithSource(device->context, 1, &source, NULL, &result);
    TRY_CL(result, where);
    result = clBuildProgram(program, 1, &device->id, device->build_options, NULL, NULL);
    const ph_status status = result == CL_BUILD_PROGRAM_FAILURE
                                 ? report_build(device, program, source, where)
                                 : opencl_status(result, where);
    if (status == PH_OK)
        *compiled = program;
    else
        clReleaseProgram(program);
    return status;
}

ph_status program_get(const struct device *device, const char *source, const char *where,
                      cl_program *program)
{
    struct program_cache *cache = device->programs;
    const struct key key = key_of(device, source);
    *program = recall(cache, key);
    if (*program)
        return PH_OK;

    char path[OS_PATH_BYTES];
    const bool has_file =
        cache->folder && snprintf(path, sizeof(path), "%s/%016" PRIx64 "%016" PRIx64 ".bin",
                                  cache->folder, key.halves[0], key.halves[1]) < OS_PATH_BYTES;
    *program = has_file ? load(device, path, key) : NULL;
    if (!*program) {
        TRY(compile(device, source, where, program));
        if (has_file)
            save(device, path, key, *program);
    }
    remember(cache, key, *program);
    return PH_OK;
}

/* Making a context takes too long to hold the lock for. */
static cl_context rehearsal_context(const struct device *device)
{
    struct program_cache *cache = device->programs;
    pthread_mutex_lock(&cache->lock);
    cl_context kept = cache->rehearsal;
    pthread_mutex_unlock(&cache->lock);
    if (kept)
        return kept;
    cl_context made = clCreateContext(NULL, 1, &device->id, NULL, NULL, NULL);
    pthread_mutex_lock(&cache->lock);
    kept = cache->rehearsal = cache->rehearsal ? cache->rehearsal : made;
    pthread_mutex_unlock(&cache->lock);
    if (made && made != kept)
        clReleaseContext(made);
    return kept;
}

void program_rehearse(const struct device *device, const char *source)
{
    if (!device->traits.nvidia_generation)
        return;
    cl_program program = recall(device->programs, key_of(device, source));
    cl_context context = program ? NULL : rehearsal_context(device);
    if (context && (program = clCreateProgramWithSource(context, 1, &source, NULL, NULL)))
        clBuildProgram(program, 1, &device->id, device->build_options, NULL, NULL);
    if (program)
        clReleaseProgram(program);
}
