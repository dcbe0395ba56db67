// SPDX-License-Identifier: GPL-2.0
/* The meter behind automatic bans, against exact counts. The clock is the test's own. */
#include "filter/meter.c"

#include "model.h"

#define WINDOW_S 60
#define WINDOW_NS (WINDOW_S * (s64)NSEC_PER_SEC)
#define START_NS (1000 * (s64)NSEC_PER_SEC)

#define LIMIT 100
#define SPOOFED 10000000
#define OFFENDERS 1000
#define AT_THE_LIMIT 2000
#define REAL_SOURCES (OFFENDERS + AT_THE_LIMIT)
#define REAL_PACKETS (OFFENDERS * 2 * LIMIT + AT_THE_LIMIT * LIMIT)
#define STEPS 100

static void free_meter(void *meter)
{
	bloomnf_meter_put(meter);
}

static struct bloomnf_meter *make_meter(struct kunit *test, u32 limit)
{
	struct bloomnf_meter *meter = bloomnf_meter_alloc(limit, limit ? WINDOW_S : 0);

	KUNIT_ASSERT_NOT_ERR_OR_NULL(test, meter);
	KUNIT_ASSERT_EQ(test, kunit_add_action_or_reset(test, free_meter, meter), 0);
	meter->salt = (struct bloomnf_salt){ { random_bits(64), random_bits(64) } };
	return meter;
}

/* Odd numbers are IPv6. */
static struct bloomnf_prefix source_number(u32 number)
{
	if (number % 2)
		return (struct bloomnf_prefix){ { 0x2a00ULL << 48 | number }, BLOOMNF_IPV6, 64 };
	return (struct bloomnf_prefix){ bloomnf_addr_v4(number), BLOOMNF_IPV4, 32 };
}

static bool is_convicted(struct bloomnf_meter *meter, u32 number, s64 now)
{
	struct bloomnf_prefix source = source_number(number);
	struct bloomnf_nomination nomination;

	return bloomnf_meter_nominates(meter, &source, now, &nomination) &&
	       bloomnf_meter_convicts(meter, &nomination);
}

static void assert_sole_convict(struct kunit *test, struct bloomnf_meter *meter, u32 number,
				s64 now)
{
	struct bloomnf_prefix expected = source_number(number), taken;

	KUNIT_ASSERT_TRUE(test, bloomnf_meter_take_convict(meter, now, &taken));
	KUNIT_ASSERT_EQ(test, bloomnf_prefix_cmp(&taken, &expected), 0);
	KUNIT_ASSERT_FALSE(test, bloomnf_meter_take_convict(meter, now, &taken));
}

static void without_a_flood_the_first_packet_over_the_limit_convicts(struct kunit *test)
{
	static const u32 limits[] = { 0, 1, 10, 2000 };
	struct bloomnf_meter *meter;
	u32 i, sent;

	for (i = 0; i < ARRAY_SIZE(limits); i++) {
		meter = make_meter(test, limits[i]);
		for (sent = 0; sent < limits[i]; sent++)
			KUNIT_ASSERT_FALSE(test, is_convicted(meter, i, START_NS));
		KUNIT_ASSERT_TRUE(test, is_convicted(meter, i, START_NS));
		/* Until its ban, however long that takes. */
		KUNIT_ASSERT_TRUE(test, is_convicted(meter, i, START_NS + 2 * WINDOW_NS));
		assert_sole_convict(test, meter, i, START_NS + 2 * WINDOW_NS);
		KUNIT_ASSERT_EQ(test, is_convicted(meter, i, START_NS + 2 * WINDOW_NS), !limits[i]);
	}
}

#define FEW_LIMIT 5
#define FEW_SOURCES 40

/* All fight for one block, with a clock that lags. Source 0 sends exactly at the limit. */
static void no_window_is_ever_too_long(struct kunit *test)
{
	s64(*times)[FEW_LIMIT + 1] = kunit_kcalloc(test, FEW_SOURCES, sizeof(*times), GFP_KERNEL);
	struct bloomnf_meter *meter = make_meter(test, FEW_LIMIT);
	u32 step, number, convictions = 0;
	s64 now;

	KUNIT_ASSERT_NOT_NULL(test, times);
	meter->nr_blocks = 1;
	for (step = 0; step < 100000; step++) {
		now = START_NS + step * (WINDOW_NS / FEW_LIMIT / 10);
		number = step % 10 ? 1 + random_below(1 + random_below(FEW_SOURCES - 1)) : 0;
		/* The others leave it in peace for half of the time. */
		if (number && step / 1000 % 2)
			continue;
		memmove(&times[number][1], &times[number][0], FEW_LIMIT * sizeof(s64));
		times[number][0] = now;
		if (!is_convicted(meter, number, now - random_below(TICK_NSEC)))
			continue;
		KUNIT_ASSERT_LT_MSG(test, now - times[number][FEW_LIMIT], WINDOW_NS, "source %u",
				    number);
		assert_sole_convict(test, meter, number, now);
		convictions++;
	}
	KUNIT_EXPECT_GT(test, convictions, 100);
}

