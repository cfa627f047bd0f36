import Std.Internal.UV.System
open Std.Internal.UV.System

def main : IO Unit := do
  osSetenv "BEAN_KIND" "runner"
  IO.println (← osGetenv "BEAN_KIND", ← IO.getEnv "BEAN_KIND", (← osEnviron).contains ("BEAN_KIND", "runner"))
  IO.print (← IO.Process.run { cmd := "sh", args := #["-c", "echo $BEAN_KIND"] })
  osUnsetenv "BEAN_KIND"
  IO.println (← osGetenv "BEAN_KIND")
  IO.println ((← osUname).sysname, (← osGetPid) == (← IO.Process.getPID).toUInt64, (← cwd) == (← IO.currentDir).toString)
  IO.println (decide ((← freeMemory) ≤ (← totalMemory)), (← cpuInfo).isEmpty, decide ((← getrusage).maxRSS > 0))
  IO.println ((← random 9).result!.get.toOption.map (·.size))
