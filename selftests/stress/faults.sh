#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Fault injection, which only the debug kernel has.
. "$(dirname "$0")/setup.sh"

run_cases 'stress every_allocation_may_fail' 'stress a_ban_without_memory_is_refused_and_made_later'
