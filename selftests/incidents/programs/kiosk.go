// SPDX-License-Identifier: GPL-2.0

// kiosk SCENE: a server that has no clients ("serve"), or whose goroutines all
// want a sync.Mutex that one of them sleeps with ("audit").
package main

import (
	"fmt"
	"log"
	"net"
	"net/http"
	"os"
	"sync"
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

func main() {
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
