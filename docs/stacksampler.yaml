# SPDX-License-Identifier: GPL-2.0 WITH Linux-syscall-note
name: stacksampler
protocol: genetlink
uapi-header: linux/stacksampler.h
doc: |
  Wall-clock stack samples of every thread of a process. The header says what
  each message and attribute means.

definitions:
  - {name: default-hz, type: const, value: 100}
  - {name: max-hz, type: const, value: 10000}
  - {name: min-stack-size, type: const, value: 1024}
  - {name: default-stack-size, type: const, value: 131072}
  - {name: max-stack-size, type: const, value: 1048576}
  - {name: min-buffer-size, type: const, value: 65536}
  - {name: max-buffer-size, type: const, value: 268435456}
  - {name: max-sessions, type: const, value: 8}
  - {name: max-trackers, type: const, value: 16}
  - {name: max-targets, type: const, value: 64}
  - {name: max-threads, type: const, value: 65536}
  - {name: max-followed, type: const, value: 64}
  - {name: max-words, type: const, value: 32}
  - {name: max-target-length, type: const, value: 1023}
  - {name: max-runs, type: const, value: 4}
  - {name: max-frames, type: const, value: 128}
  - {name: max-regs, type: const, value: 33}
  - {name: max-arg-bytes, type: const, value: 128}
  - {name: name-size, type: const, value: 16}
  - {name: workqueue-size, type: const, value: 32}
  - name: session
    type: enum
    entries: [sampling, paused, stopped, ended]
  - name: f
    type: flags
    entries: [open, exit, outside, old, iowait, frozen, throttled, exact,
              compat, capped, mmap-lock, file-lock, shed, kernel]
  - name: state
    type: enum
    entries: [running, runnable, sleeping, uninterruptible, stopped, lost]
  - name: lock
    type: enum
    value-start: 1
    entries: [word, mutex, rwsem-read, rwsem-write, rt-mutex]
  - name: object
    type: enum
    value-start: 1
    entries: [readers, percpu-rwsem, work, locked-page, writeback-page]
  - name: context
    type: enum
    entries: [task, softirq, hardirq]
  - name: change
    type: enum
    value-start: 1
    entries: [fork, exec, map, lost]

attribute-sets:
  - name: stacksampler
    attributes:
      - {name: pad, type: pad}
      - {name: id, type: u32}
      - {name: tgid, type: u32, multi-attr: true}
      - {name: hz, type: u32}
      - {name: duration, type: u64}
      - {name: stack-size, type: u32}
      - {name: buffer-size, type: u32}
      - {name: children, type: flag}
      - {name: follow, type: u32, multi-attr: true}
      - {name: word, type: nest, nested-attributes: word, multi-attr: true}
      - {name: state, type: u32, enum: session}
      - {name: owner, type: u32}
      - {name: start-time, type: u64}
      - {name: time, type: u64}
      - {name: ticks, type: u64}
      - {name: reported, type: u64}
      - {name: paused-time, type: u64}
      - {name: resumed-tick, type: u64}
      - {name: threads, type: u32}
      - {name: cost, type: u64}
      - {name: late-ticks, type: u64}
      - {name: shed-ticks, type: u64}
      - {name: dropped, type: u64}
      - {name: missed-threads, type: u64}
      - {name: more, type: flag}
      - {name: address, type: u64}
      - {name: symbol, type: string}
      - {name: offset, type: u64}
      - {name: module, type: string}
      - {name: behind, type: flag}
      - {name: all, type: flag}
      - {name: cgroup, type: string}
      - {name: pattern, type: string}
      - {name: stride, type: u32}
  - name: word
    attributes:
      - {name: tgid, type: u32}
      - {name: address, type: u64}
  - name: event
    attributes:
      - {name: pad, type: pad}
      - {name: thread, type: u64}
      - {name: time, type: u64}
      - {name: flags, type: u32, enum: f}
      - {name: tid, type: u32}
      - {name: tgid, type: u32}
      - {name: ns-tid, type: u32}
      - {name: name, type: string}
      - {name: name-tick, type: u64}
      - {name: birth-tick, type: u64}
      - {name: tick, type: u64}
      - {name: count, type: u64}
      - {name: run, type: nest, nested-attributes: run, multi-attr: true}
      - {name: since, type: u64}
      - {name: woken, type: u64}
      - {name: lock, type: u64}
      - {name: lock-kind, type: u32, enum: lock}
      - {name: value, type: u32}
      - {name: context, type: u32, enum: context}
      - {name: cpu, type: u32}
      - {name: kernel-stack, type: binary, sub-type: u64}
      - {name: user-regs, type: binary, sub-type: u64}
      - {name: user-stack-size, type: u32}
      - {name: user-stack, type: binary}
      - {name: syscall, type: u32}
      - {name: args, type: binary, sub-type: u64}
      - {name: arg-bytes, type: binary}
      - {name: file, type: nest, nested-attributes: file}
      - {name: interrupted-sp, type: u64}
      - {name: interrupted-size, type: u32}
      - {name: thread-pointer, type: u64}
      - {name: object-kind, type: u32, enum: object}
      - {name: address, type: u64}
      - {name: cgroup, type: u64}
      - {name: workqueue, type: string}
  - name: run
    attributes:
      - {name: pad, type: pad}
      - {name: state, type: u32, enum: state}
      - {name: count, type: u64}
  - name: file
    attributes:
      - {name: pad, type: pad}
      - {name: mode, type: u32}
      - {name: device, type: u32}
      - {name: inode, type: u64}
      - {name: name, type: string}
      - {name: local, type: binary}
      - {name: remote, type: binary}
  - name: change
    attributes:
      - {name: pad, type: pad}
      - {name: kind, type: u32, enum: change}
      - {name: time, type: u64}
      - {name: tgid, type: u32}
      - {name: tid, type: u32}
      - {name: parent, type: u32}
      - {name: start, type: u64}
      - {name: end, type: u64}
      - {name: offset, type: u64}
      - {name: device, type: u32}
      - {name: inode, type: u64}
      - {name: path, type: string}

