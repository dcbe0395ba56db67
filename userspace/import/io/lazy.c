// SPDX-License-Identifier: GPL-2.0
#include <dlfcn.h>
#include <string.h>

#include "import/io/lazy.h"

int lazy_load(struct origin *origin, const char *soname, const struct lazy_symbol *symbols,
	      size_t count)
{
	void *library = dlopen(soname, RTLD_LAZY);

	for (size_t i = 0; i < count; i++) {
		void *function = library ? dlsym(library, symbols[i].name) : NULL;

		if (!function)
			return refuse(origin,
				      "cannot unpack it (%s); install %s, or unpack it first",
				      dlerror(), soname);
		memcpy(symbols[i].pointer, &function, sizeof(function));
	}
	return 0;
}
