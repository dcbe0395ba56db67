// SPDX-License-Identifier: GPL-2.0
#include "cli/program.h"
#include "history/chunks.h"

/* With its key, a chunk stays below the size from which SQLite gives a row a page of its own. */
#define CHUNK_BYTES 440
#define MAX_NUMBER_BYTES 19

struct packer {
	struct db *db;
	int64_t owner;
	struct range previous; /* zero at the start of a chunk, but for the family */
	size_t size;
	uint8_t bytes[CHUNK_BYTES + 2 * MAX_NUMBER_BYTES];
};

struct unpacker {
	struct db *db;
	const uint8_t *at, *end;
	struct range range;
};

/* LEB128 */
static inline void put_number(struct packer *packer, struct u128 number)
{
	for (; number.hi || number.lo > 0x7f; number.hi >>= 7) {
		packer->bytes[packer->size++] = number.lo | 0x80;
		number.lo = number.lo >> 7 | number.hi << 57;
	}
	packer->bytes[packer->size++] = number.lo;
}

static inline struct u128 get_number(struct unpacker *unpacker)
{
	struct u128 number = { 0 };

	for (unsigned int shift = 0; unpacker->at < unpacker->end && shift < 128; shift += 7) {
		uint64_t bits = *unpacker->at & 0x7f;

		if (shift < 64)
			number.lo |= bits << shift;
		if (shift > 57)
			number.hi |= shift < 64 ? bits >> (64 - shift) : bits << (shift - 64);
		if (*unpacker->at++ < 0x80)
			return number;
	}
	db_fail(unpacker->db, SQLITE_CORRUPT);
	return number;
}

static void end_chunk(struct packer *packer)
{
	enum family family = packer->previous.family;
	struct key key = key_of(family, packer->previous.last, family_bits(family));

	if (packer->size)
		db_run(packer->db, "INSERT INTO chunks VALUES (?, ?, ?)", NUMBER(packer->owner),
		       KEY(key), BLOB(packer->bytes, packer->size));
	packer->size = 0;
	packer->previous = (struct range){ .family = family };
}

static void pack(struct packer *packer, const struct range *range)
{
	put_number(packer, u128_sub(range->first, packer->previous.last));
	put_number(packer, u128_sub(range->last, range->first));
	packer->previous = *range;
	if (packer->size >= CHUNK_BYTES)
		end_chunk(packer);
}

void chunks_write(struct db *db, int64_t owner, const struct addrset *a, const struct addrset *b)
{
	for (enum family family = IPV4; family < NR_FAMILIES; family++) {
		struct packer packer = { .db = db, .owner = owner, .previous.family = family };
		size_t next = 0;

		for (size_t i = 0; i <= a->count[family]; i++) {
			bool is_past = i == a->count[family];
			struct range range = is_past ? packer.previous : addrset_get(a, family, i);

			for (; next < b->count[family]; next++) {
				struct range other = addrset_get(b, family, next);

				if (!is_past && u128_cmp(other.first, range.first) > 0)
					break;
				pack(&packer, &other);
			}
			if (!is_past)
				pack(&packer, &range);
		}
		end_chunk(&packer);
	}
}

/* For a @row of a key and its ranges. */
static struct unpacker begin_chunk(struct db *db, sqlite3_stmt *row)
{
	struct unpacker unpacker = { .db = db, .at = sqlite3_column_blob(row, 1) };
	struct range last;

	if (!unpacker.at || !key_read(row, 0, &last)) {
		db_fail(db, SQLITE_CORRUPT);
		return (struct unpacker){ 0 };
	}
	unpacker.end = unpacker.at + sqlite3_column_bytes(row, 1);
	unpacker.range.family = last.family;
	return unpacker;
}

static inline bool unpack(struct unpacker *unpacker)
{
	struct range *range = &unpacker->range;

	if (unpacker->at == unpacker->end)
		return false;
	range->first = u128_add(range->last, get_number(unpacker));
	range->last = u128_add(range->first, get_number(unpacker));
	return true;
}

/* Moves *@next past the ranges of @now up to @old, and returns whether that is one of them. The
 * others go to @rest.
 */
static bool pass_up_to(const struct addrset *now, size_t *next, const struct range *old,
		       struct addrset *rest)
{
	while (*next < now->count[old->family]) {
		struct range range = addrset_get(now, old->family, *next);
		int order = u128_cmp(range.first, old->first);

		if (order > 0)
			break;
		++*next;
		if (!order && !u128_cmp(range.last, old->last))
			return true;
		or_exit(addrset_add(rest, &range));
	}
	return false;
}

/* Nearly all ranges stay as they are, and only the others are subtracted. */
void chunks_compare(struct db *db, int64_t owner, const struct addrset *now, struct addrset *came,
		    struct addrset *went)
{
	sqlite3_stmt *rows =
		db_select(db, "SELECT last, ranges FROM chunks WHERE owner = ? ORDER BY last",
			  NUMBER(owner));
	size_t next[NR_FAMILIES] = { 0 };
	struct addrset old = { 0 };

	while (db_next(db, rows))
		for (struct unpacker chunk = begin_chunk(db, rows); unpack(&chunk);)
			if (!pass_up_to(now, &next[chunk.range.family], &chunk.range, came))
				or_exit(addrset_add(&old, &chunk.range));
	for (enum family family = IPV4; family < NR_FAMILIES; family++) {
		while (next[family] < now->count[family]) {
			struct range range = addrset_get(now, family, next[family]++);

			or_exit(addrset_add(came, &range));
		}
	}
	or_exit(addrset_normalise(&old) ?: addrset_unite(went, &old));
	or_exit(addrset_subtract(went, came) ?: addrset_subtract(came, &old));
	addrset_free(&old);
}

bool chunks_find(struct db *db, int64_t owner, const struct range *address, struct range *found)
{
	struct key key = key_of(address->family, address->first, 0);
	sqlite3_stmt *row = db_select(
		db, "SELECT last, ranges FROM chunks WHERE owner = ? AND last > ? ORDER BY last",
		NUMBER(owner), KEY(key));

	if (!db_next(db, row))
		return false;
	for (struct unpacker chunk = begin_chunk(db, row); unpack(&chunk);) {
		if (u128_cmp(chunk.range.last, address->first) >= 0) {
			*found = chunk.range;
			return range_overlaps(found, address);
		}
	}
	/* Its key has promised such a range, unless it is of the other family. */
	if (sqlite3_column_bytes(row, 0) == (int)key.size)
		db_fail(db, SQLITE_CORRUPT);
	return false;
}
