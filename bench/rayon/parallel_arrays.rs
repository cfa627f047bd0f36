//! The twin of `parallel_arrays/Main.lean`. Each operation makes a new array, as there. Rayon has no scan.
use rayon::prelude::*;
use std::time::Instant;

fn scramble(x: u64) -> u64 {
    let x = (x ^ (x >> 31)).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    x ^ (x >> 29)
}

fn report(name: &str, operation: impl Fn() -> Vec<u64>) {
    let start = Instant::now();
    let result = operation();
    let taken = start.elapsed().as_nanos();
    let step = |sum: u64, x: &u64| sum.wrapping_mul(31).wrapping_add(*x);
    println!("{} {} {}", name, taken, result.iter().fold(0, step));
}

fn main() {
    let argument = std::env::args().nth(1).expect("usage: parallel_arrays N");
    let size: u64 = argument.parse().expect("N is a number");
    let xs: Vec<u64> = (0..size).map(scramble).collect();
    let each = || xs.par_iter().copied();
    report("map", || each().map(scramble).collect());
    report("filter", || each().filter(|x| x % 3 == 0).collect());
    report("reduce", || vec![each().reduce(|| 0, u64::wrapping_add)]);
    report("sort", || {
        let mut ys = xs.clone();
        ys.par_sort();
        ys
    });
}
