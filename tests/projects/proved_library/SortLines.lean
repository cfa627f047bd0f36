import Heap

def main : IO Unit := do (Heap.sort (← (← IO.getStdin).lines).toList).forM IO.println
