-- Tasks look names up in one shared map. Argument: lookups for each task.
import Std.Data.HashMap

def main (args : List String) : IO Unit := do
  let count := args[0]!.toNat!
  let names := Std.HashMap.ofList ((List.range 50).map fun i => (i, s!"{i + count}"))
  let tasks := (List.range 8).map fun task => Task.spawn fun _ =>
    count.fold (fun i _ sum => sum + (names.getD ((i + task) % 60) "").length) 0
  IO.println (tasks.map Task.get)
