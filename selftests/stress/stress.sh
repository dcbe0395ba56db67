#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Races, interrupted work, bad input, privilege and limits. These run on any kernel.
. "$(dirname "$0")/setup.sh"

cases=(
	"${RACES[@]}"
	merged_or_not_the_lists_match_a_model
	lists_stay_apart_and_exact_without_memory_to_merge
	a_stale_index_gives_way_at_the_cap
	verdicts_stay_exact_if_the_filter_cannot_grow
	a_killed_loader_leaves_one_whole_list
	two_loads_of_one_list_never_mix
	namespaces_may_go_during_loads_dumps_and_watches
	an_open_dump_pins_the_module
	the_module_may_go_during_any_work
	a_rule_may_go_during_a_flood
	malformed_messages_are_refused_with_a_reason
	messages_with_flipped_bits_do_no_harm
	bad_text_in_sysfs_is_refused
	only_the_real_administrator_gets_in
	a_namespace_sees_nothing_of_another
	each_limit_is_reached_and_then_named
	the_memory_cap_is_named_and_leaves_a_way_out
)
[ "$PERCENT" -lt 100 ] || cases+=(ten_million_entries_load_rebuild_and_go)
run_cases "${cases[@]/#/stress }"
