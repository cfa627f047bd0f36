"""Times the workloads beside their peers and writes the performance page. bench/run starts it."""
