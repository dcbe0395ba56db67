// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/file.h>
#include <unistd.h>

#include "batch.h"
#include "input.h"
#include "lib/util.h"

/* bloomnf.service holds this from saving to unloading, and from loading to restoring.
 * A change made in between would be lost.
 */
#define SERVICE_LOCK "/run/bloomnf/lock"

static bool module_is_loaded(void)
{
	return !access("/sys/kernel/bloomnf", F_OK);
}

static void detach(struct batch *batch)
{
	client_close(batch->client);
	batch->client = NULL;
	if (batch->lock >= 0)
		close(batch->lock);
}

static int attach(struct batch *batch)
{
	bool was_loaded;

	batch->lock = open(SERVICE_LOCK, O_RDONLY | O_CLOEXEC);
	if (batch->lock >= 0)
		flock(batch->lock, LOCK_SH);
	was_loaded = module_is_loaded();
	batch->client = client_open();
	if (batch->client)
		return 0;
	detach(batch);
	return was_loaded && module_is_loaded() ? -EPERM : -ENODEV;
}

static int try_request(struct batch *batch)
{
	int err = batch->client ? 0 : attach(batch);

	if (err)
		return err;
	if (batch->kind == BATCH_BAN)
		err = client_add(batch->client, batch->list, NULL, &batch->entries, NULL);
	else if (batch->kind == BATCH_UNBAN)
		err = client_del(batch->client, batch->list, &batch->entries, NULL);
	else
		err = client_flush(batch->client, batch->list);
	if (err == -ENODEV)
		detach(batch);
	return err == -ENOENT ? 0 : err;
}

/* Neither daemon would send its changes again, so they wait in the pipe. */
static void wait_for_module(void)
{
	notice("waiting for the module");
	while (!module_is_loaded()) {
		if (!input_pause()) {
			notice("giving up: the changes are not in force");
			exit(STATUS_ERROR);
		}
	}
}

static void send_pending(struct batch *batch)
{
	int err;

	if (batch->kind == BATCH_NONE)
		return;
	while ((err = try_request(batch)) == -ENODEV)
		wait_for_module();
	if (err == -EPERM)
		exit(STATUS_ERROR);
	if (err)
		batch->failed = true;
	batch->kind = BATCH_NONE;
	batch->entries.count = 0;
}

static void switch_to(struct batch *batch, enum batch_kind kind)
{
	if (batch->kind != kind)
		send_pending(batch);
	batch->kind = kind;
}

void batch_ban(struct batch *batch, const struct range *range, uint64_t timeout_ms)
{
	switch_to(batch, BATCH_BAN);
	entries_add(&batch->entries, range, timeout_ms);
}

void batch_unban(struct batch *batch, const struct range *range)
{
	switch_to(batch, BATCH_UNBAN);
	entries_add(&batch->entries, range, FOREVER);
}

void batch_flush(struct batch *batch)
{
	switch_to(batch, BATCH_FLUSH);
}

void batch_finish(struct batch *batch)
{
	send_pending(batch);
	entries_free(&batch->entries);
	if (batch->client)
		detach(batch);
}
