// SPDX-License-Identifier: GPL-2.0
/* The program behind CrowdSec's custom bouncer. It never flushes: after a restart, the
 * bouncer does not send the standing decisions again.
 */
#include <string.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>
#include <yajl/yajl_tree.h>

#include "common/program.h"
#include "integrations/batch.h"
#include "integrations/input.h"

#define HELP                                                                        \
	"Usage: set bin_path to this program, and feed_via_stdin to true, in the\n" \
	"configuration of crowdsec-custom-bouncer\n\n"                              \
	"Keeps CrowdSec's bans in the list \"crowdsec\". Reads a JSON decision a line.\n"
/* yajl frees a tree by recursion. A decision has one brace. */
#define MAX_BRACKETS 64

static const char *member(yajl_val decision, const char *key)
{
	yajl_val value = yajl_tree_get(decision, (const char *[]){ key, NULL }, yajl_t_string);

	return value ? value->u.string : NULL;
}

static const char *ban(struct batch *batch, const struct range *range, const char *duration)
{
	int64_t ms;

	if (!duration || duration_parse(duration, &ms))
		return "\"duration\" must be like \"59m22.86s\"";
	if (ms > 0)
		batch_ban(batch, range,
			  (uint64_t)ms < MAX_TIMEOUT_MS ? (uint64_t)ms : MAX_TIMEOUT_MS);
	return NULL;
}

static const char *take_decision(struct batch *batch, yajl_val decision)
{
	const char *action = member(decision, "action"), *value = member(decision, "value");
	const char *scope = member(decision, "scope"), *type = member(decision, "type");
	struct range range;
	const char *why;

	if (!action || !value || !scope || !type)
		return "it needs the strings \"action\", \"value\", \"scope\" and \"type\"";
	/* Deletes too: a captcha may end while its address is still banned. */
	if (strcasecmp(type, "ban") != 0)
		return NULL;
	if (strcasecmp(scope, "ip") != 0 && strcasecmp(scope, "range") != 0)
		return NULL;

	why = range_parse(value, strlen(value), &range);
	if (why)
		return why;
	if (!strcmp(action, "add"))
		return ban(batch, &range, member(decision, "duration"));
	if (strcmp(action, "del") != 0)
		return "\"action\" must be \"add\" or \"del\"";
	batch_unban(batch, &range);
	return NULL;
}

static bool is_shallow(const char *line)
{
	unsigned int brackets = 0;

	for (; *line; line++)
		brackets += *line == '{' || *line == '[';
	return brackets <= MAX_BRACKETS;
}

static const char *take_line(char *line, void *batch)
{
	yajl_val decision = is_shallow(line) ? yajl_tree_parse(line, NULL, 0) : NULL;
	const char *why = "it is not a decision in JSON";

	if (YAJL_IS_OBJECT(decision))
		why = take_decision(batch, decision);
	yajl_tree_free(decision);
	return why;
}

static void drained(void *batch)
{
	batch_finish(batch);
}

/* The bouncer throws our messages away. Each is one write, and so a syslog datagram. */
static void rescue_messages(void)
{
	struct sockaddr_un syslog = { .sun_family = AF_UNIX, .sun_path = "/dev/log" };
	struct stat ours, null;
	int fd;

	if (fstat(STDERR_FILENO, &ours) || stat("/dev/null", &null) || !S_ISCHR(ours.st_mode) ||
	    ours.st_rdev != null.st_rdev)
		return;
	fd = socket(AF_UNIX, SOCK_DGRAM | SOCK_NONBLOCK, 0);
	if (fd < 0)
		return;
	if (!connect(fd, (struct sockaddr *)&syslog, sizeof(syslog)))
		dup2(fd, STDERR_FILENO);
	close(fd);
}

int main(int argc, char **argv)
{
	struct batch batch = { .list = "crowdsec" };
	bool all_good;

	input_start(argc, argv, HELP);
	rescue_messages();
	all_good = input_read_lines(&(struct line_handler){ take_line, drained, &batch });
	return all_good && !batch.failed ? STATUS_DONE : STATUS_ERROR;
}
