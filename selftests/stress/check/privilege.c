// SPDX-License-Identifier: GPL-2.0
/* Who may do what, and what one namespace sees of another. */
#include <fcntl.h>
#include <grp.h>
#include <linux/capability.h>
#include <sched.h>
#include <string.h>
#include <sys/syscall.h>

#include "ops.h"

#define LISTED NET(10)
#define NOBODY 65534

enum { ORDINARY_USER, ROOT_WITHOUT_NET_ADMIN, USERNS_ROOT, USERNS_ROOT_WITH_NETNS, NR_STRANGERS };

/* Root has opened each, as if it had leaked the descriptor. */
static struct {
	const char *path, *text;
	int fd;
} files[] = {
	{ .path = SYSFS "add", .text = "10.0.0.1" },
	{ .path = SYSFS "del", .text = "10.0.0.0" },
	{ .path = SYSFS "query", .text = "10.0.0.0" },
	{ .path = SYSFS "fp_target_ppm", .text = "5000" },
	{ .path = SYSFS "rebuild", .text = "1" },
};

static void drop_net_admin(void)
{
	struct __user_cap_header_struct header = { .version = _LINUX_CAPABILITY_VERSION_3 };
	struct __user_cap_data_struct sets[_LINUX_CAPABILITY_U32S_3];

	ASSERT(!syscall(SYS_capget, &header, sets));
	sets[0].effective &= ~CAP_TO_MASK(CAP_NET_ADMIN);
	ASSERT(!syscall(SYS_capset, &header, sets));
}

/* Root in these user namespaces is the real one's user ID, so no file's mode stops it. */
static void become(unsigned int stranger)
{
	if (stranger == ORDINARY_USER) {
		ASSERT(!setgroups(0, NULL) && !setgid(NOBODY) && !setuid(NOBODY));
	} else if (stranger == ROOT_WITHOUT_NET_ADMIN) {
		drop_net_admin();
	} else {
		ASSERT(!unshare(CLONE_NEWUSER | (stranger == USERNS_ROOT ? 0 : CLONE_NEWNET)));
		ASSERT_EQ(write_text("/proc/self/uid_map", "0 0 1"), 0);
	}
}

/* A command that let the caller in would answer, or miss an attribute. */
static void try_every_command(struct link *link)
{
	for (unsigned int command = 1; command <= BLOOMNF_CMD_MAX; command++) {
		request(link, command);
		REFUSED(link, exchange(link, NULL, NULL), EPERM, "");
	}
	request(link, BLOOMNF_CMD_LIST_GET)->nlmsg_flags |= NLM_F_DUMP;
	REFUSED(link, exchange(link, NULL, NULL), EPERM, "");
	REFUSED(link, add(link, "manual", LISTED + 1, 0, FOREVER), EPERM, "");
	REFUSED(link, del(link, NULL, LISTED, 0), EPERM, "");
	ASSERT(!link->has_groups);
}

static void try_everything(unsigned int stranger)
{
	become(stranger);
	try_every_command(link_open());
	for (size_t i = 0; i < ARRAY_SIZE(files); i++) {
		ASSERT_EQ(write_text(files[i].path, files[i].text),
			  stranger == ORDINARY_USER ? -EACCES : -EPERM);
		ASSERT(write(files[i].fd, files[i].text, strlen(files[i].text)) < 0);
		ASSERT_EQ(errno, EPERM);
	}
}

CASE(only_the_real_administrator_gets_in)
{
	struct link *link = link_open();
	uint64_t before, rebuilds;

	packets_open(0);
	ACCEPTED(link, add(link, "manual", LISTED, 0, FOREVER));
	before = digest(link);
	rebuilds = STAT(link, REBUILDS);
	for (size_t i = 0; i < ARRAY_SIZE(files); i++)
		files[i].fd = open(files[i].path, O_WRONLY);

	for (unsigned int stranger = 0; stranger < NR_STRANGERS; stranger++)
		ASSERT_EQ(reap(spawn(try_everything, stranger)), 0);
	ASSERT(digest(link) == before);
	ASSERT_EQ(STAT(link, REBUILDS), rebuilds);
	ASSERT_EQ(PASSED(LISTED), 0);
	ASSERT_EQ(PASSED(LISTED + 1), 2);
}

static uint32_t port_of(const struct link *link)
{
	struct sockaddr_nl name = { 0 };

	ASSERT(!getsockname(link->fd, (struct sockaddr *)&name, &(socklen_t){ sizeof(name) }));
	return name.nl_pid;
}

CASE(a_namespace_sees_nothing_of_another)
{
	const struct feed feed = { "feed", KEEP_ACTION, .runs = { HOSTS(LISTED, 5) } };
	struct link *home = link_open(), *away = link_in_new_namespace();
	uint64_t empty = digest(away), before;
	unsigned int samples = 0;
	uint32_t id;

	packets_open(0);
	ACCEPTED(home, load(home, &feed));
	ACCEPTED(home, rebuild(home, 100));
	ACCEPTED(home, stage(home, &feed, &id));
	ACCEPTED(home, watch(home, NULL));
	ACCEPTED(away, watch(away, NULL));
	ASSERT_EQ(PASSED(LISTED), 0);
	before = digest(home);

	ASSERT(digest(away) == empty);
	ASSERT(!is_blocked(away, source(AF_INET, LISTED)));
	ASSERT_EQ(STAT(away, DROPPED), 0);
	ACCEPTED(away, watch(away, &samples));
	ASSERT_EQ(samples, 0);
	ACCEPTED(home, watch(home, &samples));
	ASSERT_EQ(samples, 2);

	/* Only the namespace tells these two sockets apart. */
	ASSERT_EQ(port_of(away), port_of(home));
	REFUSED(away, load_end(away, BLOOMNF_CMD_LOAD_COMMIT, id), ENOENT, "no open load");
	REFUSED(away, destroy(away, "feed"), ENOENT, "no such list");
	ACCEPTED(away, del(away, NULL, LISTED, 0));
	ACCEPTED(away, restore(away, NULL, 0));
	ACCEPTED(away, add(away, "feed", LISTED + 1, 0, FOREVER));
	ASSERT(digest(home) == before);
	ASSERT_EQ(PASSED(LISTED + 1), 2);
	link_close(away);
	ACCEPTED(home, load_end(home, BLOOMNF_CMD_LOAD_COMMIT, id));
}