static void a_candidate_is_not_pushed_out_for_free(struct kunit *test)
{
	struct bloomnf_meter *meter = make_meter(test, LIMIT);
	u32 sent;

	meter->nr_blocks = 1;
	for (sent = 0; sent < LIMIT; sent++)
		KUNIT_ASSERT_FALSE(test, is_convicted(meter, 0, START_NS));
	/* That is thirty million in a whole meter. */
	for (sent = 0; sent < 1000; sent++)
		KUNIT_ASSERT_FALSE(test, is_convicted(meter, 1 + sent, START_NS));
	KUNIT_EXPECT_TRUE(test, is_convicted(meter, 0, START_NS));
}

#define HIGH_LIMIT 2000

/* Sampling is not seeded, but the margin is over ten standard deviations. */
static void sources_at_a_high_limit_keep_no_offender_out(struct kunit *test)
{
	struct bloomnf_meter *meter = make_meter(test, HIGH_LIMIT);
	u32 sent;

	meter->nr_blocks = 1;
	for (sent = 0; sent < BLOOMNF_METER_WAYS * HIGH_LIMIT; sent++)
		KUNIT_ASSERT_FALSE(test, is_convicted(meter, 1 + sent / HIGH_LIMIT, START_NS));
	for (sent = 1; !is_convicted(meter, 0, START_NS); sent++)
		KUNIT_ASSERT_LT(test, sent, 5 * HIGH_LIMIT);
	KUNIT_EXPECT_GT(test, sent, HIGH_LIMIT);
}

struct flood {
	u16 order[REAL_PACKETS];
	u32 sent[REAL_SOURCES];
	bool banned[REAL_SOURCES];
	u32 nr_banned, nr_innocent;
};

static void free_flood(void *flood)
{
	kvfree(flood);
}

/* The offenders have the lowest numbers. */
static struct flood *plan_flood(struct kunit *test)
{
	struct flood *flood = kvzalloc(sizeof(*flood), GFP_KERNEL);
	u32 i, other;

	KUNIT_ASSERT_NOT_NULL(test, flood);
	KUNIT_ASSERT_EQ(test, kunit_add_action_or_reset(test, free_flood, flood), 0);
	for (i = 0; i < REAL_PACKETS; i++) {
		other = random_below(i + 1);
		flood->order[i] = flood->order[other];
		flood->order[other] = i / LIMIT % REAL_SOURCES;
	}
	return flood;
}

static void send_real(struct kunit *test, struct bloomnf_meter *meter, struct flood *flood,
		      u32 number, s64 now)
{
	flood->sent[number]++;
	if (flood->banned[number] || !is_convicted(meter, number, now))
		return;
	assert_sole_convict(test, meter, number, now);
	flood->banned[number] = true;
	flood->nr_banned++;
	flood->nr_innocent += flood->sent[number] <= LIMIT;
}

static void ten_million_spoofed_sources_hide_no_offender(struct kunit *test)
{
	struct bloomnf_meter *meter = make_meter(test, LIMIT);
	u32 spoofed = 0, predicted = 0, packet, i;
	struct flood *flood = plan_flood(test);
	struct bloomnf_meter_stats stats;
	s64 now;

	KUNIT_ASSERT_LE(test, bloomnf_meter_memory(meter), SZ_4M);
	/* As after a long time, when each block is cleared at a moment of its own. */
	for (i = 0; i < meter->nr_blocks; i++)
		meter->blocks[i].until = (START_NS >> TICK_SHIFT) + random_below(meter->window);

	for (packet = 0; packet < REAL_PACKETS; packet++) {
		now = START_NS + packet * (WINDOW_NS / REAL_PACKETS);
		for (i = 0; i < SPOOFED / REAL_PACKETS; i++)
			flood->nr_innocent += is_convicted(meter, REAL_SOURCES + spoofed++, now);
		send_real(test, meter, flood, flood->order[packet], now);
		if (packet % (REAL_PACKETS / STEPS) == REAL_PACKETS / STEPS / 2)
			predicted += bloomnf_meter_stats(meter, now).fp_predicted / STEPS;
		cond_resched();
	}
	stats = bloomnf_meter_stats(meter, now);
	kunit_info(test, "%u of %u banned; false positives: %u ppm measured, %u predicted",
		   flood->nr_banned, OFFENDERS, stats.fp_measured, predicted);
	KUNIT_EXPECT_EQ(test, spoofed, SPOOFED);
	KUNIT_EXPECT_EQ(test, flood->nr_innocent, 0);
	KUNIT_EXPECT_GE(test, flood->nr_banned, OFFENDERS * 99 / 100);
	KUNIT_EXPECT_LT(test, abs((int)(predicted - stats.fp_measured)), stats.fp_measured / 4);
	KUNIT_EXPECT_GT(test, stats.fill, BLOOMNF_PPM / 2);
	KUNIT_EXPECT_EQ(test, bloomnf_meter_stats(meter, now + 2 * WINDOW_NS).fill, 0);
}

static struct kunit_case meter_cases[] = {
	KUNIT_CASE(without_a_flood_the_first_packet_over_the_limit_convicts),
	KUNIT_CASE(no_window_is_ever_too_long),
	KUNIT_CASE(a_candidate_is_not_pushed_out_for_free),
	KUNIT_CASE(sources_at_a_high_limit_keep_no_offender_out),
	KUNIT_CASE(ten_million_spoofed_sources_hide_no_offender),
	{},
};

MODEL_SUITE(meter);
