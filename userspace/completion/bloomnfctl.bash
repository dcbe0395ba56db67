# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
#
# Completion for bloomnfctl. Commands, options and formats come from its own help.

# Only root may ask for the names; "sudo -n" could write to the log at every tab.
_bloomnfctl_lists()
{
	"$1" lists 2>/dev/null | awk 'NR > 1 { print $1 }'
}

_bloomnfctl_interfaces()
{
	local path

	for path in /sys/class/net/*/; do
		path=${path%/}
		echo "${path##*/}"
	done
}

# Prints the first word that is neither an option nor an option's value.
_bloomnfctl_command()
{
	local i word

	for ((i = 1; i < COMP_CWORD; i++)); do
		word=${COMP_WORDS[i]}
		case $word in
		--list | --timeout | --action | --mark | --interface | --format | --column | --set | \
			--log | --comment | --revert-after | --for | --widen4 | --widen6 | \
			--at | --since | --until | --history | --html | --on | --over | --max | \
			--where | --direction | --replies | --mode | --port | --fp-rate | --count | --duration)
			[ "${COMP_WORDS[++i]-}" != = ] || i=$((i + 1))
			;;
		-*) ;;
		*)
			echo "$word"
			return
			;;
		esac
	done
}

_bloomnfctl()
{
	local program=$1 current=$2 previous=$3 command words='' word

	# Bash makes three words of --list=name.
	[ "$previous" != = ] || previous=${COMP_WORDS[COMP_CWORD - 2]}
	[ "$current" != = ] || current=
	command=$(_bloomnfctl_command)
	COMPREPLY=()

	# An address has colons too, so it must stay out of what is matched.
	[[ $previous = --* ]] || previous=
	case $previous:${command:-help}:${current:0:1} in
	--list:*) words=$(_bloomnfctl_lists "$program") ;;
	--action:*) words='drop allow mark count' ;;
	--direction:*) words='in out both' ;;
	--mode:*) words='auto xdp ingress' ;;
	--replies:*) words='allow drop stateless' ;;
	--for:*) words=any ;;
	--widen4:*) words='24 no' ;;
	--widen6:*) words='48 56 64 no' ;;
	--log:*) words='yes no' ;;
	--port:*) words='any tcp/ udp/ sctp/' ;;
	--on:*) words='tcp/ udp/ sctp/' ;;
	--interface:*) words="any $(_bloomnfctl_interfaces)" ;;
	--format:*) words=$("$program" load --help 2>/dev/null | sed -n 's/^Formats://p') ;;
	--at:* | --since:* | --until:*) words='today yesterday' ;;
	--history:* | --html:*) compopt -o default 2>/dev/null ;;
	--comment:* | --revert-after:* | --over:* | --max:*) ;;
	--timeout:* | --mark:* | --column:* | --set:* | --where:* | --fp-rate:* | --count:* | --duration:*) ;;
	*:-)
		words=$("$program" ${command:+"$command"} --help 2>/dev/null |
			awk '/^  --/ { print $1 }')
		;;
	*:help:*) words=$("$program" --help 2>/dev/null | awk '/^  [a-z]/ { print $1 }') ;;
	*:show:* | *:set:* | *:autoban:* | *:flush:* | *:destroy:* | *:zero:* | *:confirm:*)
		words=$(_bloomnfctl_lists "$program")
		;;
	*:attach:* | *:detach:*) words=$(_bloomnfctl_interfaces) ;;
	*:load:* | *:parse:* | *:save:* | *:restore:*) compopt -o default 2>/dev/null ;;
	esac

	# Not "compgen -W", which would expand what is in an interface's name.
	while read -r word; do
		[[ -z $word || $word != "$current"* ]] || COMPREPLY+=("$word")
	done <<<"${words// /$'\n'}"
}

complete -F _bloomnfctl bloomnfctl
