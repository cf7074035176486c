// SPDX-License-Identifier: GPL-2.0
/* Loads and unloads the module. docs/design.md has a map of the folders. */
#include <linux/module.h>

#include "copy/kworker.h"
#include "netlink/commands.h"
#include "netlink/registry.h"
#include "netlink/tracking.h"
#include "probes/mappings.h"
#include "probes/timer.h"
#include "session/hooks.h"

static int __init ss_init(void)
{
	int err;

	err = ss_hooks_init();
	if (err)
		return err;
	err = ss_timer_register_hotplug();
	if (err)
		return err;
	err = ss_registry_init();
	if (err)
		goto err_hotplug;
	ss_mappings_init();
	err = ss_tracking_init();
	if (err)
		goto err_mappings;
	err = genl_register_family(&ss_family);
	if (err)
		goto err_tracking;
	ss_kworker_init();
	return 0;

err_tracking:
	ss_tracking_exit();
err_mappings:
	ss_mappings_exit();
	ss_registry_exit();
err_hotplug:
	ss_timer_unregister_hotplug();
	return err;
}

/* An open session or tracker holds a reference to the module, so none is left. */
static void __exit ss_exit(void)
{
	ss_kworker_exit();
	genl_unregister_family(&ss_family);
	ss_tracking_exit();
	ss_mappings_exit();
	ss_registry_exit();
	ss_timer_unregister_hotplug();
}

module_init(ss_init);
module_exit(ss_exit);

MODULE_DESCRIPTION("Wall-clock stack sampler for a process or the whole machine");
MODULE_LICENSE("GPL");
MODULE_VERSION(STACKSAMPLER_VERSION);
MODULE_ALIAS_GENL_FAMILY(STACKSAMPLER_FAMILY_NAME);
