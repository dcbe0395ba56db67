# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154,SC2034 # shares its variables with bloomnf-feeds
#
# Reads a feed's file, as data: nothing in it is ever expanded or run.

MIN_INTERVAL=300
NAME_PATTERN='^[A-Za-z0-9][A-Za-z0-9_.-]{0,62}$'
# Without quotes and backslashes, a URL is safe in curl's configuration syntax.
URL_PATTERN='^https?://[^[:space:][:cntrl:]"\\]+$'

check_name()
{
	[[ $1 =~ $NAME_PATTERN ]] || die "${where:+$where: }'$1' is no name; use up to 63" \
		"letters, digits and _.- and begin with a letter or a digit"
}

# require KEY VALUE PATTERN DESCRIPTION
require()
{
	[[ $2 =~ $3 ]] || die "$where: $1 must be $4"
}

# Prints a number such as 6h or 64M in seconds or bytes.
scaled()
{
	local -A units=([m]=60 [h]=3600 [d]=86400 [w]=604800
		[K]=$((1 << 10)) [M]=$((1 << 20)) [G]=$((1 << 30)))
	local number=${1%?} unit=${units[${1: -1}]}

	echo $((number * unit))
}

set_key()
{
	local key=$1 value=$2

	case $key in
	version) [ "$value" = 1 ] || die "$where: only version 1 is known; upgrade bloomnf" ;;
	url) require url "$value" "$URL_PATTERN" "http:// or https://, without spaces or quotes" ;;
	list) check_name "$value" ;;
	interval)
		require interval "$value" '^[1-9][0-9]{0,5}[mhdw]$' "like 30m, 6h, 1d or 1w"
		value=$(scaled "$value")
		((value >= MIN_INTERVAL)) || die "$where: interval must be at least 5m"
		;;
	max-size)
		require max-size "$value" '^[1-9][0-9]{0,5}[KMG]$' "like 500K, 64M or 1G"
		value=$(scaled "$value")
		;;
	action) require action "$value" '^(drop|allow|mark|count)$' "drop, allow, mark or count" ;;
	family) require family "$value" '^(ipv4|ipv6|both)$' "ipv4, ipv6 or both" ;;
	mark) require mark "$value" '^(0x[0-9A-Fa-f]+|[0-9]+)$' "a number" ;;
	skip-private | invert | strict) require "$key" "$value" '^(yes|no)$' "yes or no" ;;
	direction) require direction "$value" '^(in|out|both)$' "in, out or both" ;;
	replies) require replies "$value" '^(allow|drop)$' "allow or drop" ;;
	port)
		value=${value//, /,}
		require port "$value" '^(any|([A-Za-z,]+/[A-Za-z0-9,:-]+[[:space:]]*)+)$' \
			"like 'tcp/22,80 udp/53', with no quotes or comment"
		;;
	interface)
		require interface "$value" "^[^#,\"']+$" "names with spaces between, and no quotes or comment"
		;;
	format | column | set) ;;
	force) die "$where: a feed cannot force; remove this line" ;;
	*) die "$where: unknown key '$key'; see bloomnf-feeds(8)" ;;
	esac
	[ ! "${feed[$key]-}" ] || die "$where: $key is given twice"
	feed+=(["$key"]=$value)
}

set_defaults()
{
	: "${feed[list]:=$name}" "${feed[interval]:=86400}" "${feed[max-size]:=$((128 << 20))}"
	: "${feed[skip-private]:=yes}" "${feed[interface]:=any}" "${feed[family]:=both}"
	[ "${feed[list]}" != allow ] || : "${feed[action]:=allow}"
	[ "${feed[action]-}" != allow ] || : "${feed[direction]:=both}"
	: "${feed[action]:=drop}" "${feed[direction]:=in}" "${feed[replies]:=drop}" "${feed[port]:=any}"
}

make_options()
{
	local key values

	parse_options=()
	for key in skip-private invert strict; do
		[ "${feed[$key]-}" != yes ] || parse_options+=("--$key")
	done
	for key in format column set; do
		[ ! "${feed[$key]-}" ] || parse_options+=("--$key=${feed[$key]}")
	done

	# The whole policy every time, so that removing a line takes effect too.
	load_options=("--action=${feed[action]}" ${feed[mark]:+"--mark=${feed[mark]}"})
	for key in direction replies port interface; do
		read -ra values <<<"${feed[$key]}"
		load_options+=("${values[@]/#/--$key=}")
	done
}

# read_feed FILE
# Fills feed, parse_options and load_options.
read_feed()
{
	local file=$1 line number=0 where
	local setting='^[[:space:]]*([A-Za-z_-]+)[[:space:]]*=[[:space:]]*(.*[^[:space:]])[[:space:]]*$'

	[ -f "$file" ] || die "there is no $file; see 'bloomnf-feeds status'"
	feed=()
	while IFS= read -r line || [ "$line" ]; do
		where=$file:$((++number))
		line=${line#$'\xef\xbb\xbf'}
		[[ ! $line =~ ^[[:space:]]*(#|$) ]] || continue
		[[ $line =~ $setting ]] || die "$where: expected 'key = value'"
		set_key "${BASH_REMATCH[1]}" "${BASH_REMATCH[2]}"
	done <"$file"

	[ "${feed[url]-}" ] || die "$file: there is no 'url = ...'"
	[ "${feed[action]-}" != mark ] || [ "${feed[mark]-}" ] ||
		die "$file: 'action = mark' needs 'mark = NUMBER'"
	[ "${feed[invert]-}" != yes ] || [ "${feed[family]-}" ] ||
		die "$file: 'invert = yes' needs 'family = ipv4', 'ipv6' or 'both': the inverse of" \
			"an IPv4 list holds all of IPv6"
	set_defaults
	make_options
}
