/* SPDX-License-Identifier: GPL-2.0 */
/* Forecasts, as text and as JSON. */
#ifndef BLOOMNF_FORECAST_H
#define BLOOMNF_FORECAST_H

#include "change/load.h"
#include "change/preview/difference.h"

/* What a change would do to several lists: only those that would differ. */
struct differences {
	struct difference *at;
	size_t count;
};

/* Takes @difference over. */
void differences_add(struct differences *differences, struct difference *difference);
void differences_free(struct differences *differences);

/* The rules that the module would apply to the policy, if it were asked. */
int check_policy(const char *list, const struct bloomnf_policy *policy);

/* Keys of the open object. @load may be NULL. */
void json_difference(const struct difference *difference, const struct load *load);
void json_differences(const struct differences *differences);
void json_verdict(const struct objections *objections, bool refused, bool differs);

void print_difference(const struct difference *difference, const struct load *load,
		      const struct objections *objections);
void print_differences(const struct differences *differences);

#endif
