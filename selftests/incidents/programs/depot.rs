// SPDX-License-Identifier: GPL-2.0
//! "auditor" sleeps with a Mutex that the pickers want, and lets go only briefly.
use std::sync::Mutex;
use std::thread::{sleep, Builder};
use std::time::Duration;

static STOCK: Mutex<u64> = Mutex::new(0);

#[inline(never)]
fn count_stock() {
    let _stock = STOCK.lock().unwrap();
    sleep(Duration::from_millis(400));
}

#[inline(never)]
fn pick_item() {
    *STOCK.lock().unwrap() += 1;
}

fn spawn(name: &str, job: fn()) {
    let repeat = move || loop {
        job();
        sleep(Duration::from_millis(10));
    };
    Builder::new().name(name.into()).spawn(repeat).unwrap();
}

fn main() {
    spawn("auditor", count_stock);
    for _ in 0..4 {
        spawn("picker", pick_item);
    }
    println!("ready");
    loop {
        std::thread::park();
    }
}
