// SPDX-License-Identifier: GPL-2.0

// kiosk SCENE: a server that has no clients ("serve"), or whose goroutines all
// want a sync.Mutex that one of them sleeps with ("audit"), or that has an errand.
package main

import (
	"fmt"
	"log"
	"net"
	"net/http"
	"os"
	"sync"
	"syscall"
	"time"
)

func audit() {
	var till sync.Mutex

	till.Lock()
	for i := 0; i < 50; i++ {
		go till.Lock()
	}
	fmt.Println("ready")
	time.Sleep(time.Hour)
}

// A server whose goroutine wants a file's lock, or a reply from port 7000.
func errand(scene string) {
	if scene == "lock" {
		books, _ := os.Open("books.db")
		log.Fatal(syscall.Flock(int(books.Fd()), syscall.LOCK_EX))
	}
	if scene == "ask" {
		_, err := http.Get("http://127.0.0.1:7000")
		log.Fatal(err)
	}
}

func main() {
	go errand(os.Args[1])
	if os.Args[1] == "audit" {
		audit()
	}
	listener, err := net.Listen("tcp", "127.0.0.1:8080")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("ready")
	log.Fatal(http.Serve(listener, nil))
}
