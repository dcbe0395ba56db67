# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
#
# What the suites of this directory share, in the guest.
. "$TOP/selftests/harness/guest.sh"

# shellcheck disable=SC2034 # the suites use it
RACES=(
	no_verdict_is_wrong_while_lists_change
	no_verdict_is_wrong_while_sources_move_between_lists
	add_and_del_take_effect_at_once_during_rebuilds
	no_verdict_is_wrong_when_cpus_count_one_source
)

# A grace period that ends as early as it may is the harder test, and the faster one.
echo 1 >/sys/kernel/rcu_expedited

# Runs a case of the program in check/.
stress()
{
	local start=$SECONDS

	command check "$1"
	note "$((SECONDS - start)) s"
}
