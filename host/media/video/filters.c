#include "media/video/filters.h"

#include <libavutil/avstring.h>

int filters_open(struct filters *filters, const char *recipe)
{
    AVFilterInOut *inputs = NULL;
    AVFilterInOut *outputs = NULL;
    filters_close(filters);
    av_strlcpy(filters->recipe, recipe, sizeof(filters->recipe));
    AVFilterGraph *graph = filters->graph = avfilter_graph_alloc();
    int result = graph ? avfilter_graph_parse2(graph, recipe, &inputs, &outputs) : AVERROR(ENOMEM);
    avfilter_inout_free(&inputs);
    avfilter_inout_free(&outputs);
    if (result >= 0) {
        filters->in = graph->filters[0];
        filters->out = graph->filters[graph->nb_filters - 1];
        result = avfilter_graph_config(graph, NULL);
    }
    if (result < 0)
        filters_close(filters);
    return result;
}

void filters_close(struct filters *filters)
{
    avfilter_graph_free(&filters->graph);
    *filters = (struct filters){0};
}
