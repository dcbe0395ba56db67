#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Usage: convert.sh VERSION <docs/reference/NAME.md >NAME.8
#
# Makes a manual page with lowdown 1.0 or later. The Markdown keeps to what every viewer shows,
# which has no definition lists, so this makes them:
#
#   # NAME(8)          the title, on the first line
#   ## Section         a section
#   ### Subsection     a subsection
#   #### Term          a definition, up to the next heading
#   | Term | Text |    a definition; the last cell is its text
# shellcheck disable=SC2016 # Markdown's backquotes
set -euo pipefail

# A link keeps its text. One that leaves the reference also names its page.
flatten_links()
{
	sed -Ez 's/\[([^][]*)\]\(\.\.\/([^)#]*)[^)]*\)/\1 (\2)/g; s/\[([^][]*)\]\([^)]*\)/\1/g'
}

make_definitions()
{
	awk '
	/^```/ { in_code = !in_code }
	!in_code && /^#/ { indent = "" }
	!in_code && sub(/^## /, "") { print "# " toupper($0); next }
	!in_code && sub(/^### /, "") { print "## " $0; next }
	!in_code && sub(/^#### /, "") { print; getline; getline; print ":   " $0; indent = "    "; next }
	!in_code && /^\|/ {
		if (++row <= 2)
			next
		count = split(substr($0, 3, length($0) - 4), cells, / \| /)
		for (i = 1; i < count; i++)
			printf "%s%s", cells[i], i < count - 1 ? ", " : "\n"
		print ":   " cells[count] "\n"
		next
	}
	{ row = 0; print (NF ? indent : "") $0 }'
}

# A terminal has no typewriter font, so code is bold. What is to be typed has to be ASCII, and
# groff may otherwise curl its quotes and print its minus signs as hyphens.
polish_roff()
{
	sed -E "/^\\./!{ s/\\\\f(\\(C[RB]|\\[C[RB]?\\]|C)/\\\\fB/g; s/\\\\?-/\\\\-/g; s/'/\\\\(aq/g; }"
}

read -r _ title
name=${title%(*} section=${title#*(}
printf '.TH %s %s "" "bloomnf %s"\n.nr HY 0\n.nh\n.ds AD l\n.ad l\n' "${name^^}" "${section%)}" "$1"
flatten_links | make_definitions |
	lowdown -Tman --out-no-smarty --parse-no-{autolink,intraemph,metadata,super} | polish_roff
