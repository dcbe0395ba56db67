// SPDX-License-Identifier: GPL-2.0
/* The program behind CrowdSec's custom bouncer. It never flushes: after a restart, the
 * bouncer does not send the standing decisions again.
 */
#include <errno.h>
#include <json-c/json.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#include "cli/program.h"
#include "integrations/batch.h"
#include "integrations/input.h"

#define ABOUT                                                                              \
	"Keeps CrowdSec's bans in the list \"crowdsec\". Reads a JSON decision a line.\n"  \
	"Set bin_path to this program, and feed_via_stdin to true, in the configuration\n" \
	"of crowdsec-custom-bouncer."

static const char *member(struct json_object *decision, const char *key)
{
	struct json_object *value = json_object_object_get(decision, key);

	return json_object_is_type(value, json_type_string) ? json_object_get_string(value) : NULL;
}

static const char *ban(struct batch *batch, const struct range *range, struct json_object *decision)
{
	const char *duration = member(decision, "duration");
	int64_t ms;

	if (!duration || duration_parse(duration, &ms))
		return "\"duration\" must be like \"59m22.86s\"";
	if (ms > 0)
		batch_ban(batch, range,
			  (uint64_t)ms < MAX_TIMEOUT_MS ? (uint64_t)ms : MAX_TIMEOUT_MS,
			  member(decision, "scenario"));
	return NULL;
}

static const char *take_decision(struct batch *batch, struct json_object *decision)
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
		return ban(batch, &range, decision);
	if (strcmp(action, "del") != 0)
		return "\"action\" must be \"add\" or \"del\"";
	batch_unban(batch, &range);
	return NULL;
}

static const char *take_line(char *line, void *batch)
{
	struct json_tokener *tokener = json_tokener_new();
	const char *why = "it is not a decision in JSON";
	struct json_object *decision;

	or_exit(tokener ? 0 : -ENOMEM);
	/* Or a second decision on the line would be lost without a word. */
	json_tokener_set_flags(tokener, JSON_TOKENER_STRICT);
	decision = json_tokener_parse_ex(tokener, line, -1);
	if (json_object_is_type(decision, json_type_object))
		why = take_decision(batch, decision);
	json_object_put(decision);
	json_tokener_free(tokener);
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

	input_start(argc, argv, "bloomnf-crowdsec", ABOUT);
	rescue_messages();
	all_good = input_read_lines(&(struct line_handler){ take_line, drained, &batch });
	return all_good && !batch.failed ? STATUS_DONE : STATUS_ERROR;
}