operations:
  list:
    - name: start
      doc: Start a session that belongs to this socket. A status message answers.
      attribute-set: stacksampler
      do:
        request:
          attributes: [tgid, hz, duration, stack-size, buffer-size, children, follow,
                       all, cgroup, pattern]
    - name: stop
      doc: Stop the ticks of a session for good.
      attribute-set: stacksampler
      do:
        request:
          attributes: [id]
    - name: pause
      doc: Hold the ticks of a session.
      attribute-set: stacksampler
      do:
        request:
          attributes: [id]
    - name: resume
      doc: Let the ticks of a session go on.
      attribute-set: stacksampler
      do:
        request:
          attributes: [id]
    - name: status
      doc: List the sessions.
      attribute-set: stacksampler
      dump:
        reply:
          attributes: &status
            [id, tgid, hz, duration, stack-size, buffer-size, state, owner,
             start-time, time, ticks, reported, paused-time, resumed-tick,
             threads, cost, late-ticks, shed-ticks, dropped,
             missed-threads, more, all, cgroup, pattern]
    - name: drain
      doc: Take the session's events, and then a status message.
      attribute-set: stacksampler
      dump:
        reply:
          attributes: *status
    - name: watch
      doc: Replace the words of user memory that are read at each tick.
      attribute-set: stacksampler
      do:
        request:
          attributes: [word]
    - name: follow
      doc: Sample threads outside the targets too.
      attribute-set: stacksampler
      do:
        request:
          attributes: [follow]
    - name: ready
      doc: The owner should drain.
      attribute-set: stacksampler
      event:
        attributes: []
    - name: samples
      doc: In a drain, a thread's next samples.
      attribute-set: event
      event:
        attributes: [thread, time, flags, tid, tgid, ns-tid, name, name-tick,
                     birth-tick, tick, run, since, woken, lock, lock-kind, cpu,
                     kernel-stack, user-regs, user-stack-size, syscall, args,
                     arg-bytes, file, interrupted-sp, interrupted-size, thread-pointer,
                     cgroup, workqueue]
    - name: waker
      doc: In a drain, what is ending a sampled wait.
      attribute-set: event
      event:
        attributes: [thread, time, flags, tid, tgid, ns-tid, name, context, cpu,
                     kernel-stack, user-regs, user-stack-size, syscall, args,
                     interrupted-sp, interrupted-size, thread-pointer, workqueue]
    - name: hold
      doc: In a drain, the owner of a lock or the value of a word.
      attribute-set: event
      event:
        attributes: [time, flags, lock, lock-kind, tick, count, tid, tgid, ns-tid,
                     name, value]
    - name: stack
      doc: In a drain, a piece of the user stack of the event before it.
      attribute-set: event
      event:
        attributes: [user-stack]
    - name: interrupted-stack
      doc: In a drain, a piece of the stack that the event's signal handler interrupted.
      attribute-set: event
      event:
        attributes: [user-stack]
    - name: object
      doc: In a drain, what the wait in a thread's latest capture is for.
      attribute-set: event
      event:
        attributes: [thread, time, flags, object-kind, value, address, file, tid,
                     tgid, ns-tid, name]
    - name: symbol
      doc: Name a kernel address.
      attribute-set: stacksampler
      do:
        request:
          attributes: [address]
        reply:
          attributes: [symbol, offset, module]
    - name: shed
      doc: Shed ticks while the reader is behind, or stop doing so.
      attribute-set: stacksampler
      do:
        request:
          attributes: [stride, behind]
    - name: track
      doc: Log forks, execs and executable mappings for this socket.
      attribute-set: stacksampler
      do: {}
    - name: changes
      doc: Take the entries of that log.
      attribute-set: change
      dump:
        reply:
          attributes: [kind, time, tgid, tid, parent, start, end, offset, device,
                       inode, path]
