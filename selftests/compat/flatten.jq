# Turns {command, output} into a line for each value. A value that depends on the clock,
# the salt, the wording or the data structures gives only its type.
def varies($command; $key):
	($key | IN("time", "age_seconds", "timeout_seconds", "memory_bytes", "filter",
		   "false_positive", "message", "added_at", "revert_seconds", "date", "last_attempt",
		   "last_success", "next_after")) or
	($command | startswith("bloomnfctl watch")) and $key == "packets" or
	($command | startswith("bloomnfctl stats")) and
	($key | IN("lists", "entries", "dropped", "fp_target_ppm") | not);

.command as $command | .output | paths as $path | getpath($path) | select(type != "object") |
"\($command): \($path | join(".")) " +
if type == "array" then "has length \(length)"
elif varies($command; $path[-1]) then "is a \(type)"
else "= \(tojson)" end
