# SPDX-License-Identifier: GPL-2.0
#
# Totals the logs of suites. A log is TAP, or that of several programs, each after a line
# "# selftests: NAME". A line "# exit status N" follows each program, and ends the log.
# Whatever is amiss beside the cases counts as one more failure.

function fail(why)
{
	causes = causes "FAILED: " suite ": " program why "\n"
	failed++
}

function end_program(status)
{
	if (started && plan > cases)
		fail("stopped in case " cases + 1 " of " plan)
	else if (started && (!plan || plan != cases))
		fail("has " cases + 0 " results for a plan of " plan + 0)
	else if (status && failed == failed_before)
		fail("ended with status " status)
	started = cases = plan = failed_before = 0
	program = ""
}

function end_suite()
{
	if (!failed && !(passed && ended))
		fail("gave no result")
	print suite ": passed " passed + 0 ", failed " failed + 0
	all_passed += passed
	all_failed += failed
	passed = failed = started = cases = plan = failed_before = 0
}

FNR == 1 {
	if (suite)
		end_suite()
	suite = FILENAME
	gsub(/^.*\/|\.log$/, "", suite)
}

{ ended = match($0, /# exit status [0-9]/) }
ended { end_program(substr($0, RSTART + 14) + 0) }
/^# selftests: / { started = 1; program = $3 " "; failed_before = failed }
/^1\.\.[0-9]/ { started = 1; plan = substr($1, 4) + 0 }
/^FAILED: / { causes = causes $0 "\n" }
/^(not )?ok [0-9]/ {
	started = 1
	cases++
	if ($1 == "ok" && toupper($0) !~ /# *(SKIP|TODO|XFAIL)/)
		passed++
	else
		fail($0)
}

END {
	end_suite()
	printf "%s%d passed, %d failed\n", causes, all_passed, all_failed
	exit all_failed > 0
}
