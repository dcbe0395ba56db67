/* SPDX-License-Identifier: GPL-2.0 */
/* A row for each format. X(name) stands for name_format. */
#ifndef BLOOMNF_FORMAT_TABLE_H
#define BLOOMNF_FORMAT_TABLE_H

/* The first to recognise a document, a line or an object reads it. */
#define FORMATS(X)         \
	/* Documents */    \
	X(mmdb)            \
	X(json)            \
	X(rss)             \
	X(ipset_xml)       \
	X(firewalld_xml)   \
	X(rir)             \
	X(ranges)          \
	X(dshield)         \
	X(emule)           \
	X(p2p)             \
	X(text)            \
	X(table)           \
	X(any)             \
	/* Languages */    \
	X(nft)             \
	X(routeros)        \
	X(ipset)           \
	X(iptables)        \
	X(iptables_list)   \
	X(ufw)             \
	X(firewalld)       \
	X(csf)             \
	X(apache)          \
	X(nginx)           \
	X(pf)              \
	X(ipfw)            \
	X(snort)           \
	X(route)           \
	X(cisco)           \
	X(netsh)           \
	X(iis)             \
	X(hosts_deny)      \
	X(postfix)         \
	X(rbldnsd)         \
	X(tor)             \
	X(fail2ban)        \
	X(netfilter_log)   \
	/* JSON objects */ \
	X(crowdsec)        \
	X(stix)            \
	X(misp)            \
	X(ipset_json)

#endif
