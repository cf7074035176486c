// SPDX-License-Identifier: GPL-2.0

// Blocks in a system call. With "collect" it collects garbage, and with any
// other argument goroutines encode and allocate.
package main

import (
	"encoding/json"
	"fmt"
	"os"
	"runtime"
	"syscall"
	"time"
)

//go:noinline
func inner() {
	_ = syscall.Nanosleep(&syscall.Timespec{Sec: 1000}, nil)
}

//go:noinline
func outer() {
	for {
		inner()
	}
}

func encode(out chan<- []byte) {
	for i := 0; ; i++ {
		text, _ := json.Marshal(map[string]any{"id": i, "at": time.Now()})
		out <- text
	}
}

func main() {
	fmt.Println("ready")
	if len(os.Args) == 1 {
		outer()
	}
	for os.Args[1] == "collect" {
		runtime.GC()
	}
	texts := make(chan []byte, 64)
	go encode(texts)
	go encode(texts)
	for text := range texts {
		var value any
		_ = json.Unmarshal(text, &value)
	}
}
