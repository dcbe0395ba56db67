// SPDX-License-Identifier: GPL-2.0
#include "datapath/conditions.h"
#include "datapath/enforce.h"
#include "datapath/exempt.h"
#include "datapath/log.h"
#include "datapath/report.h"
#include "util/sampling.h"

DEFINE_PER_CPU(unsigned int, bloomnf_listed_run);

/* If a flood has skipped the prefilter, this asks it now, so its statistics miss nothing. */
static noinline void count_unlisted(struct bloomnf_pernet *pernet, enum bloomnf_family family,
				    struct bloomnf_addr addr, struct bloomnf_suspicion suspicion)
{
	unsigned int answer = suspicion.answer, probes = suspicion.probes;

	if (answer == BLOOMNF_ANSWER_NO)
		answer = bloomnf_prefilter_ask(rcu_dereference(pernet->prefilter), family, addr,
					       &probes);
	bloomnf_count(pernet->counters, BLOOMNF_PROBES, probes);
	bloomnf_count(pernet->counters, BLOOMNF_FALSE_POSITIVES, answer == BLOOMNF_ANSWER_MAYBE);
	bloomnf_count(pernet->counters, BLOOMNF_WIDE_LOOKUPS, answer == BLOOMNF_ANSWER_WIDE);
}

/* For the @lists of one @word that mark or log. Returns whether a log is due. */
static noinline bool mark_or_log(struct bloomnf_pernet *pernet,
				 const struct bloomnf_snapshot *snapshot, unsigned int word,
				 unsigned long lists, struct sk_buff *passing)
{
	const struct bloomnf_list *list;
	bool logs = false;

	for (; lists; lists &= lists - 1) {
		list = bloomnf_list_of(snapshot, word * BITS_PER_LONG + __ffs(lists));
		if (passing && list->policy.action == BLOOMNF_ACTION_MARK)
			passing->mark |= list->policy.mark;
		logs |= list->policy.log && bloomnf_log_is_due(pernet, list);
	}
	return logs;
}

/* Counts, marks and reports a packet for the lists that it has @matched. */
static __always_inline void act(struct bloomnf_pernet *pernet, const struct bloomnf_packet *packet,
				const struct bloomnf_listing *matched, enum bloomnf_family family,
				unsigned int nr_words, bool drop, bool unique)
{
	const struct bloomnf_snapshot *snapshot = matched->snapshot;
	u32 len = bloomnf_length(packet), word = 0, weight;
	struct bloomnf_counters __percpu *counters;
	bool logs = false, counted = false;
	unsigned long lists;

	do {
		lists = matched->ids.bits[word];
		if (unlikely(lists & snapshot->masks[word].mark_or_log))
			logs |= mark_or_log(pernet, snapshot, word,
					    lists & snapshot->masks[word].mark_or_log,
					    drop ? NULL : packet->skb);
		if (packet->stage == BLOOMNF_TRACKED)
			lists &= snapshot->masks[word].spare_replies;
		for (; lists; lists &= lists - 1) {
			counters = snapshot->counters[word * BITS_PER_LONG + __ffs(lists)];
			bloomnf_count(counters, BLOOMNF_LIST_PACKETS, 1);
			bloomnf_count(counters, BLOOMNF_LIST_BYTES, len);
			bloomnf_count(counters, BLOOMNF_LIST_UNIQUE, unique);
			counted = true;
		}
	} while (++word < nr_words);
	if (!counted)
		return;

	weight = bloomnf_sample_weight(2 * !bloomnf_is_inbound(packet) + drop);
	if (unlikely(weight || logs || bloomnf_watchers_want(&pernet->watchers, drop)))
		bloomnf_report(pernet, *packet, matched, family, weight, drop);
}

/* The first allow list by name that matches is the only match. */
static noinline void let_pass(struct bloomnf_pernet *pernet, struct bloomnf_packet packet,
			      struct bloomnf_listing *matched, enum bloomnf_family family,
			      bool allowed, bool unique)
{
	const struct bloomnf_list *list = matched->snapshot->lists;

	if (allowed) {
		while (!bloomnf_ids_has(&matched->ids, list->id))
			list++;
		matched->ids = (struct bloomnf_ids){};
		bloomnf_ids_add(&matched->ids, list->id);
	}
	act(pernet, &packet, matched, family, matched->snapshot->nr_longs, false,
	    unique || allowed);
}

static __always_inline unsigned int drop_counter(const struct bloomnf_packet *packet)
{
	if (packet->stage == BLOOMNF_XDP)
		return BLOOMNF_XDP_DROPPED;
	return packet->stage == BLOOMNF_INGRESS ? BLOOMNF_INGRESS_DROPPED : BLOOMNF_DROPPED;
}

/* The verdict on a listed packet. Leaves in @listing the lists that match it. */
static __always_inline unsigned int judge(struct bloomnf_pernet *pernet,
					  const struct bloomnf_packet *packet,
					  struct bloomnf_listing *listing,
					  enum bloomnf_family family, unsigned int nr_words)
{
	struct bloomnf_snapshot *snapshot = listing->snapshot;
	unsigned long lists, any = 0, several = 0;
	struct bloomnf_verdict verdict = {};
	const struct bloomnf_masks *masks;
	struct bloomnf_matches matches;
	unsigned int word = 0;
	bool drop;

