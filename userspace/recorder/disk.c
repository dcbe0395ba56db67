// SPDX-License-Identifier: GPL-2.0
/* The state, its journal, and the notes under /run that tie them to the module. */
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>

#include "cli/program.h"
#include "cli/service.h"
#include "lib/replace.h"
#include "lib/client/save.h"
#include "lib/state/journal.h"
#include "recorder/recorder.h"

#define JOURNAL_FILE STATE_FILE JOURNAL_SUFFIX
/* bloomnf-service writes the first, and removes both. */
#define RESTORED_FILE RUN_DIR "/restored"
#define REVISION_FILE RUN_DIR "/revision"

/* A journal may grow as large as the state, so that compaction at most doubles what is written. */
#define SMALL_JOURNAL (1 << 20)

static uint64_t read_number(const char *path)
{
	FILE *in = fopen(path, "re");
	uint64_t number;
	char text[24];
	bool found = in && fscanf(in, "%23s", text) == 1 &&
		     decimal_parse(text, UINT64_MAX, &number);

	if (in)
		fclose(in);
	return found ? number : 0;
}

/* sysfs gives the directory a new inode each time that the module is loaded. */
bool module_is_restored(void)
{
	struct stat module;

	return !stat("/sys/module/bloomnf", &module) && module.st_ino == read_number(RESTORED_FILE);
}

uint64_t saved_revision(void)
{
	return read_number(REVISION_FILE);
}

static int note_revision(uint64_t revision)
{
	struct replacement file;
	int err = replacement_begin(&file, REVISION_FILE);

	if (!err) {
		fprintf(file.out, "%" PRIu64 "\n", revision);
		err = replacement_commit(&file);
	}
	return err ? error_set(&library_error, err, "cannot write " REVISION_FILE ": %s",
			       strerror(-err)) :
		     0;
}

/* Returns whether there is a state. */
static bool inspect_state(struct moment *saved, off_t *size)
{
	FILE *in = fopen(STATE_FILE, "re");
	struct stat status;
	bool found = in && !fstat(fileno(in), &status) && state_read_moment(in, saved);

	if (in)
		fclose(in);
	*size = found ? status.st_size : 0;
	return found;
}

/* Returns where the journal has the mark, or a negative errno. */
static off_t find_mark(const struct moment *saved)
{
	struct journal journal;
	off_t result = journal_open(&journal, STATE_FILE, O_RDONLY);

	if (result)
		return result;
	result = journal_find_mark(&journal, saved);
	journal_close(&journal);
	return result;
}

static int create_journal(const struct moment *saved)
{
	struct journal journal;
	int err = journal_open(&journal, STATE_FILE, O_RDWR | O_CREAT);

	if (err)
		return err;
	err = journal_append_mark(&journal, saved);
	journal_close(&journal);
	sync_directory(JOURNAL_FILE);
	return err;
}

int begin_journal(struct client *client)
{
	struct moment saved;
	struct stats stats;
	bool has_state;
	off_t size;
	int err;

	has_state = inspect_state(&saved, &size);
	if (!has_state || find_mark(&saved) == -ENOENT) {
		/* It may be wanted yet, if its state has only been moved away. */
		rename(JOURNAL_FILE, JOURNAL_FILE ".old");
		if (!has_state)
			return 0;
		err = create_journal(&saved);
		if (err)
			return error_set(&library_error, err, "cannot begin " JOURNAL_FILE ": %s",
					 journal_strerror(err));
	}
	err = client_get_stats(client, &stats) ?:
						 note_revision(stats.value[BLOOMNF_A_STATS_REVISION]);
	/* A replay must take the time since the last boot as the restore has just done, and not
	 * from a clock that is set later.
	 */
	return err ?: record_changes(client);
}

int record_changes(struct client *client)
{
	uint64_t revision = saved_revision();

	return save_changes(client, STATE_FILE, &revision) ?: note_revision(revision);
}

bool journal_needs_compaction(void)
{
	struct stat journal;
	struct moment saved;
	off_t state_size;

	if (!inspect_state(&saved, &state_size) || stat(JOURNAL_FILE, &journal))
		return true;
	return (journal.st_size > state_size && journal.st_size > SMALL_JOURNAL) ||
	       find_mark(&saved) != 0;
}

int compact_journal(struct error *error)
{
	struct client *client = client_open(error);
	struct journal journal;
	int err = -ENODEV;

	/* A save marks only a journal that is there. If none can be made, it fails too. */
	if (!journal_open(&journal, STATE_FILE, O_RDWR | O_CREAT))
		journal_close(&journal);
	if (client && module_is_restored())
		err = save_to_file(client, STATE_FILE);
	client_close(client);
	return err;
}
