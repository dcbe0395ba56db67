/* SPDX-License-Identifier: GPL-2.0 */
/* /sys/kernel/bloomnf, which serves the initial network namespace. */
#ifndef _BLOOMNF_SYSFS_H
#define _BLOOMNF_SYSFS_H

int bloomnf_sysfs_register(void);
void bloomnf_sysfs_unregister(void);

#endif /* _BLOOMNF_SYSFS_H */
