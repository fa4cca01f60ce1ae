/* The two forms of parallel work that both aligners use. Their own versions leave work undone, or
 * crash, if a thread does not start. Here the caller is one of the threads, and those that do start
 * do all the work. */
#ifndef PARALLEL_H
#define PARALLEL_H

/* Runs the body for each index below `count`. Its last argument is a thread's number. */
void parallel_for(int threads, void (*body)(void *data, long index, int thread), void *data,
                  long count);

/* Takes items through stages. Each stage has one item at a time, in order, and each thread one
 * item. Stage 0 makes an item from NULL, and each stage returns it for the next. NULL from any but
 * the last means that there are no more. The free stage, if not NO_FREE_STAGE, has any number at
 * once. */
#define NO_FREE_STAGE (-1)
void parallel_stages(int threads, void *(*run)(void *shared, int stage, void *item), void *shared,
                     int stages, int free_stage);

#endif
