//! The twin of the workload `fork_fib` with no cutoff: a `join` at every call. Argument: n.

fn fib(n: u64) -> u64 {
    if n < 2 {
        return n;
    }
    let (left, right) = rayon::join(|| fib(n - 1), || fib(n - 2));
    left + right
}

fn main() {
    let argument = std::env::args().nth(1).expect("usage: fork_fib N");
    let n: u64 = argument.parse().expect("N is a number");
    println!("fib {} = {}", n, fib(n));
}
