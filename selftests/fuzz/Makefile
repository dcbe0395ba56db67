# SPDX-License-Identifier: GPL-2.0
#
# libFuzzer targets under ASan and UBSan. "test" is brief and repeatable;
# "fuzz" runs each for DURATION seconds on a corpus that it keeps.

DURATION ?= 600

.PHONY: test fuzz clean

test:
	@./run.sh $(TARGETS)

fuzz:
	@DURATION=$(DURATION) ./run.sh $(TARGETS)

clean:
	$(RM) -r ../../build/fuzz
