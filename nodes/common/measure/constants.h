/* What survey.h and survey.cl must agree on. */
#ifndef NODES_MEASURE_CONSTANTS_H
#define NODES_MEASURE_CONSTANTS_H

#define SURVEY_GROUP 256
#define SURVEY_COLUMNS 32 /* of work-items, with four pixels each */
#define SURVEY_STEPS 4    /* rows for each work-item */

/* Of brightness, in histogram.cl. */
#define LEVELS 256

#endif
