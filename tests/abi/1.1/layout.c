/* Every offset, size and number that ABI 1.1 added. The headers of every later version must compile
 * this. */
#include "../1.0/layout.c" // NOLINT(bugprone-suspicious-include): 1.1 has all of 1.0

#include <alnplug/budget.h>
#include <alnplug/bwa_seed.h>
#include <alnplug/minimap2_chain.h>

GROWS(alnplug_index_table, 24);
FIELD(alnplug_index_table, head, 0, 8);
FIELD(alnplug_index_table, register_index, 8, 8);
FIELD(alnplug_index_table, drop_index, 16, 8);

GROWS(alnplug_budget, 16);
FIELD(alnplug_budget, head, 0, 8);
FIELD(alnplug_budget, enforce, 8, 8);

GROWS(alnplug_bwa_index, 88);
FIELD(alnplug_bwa_index, size, 0, 4);
FIELD(alnplug_bwa_index, threads, 4, 4);
FIELD(alnplug_bwa_index, primary, 8, 8);
FIELD(alnplug_bwa_index, totals, 16, 32);
FIELD(alnplug_bwa_index, bwt, 48, 8);
FIELD(alnplug_bwa_index, bwt_words, 56, 8);
FIELD(alnplug_bwa_index, samples, 64, 8);
FIELD(alnplug_bwa_index, sample_count, 72, 8);
FIELD(alnplug_bwa_index, sample_interval, 80, 4);
FIELD(alnplug_bwa_index, reserved, 84, 4);

GROWS(alnplug_bwa_seed_params, 40);
FIELD(alnplug_bwa_seed_params, size, 0, 4);
FIELD(alnplug_bwa_seed_params, flags, 4, 4);
FIELD(alnplug_bwa_seed_params, bwt, 8, 8);
FIELD(alnplug_bwa_seed_params, min_length, 16, 4);
FIELD(alnplug_bwa_seed_params, split_length, 20, 4);
FIELD(alnplug_bwa_seed_params, split_count, 24, 4);
FIELD(alnplug_bwa_seed_params, max_positions, 28, 4);
FIELD(alnplug_bwa_seed_params, rare_count, 32, 8);

GROWS(alnplug_bwa_seed_job, 16);
FIELD(alnplug_bwa_seed_job, read, 0, 16);

FIXED(alnplug_seed, 16);
FIELD(alnplug_seed, begin, 0, 4);
FIELD(alnplug_seed, end, 4, 4);
FIELD(alnplug_seed, count, 8, 8);

GROWS(alnplug_bwa_seed_hit, 32);
FIELD(alnplug_bwa_seed_hit, status, 0, 4);
FIELD(alnplug_bwa_seed_hit, seed_count, 4, 4);
FIELD(alnplug_bwa_seed_hit, seeds, 8, 8);
FIELD(alnplug_bwa_seed_hit, positions, 16, 8);
FIELD(alnplug_bwa_seed_hit, position_count, 24, 8);

FIXED(alnplug_minimizer_bucket, 40);
FIELD(alnplug_minimizer_bucket, states, 0, 8);
FIELD(alnplug_minimizer_bucket, keys, 8, 8);
FIELD(alnplug_minimizer_bucket, values, 16, 8);
FIELD(alnplug_minimizer_bucket, places, 24, 8);
FIELD(alnplug_minimizer_bucket, slot_count, 32, 4);
FIELD(alnplug_minimizer_bucket, place_count, 36, 4);

FIXED(alnplug_chain_target, 8);
FIELD(alnplug_chain_target, length, 0, 4);
FIELD(alnplug_chain_target, name_rank, 4, 4);

GROWS(alnplug_minimap2_index, 48);
FIELD(alnplug_minimap2_index, size, 0, 4);
FIELD(alnplug_minimap2_index, threads, 4, 4);
FIELD(alnplug_minimap2_index, flags, 8, 4);
FIELD(alnplug_minimap2_index, k, 12, 4);
FIELD(alnplug_minimap2_index, w, 16, 4);
FIELD(alnplug_minimap2_index, bucket_bits, 20, 4);
FIELD(alnplug_minimap2_index, buckets, 24, 8);
FIELD(alnplug_minimap2_index, targets, 32, 8);
FIELD(alnplug_minimap2_index, target_count, 40, 8);

FIXED(alnplug_anchor, 16);
FIELD(alnplug_anchor, target_position, 0, 4);
FIELD(alnplug_anchor, target, 4, 4);
FIELD(alnplug_anchor, read_position, 8, 4);
FIELD(alnplug_anchor, span, 12, 1);
FIELD(alnplug_anchor, flags, 13, 1);
FIELD(alnplug_anchor, reserved, 14, 2);

