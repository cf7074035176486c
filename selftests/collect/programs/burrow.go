// SPDX-License-Identifier: GPL-2.0

// 200 goroutines encode and allocate, and then sleep in a system call, which
// gives each of them a thread.
//
// With "depths", two goroutines block for good on threads that are called
// "shallow" and "deep". Each reports how far it is below its first function.
package main

import (
	"encoding/json"
	"fmt"
	"os"
	"runtime"
	"syscall"
	"time"
	"unsafe"
)

func sleep(duration time.Duration) {
	span := syscall.NsecToTimespec(int64(duration))
	_ = syscall.Nanosleep(&span, nil)
}

func serve(id int) {
	for {
		_, _ = json.Marshal(map[string]int{"id": id})
		sleep(5 * time.Millisecond)
	}
}

//go:noinline
func descend(levels int, atBottom func(address uintptr)) {
	var ballast [1000]byte

	if levels > 0 {
		descend(levels-1, atBottom)
	} else {
		atBottom(uintptr(unsafe.Pointer(&ballast)))
	}
}

func block(name string, levels int, done chan<- bool) {
	var top byte

	runtime.LockOSThread()
	_ = os.WriteFile("/proc/thread-self/comm", []byte(name), 0)
	// The stack moves as it grows, so it grows first.
	descend(levels+16, func(uintptr) {})
	descend(levels, func(bottom uintptr) {
		depth := uintptr(unsafe.Pointer(&top)) - bottom

		fmt.Fprintf(os.Stderr, "{\"name\": %q, \"depth\": %d}\n", name, depth)
		done <- true
		for {
			sleep(time.Hour)
		}
	})
}

func main() {
	if len(os.Args) > 1 {
		done := make(chan bool, 2)

		runtime.LockOSThread()
		go block("shallow", 2, done)
		go block("deep", 90, done)
		<-done
		<-done
	} else {
		for id := 0; id < 200; id++ {
			go serve(id)
		}
	}
	time.Sleep(300 * time.Millisecond)
	fmt.Println("ready")
	select {}
}
