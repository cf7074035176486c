// SPDX-License-Identifier: GPL-2.0

// Blocks in C, below an inlined call. The C code has a variable for each thread,
// which moves Go's own.
package main

/*
#include <unistd.h>
__thread int calls = 1;
__attribute__((noinline)) int slow_driver(void) { return sleep(1000) + calls++; }
*/
import "C"
import "fmt"

//go:noinline
func loadInvoice() int {
	return int(C.slow_driver())
}

func total() int {
	return loadInvoice() + 1
}

func main() {
	go func() { fmt.Println(total()) }()
	fmt.Println("ready")
	fmt.Println(total())
}
