#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Holds this version to each release: that release's client must see all that it saw then.
# $BUILDS has a directory for this version ("current"), and one for each release that git has.
. "$TOP/selftests/harness/guest.sh"

COMPAT=$TOP/selftests/compat
PATH=/usr/sbin:$PATH

# try COMMAND...
try()
{
	run "$@"
	: >.err
	echo "$*: exit $status"
}

# ctl ARGUMENT...
# Also prints the output that is stable.
ctl()
{
	local command="bloomnfctl${*:+ $*}" line number=0

	try bloomnfctl "$@"
	[ "$out" ] || return 0
	while read -r line; do
		case $command in
		*--json*) echo "{\"command\": \"$command\", \"output\": $line}" >>json ;;
		*--prometheus) [[ $line = '# HELP'* ]] || echo "$command: ${line% [0-9]*}" ;;
		*' parse '* | *' show '*) echo "$command: line $((++number)) is $line" ;;
		esac
	done <<<"$out"
	[ $number = 0 ] || echo "$command: $number lines"
}

# write FILE TEXT
write()
{
	local error

	error=$( (echo "$2" >"$SYSFS/$1") 2>&1) || true
	echo "sysfs: writing $2 to $1 gives '${error##*: }'"
}

# use_builds TOOLS MODULE
use_builds()
{
	rm -rf /etc/bloomnf /var/lib/bloomnf
	cp -R "$BUILDS/$1"/{etc,usr} /
	BLOOMNF_KO=$BUILDS/$2/bloomnf.ko reload_module
}

# is_seen PROMISES
is_seen()
{
	holds "$(wc -l <"$1") > 100"
	! grep -vxFf seen "$1" || fail "these promises are broken"
}

# promises_hold_of RELEASE tools BUILD module BUILD
promises_hold_of()
{
	use_builds "$3" "$5"
	cp "$COMPAT/$1"/version-* .
	: >json
	# shellcheck source=/dev/null
	. "$COMPAT/$1/client.sh"
	client >seen
	jq -rf "$COMPAT/flatten.jq" json >>seen
	[ ! -d /run/share ] || cp seen "/run/share/$1-$3-$5"
	is_seen "$COMPAT/$1/promises"
}

netlink_numbers_stay_those_of()
{
	/usr/bin/python3 -B "$COMPAT/netlink.py" "$KSRC" "$TOP/kmod/uapi/bloomnf.yaml" >seen
	is_seen "$COMPAT/$1/netlink"
}

# state_survives_going from BUILD to BUILD
state_survives_going()
{
	use_builds "$2" "$2"
	bloomnfctl restore "$COMPAT/0.1.0/version-1.state"
	bloomnfctl save before
	use_builds "$4" "$4"
	bloomnfctl restore before
	bloomnfctl save after
	sed -Ei '/^saved /d; s/^(age-ms|added [^ ]+) [0-9]+$/\1 TIME/' before after
	diff before after
	drops 10.0.0.1
}

new_options_are_refused_by_name_by_the_module_of()
{
	local option

	use_builds current "$1"
	for option in --port=tcp/22 --replies=allow --direction=out '--interface=ppp*' --log=yes \
		--comment=why --revert-after=1m; do
		refuses "too old for .*${option%=*}" bloomnfctl add "$option" 10.0.0.1
	done
	refuses 'too old for --port' bloomnfctl add --dry-run --port tcp/22 10.0.0.1
	refuses 'too old for attach' bloomnfctl attach wan0
	refuses 'too old for top' bloomnfctl top
	refuses 'too old for zero' bloomnfctl zero
	refuses 'too old for watching an address' bloomnfctl watch 10.0.0.1
	bloomnfctl detach --all
	refuses 'too old for a query with --port' bloomnfctl query --port tcp/22 10.0.0.1
	refuses 'too old for --direction' bloomnfctl allow --direction in 10.0.0.1
	stat_is lists 0
	bloomnfctl add --action drop --port any --replies drop --direction in --log no 10.0.0.1
	drops 10.0.0.1
}

cases=()
for release in "$COMPAT"/*/; do
	release=$(basename "$release")
	cases+=("netlink_numbers_stay_those_of $release"
		"promises_hold_of $release tools current module current")
	[ ! -d "$BUILDS/$release" ] || cases+=(
		"promises_hold_of $release tools "{"$release module current","current module $release"}
		"state_survives_going from "{"$release to current","current to $release"})
done
[ ! -d "$BUILDS/0.1.0" ] || cases+=('new_options_are_refused_by_name_by_the_module_of 0.1.0')
run_cases "${cases[@]}"
