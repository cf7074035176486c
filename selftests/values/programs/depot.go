// SPDX-License-Identifier: GPL-2.0
// Go's own kinds of argument, in a goroutine that waits for ever in a system call.
package main

import "syscall"

type point struct{ x, y int32 }

//go:noinline
func ship(count int, label string, at point, urgent bool) (result int) {
	syscall.Write(1, []byte("ready\n"))
	for syscall.Pause() != nil {
	}
	if urgent {
		return count + len(label) + int(at.x+at.y)
	}
	return 0
}

func main() {
	println(ship(-5, "seven", point{3, 4}, true))
}