	raw_cpu_inc(bloomnf_listed_run);
	do {
		masks = &snapshot->masks[word];
		lists = listing->ids.bits[word] &
			(bloomnf_is_inbound(packet) ? masks->inbound : masks->outbound);
		matches = (struct bloomnf_matches){ lists, lists };
		if (unlikely(lists & masks->conditional))
			matches = bloomnf_test_conditions(pernet, snapshot, packet, word, lists);
		bloomnf_verdict_add(&verdict, masks, matches);
		listing->ids.bits[word] = matches.sure;
		several |= any ? matches.may : matches.may & (matches.may - 1);
		any |= matches.may;
	} while (++word < nr_words);

	drop = bloomnf_verdict_drops(&verdict);
	if (unlikely(!drop) && (bloomnf_is_early(packet) || !verdict.matched))
		return NF_ACCEPT;
	if (bloomnf_is_exempt(packet)) {
		bloomnf_count(pernet->counters, BLOOMNF_EXEMPTED, bloomnf_counts_packets(packet));
		return NF_ACCEPT;
	}
	if (unlikely(!drop)) {
		let_pass(pernet, *packet, listing, family, verdict.allowed, !several);
		return NF_ACCEPT;
	}
	bloomnf_count(pernet->counters, drop_counter(packet), 1);
	act(pernet, packet, listing, family, nr_words, true, !several);
	return NF_DROP;
}

/* Most hosts have no more lists than a word has bits, and do without the loops. */
static noinline unsigned int judge_many(struct bloomnf_pernet *pernet, struct bloomnf_packet packet,
					struct bloomnf_listing *listing, enum bloomnf_family family)
{
	return judge(pernet, &packet, listing, family, listing->snapshot->nr_longs);
}

/* Judges a tracked packet as if @list alone held its address, at the stage at which that would. */
unsigned int bloomnf_enforce_list(struct bloomnf_pernet *pernet, struct bloomnf_snapshot *snapshot,
				  const struct bloomnf_list *list, struct bloomnf_packet packet,
				  enum bloomnf_family family)
{
	struct bloomnf_listing listing = { snapshot };

	bloomnf_ids_add(&listing.ids, list->id);
	if (!bloomnf_policy_spares_replies(&list->policy))
		packet.stage = BLOOMNF_ARRIVAL;
	return judge_many(pernet, packet, &listing, family);
}

static __always_inline unsigned int enforce(struct bloomnf_pernet *pernet,
					    const struct bloomnf_packet *packet,
					    enum bloomnf_family family,
					    struct bloomnf_suspicion suspicion)
{
	struct bloomnf_addr addr = bloomnf_listed_end(packet, family);
	struct bloomnf_listing listing __uninitialized;
	bool counts = bloomnf_counts_packets(packet), has_many;

	bloomnf_lookup(&pernet->snapshot, family, addr, &listing);
	if (counts)
		bloomnf_count(pernet->counters, BLOOMNF_PACKETS, 1);
	has_many = listing.snapshot->nr_longs > 1;
	if (unlikely(has_many) ? bloomnf_ids_empty(&listing.ids) : !listing.ids.bits[0]) {
		raw_cpu_write(bloomnf_listed_run, 0);
		if (counts)
			count_unlisted(pernet, family, addr, suspicion);
		return NF_ACCEPT;
	}

	if (counts && suspicion.answer == BLOOMNF_ANSWER_WIDE)
		bloomnf_count(pernet->counters, BLOOMNF_WIDE_LOOKUPS, 1);
	if (unlikely(has_many))
		return judge_many(pernet, *packet, &listing, family);
	return judge(pernet, packet, &listing, family, 1);
}

/* The compiler makes a copy for each family, and for the two places where IPv4 floods end. */
unsigned int bloomnf_enforce(struct bloomnf_pernet *pernet, struct bloomnf_packet packet,
			     enum bloomnf_family family, struct bloomnf_suspicion suspicion)
{
	return family == BLOOMNF_IPV4 ? enforce(pernet, &packet, BLOOMNF_IPV4, suspicion) :
					enforce(pernet, &packet, BLOOMNF_IPV6, suspicion);
}

unsigned int bloomnf_enforce_xdp4(struct bloomnf_pernet *pernet, struct xdp_buff *xdp,
				  const void *ip)
{
	const struct bloomnf_packet packet = { ip, { xdp }, .stage = BLOOMNF_XDP };

	return enforce(pernet, &packet, BLOOMNF_IPV4, (struct bloomnf_suspicion){});
}

unsigned int bloomnf_enforce_arrival4(struct bloomnf_pernet *pernet, struct sk_buff *skb,
				      const struct nf_hook_state *state,
				      struct bloomnf_suspicion suspicion)
{
	const struct bloomnf_packet packet = {
		skb_network_header(skb), { .skb = skb }, state, .stage = BLOOMNF_ARRIVAL
	};

	return enforce(pernet, &packet, BLOOMNF_IPV4, suspicion);
}

unsigned int bloomnf_screen_embedded(struct bloomnf_pernet *pernet, struct bloomnf_packet packet)
{
	return bloomnf_screen(pernet, &packet, BLOOMNF_IPV4);
}
