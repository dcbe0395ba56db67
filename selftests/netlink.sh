#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# The module as the kernel's own client sees it, from the spec alone.
# shellcheck source=selftests/lib.sh
. "$(dirname "$0")/lib.sh"

# with_ynl <PROGRAM
# Python starts slowly here, so many requests share one process, in which "do" sends one.
with_ynl()
{
	PYTHONPATH=$KSRC/tools/net/ynl /usr/bin/python3 -c "
from lib import NlError, YnlFamily
do = YnlFamily('$TOP/kmod/uapi/bloomnf.yaml', '').do
$(cat)"
}

ynl_adds_queries_and_reads_statistics()
{
	succeeds ynl --do add --json '{"list": "by-ynl", "entry": [{"address": "0a000005"},
		{"address": "20010db8000000000000000000000000", "prefix-len": 32, "timeout-ms": 3600000}]}'
	json '.created and .changed == 2 and .action == "drop"'
	drops 10.0.0.5 2001:db8:1::1
	passes 10.0.0.6

	succeeds ynl --do query --json '{"address": "0a000005"}'
	json '.blocked and .answer == "maybe" and .match[0].list == "by-ynl"'
	succeeds ynl --do stats
	json '.entries == 2 and .dropped == 2 and ."fp-target-ppm" == 10000'
}

ynl_loads_a_list()
{
	with_ynl <<'END'
load = do("load-begin", {"list": "feed", "hosts4": 1, "spans4": 1})
do("load-data", {**load, "ranges4": "0a0000010a000001" "0a0000030a000009"})
assert do("load-commit", load)["created"]
assert do("del", {"entry": [{"address": "0a000005"}]})["cut"] == ["feed"]
END
	drops 10.0.0.{1,3,4,6,9}
	passes 10.0.0.{2,5,10}
}

the_kernel_validates_list_names()
{
	with_ynl <<'END'
for name in "", "-a", ".a", "a b", 'a"b', "a\\b", "a\nb", "a/b", "a{b", "a\x1b", "a" * 64:
    for request in "add", "list-set", "load-begin":
        entries = {"entry": [{"address": "0a000005"}]} if request == "add" else {}
        try:
            do(request, {"list": name, **entries})
        except NlError as error:
            assert error.nl_msg.extack, f"{request} gave no reason for {name!r}"
        else:
            raise SystemExit(f"{request} accepted {name!r}")
do("list-set", {"list": "0aZ_.-" + "x" * 57})
END
	stat_is lists 1
	passes 10.0.0.5
}

# The cursor is the number of samples ever taken, and reading it asks for 16 more.
nothing_is_sampled_unless_somebody_watches()
{
	bloomnfctl add 10.0.0.1
	drops -n 1000 10.0.0.1
	with_ynl <<'END'
from subprocess import check_call
assert do("watch", {})["cursor"] == 0
check_call(["traffic", "-n", "1000", "10.0.0.1"])
reply = do("watch", {"cursor": 0})
assert (reply["cursor"], len(reply["sample"]), reply["dropped"]) == (16, 16, 2000), reply
END
}

run_cases ynl_adds_queries_and_reads_statistics ynl_loads_a_list the_kernel_validates_list_names \
	nothing_is_sampled_unless_somebody_watches
