// SPDX-License-Identifier: GPL-2.0
// The name of the method has a semicolon in it.
use std::time::Duration;

trait Rest {
    fn rest(&self);
}

impl Rest for [u8; 4] {
    #[inline(never)]
    fn rest(&self) {
        std::thread::sleep(Duration::from_secs(1000 + u64::from(self[0])));
        println!("awake");
    }
}

fn main() {
    println!("ready");
    [std::env::args().count() as u8; 4].rest();
    println!("done");
}
