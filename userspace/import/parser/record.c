// SPDX-License-Identifier: GPL-2.0
#include <string.h>

#include "import/parser/record.h"
#include "import/select/where.h"

/* Returns the field called @name, or the next free one, or else the last. */
static struct verdict_field *find_field(struct verdict_field *fields, unsigned int count,
					const char *name)
{
	unsigned int i = 0;

	while (i < count && i < MAX_VERDICTS - 1 && strcmp(fields[i].name, name) != 0)
		i++;
	return &fields[i];
}

void record_field(struct record *record, struct span name, struct heading heading,
		  struct span value)
{
	struct verdict_field field, *slot;

	record->has_command |= heading.role == HEADS_ACTION && span_len(value) &&
			       span_last(value) != 'd' && span_last(value) != 'D';
	record->has_port |= (heading.role == HEADS_PORT || heading.role == HEADS_PROTOCOL) &&
			    span_has_alnum(value) && !span_in(value, "all any ip -1 0 0-65535");
	record->has_direction |= heading.role == HEADS_DIRECTION;
	record->has_order |= heading.role == HEADS_ORDER && span_number(value) >= 0;
	record->expires |= heading.role == HEADS_EXPIRY && is_digit(span_at(value, 0)) &&
			   !span_is(value, "0");
	if (heading.role < HEADS_ACTION)
		return;
	field.verdict = field_verdict(heading, value);
	field.is_kind = heading.role == HEADS_KIND;
	if (!field.verdict)
		return;
	span_copy(name, field.name, sizeof(field.name));
	span_copy(value, field.value, sizeof(field.value));
	slot = find_field(record->fields, record->nr_fields, field.name);
	if (slot == record->fields + record->nr_fields)
		record->nr_fields++;
	else if (strcmp(slot->name, field.name) != 0 && slot->verdict > field.verdict)
		return;
	*slot = field;
}

enum verdict record_verdict(const struct record *record)
{
	enum verdict verdict = record->named > VERDICT_DENY ? record->named : VERDICT_DENY;

	for (unsigned int i = 0; i < record->nr_fields; i++)
		if (record->fields[i].verdict > verdict)
			verdict = record->fields[i].verdict;
	return verdict;
}

/* A value that is not known is harmless only while all records have it. */
static void check_field(struct parser *parser, struct verdicts *verdicts,
			const struct verdict_field *field)
{
	struct verdict_field *first = find_field(verdicts->first, verdicts->count, field->name);
	const struct verdict_field *unknown = field->verdict == VERDICT_UNKNOWN ? field : first;

	if (first == verdicts->first + verdicts->count) {
		verdicts->count++;
		*first = *field;
	} else if (unknown->verdict == VERDICT_UNKNOWN &&
		   (field->is_kind ? first->verdict != field->verdict :
				     strcasecmp(first->value, field->value) != 0)) {
		refuse(parser->origin,
		       "its records differ in \"%s\" (\"%s\", \"%s\"), and it is not known whether \"%s\" blocks; pick some with --where '%s=VALUE', or take all with --where '%s=*'",
		       field->name, first->value, field->value, unknown->value, field->name,
		       field->name);
	}
}

static void check_rule(struct parser *parser, const struct record *record, enum verdict verdict)
{
	if (!parser->options->column &&
	    (record->is_rule || (record->has_command && record->has_order) ||
	     (record->has_direction && (record->has_command || record->has_port))))
		refuse(parser->origin,
		       "its records are a firewall's rules, whose order and conditions are not read; name the field of the sources with --column, and pick the rules with --where");
	if (!record->has_command || !record->has_port || verdict != VERDICT_DENY)
		return;
	parser->left_out[LEFT_CONDITIONS]++;
	if (!parser->options->ignore_conditions)
		refuse(parser->origin,
		       "its records deny a source only on some port or protocol; to block all traffic of such sources, give --ignore-conditions");
}

void record_apply_mask(struct parser *parser, struct word *word, struct span mask)
{
	if (entry_apply_mask(word, mask) || parser->options->column || word->kind != WORD_ENTRY ||
	    u128_cmp(word->range.first, word->range.last) || mask_length(mask) <= 0)
		return;
	refuse(parser->origin,
	       "%.*s has host bits set beside the mask or length %.*s, so the host or its network may be meant; correct it, or name the address field with --column to list such hosts alone",
	       SPAN_ARGS(word->text), SPAN_ARGS(mask));
}

void record_take(struct parser *parser, struct verdicts *verdicts, const struct record *record,
		 const struct word *word)
{
	enum verdict verdict = record_verdict(record);
	struct word exception = *word;

	if (record->met != where_all(parser->where)) {
		parser->left_out[LEFT_UNPICKED]++;
		return;
	}
	check_rule(parser, record, verdict);
	for (unsigned int i = 0; i < record->nr_fields; i++)
		check_field(parser, verdicts, &record->fields[i]);

	exception.negated = true;
	if (verdict == VERDICT_DENY) {
		parser->left_out[LEFT_TIMEOUTS] += record->expires;
		parser_take(parser, word);
	} else if (verdict == VERDICT_ALLOW) {
		parser_take(parser, &exception);
	} else {
		parser->left_out[verdict == VERDICT_EXPIRED ? LEFT_EXPIRED : LEFT_UNBLOCKED]++;
	}
}
