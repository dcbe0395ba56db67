// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>
#include <string.h>

#include "bloomnfctl/options.h"
#include "bloomnfctl/past/times.h"

const struct option_spec option_specs[NR_OPTIONS] = {
	[OPT_LIST] = { "list", "L", "the list in question" },
	[OPT_ON] = { "on", "SPEC", "count only packets to tcp/22, tcp/23,445 (repeatable)" },
	[OPT_OVER] = { "over", "N/T", "ban above N packets in T, as 10/1m; else one is enough" },
	[OPT_TIMEOUT] = { "timeout", "T", "expire after T: 600, 10m, 1h30m, 4w; -1 is for ever" },
	[OPT_MAX] = { "max", "N", "make no ban while the list has N entries; 100000 by default" },
	[OPT_OFF] = { "off", NULL, "remove the rule; its bans stay until they expire" },
	[OPT_COMMENT] = { "comment", "TEXT", "why, in up to 255 bytes; 'query' shows it" },
	POLICY_OPTION_SPECS,
	[OPT_FORMAT] = { "format", "F", "read the files as F, whatever they look like" },
	[OPT_COLUMN] = { "column", "C", "a table's address column: a heading, N or N-M" },
	[OPT_SET] = { "set", "NAME", "a set to take from a firewall's dump (repeatable)" },
	[OPT_WHERE] = { "where", "C=V", "only the rows whose column C is V, or V,V (repeatable)" },
	[OPT_IGNORE_CONDITIONS] = { "ignore-conditions", NULL,
				    "also take sources that a rule denies only in part" },
	[OPT_STRICT] = { "strict", NULL, "refuse a file in which anything is skipped" },
	[OPT_SKIP_PRIVATE] = { "skip-private", NULL, "leave out all that is not public space" },
	[OPT_INVERT] = { "invert", NULL, "take every public address that is not in the files" },
	[OPT_DRY_RUN] = { "dry-run", NULL, "only show what would change, and any objection" },
	[OPT_FORCE] = { "force", NULL, "go ahead even if a guard objects" },
	[OPT_REVERT_AFTER] = { "revert-after", "T",
			       "undo this after T, unless 'confirm' runs first" },
	[OPT_MODE] = { "mode", "M", "xdp, ingress, or auto for the best there is" },
	[OPT_RENEW] = { "renew", NULL, "give an attached interface that has returned its XDP" },
	[OPT_ALL] = { "all", NULL, "every interface" },
	[OPT_FP_RATE] = { "fp-rate", "P", "a new false-positive target, as 0.01 or 1%" },
	[OPT_COUNT] = { "count", "N", "show N packets or addresses at most" },
	[OPT_DURATION] = { "duration", "T", "end after T: 30, 5m" },
	[OPT_AT] = { "at", "TIME", "as it was then: '2026-03-03 14:00', yesterday, -2h, @SECONDS" },
	[OPT_SINCE] = { "since", "TIME", "from then on: '2026-03-03 14:00', yesterday, -7d" },
	[OPT_UNTIL] = { "until", "TIME", "up to then, and not up to now" },
	[OPT_HISTORY] = { "history", "FILE", "read this copy of a history, and not the service's" },
	[OPT_HTML] = { "html", "FILE", "write one page with charts; '-' is standard output" },
	[OPT_VERBOSE] = { "verbose", NULL,
			  "print more: every problem, or the Bloom filter's answer" },
	[OPT_JSON] = { "json", NULL, "print JSON" },
	[OPT_PROMETHEUS] = { "prometheus", NULL, "print Prometheus metrics, the lists' too" },
};

static const char *take_interface(const char *name, struct bloomnf_policy_change *policy)
{
	bool had_any = policy->set_interfaces && !policy->to.nr_interfaces;
	bool any = !strcmp(name, "any");

	if (any ? policy->to.nr_interfaces > 0 : had_any)
		return "give either 'any' or names, not both";
	policy->set_interfaces = true;
	return any ? NULL : policy_add_scope(&policy->to, name);
}

static const char *take_ports(const char *spec, struct bloomnf_policy_change *policy)
{
	bool had_any = policy->set_ports && !policy->to.nr_ports;
	bool any = !strcmp(spec, "any");

	if (any ? policy->to.nr_ports > 0 : had_any)
		return "give either 'any' or ports, not both";
	policy->set_ports = true;
	return any ? NULL : ports_add(policy->to.ports, &policy->to.nr_ports, spec);
}

