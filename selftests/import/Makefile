# SPDX-License-Identifier: GPL-2.0
#
# Tests that need neither root nor a guest. CASES=regex selects some;
# BLOOMNFCTL=path tests that program instead of building one.

.PHONY: test clean

test:
	@./run.sh

clean:
	$(RM) -r ../../build/import
