// SPDX-License-Identifier: GPL-2.0
/* Which addresses are public. */
#include <string.h>

#include "lib/addrset.h"
#include "lib/util.h"

/* The ranges for documentation are not here: examples and trials use them to
 * stand for public ones, and blocking them cuts nobody off.
 */
static const char *const not_public[] = {
	"0.0.0.0/8", /* this network */
	"10.0.0.0/8", /* private */
	"100.64.0.0/10", /* shared by a carrier's customers */
	"127.0.0.0/8", /* loopback */
	"169.254.0.0/16", /* link-local */
	"172.16.0.0/12", /* private */
	"192.0.0.0/24", /* protocol assignments, such as DS-Lite */
	"192.168.0.0/16", /* private */
	"198.18.0.0/15", /* test beds */
	"224.0.0.0/3", /* multicast, reserved, broadcast */
	"::/3", /* these three are all but 2000::/3, global unicast */
	"4000::/2",	  "8000::/1",
};

int addrset_add_private(struct addrset *set)
{
	struct range range;
	int err = 0;

	for (size_t i = 0; !err && i < ARRAY_SIZE(not_public); i++) {
		range_parse(not_public[i], strlen(not_public[i]), &range);
		err = addrset_add(set, &range);
	}
	return err ?: addrset_normalise(set);
}

int addrset_invert(struct addrset *set)
{
	int err = addrset_add_private(set);
	struct addrset rest = { 0 };

	for (enum family family = IPV4; !err && family < NR_FAMILIES; family++) {
		struct range all = range_from_prefix(family, (struct u128){ 0, 0 }, 0);

		err = addrset_add(&rest, &all);
	}
	err = err ?: addrset_subtract(&rest, set);
	addrset_free(set);
	*set = rest;
	return err;
}