static const char *take_protected(const char *word, struct bloomnf_policy_change *policy)
{
	bool had_any = policy->set_protected && !policy->to.protected;
	bool any = !strcmp(word, "any");

	if (any ? !!policy->to.protected : had_any)
		return "give either 'any' or addresses, not both";
	policy->set_protected = true;
	return any ? NULL : policy_add_protected(&policy->to, word);
}

static const char *take_rate(const char *text, uint32_t *ppm)
{
	char *end;
	double value = strtod(text, &end);
	bool percent = *end == '%';

	if (end == text || end[percent])
		return "write a fraction or a percentage, as 0.01 or 1%";
	value = value * (percent ? 1e4 : 1e6) + 1e-6; /* or rounding could make 0.29 a ppm less */
	if (!(value >= 1 && value < BLOOMNF_MAX_FP_TARGET_PPM + 1))
		return "the target lies between 0.0001% and 50%";
	*ppm = (uint32_t)value;
	return NULL;
}

static bool append(const char **values, size_t room, const char *value)
{
	for (size_t i = 0; i < room; i++) {
		if (!values[i]) {
			values[i] = value;
			return true;
		}
	}
	return false;
}

const char *take_value(void *arg, int id, const char *value)
{
	struct options *options = arg;
	struct bloomnf_rule *rule = &options->policy.to.rule;

	switch (id) {
	case OPT_LIST:
		if (options->list && strcmp(options->list, value) != 0)
			return "a command takes one list; give --list once";
		options->list = value;
		return list_name_check(value);
	case OPT_ON:
		return ports_add(rule->ports, &rule->nr_ports, value);
	case OPT_OVER:
		return rule->limit ? "a rule has one limit; make a second list for another" :
				     rule_rate_parse(value, rule);
	case OPT_MAX:
		return rule_max_parse(value, rule);
	case OPT_TIMEOUT:
		return timeout_parse(value, &options->timeout_ms);
	case OPT_COMMENT:
		options->comment = value;
		return comment_check(value);
	case OPT_ACTION:
		options->policy.set_action = true;
		return action_parse(value, &options->policy.to.action);
	case OPT_MARK:
		options->policy.set_mark = true;
		return mark_parse(value, &options->policy.to.mark);
	case OPT_DIRECTION:
		options->policy.set_direction = true;
		return direction_parse(value, &options->policy.to.direction);
	case OPT_REPLIES:
		options->policy.set_replies = true;
		return replies_parse(value, &options->policy.to.replies);
	case OPT_PORT:
		return take_ports(value, &options->policy);
	case OPT_INTERFACE:
		return take_interface(value, &options->policy);
	case OPT_FOR:
		return take_protected(value, &options->policy);
	case OPT_WIDEN4:
		return widen_parse(value, IPV4, &options->policy);
	case OPT_WIDEN6:
		return widen_parse(value, IPV6, &options->policy);
	case OPT_LOG:
		options->policy.set_log = true;
		return log_parse(value, &options->policy.to.log);
	case OPT_FORMAT:
		options->read.format = value;
		return NULL;
	case OPT_COLUMN:
		options->read.column = value;
		return NULL;
	case OPT_SET:
		return append(options->read.set, MAX_SETS, value) ? NULL :
								    "there can be at most 16 sets";
	case OPT_WHERE:
		return append(options->read.where, MAX_CONDITIONS, value) ?
			       NULL :
			       "there can be at most 8 conditions";
	case OPT_REVERT_AFTER:
		return delay_parse(value, &options->revert_ms);
	case OPT_MODE:
		return mode_parse(value, &options->mode);
	case OPT_FP_RATE:
		return take_rate(value, &options->fp_target_ppm);
	case OPT_COUNT:
		if (!decimal_parse(value, UINT64_MAX, &options->count) || !options->count)
			return "write a whole number from 1";
		return NULL;
	case OPT_DURATION:
		return timeout_parse(value, &options->duration_ms);
	case OPT_AT:
		return time_parse(value, &options->at);
	case OPT_SINCE:
		return time_parse(value, &options->since);
	case OPT_UNTIL:
		return time_parse(value, &options->until);
	case OPT_HISTORY:
		options->history = value;
		return NULL;
	case OPT_HTML:
		options->html = value;
		return NULL;
	default:
		return NULL;
	}
}

struct change change_to(const char *list, const struct options *options)
{
	return (struct change){
		.list = list,
		.policy = &options->policy,
		.revert_ms = options->revert_ms,
		.force = given(options, OPT_FORCE),
		.dry_run = given(options, OPT_DRY_RUN),
	};
}

const char *file_argument(const struct options *options, const char *standard)
{
	const char *path = options->nr_words ? options->words[0] : "-";

	return !strcmp(path, "-") || !strcmp(path, standard) ? NULL : path;
}
