# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154,SC2034 # shares its variables with bloomnf-feeds
#
# Turns a URL into $work/list. curl and the parser handle what a stranger sent, so
# they run without privilege, and what they give back is checked before it is used.

MAX_REDIRECTS=5
MAX_SECONDS=300
MAX_LIST_BYTES=$((1 << 30))
DEFAULT_HOLD=3600
MAX_HOLD=$((7 * 86400))

# Sets uid and gid. A system without systemd-sysusers has no _bloomnf.
find_user()
{
	local entry

	entry=$(getent passwd _bloomnf || getent passwd nobody) ||
		die "there is no user to download as; add the system user _bloomnf"
	IFS=: read -r _ _ uid gid _ <<<"$entry"
}

# unprivileged MAX_FILE_BYTES COMMAND...
unprivileged()
{
	prlimit --fsize="$1" --core=0 \
		setpriv --reuid="$uid" --regid="$gid" --clear-groups --inh-caps=-all --no-new-privs \
		timeout --foreground -k 5 $((MAX_SECONDS + 10)) "${@:2}"
}

# Passes on what an unprivileged program said, as harmless text.
relay_messages()
{
	[ -s "$work/messages" ] || return 0
	head -c 4096 "$work/messages" | tr -c '[:print:]\n' '?' | sed "s/^/$name: /" >&2
}

# Prints a header of the last response, if it is plain enough to be sent back.
header()
{
	sed -En "s/^$1:[ \t]*([ -~]{1,200})\r?\$/\1/I; T; p; q" "$work/headers"
}

# request URL
# Sets http_status and location. The URL may hold a key, so it stays out of ps.
request()
{
	local options=() status=0

	[ ! "${state[etag]}" ] || options+=(--header "If-None-Match: ${state[etag]}")
	[ ! "${state[modified]}" ] || options+=(--header "If-Modified-Since: ${state[modified]}")
	# A write past the limit must fail rather than kill curl; the size tells of it.
	(
		trap '' XFSZ
		unprivileged $((feed[max-size] + 1)) curl --disable --config - --globoff \
			--silent --show-error --proto '=http,https' --compressed \
			--connect-timeout 30 --max-time $MAX_SECONDS --speed-time 60 \
			--max-filesize "${feed[max-size]}" --user-agent bloomnf-feeds \
			--dump-header "$work/headers" --suppress-connect-headers \
			--output "$work/body" \
			--write-out '%{http_code} %{redirect_url}\n' "${options[@]}"
	) <<<"url = \"$1\"" >"$work/result" 2>"$work/messages" || status=$?

	if [ $status = 63 ] || (($(stat -c %s "$work/body") > feed[max-size])); then
		die "the download is over ${feed[max-size]} bytes; raise max-size if that is right"
	fi
	relay_messages
	[ $status = 0 ] || die "the download failed; the old list stays"
	read -r http_status location <"$work/result"
}

# Retry-After is a number of seconds, or a date.
hold_seconds()
{
	local value seconds=$DEFAULT_HOLD

	value=$(header retry-after)
	if [[ $value =~ ^[0-9]{1,15}$ ]]; then
		seconds=$((10#$value))
	elif [[ $value = *' GMT' ]] && value=$(date -d "$value" +%s 2>/dev/null); then
		seconds=$((value - EPOCHSECONDS))
	fi
	echo $((seconds < 0 ? 0 : seconds > MAX_HOLD ? MAX_HOLD : seconds))
}

check_status()
{
	case $http_status in
	200) return ;;
	304) [ ! "${state[etag]}${state[modified]}" ] || return 0 ;;
	429 | 503)
		if [ "$http_status" = 429 ] || [ "$(header retry-after)" ]; then
			state+=([attempted]=$EPOCHSECONDS [hold]=$(hold_seconds))
			die "the server answered $http_status; the old list stays, and there will be" \
				"no request before $(time_after "${state[hold]}")"
		fi
		;;
	esac
	die "the server answered $http_status; the old list stays. Check the feed's url"
}

# Leaves http_status at 304, or at 200 with the file in $work/body.
# curl's own --location could not forbid http -> https -> http and allow http -> http.
download()
{
	local url=${feed[url]} hops

	find_user
	# The user may write to these two files, but cannot replace them with links.
	chmod 711 "$work" && install -m 660 -g "$gid" /dev/null "$work/headers" &&
		install -m 660 -g "$gid" /dev/null "$work/body" || exit 2

	for ((hops = 0; hops <= MAX_REDIRECTS; hops++)); do
		: >"$work/body"
		request "$url"
		if [[ ! $http_status =~ ^30[12378]$ ]]; then
			check_status
			return
		fi
		[[ $location =~ $URL_PATTERN ]] || die "refusing a redirect to other than http or https"
		[[ $url = http:* || $location = https:* ]] ||
			die "refusing a redirect from https to http; the old list stays"
		url=$location
	done
	die "more than $MAX_REDIRECTS redirects; the old list stays. Check the feed's url"
}

keep_family()
{
	case ${feed[family]} in
	ipv4) sed /:/d ;;
	ipv6) sed -n /:/p ;;
	both) cat ;;
	esac
}

# The parser warns of a family that --invert fills whole, even if keep_family drops it.
drop_idle_warning()
{
	case ${feed[family]} in
	ipv4) sed -i '/hold no IPv6 address/d' "$work/messages" ;;
	ipv6) sed -i '/hold no IPv4 address/d' "$work/messages" ;;
	esac
}

parse_download()
{
	local status=0

	# Through a pipe, so that the parser never holds the file that root will read.
	(cd "$work" && unprivileged $MAX_LIST_BYTES bloomnfctl parse "${parse_options[@]}" body) \
		</dev/null 2>"$work/messages" |
		head -c $MAX_LIST_BYTES >"$work/parsed" || status=$?
	drop_idle_warning
	relay_messages
	[ $status = 0 ] || die "the download was refused; the old list stays"
	! grep -aq '/0 stands beside other entries' "$work/messages" ||
		die "the download lists every address; the old list stays"
	(($(stat -c %s "$work/parsed") < MAX_LIST_BYTES)) || die "the list is too long"
	keep_family <"$work/parsed" >"$work/list" || exit 2
	[ -s "$work/list" ] || die "no address is left; check 'family' and 'skip-private'"
	grep -aqvxE '[0-9a-f.:/]+' "$work/list"
	[ $? = 1 ] || die "the parser gave something other than addresses; the old list stays"
}
