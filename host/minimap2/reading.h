/* minimap2's input, through our reader, so that damaged input ends the run. */
#ifndef MINIMAP2_READING_H
#define MINIMAP2_READING_H

/* For each file that is opened from now on. */
extern int reading_threads;

#endif