FIXED(alnplug_chain_pass, 24);
FIELD(alnplug_chain_pass, method, 0, 4);
FIELD(alnplug_chain_pass, target_reach, 4, 4);
FIELD(alnplug_chain_pass, read_reach, 8, 4);
FIELD(alnplug_chain_pass, inner_reach, 12, 4);
FIELD(alnplug_chain_pass, band, 16, 4);
FIELD(alnplug_chain_pass, max_candidates, 20, 4);

GROWS(alnplug_minimap2_chain_params, 112);
FIELD(alnplug_minimap2_chain_params, size, 0, 4);
FIELD(alnplug_minimap2_chain_params, flags, 4, 4);
FIELD(alnplug_minimap2_chain_params, buckets, 8, 8);
FIELD(alnplug_minimap2_chain_params, max_count, 16, 4);
FIELD(alnplug_minimap2_chain_params, max_share, 20, 4);
FIELD(alnplug_minimap2_chain_params, rescue_count, 24, 4);
FIELD(alnplug_minimap2_chain_params, rescue_spacing, 28, 4);
FIELD(alnplug_minimap2_chain_params, gap_cost, 32, 4);
FIELD(alnplug_minimap2_chain_params, skip_cost, 36, 4);
FIELD(alnplug_minimap2_chain_params, max_skip, 40, 4);
FIELD(alnplug_minimap2_chain_params, min_anchors, 44, 4);
FIELD(alnplug_minimap2_chain_params, min_score, 48, 4);
FIELD(alnplug_minimap2_chain_params, rejoin_length, 52, 4);
FIELD(alnplug_minimap2_chain_params, rejoin_share, 56, 4);
FIELD(alnplug_minimap2_chain_params, reserved, 60, 4);
FIELD(alnplug_minimap2_chain_params, passes, 64, 48);

GROWS(alnplug_minimap2_chain_job, 24);
FIELD(alnplug_minimap2_chain_job, read, 0, 16);
FIELD(alnplug_minimap2_chain_job, name_rank, 16, 4);
FIELD(alnplug_minimap2_chain_job, reserved, 20, 4);

FIXED(alnplug_chain, 8);
FIELD(alnplug_chain, anchor_count, 0, 4);
FIELD(alnplug_chain, score, 4, 4);

FIXED(alnplug_minimizer, 8);
FIELD(alnplug_minimizer, position, 0, 4);
FIELD(alnplug_minimizer, span, 4, 4);

GROWS(alnplug_minimap2_chain_hit, 48);
FIELD(alnplug_minimap2_chain_hit, status, 0, 4);
FIELD(alnplug_minimap2_chain_hit, chain_count, 4, 4);
FIELD(alnplug_minimap2_chain_hit, anchor_count, 8, 4);
FIELD(alnplug_minimap2_chain_hit, seed_count, 12, 4);
FIELD(alnplug_minimap2_chain_hit, chains, 16, 8);
FIELD(alnplug_minimap2_chain_hit, anchors, 24, 8);
FIELD(alnplug_minimap2_chain_hit, seeds, 32, 8);
FIELD(alnplug_minimap2_chain_hit, repeat_length, 40, 4);
FIELD(alnplug_minimap2_chain_hit, reserved, 44, 4);

VALUE(ALNPLUG_ADAPTER_ALWAYS, 1);
VALUE(ALNPLUG_ADAPTER_ON_DEVICE, 2);
VALUE(ALNPLUG_BWA_SEED_VERSION, 1);
VALUE(ALNPLUG_BWA_SEED, 769);
VALUE(ALNPLUG_MINIMAP2_CHAIN_VERSION, 1);
VALUE(ALNPLUG_INDEX_COMPRESSED, 1);
VALUE(ALNPLUG_ANCHOR_REVERSE, 2147483648);
VALUE(ALNPLUG_ANCHOR_TANDEM, 4);
VALUE(ALNPLUG_ANCHOR_SELF, 8);
VALUE(ALNPLUG_CHAIN_NONE, 0);
VALUE(ALNPLUG_CHAIN_SCAN, 1);
VALUE(ALNPLUG_CHAIN_SPLICED_SCAN, 2);
VALUE(ALNPLUG_CHAIN_RANGE, 3);
VALUE(ALNPLUG_MINIMAP2_CHAIN, 1025);
VALUE(ALNPLUG_CHAIN_NO_REVERSE, 1);
VALUE(ALNPLUG_CHAIN_NO_FORWARD, 2);
VALUE(ALNPLUG_CHAIN_NO_DIAGONAL, 4);
VALUE(ALNPLUG_CHAIN_NO_DUAL, 8);
