// SPDX-License-Identifier: GPL-2.0
// Rust's own kinds of argument, in a thread that waits for ever.

#[allow(dead_code)]
enum Move {
    Stay,
    To { x: i16, y: i16 },
}

#[allow(dead_code)]
enum Speed {
    Slow,
    Fast,
}

#[inline(never)]
fn ship(count: Option<u32>, none: Option<&u8>, step: Move, speed: Speed, pair: (u8, f32), label: &str) {
    println!("ready");
    std::thread::park();
    let _ = (count, none, step, speed, pair, label);
}

fn main() {
    ship(Some(5), None, Move::To { x: 1, y: -2 }, Speed::Fast, (9, 1.5), "seven");
}
