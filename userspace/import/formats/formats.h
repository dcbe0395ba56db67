/* SPDX-License-Identifier: GPL-2.0 */
/* All formats. X(name) stands for name_format. Of those that fit a document, the first is taken. */
#ifndef BLOOMNF_IMPORT_FORMATS_H
#define BLOOMNF_IMPORT_FORMATS_H

#include "import/parser/format.h"

#define DOCUMENT_FORMATS(X) \
	X(mmdb)             \
	X(crowdsec)         \
	X(stix)             \
	X(misp)             \
	X(ipset_json)       \
	X(json)             \
	X(rss)              \
	X(ipset_xml)        \
	X(firewalld_xml)    \
	X(rir)              \
	X(ranges)           \
	X(dshield)          \
	X(emule)            \
	X(p2p)

/* Of these, the one with the most statements is taken. */
#define LANGUAGES(X)     \
	X(tor)           \
	X(rbldnsd)       \
	X(nft)           \
	X(routeros)      \
	X(iptables)      \
	X(ipset)         \
	X(iptables_list) \
	X(ufw)           \
	X(firewalld)     \
	X(csf)           \
	X(apache)        \
	X(nginx)         \
	X(pf)            \
	X(ipfw)          \
	X(snort)         \
	X(cisco)         \
	X(route)         \
	X(bird)          \
	X(netsh)         \
	X(iis)           \
	X(hosts_deny)    \
	X(postfix)       \
	X(fail2ban)      \
	X(netfilter_log)

#define GENERAL_FORMATS(X) \
	X(table)           \
	X(list)            \
	X(any)

#endif
