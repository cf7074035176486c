# SPDX-License-Identifier: GPL-2.0
obj-m := stacksampler.o

# A folder is a layer, and uses only the layers listed before it.
stacksampler-y := \
	$(addprefix kmod/copy/, altstack.o buffer.o call_site.o capture.o file.o goroutine.o) \
	$(addprefix kmod/copy/, kworker.o map_log.o nofault.o object.o output.o ring.o) \
	$(addprefix kmod/copy/, sleeper.o user_memory.o) \
	$(addprefix kmod/account/, account.o locks.o thread_table.o waiters.o watch.o) \
	$(addprefix kmod/probes/, clock.o contention.o cost.o lifetime.o mappings.o sample.o) \
	$(addprefix kmod/probes/, schedule.o switch.o targets.o timer.o tracepoints.o wakeup.o) \
	$(addprefix kmod/session/, attach.o freezer.o hooks.o owner.o session.o sweep.o) \
	$(addprefix kmod/netlink/, commands.o drain.o message.o registry.o request.o symbol.o) \
	kmod/netlink/tracking.o \
	kmod/main.o
stacksampler-$(CONFIG_X86_64) += kmod/copy/arch_x86.o
stacksampler-$(CONFIG_ARM64) += kmod/copy/arch_arm64.o

ccflags-y := -I$(src)/kmod -I$(src)/include/uapi \
	-DSTACKSAMPLER_VERSION='"$(shell cat $(src)/VERSION)"'
