// SPDX-License-Identifier: GPL-2.0
#include "import/lex/verdict.h"

enum verdict verdict_of(struct span word)
{
	if (span_len(word) < 3 || !is_letter(*word.p))
		return VERDICT_NONE;
	if (span_in(word,
		    "deny denied drop dropped reject rejected block blocked ban banned blackhole"))
		return VERDICT_DENY;
	if (span_in(word,
		    "allow allowed accept accepted permit permitted pass whitelist whitelisted "
		    "allowlist allowlisted trust trusted ignore ignored exempt bypass"))
		return VERDICT_ALLOW;
	if (span_in(word,
		    "del delete deleted remove removed unban unbanned unblock unblocked delisted"))
		return VERDICT_DELETE;
	if (span_in(word,
		    "captcha challenge js_challenge managed_challenge throttle disabled expired inactive revoked"))
		return VERDICT_OTHER;
	return VERDICT_NONE;
}
