/* Every offset, size and number of ABI 1.0. The headers of every later version must compile this.
 */
#include <alnplug/adapter.h>
#include <alnplug/bwa.h>
#include <alnplug/fibers.h>
#include <alnplug/host.h>
#include <alnplug/ksw2.h>
#include <alnplug/plugin.h>
#include <alnplug/timing.h>
#include <stddef.h>

#define FIXED(type, bytes) _Static_assert(sizeof(type) == (bytes), #type)
#define GROWS(type, bytes) _Static_assert(sizeof(type) >= (bytes) && sizeof(type) % 8 == 0, #type)
#define FIELD(type, field, offset, bytes)                                                          \
    _Static_assert(offsetof(type, field) == (offset) &&                                            \
                       sizeof(__typeof__(((type *)0)->field)) == (bytes),                          \
                   #type "." #field)
#define VALUE(name, value) _Static_assert((name) == (value), #name)

VALUE(ALNPLUG_ABI_MAJOR(ALNPLUG_ABI_VERSION), 1);

FIXED(alnplug_message, 512);
FIELD(alnplug_message, text, 0, 512);

GROWS(alnplug_pool, 48);
FIELD(alnplug_pool, size, 0, 4);
FIELD(alnplug_pool, encoding, 4, 4);
FIELD(alnplug_pool, data, 8, 8);
FIELD(alnplug_pool, length, 16, 8);
FIELD(alnplug_pool, letters, 24, 8);
FIELD(alnplug_pool, qualities, 32, 8);
FIELD(alnplug_pool, quality_offset, 40, 4);
FIELD(alnplug_pool, reserved, 44, 4);

FIXED(alnplug_sequence, 16);
FIELD(alnplug_sequence, offset, 0, 8);
FIELD(alnplug_sequence, length, 8, 4);
FIELD(alnplug_sequence, flags, 12, 4);

FIXED(alnplug_gap, 8);
FIELD(alnplug_gap, open, 0, 4);
FIELD(alnplug_gap, extend, 4, 4);

GROWS(alnplug_scoring, 88);
FIELD(alnplug_scoring, size, 0, 4);
FIELD(alnplug_scoring, match, 4, 4);
FIELD(alnplug_scoring, mismatch, 8, 4);
FIELD(alnplug_scoring, ambiguous, 12, 4);
FIELD(alnplug_scoring, deletion, 16, 8);
FIELD(alnplug_scoring, insertion, 24, 8);
FIELD(alnplug_scoring, flags, 32, 4);
FIELD(alnplug_scoring, quality_count, 36, 4);
FIELD(alnplug_scoring, deletion2, 40, 8);
FIELD(alnplug_scoring, insertion2, 48, 8);
FIELD(alnplug_scoring, quality_match, 56, 8);
FIELD(alnplug_scoring, quality_mismatch, 64, 8);
FIELD(alnplug_scoring, alphabet, 72, 8);
FIELD(alnplug_scoring, matrix, 80, 8);

GROWS(alnplug_params, 48);
FIELD(alnplug_params, size, 0, 4);
FIELD(alnplug_params, mode, 4, 4);
FIELD(alnplug_params, scoring, 8, 8);
FIELD(alnplug_params, flags, 16, 4);
FIELD(alnplug_params, top, 20, 4);
FIELD(alnplug_params, targets, 24, 8);
FIELD(alnplug_params, target_count, 32, 8);
FIELD(alnplug_params, zdrop, 40, 4);
FIELD(alnplug_params, end_bonus, 44, 4);

GROWS(alnplug_align_job, 56);
FIELD(alnplug_align_job, query, 0, 16);
FIELD(alnplug_align_job, target, 16, 16);
FIELD(alnplug_align_job, flags, 32, 4);
FIELD(alnplug_align_job, band_low, 36, 4);
FIELD(alnplug_align_job, band_high, 40, 4);
FIELD(alnplug_align_job, min_score, 44, 4);
FIELD(alnplug_align_job, initial_score, 48, 4);
FIELD(alnplug_align_job, reserved, 52, 4);

GROWS(alnplug_search_job, 48);
FIELD(alnplug_search_job, query, 0, 16);
FIELD(alnplug_search_job, first_target, 16, 4);
FIELD(alnplug_search_job, target_count, 20, 4);
FIELD(alnplug_search_job, strands, 24, 4);
FIELD(alnplug_search_job, flags, 28, 4);
FIELD(alnplug_search_job, band_low, 32, 4);
FIELD(alnplug_search_job, band_high, 36, 4);
FIELD(alnplug_search_job, min_score, 40, 4);
FIELD(alnplug_search_job, initial_score, 44, 4);

GROWS(alnplug_hit, 64);
FIELD(alnplug_hit, status, 0, 4);
FIELD(alnplug_hit, score, 4, 4);
FIELD(alnplug_hit, query_end, 8, 4);
FIELD(alnplug_hit, target_end, 12, 4);
FIELD(alnplug_hit, query_begin, 16, 4);
FIELD(alnplug_hit, target_begin, 20, 4);
FIELD(alnplug_hit, cigar, 24, 8);
FIELD(alnplug_hit, cigar_count, 32, 4);
FIELD(alnplug_hit, flags, 36, 4);
FIELD(alnplug_hit, target, 40, 4);
FIELD(alnplug_hit, best_score, 44, 4);
FIELD(alnplug_hit, best_query_end, 48, 4);
FIELD(alnplug_hit, best_target_end, 52, 4);
FIELD(alnplug_hit, full_score, 56, 4);
FIELD(alnplug_hit, full_target_end, 60, 4);

GROWS(alnplug_batch, 72);
FIELD(alnplug_batch, size, 0, 4);
FIELD(alnplug_batch, operation, 4, 4);
FIELD(alnplug_batch, params, 8, 8);
FIELD(alnplug_batch, queries, 16, 8);
FIELD(alnplug_batch, targets, 24, 8);
FIELD(alnplug_batch, jobs, 32, 8);
FIELD(alnplug_batch, hits, 40, 8);
FIELD(alnplug_batch, job_count, 48, 8);
FIELD(alnplug_batch, job_stride, 56, 4);
FIELD(alnplug_batch, hit_stride, 60, 4);
FIELD(alnplug_batch, context, 64, 8);

GROWS(alnplug_completion, 40);
FIELD(alnplug_completion, size, 0, 4);
FIELD(alnplug_completion, reserved, 4, 4);
FIELD(alnplug_completion, ticket, 8, 8);
FIELD(alnplug_completion, context, 16, 8);
FIELD(alnplug_completion, refused_count, 24, 8);
FIELD(alnplug_completion, first_refused, 32, 8);

GROWS(alnplug_config, 24);
FIELD(alnplug_config, size, 0, 4);
FIELD(alnplug_config, reserved, 4, 4);
FIELD(alnplug_config, options, 8, 8);
FIELD(alnplug_config, allocate, 16, 8);

GROWS(alnplug_description, 304);
FIELD(alnplug_description, size, 0, 4);
FIELD(alnplug_description, device_kind, 4, 4);
FIELD(alnplug_description, devices, 8, 256);
FIELD(alnplug_description, features, 264, 8);
FIELD(alnplug_description, max_query_length, 272, 4);
FIELD(alnplug_description, max_target_length, 276, 4);
FIELD(alnplug_description, max_cells, 280, 8);
FIELD(alnplug_description, max_traced_cells, 288, 8);
FIELD(alnplug_description, max_top, 296, 4);
FIELD(alnplug_description, max_tickets, 300, 4);

GROWS(alnplug_extension, 8);
FIELD(alnplug_extension, size, 0, 4);
FIELD(alnplug_extension, version, 4, 4);

GROWS(alnplug_plugin, 88);
FIELD(alnplug_plugin, size, 0, 4);
FIELD(alnplug_plugin, abi_version, 4, 4);
FIELD(alnplug_plugin, name, 8, 8);
FIELD(alnplug_plugin, version, 16, 8);
FIELD(alnplug_plugin, init, 24, 8);
FIELD(alnplug_plugin, submit, 32, 8);
FIELD(alnplug_plugin, poll, 40, 8);
FIELD(alnplug_plugin, fini, 48, 8);
FIELD(alnplug_plugin, describe, 56, 8);
FIELD(alnplug_plugin, extension, 64, 8);
FIELD(alnplug_plugin, register_pool, 72, 8);
FIELD(alnplug_plugin, drop_pool, 80, 8);

GROWS(alnplug_times, 168);
FIELD(alnplug_times, size, 0, 4);
FIELD(alnplug_times, parts, 4, 4);
FIELD(alnplug_times, ticket, 8, 8);
FIELD(alnplug_times, batch_context, 16, 8);
FIELD(alnplug_times, kernel_seconds, 24, 8);
FIELD(alnplug_times, device_bytes, 32, 8);
FIELD(alnplug_times, stage_seconds, 40, 128);

GROWS(alnplug_stage_end, 32);
FIELD(alnplug_stage_end, size, 0, 4);
FIELD(alnplug_stage_end, stage, 4, 4);
FIELD(alnplug_stage_end, ticket, 8, 8);
FIELD(alnplug_stage_end, batch_context, 16, 8);
FIELD(alnplug_stage_end, part, 24, 4);
FIELD(alnplug_stage_end, status, 28, 4);

GROWS(alnplug_hooks, 32);
FIELD(alnplug_hooks, size, 0, 4);
FIELD(alnplug_hooks, reserved, 4, 4);
FIELD(alnplug_hooks, context, 8, 8);
FIELD(alnplug_hooks, on_times, 16, 8);
FIELD(alnplug_hooks, on_stage, 24, 8);

GROWS(alnplug_timing, 24);
FIELD(alnplug_timing, size, 0, 4);
FIELD(alnplug_timing, version, 4, 4);
FIELD(alnplug_timing, set_hooks, 8, 8);
FIELD(alnplug_timing, barrier, 16, 8);

GROWS(alnplug_session_config, 56);
FIELD(alnplug_session_config, size, 0, 4);
FIELD(alnplug_session_config, flags, 4, 4);
FIELD(alnplug_session_config, plugin, 8, 8);
FIELD(alnplug_session_config, fallback, 16, 8);
FIELD(alnplug_session_config, options, 24, 8);
FIELD(alnplug_session_config, allocate, 32, 8);
FIELD(alnplug_session_config, log, 40, 8);
FIELD(alnplug_session_config, log_context, 48, 8);

FIXED(alnplug_blocks, 8);
FIELD(alnplug_blocks, first, 0, 8);

GROWS(alnplug_loop, 80);
FIELD(alnplug_loop, size, 0, 4);
FIELD(alnplug_loop, threads, 4, 4);
FIELD(alnplug_loop, count, 8, 8);
FIELD(alnplug_loop, body, 16, 8);
FIELD(alnplug_loop, context, 24, 8);
FIELD(alnplug_loop, fibers, 32, 4);
FIELD(alnplug_loop, stack_bytes, 36, 4);
FIELD(alnplug_loop, bases, 40, 8);
FIELD(alnplug_loop, max_bases, 48, 8);
FIELD(alnplug_loop, round_calls, 56, 4);
FIELD(alnplug_loop, min_calls, 60, 4);
FIELD(alnplug_loop, small_rounds, 64, 8);
FIELD(alnplug_loop, min_cells, 72, 8);

GROWS(alnplug_tally, 48);
FIELD(alnplug_tally, size, 0, 4);
FIELD(alnplug_tally, reserved, 4, 4);
FIELD(alnplug_tally, calls, 8, 8);
FIELD(alnplug_tally, cells, 16, 8);
FIELD(alnplug_tally, served_calls, 24, 8);
FIELD(alnplug_tally, served_cells, 32, 8);
FIELD(alnplug_tally, rounds, 40, 8);

GROWS(alnplug_call, 72);
FIELD(alnplug_call, size, 0, 4);
FIELD(alnplug_call, operation, 4, 4);
FIELD(alnplug_call, params, 8, 8);
FIELD(alnplug_call, query, 16, 8);
FIELD(alnplug_call, target, 24, 8);
FIELD(alnplug_call, letters, 32, 8);
FIELD(alnplug_call, job, 40, 8);
FIELD(alnplug_call, hit, 48, 8);
FIELD(alnplug_call, job_size, 56, 4);
FIELD(alnplug_call, hit_size, 60, 4);
FIELD(alnplug_call, cells, 64, 8);

GROWS(alnplug_adapter_config, 32);
FIELD(alnplug_adapter_config, size, 0, 4);
FIELD(alnplug_adapter_config, extension_version, 4, 4);
FIELD(alnplug_adapter_config, extension, 8, 8);
FIELD(alnplug_adapter_config, program, 16, 8);
FIELD(alnplug_adapter_config, on_failure, 24, 8);

GROWS(alnplug_ksw2_params, 56);
FIELD(alnplug_ksw2_params, size, 0, 4);
FIELD(alnplug_ksw2_params, flags, 4, 4);
FIELD(alnplug_ksw2_params, gap, 8, 8);
FIELD(alnplug_ksw2_params, gap2, 16, 8);
FIELD(alnplug_ksw2_params, matrix, 24, 25);
FIELD(alnplug_ksw2_params, reserved, 49, 7);

GROWS(alnplug_ksw2_job, 64);
FIELD(alnplug_ksw2_job, query, 0, 16);
FIELD(alnplug_ksw2_job, target, 16, 16);
FIELD(alnplug_ksw2_job, flags, 32, 4);
FIELD(alnplug_ksw2_job, band, 36, 4);
FIELD(alnplug_ksw2_job, zdrop, 40, 4);
FIELD(alnplug_ksw2_job, end_bonus, 44, 4);
FIELD(alnplug_ksw2_job, donors, 48, 8);
FIELD(alnplug_ksw2_job, acceptors, 56, 8);

GROWS(alnplug_ksw2_hit, 48);
FIELD(alnplug_ksw2_hit, status, 0, 4);
FIELD(alnplug_ksw2_hit, cigar_count, 4, 4);
FIELD(alnplug_ksw2_hit, cigar, 8, 8);
FIELD(alnplug_ksw2_hit, score, 16, 4);
FIELD(alnplug_ksw2_hit, best_score, 20, 4);
FIELD(alnplug_ksw2_hit, best_query, 24, 4);
FIELD(alnplug_ksw2_hit, best_target, 28, 4);
FIELD(alnplug_ksw2_hit, full_score, 32, 4);
FIELD(alnplug_ksw2_hit, full_target, 36, 4);
FIELD(alnplug_ksw2_hit, is_dropped, 40, 4);
FIELD(alnplug_ksw2_hit, is_full, 44, 4);

GROWS(alnplug_bwa_params, 56);
FIELD(alnplug_bwa_params, size, 0, 4);
FIELD(alnplug_bwa_params, flags, 4, 4);
FIELD(alnplug_bwa_params, deletion, 8, 8);
FIELD(alnplug_bwa_params, insertion, 16, 8);
FIELD(alnplug_bwa_params, matrix, 24, 25);
FIELD(alnplug_bwa_params, reserved, 49, 7);

GROWS(alnplug_bwa_job, 56);
FIELD(alnplug_bwa_job, query, 0, 16);
FIELD(alnplug_bwa_job, target, 16, 16);
FIELD(alnplug_bwa_job, flags, 32, 4);
FIELD(alnplug_bwa_job, band, 36, 4);
FIELD(alnplug_bwa_job, initial_score, 40, 4);
FIELD(alnplug_bwa_job, end_bonus, 44, 4);
FIELD(alnplug_bwa_job, zdrop, 48, 4);
FIELD(alnplug_bwa_job, min_score, 52, 4);

GROWS(alnplug_bwa_hit, 56);
FIELD(alnplug_bwa_hit, status, 0, 4);
FIELD(alnplug_bwa_hit, cigar_count, 4, 4);
FIELD(alnplug_bwa_hit, cigar, 8, 8);
FIELD(alnplug_bwa_hit, score, 16, 4);
FIELD(alnplug_bwa_hit, query_end, 20, 4);
FIELD(alnplug_bwa_hit, target_end, 24, 4);
FIELD(alnplug_bwa_hit, full_score, 28, 4);
FIELD(alnplug_bwa_hit, full_target_end, 32, 4);
FIELD(alnplug_bwa_hit, widest_offset, 36, 4);
FIELD(alnplug_bwa_hit, query_begin, 40, 4);
FIELD(alnplug_bwa_hit, target_begin, 44, 4);
FIELD(alnplug_bwa_hit, second_score, 48, 4);
FIELD(alnplug_bwa_hit, second_target_end, 52, 4);

VALUE(ALNPLUG_OK, 0);
VALUE(ALNPLUG_BUSY, 1);
VALUE(ALNPLUG_PENDING, 2);
VALUE(ALNPLUG_IDLE, 3);
VALUE(ALNPLUG_INVALID, 4);
VALUE(ALNPLUG_UNSUPPORTED, 5);
VALUE(ALNPLUG_NO_DEVICE, 6);
VALUE(ALNPLUG_OUT_OF_MEMORY, 7);
VALUE(ALNPLUG_DEVICE_LOST, 8);
VALUE(ALNPLUG_NO_HIT, 9);
VALUE(ALNPLUG_TOO_LARGE, 10);
VALUE(ALNPLUG_OVERFLOW, 11);
VALUE(ALNPLUG_ASCII, 0);
VALUE(ALNPLUG_BYTES, 1);
VALUE(ALNPLUG_4BIT_LOW, 2);
VALUE(ALNPLUG_4BIT_HIGH, 3);
VALUE(ALNPLUG_2BIT_LOW, 4);
VALUE(ALNPLUG_2BIT_HIGH, 5);
VALUE(ALNPLUG_REVERSED, 1);
VALUE(ALNPLUG_COMPLEMENTED, 2);
VALUE(ALNPLUG_TWO_PIECE, 1);
VALUE(ALNPLUG_ALIGN, 1);
VALUE(ALNPLUG_SEARCH, 2);
VALUE(ALNPLUG_LOCAL, 0);
VALUE(ALNPLUG_GLOBAL, 1);
VALUE(ALNPLUG_SEMIGLOBAL, 2);
VALUE(ALNPLUG_EXTEND, 3);
VALUE(ALNPLUG_CIGAR, 1);
VALUE(ALNPLUG_FREE_QUERY_BEGIN, 2);
VALUE(ALNPLUG_FREE_QUERY_END, 4);
VALUE(ALNPLUG_FREE_TARGET_BEGIN, 8);
VALUE(ALNPLUG_FREE_TARGET_END, 16);
VALUE(ALNPLUG_BANDED, 1);
VALUE(ALNPLUG_MIN_SCORE, 2);
VALUE(ALNPLUG_FORWARD, 1);
VALUE(ALNPLUG_REVERSE, 2);
VALUE(ALNPLUG_HIT_REVERSE, 1);
VALUE(ALNPLUG_HIT_DROPPED, 2);
VALUE(ALNPLUG_HIT_FULL, 4);
VALUE(ALNPLUG_CIGAR_M, 0);
VALUE(ALNPLUG_CIGAR_I, 1);
VALUE(ALNPLUG_CIGAR_D, 2);
VALUE(ALNPLUG_HAS_LOCAL, 1);
VALUE(ALNPLUG_HAS_GLOBAL, 2);
VALUE(ALNPLUG_HAS_SEMIGLOBAL, 4);
VALUE(ALNPLUG_HAS_EXTEND, 8);
VALUE(ALNPLUG_HAS_FREE_ENDS, 16);
VALUE(ALNPLUG_HAS_CIGAR, 32);
VALUE(ALNPLUG_HAS_SEARCH, 64);
VALUE(ALNPLUG_HAS_BAND, 128);
VALUE(ALNPLUG_HAS_MIN_SCORE, 256);
VALUE(ALNPLUG_HAS_TWO_PIECE, 512);
VALUE(ALNPLUG_HAS_QUALITIES, 1024);
VALUE(ALNPLUG_HAS_MATRIX, 2048);
VALUE(ALNPLUG_HAS_CODED_POOLS, 4096);
VALUE(ALNPLUG_HAS_SEQUENCE_FLAGS, 8192);
VALUE(ALNPLUG_DEVICE_CPU, 0);
VALUE(ALNPLUG_DEVICE_GPU, 1);
VALUE(ALNPLUG_STAGE_PLAN, 0);
VALUE(ALNPLUG_STAGE_PACK, 1);
VALUE(ALNPLUG_STAGE_COPY_IN, 2);
VALUE(ALNPLUG_STAGE_SCORE, 3);
VALUE(ALNPLUG_STAGE_RANK, 4);
VALUE(ALNPLUG_STAGE_TRACE, 5);
VALUE(ALNPLUG_STAGE_COPY_OUT, 6);
VALUE(ALNPLUG_STAGE_DELIVER, 7);
VALUE(ALNPLUG_STAGE_ROOM, 16);
VALUE(ALNPLUG_NOTE, 0);
VALUE(ALNPLUG_WARNING, 1);
VALUE(ALNPLUG_NO_FALLBACK, 1);
VALUE(ALNPLUG_USE_OWN, 0);
VALUE(ALNPLUG_USE_HIT, 1);
VALUE(ALNPLUG_USE_BOTH, 2);
VALUE(ALNPLUG_KSW2_EXTZ2, 257);
VALUE(ALNPLUG_KSW2_EXTD2, 258);
VALUE(ALNPLUG_KSW2_EXTS2, 259);
VALUE(ALNPLUG_KSW2_WHOLE_MATRIX, 1);
VALUE(ALNPLUG_KSW2_SCORE_ONLY, 1);
VALUE(ALNPLUG_KSW2_RIGHT, 2);
VALUE(ALNPLUG_KSW2_APPROX_MAX, 8);
VALUE(ALNPLUG_KSW2_EXTEND, 64);
VALUE(ALNPLUG_KSW2_REVERSE_CIGAR, 128);
VALUE(ALNPLUG_CIGAR_N, 3);
VALUE(ALNPLUG_BWA_EXTEND2, 513);
VALUE(ALNPLUG_BWA_GLOBAL2, 514);
VALUE(ALNPLUG_BWA_ALIGN2, 515);
VALUE(ALNPLUG_BWA_CIGAR, 1);
VALUE(ALNPLUG_BWA_BYTES, 2);
VALUE(ALNPLUG_BWA_SECOND, 4);
VALUE(ALNPLUG_BWA_BEGINS, 8);
VALUE(ALNPLUG_SCORE_LIMIT, 536870912);
VALUE(ALNPLUG_ZDROP_INTERVAL, 32);
VALUE(ALNPLUG_ANY_TICKET, 0);
VALUE(ALNPLUG_FOREVER, -1);
VALUE(ALNPLUG_KSW2_NEVER, -1073741824);
