/* SPDX-License-Identifier: GPL-2.0 */
/* What every case uses. A failure ends the process. */
#ifndef CHECK_H
#define CHECK_H

#include <err.h>
#include <errno.h>
#include <inttypes.h>
#include <stdbool.h>
#include <stddef.h>
#include <sys/types.h>

#define ARRAY_SIZE(array) (sizeof(array) / sizeof((array)[0]))
#define PICK(array) ((array)[random_below(ARRAY_SIZE(array))])

#define SYSFS "/sys/kernel/bloomnf/"

#define FAIL(format, ...) errx(1, "%s:%d: " format, __FILE__, __LINE__, ##__VA_ARGS__)
#define ASSERT(condition) ((condition) ? (void)0 : FAIL("not so: %s (%m)", #condition))
#define ASSERT_EQ(actual, expected) assert_equal(actual, expected, #actual, __FILE__, __LINE__)

/* Waits for a minute at most. */
#define EVENTUALLY(condition)                                        \
	for (unsigned int _tries = 0; !(condition); sleep_us(50000)) \
	++_tries < 1200 ? (void)0 : FAIL("waited in vain for %s", #condition)

void assert_equal(int64_t actual, int64_t expected, const char *text, const char *file, int line);
/* Prints a measured figure, also if the case passes. */
void note(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* The share of @count that $PERCENT asks for. */
unsigned int scaled(unsigned int count);

/* Each thread has its own sequence, which $SEED chooses. */
uint32_t random_below(uint64_t limit);
uint32_t random_between(uint32_t low, uint32_t high);

void sleep_us(unsigned int microseconds);
void run_on_cpu(int cpu);
/* Returns 0 or a negative errno. */
int write_file(const char *path, const void *data, size_t length);
int write_text(const char *path, const char *text);

/* The first returns 0 or a negative errno. The second waits until nothing pins the module. */
int remove_module(void);
void reload_module(void);

/* The child dies with its parent. */
pid_t spawn(void (*fn)(unsigned int arg), unsigned int arg);
/* Returns the status of waitpid(). */
int reap(pid_t child);

/* races.c */
void no_verdict_is_wrong_while_lists_change(void);
void no_verdict_is_wrong_while_sources_move_between_lists(void);
void add_and_del_take_effect_at_once_during_rebuilds(void);
/* faults.c */
void every_allocation_may_fail(void);
void verdicts_stay_exact_if_the_filter_cannot_grow(void);
/* interrupted.c */
void a_killed_loader_leaves_one_whole_list(void);
void two_loads_of_one_list_never_mix(void);
void namespaces_may_go_during_loads_dumps_and_watches(void);
void an_open_dump_pins_the_module(void);
void the_module_may_go_during_any_work(void);
/* malformed.c */
void malformed_messages_are_refused_with_a_reason(void);
void messages_with_flipped_bits_do_no_harm(void);
/* sysfs.c */
void bad_text_in_sysfs_is_refused(void);
/* privilege.c */
void only_the_real_administrator_gets_in(void);
void a_namespace_sees_nothing_of_another(void);
/* limits.c */
void each_limit_is_reached_and_then_named(void);
void the_memory_cap_is_named_and_leaves_a_way_out(void);
void ten_million_entries_load_rebuild_and_go(void);
void a_timeout_starts_when_its_entry_takes_effect(void);
void fifty_million_entries_load_rebuild_and_go(void);
void five_million_spans_of_each_family_load_rebuild_and_go(void);
void additions_stop_at_the_default_cap(void);

#endif
