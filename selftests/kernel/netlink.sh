#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# The module as the kernel's own client sees it, from the spec alone.
. "$(dirname "$0")/../harness/guest.sh"

# with_ynl <PROGRAM
# Python starts slowly here, so many requests share one process, as "do" and "dump".
with_ynl()
{
	PYTHONPATH=$KSRC/tools/net/ynl /usr/bin/python3 -c "
from lib import NlError, YnlFamily
family = YnlFamily('$TOP/kmod/uapi/bloomnf.yaml', '')
do, dump = family.do, family.dump
$(cat)"
}

ynl_adds_queries_and_reads_statistics()
{
	succeeds ynl --do add --json '{"list": "by-ynl", "comment": "why",
		"entry": [{"address": "0a000005"},
		{"address": "20010db8000000000000000000000000", "prefix-len": 32,
		 "timeout-ms": 3600000}]}'
	json '.created and .changed == 2 and .action == "drop"'
	drops 10.0.0.5 2001:db8:1::1
	passes 10.0.0.6

	succeeds ynl --do query --json '{"address": "0a000005"}'
	json '.blocked and .answer == "maybe" and .match[0].list == "by-ynl"' \
		'.match[0].entry[0] | .comment == "why" and .packets == 1'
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

dumps_are_narrowed_exactly_or_not_at_all()
{
	bloomnfctl add 10.0.0.0/{8,16,24} 10.0.0.255 10.0.1.0/{24,25} 10.0.1.255 10.0.2.0 a00:100::/24
	with_ynl <<'END'
within = {"address": "0a000100", "prefix-len": 24}
shown = [f"{entry['address'].hex()}/{entry['prefix-len']}"
         for reply in dump("list-show", {"list": "manual", "within": within})
         for entry in reply.get("entry", [])]
assert shown == ["0a000000/8", "0a000000/16", "0a000100/24", "0a000100/25", "0a0001ff/32"], shown
try:
    dump("list-get", {"list": "manual"})
except NlError as error:
    assert error.nl_msg.error == -22, error
else:
    raise SystemExit("the dump of all lists ignored a name")
END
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

a_staged_batch_is_taken_once_and_only_by_add_and_del()
{
	with_ynl <<'END'
def entries(*hosts):
    return {"entry": [{"address": f"0a0000{host:02x}"} for host in hosts]}

def batch(size, *hosts):
    load = do("batch-begin", {"added": size})
    do("load-data", {**load, **entries(*hosts)})
    return load

def refuses(words, request, attributes):
    try:
        do(request, attributes)
    except NlError as error:
        assert words in error.nl_msg.extack["msg"], error
    else:
        raise SystemExit(f"{request} accepted {attributes}")

load = batch(3, 1, 2)
assert do("add", {**load, **entries(3)})["changed"] == 3
refuses("no open load", "add", load)
assert do("del", batch(1, 2))["changed"] == 1
refuses("announced", "add", {**batch(1, 4), **entries(5)})
refuses("announced", "load-data", {**batch(1, 4), **entries(5)})
refuses("only add and del", "load-commit", batch(1, 4))
refuses("only add and del", "restore", {"staged": [batch(1, 4)["load-id"]]})
refuses("no batch", "add", do("load-begin", {"list": "feed"}))
refuses("from 1 to", "batch-begin", {"added": 100000001})
END
	drops 10.0.0.{1,3}
	passes 10.0.0.{2,4,5}
}

a_dump_since_a_revision_has_only_the_changes()
{
	lines 10.0.1.0/24 | bloomnfctl load --list manual -
	bloomnfctl add 10.0.0.{1,2}
	with_ynl <<'END'
def since(revision):
    replies = dump("list-show", {"list": "manual", "since": revision})
    return [key for key in ("same-loaded", "only-changes", "ranges4") if key in replies[0]] + [
        f"{key} {entry['address'][-1]}"
        for reply in replies for key in ("entry", "deleted") for entry in reply.get(key, [])]

first = do("stats", {})["revision"]
do("add", {"entry": [{"address": "0a000003"}]})
do("del", {"entry": [{"address": "0a000001"}]})
second = do("stats", {})["revision"]
do("add", {"entry": [{"address": "0a000004"}], "revert-ms": 3600000})
assert since(first) == ["same-loaded", "only-changes", "entry 3", "deleted 1"], since(first)
assert since(second) == ["same-loaded", "only-changes"], since(second)
do("confirm", {"list": "manual"})
assert since(second) == ["same-loaded", "only-changes", "entry 4"], since(second)

# The module has forgotten the first two changes by now.
assert since(first) == ["same-loaded", "entry 2", "entry 3", "entry 4"], since(first)
assert since(0) == ["ranges4", "entry 2", "entry 3", "entry 4"], since(0)
END
}

the_trail_tells_each_change_once()
{
	with_ynl <<'END'
import time

cursor = do("trail", {})["cursor"]

def take():
    global cursor
    records = []
    while "record" in (reply := do("trail", {})):
        assert reply["cursor"] == cursor + len(records), reply
        records += reply["record"]
    assert reply["cursor"] == cursor + len(records), reply
    cursor = reply["cursor"]
    return records

host = [{"address": "0a000005"}]
do("add", {"entry": [{**host[0], "timeout-ms": 60000}], "comment": "why"})
do("del", {"entry": host})
do("list-destroy", {"list": "manual"})
made, added, deleted, gone = take()
assert made["parts"] == {"policy"} and gone["parts"] == {"gone"}, (made, gone)
assert added["comment"] == "why" and added["author"] == "python3", added
assert 50000 < added["expiry-ms"] - added["time-ms"] <= 60000, added
assert deleted["list"] == "manual" and "deleted" in deleted, deleted

do("add", {"entry": host, "revert-ms": 1})
while dump("list-get", {}):
    time.sleep(0.1)
assert [record["author"] for record in take()] == ["python3"] * 2 + ["revert"] * 2
END
}

run_cases the_trail_tells_each_change_once \
	a_staged_batch_is_taken_once_and_only_by_add_and_del \
	a_dump_since_a_revision_has_only_the_changes \
	ynl_adds_queries_and_reads_statistics ynl_loads_a_list the_kernel_validates_list_names \
	dumps_are_narrowed_exactly_or_not_at_all nothing_is_sampled_unless_somebody_watches
